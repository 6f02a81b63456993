"""The safety gate. Every output passes it, and whatever it does not know is refused.

The logic behind it should never ask for anything unsafe. The gate is there for the day it does.
"""

from collections.abc import Sequence

from controller.context import Sensed
from lift_model.signals import (
    NEXT_SENSOR,
    Alarm,
    CarLamp,
    Display,
    Door,
    DoorAction,
    DoorPosition,
    Drive,
    HallLamp,
    KeypadAnswer,
    Lantern,
    Output,
    Phase,
    Status,
)

INDICATORS = frozenset({HallLamp, CarLamp, KeypadAnswer, Display, Lantern, Status, Alarm})
LOCKED, AT_REST, OPEN = DoorPosition.LOCKED, Phase.AT_REST, DoorAction.OPEN


class CarGate:
    """Remembers what it let through, since a report may predate the last command."""

    def __init__(self, sensed: Sensed) -> None:
        self._sensed = sensed
        self._told_to_run = False
        self._told_to_open = False

    def drive(self, drive: Drive) -> bool:
        if drive.direction and not self._may_run(drive):
            return False
        self._told_to_run = drive.direction != 0
        return True

    def door(self, door: Door) -> bool:
        opens = door.action is OPEN
        if opens and not self._may_open():
            return False
        self._told_to_open = opens
        return True

    def _may_run(self, drive: Drive) -> bool:
        car = self._sensed
        return (
            car.door is LOCKED
            and not self._told_to_open
            and not car.stop_pressed
            and drive.direction not in car.limits
            and (drive.target in car.served or drive.target == NEXT_SENSOR)
            and (self._told_to_run or not car.overloaded or not car.at_floor)
        )

    def _may_open(self) -> bool:
        car = self._sensed
        return (
            car.phase is AT_REST
            and not self._told_to_run
            and car.at_floor
            and car.floor in car.served
        )


class Gate:
    def __init__(self, cars: Sequence[Sensed]) -> None:
        self._cars = [CarGate(car) for car in cars]
        self.refusals = 0

    def admit(self, outbox: list[Output]) -> list[Output]:
        """Empty the outbox, and return what may be sent."""
        admitted = []
        for output in outbox:
            if (
                type(output) in INDICATORS
                or (type(output) is Door and self._cars[output.car].door(output))
                or (type(output) is Drive and self._cars[output.car].drive(output))
            ):
                admitted.append(output)
            else:
                self.refusals += 1
        outbox.clear()
        return admitted
