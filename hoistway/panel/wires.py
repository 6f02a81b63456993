"""What the signals alone tell of a lift: all that both ends of a link, and a recording, know."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from hoistway.panel.reckoning import DoorReckoning, ShaftReckoning
from lift_model import signals as s
from lift_model.building import Building, CarSpec
from lift_model.signals import NO_CAR, NO_DIRECTION, NO_FLOOR, Input, Output


class HallCall(NamedTuple):
    zone: int
    floor: int
    direction: int


class KeypadCall(NamedTuple):
    zone: int
    floor: int
    destination: int
    ticket: int


class CarCall(NamedTuple):
    car: int
    floor: int


class Lit(NamedTuple):
    """`told` is the car that a keypad shows."""

    since_ms: int
    told: int = NO_CAR


@dataclass
class CarWires:
    shaft: ShaftReckoning
    door: DoorReckoning
    floor: int = NO_FLOOR
    arrow: int = NO_DIRECTION
    lantern: tuple[int, int] | None = None
    mode: s.Mode | None = None
    load: int | None = None
    is_held_open: bool = False
    lamps: set[int] = field(default_factory=set)
    keys: set[s.Key] = field(default_factory=set)


class Wires:
    """`read` is an observer of a simulation or a runner. `calls` has the oldest first."""

    def __init__(self, building: Building) -> None:
        def car(spec: CarSpec) -> CarWires:
            shaft = ShaftReckoning(spec, building.floors.sensor_length_m)
            return CarWires(shaft, DoorReckoning(building.doors.open_s, building.doors.close_s))

        self.cars = [car(spec) for spec in building.cars]
        self.calls: dict[HallCall | KeypadCall | CarCall, Lit] = {}
        self.hall_lamps: set[HallCall] = set()
        self.alarms: dict[tuple[int, ...], s.Alarm] = {}
        self.recall = s.Recall.OFF

    def read(self, now_ms: int, inputs: Sequence[Input], outputs: Sequence[Output]) -> None:
        for signal in inputs:
            if isinstance(signal, s.FireKey):
                self.recall = signal.recall
            elif not isinstance(signal, s.HallButton | s.Keypad):
                _read_input(self.cars[signal.car], now_ms, signal)
        for output in outputs:
            self._read_output(now_ms, output)

    def _read_output(self, now_ms: int, output: Output) -> None:
        match output:
            case s.HallLamp(zone, floor, direction, lit):
                _include(self.hall_lamps, call := HallCall(zone, floor, direction), lit)
                self._show(call, lit, now_ms)
            case s.CarLamp(car, floor, lit):
                _include(self.cars[car].lamps, floor, lit)
                self._show(CarCall(car, floor), lit, now_ms)
            case s.KeypadAnswer(zone, floor, destination, ticket, car):
                self._show(KeypadCall(zone, floor, destination, ticket), car != NO_CAR, now_ms, car)
            case s.Alarm(trouble, car, floor, direction, True):
                self.alarms[trouble, car, floor, direction] = output
            case s.Alarm(trouble, car, floor, direction, False):
                self.alarms.pop((trouble, car, floor, direction), None)
            case _:
                _read_car_output(self.cars[output.car], now_ms, output)

    def _show(
        self, call: HallCall | KeypadCall | CarCall, is_lit: bool, now_ms: int, told: int = NO_CAR
    ) -> None:
        if is_lit:
            self.calls[call] = Lit(self.calls.get(call, Lit(now_ms)).since_ms, told)
        else:
            self.calls.pop(call, None)


def _read_input(car: CarWires, now_ms: int, signal: Input) -> None:
    match signal:
        case s.FloorSensor():
            car.shaft.read_sensor(now_ms, signal)
        case s.DoorReport():
            car.door.read_report(now_ms, signal)
        case s.Load():
            car.load = signal.load
        case s.KeySwitch():
            _include(car.keys, signal.key, signal.on)
        case s.DoorButton(action=s.DoorAction.OPEN):
            car.is_held_open = signal.push is s.Push.HELD
        case s.Online():
            car.keys.clear()
            car.is_held_open = False


def _read_car_output(car: CarWires, now_ms: int, output: Output) -> None:
    match output:
        case s.Drive():
            car.shaft.read_drive(now_ms, output)
        case s.Door():
            car.door.read_command(now_ms, output)
        case s.Display():
            car.floor, car.arrow = output.floor, output.arrow
        case s.Lantern():
            car.lantern = (output.floor, output.direction) if output.direction else None
        case s.Status():
            car.mode = output.mode


def _include(members: set[Any], member: object, is_in: bool) -> None:
    if is_in:
        members.add(member)
    else:
        members.discard(member)
