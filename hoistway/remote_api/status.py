"""What the API shows, gathered from the signals that pass."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from lift_model import signals as s
from lift_model.alarms import describe
from lift_model.building import Building
from lift_model.signals import DIRECTION_NAMES, NO_CAR, NO_FLOOR, Input, Mode, Output

Document = dict[str, Any]


@dataclass
class CarStatus:
    floor: int = NO_FLOOR
    arrow: int = s.NO_DIRECTION
    moving: bool = False
    told_to_open: bool = False
    door: s.DoorPosition | None = None
    mode: Mode = Mode.OFFLINE
    calls: set[int] = field(default_factory=set)
    alarms: dict[object, s.Alarm] = field(default_factory=dict)
    holder: str | None = None
    held_until_ms: int = 0

    @property
    def door_text(self) -> str:
        """Open is a robot's cue to drive in, so it ends with the command, before any report."""
        if self.door is None or self.mode is Mode.OFFLINE:
            return "unknown"
        if self.told_to_open:
            return "open" if self.door is s.DoorPosition.OPEN else "opening"
        return "closed" if self.door is s.DoorPosition.LOCKED else "closing"


class Overview:
    """The status of every car and landing."""

    def __init__(self, building: Building) -> None:
        self._building = building
        self.cars = [CarStatus() for _ in building.cars]
        self._hall_calls: set[tuple[int, int, int]] = set()
        self.keypad_answers: dict[tuple[int, int, int], s.KeypadAnswer] = {}

    def read(self, signals: Iterable[Input | Output]) -> None:
        for signal in signals:
            match signal:
                case s.HallLamp(zone, floor, direction, lit):
                    _include(self._hall_calls, (floor, direction, zone), lit)
                case s.KeypadAnswer(zone, floor, _, ticket, car):
                    self.keypad_answers[floor, ticket, zone] = signal
                    if car == NO_CAR:
                        del self.keypad_answers[floor, ticket, zone]
                case _ if (car := getattr(signal, "car", NO_CAR)) != NO_CAR:
                    _read_for_car(self.cars[car], signal)

    def documents(self) -> dict[str, Document]:
        """By topic."""
        cars = {f"cars/{n}": self._car(n, car) for n, car in enumerate(self.cars, 1)}
        return cars | {"calls": self._calls()}

    def _car(self, number: int, car: CarStatus) -> Document:
        labels = self._building.floors.labels
        return {
            "car": number,
            "floor": None if car.floor == NO_FLOOR else labels[car.floor],
            "direction": DIRECTION_NAMES[car.arrow],
            "moving": car.moving,
            "door": car.door_text,
            "mode": car.mode.name.lower(),
            "calls": [labels[floor] for floor in sorted(car.calls)],
            "reserved_by": car.holder if car.mode is Mode.RESERVED else None,
            "alarms": [describe(alarm, self._building) for alarm in car.alarms.values()],
        }

    def _calls(self) -> Document:
        labels = self._building.floors.labels
        return {
            "hall": [
                {"floor": labels[floor], "direction": DIRECTION_NAMES[direction], "zone": zone + 1}
                for floor, direction, zone in sorted(self._hall_calls)
            ],
            "keypad": [
                {
                    "floor": labels[answer.floor],
                    "destination": labels[answer.destination],
                    "ticket": answer.ticket,
                    "car": answer.car + 1,
                }
                for answer in self.keypad_answers.values()
            ],
        }


def _read_for_car(car: CarStatus, signal: Input | Output) -> None:
    match signal:
        case s.Display():
            car.floor, car.arrow = signal.floor, signal.arrow
        case s.DriveReport():
            car.moving = signal.phase is not s.Phase.AT_REST
        case s.Drive() if signal.direction:
            car.moving = True
        case s.Door():
            car.told_to_open = signal.action is s.DoorAction.OPEN
        case s.DoorReport():
            car.door = signal.position
        case s.CarLamp():
            _include(car.calls, signal.floor, signal.lit)
        case s.Status():
            car.mode = signal.mode
            if car.mode in (Mode.STOPPED, Mode.FIRE_RECALL):
                car.holder = None
        case s.Alarm(trouble, _, floor, direction, active):
            car.alarms[trouble, floor, direction] = signal
            if not active:
                del car.alarms[trouble, floor, direction]


def _include(group: set[Any], member: object, included: bool) -> None:
    (group.add if included else group.discard)(member)
