"""Everything that a test can wait for. Each is judged on the plant's true state.

With no `car`, a condition holds if it does for any car.
"""

from collections.abc import Callable, Sequence
from typing import Annotated

from pydantic import Field

from hoistway.presses import FloorLabel, hall_buttons, way
from hoistway.testing.bench import Bench, Need
from hoistway.testing.stage import Stage, named
from hoistway.testing.vocabulary import Check, condition
from lift_model.errors import BadInput
from lift_model.signals import (
    DOWN,
    NO_CAR,
    NO_FLOOR,
    UP,
    DoorAction,
    DoorPosition,
    Input,
    Mode,
    Output,
    Trouble,
)
from plant_sim.car import Car

LOCKED, AJAR, FULLY_OPEN = DoorPosition
# Over a real link, a press takes a moment to light its lamp. Until then the lift only looks idle.
REACTION_MS = 1000


class Conditions(Stage):
    def __init__(self, bench: Bench) -> None:
        super().__init__(bench)
        self.reacted_ms = 0
        self._openings: list[tuple[Car, int]] = []
        self._open_cars: set[Car] = set()
        bench.observe(self._watch_doors)

    @property
    def stops(self) -> list[FloorLabel]:
        """The floors at which a door has opened, in order. A reopening is not another stop."""
        return self.stops_of(None)

    def stops_of(self, car: int | None) -> list[FloorLabel]:
        cars, labels = self._cars(car), self.building.floors.labels
        return [as_written(labels[floor]) for each, floor in self._openings if each in cars]

    # Where the car is.

    @condition()
    def passes(self, floor: FloorLabel, car: int | None = None) -> Check:
        """It has run right through this floor's sensor, and is still moving."""
        floors = self.building.floors
        level_m, half_m = floors.levels_m[floors.index(floor)], floors.sensor_length_m / 2

        def has_passed(car: Car) -> bool:
            motor = car.motor
            began_before = (level_m - motor.rest_m) * motor.direction > half_m
            return began_before and (motor.position_m() - level_m) * motor.direction > half_m - 1e-6

        return self._any(car, has_passed)

    @condition()
    def at(self, floor: FloorLabel, car: int | None = None) -> Check:
        """At rest within this floor's sensor."""
        return self._any(car, lambda each: True, floor)

    @condition()
    def moving(self, direction: str | None = None, car: int | None = None) -> Check:
        ways = (UP, DOWN) if direction is None else (way(direction),)
        return self._any(car, lambda each: each.motor.direction in ways)

    @condition()
    def at_rest(self, car: int | None = None) -> Check:
        return self._any(car, lambda each: not each.motor.direction)

    @condition()
    def between_floors(self, car: int | None = None) -> Check:
        """Outside every floor sensor, whether moving or not."""
        return self._any(
            car, lambda each: each.motor.shaft.floor_at(each.motor.position_m()) == NO_FLOOR
        )

    # Its door.

    @condition()
    def door_open(self, floor: FloorLabel | None = None, car: int | None = None) -> Check:
        return self._any(car, lambda each: each.door.position is FULLY_OPEN, floor)

    @condition()
    def door_opening(self, car: int | None = None) -> Check:
        return self._door_under_way(DoorAction.OPEN, car)

    @condition()
    def door_closing(self, car: int | None = None) -> Check:
        return self._door_under_way(DoorAction.CLOSE, car)

    @condition(Need.NUDGING)
    def door_nudging(self, car: int | None = None) -> Check:
        return self._door_under_way(DoorAction.NUDGE, car)

    @condition()
    def door_closed(self, car: int | None = None) -> Check:
        return self._any(car, lambda each: each.door.position is LOCKED)

    # What it shows.

    @condition(Need.LAMPS)
    def hall_lamp(self, floor: FloorLabel, direction: str, lit: bool = True) -> Check:
        buttons = hall_buttons(self.building, floor, direction)
        landings = [self.plant.landings[at.zone][at.floor][at.direction] for at in buttons]
        return lambda: any(landing.is_lit for landing in landings) == lit

    @condition(Need.LAMPS)
    def car_lamp(self, floor: FloorLabel, car: int | None = None, lit: bool = True) -> Check:
        index = self.building.floors.index(floor)
        buttons = [each.buttons[index] for each in self._cars(car) if index in each.buttons]
        if not buttons:
            raise BadInput(f"There is no car button for floor {floor}.")
        return lambda: any(button.is_lit for button in buttons) == lit

    @condition(Need.DISPLAYS)
    def display(self, floor: FloorLabel, car: int | None = None) -> Check:
        index = self.building.floors.index(floor)
        return self._any(car, lambda each: each.display.floor == index)

    @condition(Need.LANTERNS)
    def lantern(self, direction: str, car: int | None = None) -> Check:
        heading = way(direction)
        return self._any(car, lambda each: each.lantern == heading)

    @condition(Need.STATUS)
    def mode(self, mode: str, car: int | None = None) -> Check:
        wanted = named(Mode, mode, "mode")
        return self._any(car, lambda each: each.status.mode is wanted)

    @condition(Need.STATUS)
    def alarm(self, trouble: str | None = None, car: int | None = None, on: bool = True) -> Check:
        """With no `trouble`, any alarm."""
        troubles = set(Trouble) if trouble is None else {named(Trouble, trouble, "trouble")}
        cars = {each.index for each in self._cars(car)} | ({NO_CAR} if car is None else set())
        alarms = self.plant.alarms.values()
        return lambda: any(each.trouble in troubles and each.car in cars for each in alarms) == on

    # Its service.

    @condition()
    def aboard(self, count: Annotated[int, Field(ge=0)], car: int | None = None) -> Check:
        return self._any(car, lambda each: len(each.riders) == count)

    @condition()
    def stopped_at(self, floors: list[FloorLabel], car: int | None = None) -> Check:
        """These are all the `stops` so far."""
        index, labels = self.building.floors.index, self.building.floors.labels
        wanted = [as_written(labels[index(floor)]) for floor in floors]
        self._cars(car)
        return lambda: self.stops_of(car) == wanted

    @condition()
    def delivered(self) -> Check:
        """Every passenger has left a car at their destination."""
        return lambda: self.plant.finished

    @condition()
    def idle(self) -> Check:
        """Everyone is delivered, every car stands with its door closed, and no call is lit."""
        return self._is_idle

    def _is_idle(self) -> bool:
        plant = self.plant
        return (
            plant.finished
            and self.now_ms >= self.reacted_ms
            and all(car.door.position is LOCKED and not car.motor.direction for car in plant.cars)
            and not any(button.is_lit for car in plant.cars for button in car.buttons.values())
            and not any(landing.is_lit for landing in plant.all_landings())
        )

    def _any(
        self, car: int | None, test: Callable[[Car], bool], floor: FloorLabel | None = None
    ) -> Check:
        cars = self._cars(car)
        if floor is None:
            return lambda: any(map(test, cars))
        index = self.building.floors.index(floor)
        return lambda: any(each.motor.floor == index and test(each) for each in cars)

    def _door_under_way(self, action: DoorAction, car: int | None) -> Check:
        return self._any(car, lambda each: (each.door.position, each.door.action) == (AJAR, action))

    def _watch_doors(self, _: int, inputs: Sequence[Input], outputs: Sequence[Output]) -> None:
        for car in self.plant.cars:
            if car.door.position is LOCKED:
                self._open_cars.discard(car)
            elif car not in self._open_cars and car.motor.floor != NO_FLOOR:
                self._open_cars.add(car)
                self._openings.append((car, car.motor.floor))


def as_written(label: str) -> FloorLabel:
    """A label as a test would write it: 8, but "G" and "08"."""
    is_number = label.removeprefix("-").isdecimal() and str(int(label)) == label
    return int(label) if is_number else label
