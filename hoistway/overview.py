"""What the signals alone tell of a lift: all that both ends of a link, and a recording, know."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from hoistway.lit_calls import Call, Lamp, button_of, call_behind
from lift_model import signals as s
from lift_model.alarms import follow
from lift_model.building import Building
from lift_model.signals import NO_DIRECTION, NO_FLOOR, Input, Output


class Lit(NamedTuple):
    """A keypad's `call` names the car that it shows."""

    call: Call
    since_ms: int


@dataclass
class CarState:
    """None stands for what has not been told."""

    floor: int = NO_FLOOR
    arrow: int = NO_DIRECTION
    lantern: tuple[int, int] | None = None
    mode: s.Mode | None = None
    load: int | None = None
    door: s.DoorPosition | None = None
    is_moving: bool = False
    is_told_to_open: bool = False
    is_held_open: bool = False
    lamps: set[int] = field(default_factory=set)
    keys: set[s.Key] = field(default_factory=set)


class Overview:
    """`read` is an observer of a simulation or a runner. `calls` has the oldest first."""

    def __init__(self, building: Building) -> None:
        self.building = building
        self.cars = [CarState() for _ in building.cars]
        self.calls: dict[Call, Lit] = {}
        self.hall_lamps: set[tuple[int, int, int]] = set()  # zone, floor and direction
        self.alarms: dict[tuple[int, ...], s.Alarm] = {}
        self.recall = s.Recall.OFF

    def read(self, now_ms: int, inputs: Sequence[Input], outputs: Sequence[Output]) -> None:
        for signal in inputs:
            if isinstance(signal, s.FireKey):
                self.recall = signal.recall
            elif not isinstance(signal, s.HallButton | s.Keypad):
                _read_input(self.cars[signal.car], signal)
        for output in outputs:
            if isinstance(output, Lamp):
                self._read_lamp(now_ms, output)
            elif isinstance(output, s.Alarm):
                follow(self.alarms, output)
            else:
                _read_output(self.cars[output.car], output)

    def _read_lamp(self, now_ms: int, lamp: Lamp) -> None:
        call, is_lit = call_behind(lamp)
        button = button_of(call)
        if is_lit:
            self.calls[button] = Lit(call, self.calls.get(button, Lit(call, now_ms)).since_ms)
        else:
            self.calls.pop(button, None)
        if isinstance(lamp, s.HallLamp):
            _include(self.hall_lamps, (lamp.zone, lamp.floor, lamp.direction), is_lit)
        elif isinstance(lamp, s.CarLamp):
            _include(self.cars[lamp.car].lamps, lamp.floor, is_lit)


def _read_input(car: CarState, signal: Input) -> None:
    match signal:
        case s.DriveReport():
            car.is_moving = signal.phase is not s.Phase.AT_REST
        case s.DoorReport():
            car.door = signal.position
        case s.Load():
            car.load = signal.load
        case s.KeySwitch():
            _include(car.keys, signal.key, signal.on)
        case s.DoorButton(action=s.DoorAction.OPEN):
            car.is_held_open = signal.push is s.Push.HELD
        case s.Online():
            car.keys.clear()
            car.is_moving = car.is_held_open = False


def _read_output(car: CarState, output: Output) -> None:
    match output:
        case s.Drive() if output.direction:
            car.is_moving = True
        case s.Door():
            car.is_told_to_open = output.action is s.DoorAction.OPEN
        case s.Display():
            car.floor, car.arrow = output.floor, output.arrow
        case s.Lantern():
            car.lantern = (output.floor, output.direction) if output.direction else None
        case s.Status():
            car.mode = output.mode


def _include(members: set[Any], member: object, is_in: bool) -> None:
    (members.add if is_in else members.discard)(member)
