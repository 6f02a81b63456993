"""What the API shows: the lift's overview as documents, and who has reserved each car."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from hoistway.overview import CarState, Overview
from lift_model import signals as s
from lift_model.alarms import describe
from lift_model.building import Building
from lift_model.signals import DIRECTION_NAMES, NO_FLOOR, Input, Mode, Output

Document = dict[str, Any]


class Reservation(NamedTuple):
    client: str
    until_ms: int


class LiftStatus(Overview):
    """No signal names a client, so `reservations` are entered here, by the index of the car."""

    def __init__(self, building: Building) -> None:
        super().__init__(building)
        self.reservations: dict[int, Reservation] = {}

    def read(self, now_ms: int, inputs: Sequence[Input], outputs: Sequence[Output]) -> None:
        super().read(now_ms, inputs, outputs)
        for output in outputs:
            if isinstance(output, s.Status) and output.mode in (Mode.STOPPED, Mode.FIRE_RECALL):
                self.reservations.pop(output.car, None)

    def mode(self, car: int) -> Mode:
        mode = self.cars[car].mode
        return Mode.OFFLINE if mode is None else mode

    def keypad_calls(self) -> list[s.Keypad]:
        return [lit.call for lit in self.calls.values() if isinstance(lit.call, s.Keypad)]

    def documents(self) -> dict[str, Document]:
        """By topic."""
        cars = {f"cars/{index + 1}": self._car(index) for index in range(len(self.cars))}
        return cars | {"calls": self._calls()}

    def _car(self, index: int) -> Document:
        building, car, mode = self.building, self.cars[index], self.mode(index)
        labels, reservation = building.floors.labels, self.reservations.get(index)
        return {
            "car": index + 1,
            "floor": None if car.floor == NO_FLOOR else labels[car.floor],
            "direction": DIRECTION_NAMES[car.arrow],
            "moving": car.is_moving,
            "door": "unknown" if car.door is None or mode is Mode.OFFLINE else _door(car),
            "mode": mode.name.lower(),
            "calls": [labels[floor] for floor in sorted(car.lamps)],
            "reserved_by": reservation.client if reservation and mode is Mode.RESERVED else None,
            "alarms": [describe(a, building) for a in self.alarms.values() if a.car == index],
        }

    def _calls(self) -> Document:
        labels = self.building.floors.labels
        from_the_bottom = sorted((floor, way, zone) for zone, floor, way in self.hall_lamps)
        return {
            "hall": [
                {"floor": labels[floor], "direction": DIRECTION_NAMES[direction], "zone": zone + 1}
                for floor, direction, zone in from_the_bottom
            ],
            "keypad": [
                {
                    "floor": labels[call.floor],
                    "destination": labels[call.destination],
                    "ticket": call.ticket,
                    "car": call.car + 1,
                }
                for call in self.keypad_calls()
            ],
        }


def _door(car: CarState) -> str:
    """Open is a robot's cue to drive in, so it ends with the command, before any report."""
    if car.is_told_to_open:
        return "open" if car.door is s.DoorPosition.OPEN else "opening"
    return "closed" if car.door is s.DoorPosition.LOCKED else "closing"
