"""Passengers and button presses, as people name them, for a plant on either clock."""

from math import isfinite
from numbers import Number

from hoistway.demand import LATEST_MS, check_arrival
from lift_model.building import Building
from lift_model.errors import BadInput, suggest
from lift_model.rides import check_capacity_is_people
from lift_model.shape import fits
from lift_model.signals import DOWN, LOAD_UNIT, UP, CarButton, HallButton, Input
from lift_model.timers import to_ms
from plant_sim.arrival import Arrival
from plant_sim.plant import Plant
from plant_sim.world import Person

FloorLabel = int | str

DIRECTIONS = {"up": UP, "down": DOWN}


class Presses:
    """Floors are labels here, cars count from 1, and times are seconds."""

    building: Building
    plant: Plant

    @property
    def now_ms(self) -> int:
        return self.plant.clock.now_ms

    @property
    def now_s(self) -> float:
        return self.now_ms / 1000

    def add_passenger(
        self,
        origin: FloorLabel,
        destination: FloorLabel,
        *,
        at_s: float | None = None,
        size: float | None = None,
        transfer_s: float | None = None,
        kind: str = "",
    ) -> Person | None:
        """Someone arrives now, and is returned, or at a later time."""
        check_finite(at_s=at_s, size=size, transfer_s=transfer_s)
        floors = self.building.floors
        arrival = Arrival(
            self.now_ms if at_s is None else to_ms(at_s),
            floors.index(origin, "origin"),
            floors.index(destination, "destination"),
            LOAD_UNIT if size is None else round(size * LOAD_UNIT),
            None if transfer_s is None else to_ms(transfer_s),
            kind,
        )
        if arrival.time_ms < self.now_ms:
            raise BadInput(f"at_s is {at_s}, but it is already {self.now_s} s.")
        if (transfer_s or 0) < 0:
            raise BadInput(f"transfer_s is {transfer_s}, but it cannot be negative.")
        if size is None:
            check_capacity_is_people(self.building)
        check_arrival(self.building, arrival)
        return self.plant.add_passenger(arrival)

    def press(self, signal: Input) -> None:
        """Send the controller any input, as the plant's own buttons and keys would."""
        if not fits(signal, self.building):
            raise BadInput(f"{self.building.name} has no such car, floor or button: {signal}.")
        self.plant.send(signal)

    def press_hall(self, floor: FloorLabel, direction: str, zone: int | None = None) -> None:
        """Press "up" or "down". Zones count from 1; the default is the first with that button."""
        self.press(hall_buttons(self.building, floor, direction, zone)[0])

    def press_car(self, floor: FloorLabel, car: int = 1) -> None:
        button = CarButton(car - 1, self.building.floors.index(floor))
        if not fits(button, self.building):
            raise BadInput(f"There is no button for floor {floor} in a car {car}.")
        self.press(button)


def check_finite(**numbers: float | None) -> None:
    """Seconds and sizes are kept as whole thousandths, which not every float has."""
    most = LATEST_MS / 1000
    for name, number in numbers.items():
        if number is not None and not abs(number) <= most:
            raise BadInput(f"{name} is {number}, but it should be a finite number up to {most:g}.")


def is_time(until: object) -> bool:
    """True and False would pass for times, and so a wait for a condition would pass at once."""
    return isinstance(until, Number) and not isinstance(until, bool)


def check_condition(condition: object, example: str) -> None:
    if not callable(condition):
        raise BadInput(
            f"The condition is just {condition!r}, which can never change. "
            f"Give a function, such as lambda: {example}."
        )


def span_ms(name: str, seconds: float) -> int:
    """Any finite wait is allowed, since a huge one is a common way to say "for ever"."""
    seconds = min(seconds, LATEST_MS / 1000) if isfinite(seconds) else seconds
    check_finite(**{name: seconds})
    return to_ms(seconds)


def way(direction: str) -> int:
    if direction not in DIRECTIONS:
        raise BadInput(f'direction is "{direction}". {suggest(direction, DIRECTIONS)}')
    return DIRECTIONS[direction]


def car_index(building: Building, car: int) -> int:
    count = len(building.cars)
    if car not in range(1, count + 1):
        cars = "there is only car 1" if count == 1 else f"the cars are 1 to {count}"
        raise BadInput(f"car is {car!r}, but {cars}.")
    return int(car) - 1


def hall_buttons(
    building: Building, floor: FloorLabel, direction: str, zone: int | None = None
) -> list[HallButton]:
    """That button in each zone that has it, or in the one zone that is named."""
    heading, index = way(direction), building.floors.index(floor)
    buttons = [
        HallButton(each.index, index, heading)
        for each in building.zones
        if each.has_button(index, heading) and zone in (None, each.index + 1)
    ]
    if not buttons:
        raise BadInput(f"Floor {floor} has no {direction} button.")
    return buttons
