"""Which rides a building can give, and to whom."""

from typing import TYPE_CHECKING

from lift_model.errors import BadInput
from lift_model.signals import LOAD_UNIT

if TYPE_CHECKING:
    from lift_model.building import Building

# No car holds more people than this, so a greater capacity is in some other unit.
MOST_PEOPLE_IN_A_CAR = 100
PERSON_KG = 75


def person_load(capacity: int) -> int:
    """The load of one ordinary person, in a car whose capacity may be people or kilograms."""
    return LOAD_UNIT * (PERSON_KG if capacity > MOST_PEOPLE_IN_A_CAR * LOAD_UNIT else 1)


def room_by_floor(building: "Building", origin: int) -> dict[int, int]:
    """The largest size that can ride from `origin` to each floor, in the zone that people use."""
    room: dict[int, int] = {}
    for zone in reversed(building.zones):
        if origin in zone.floors:
            room |= dict.fromkeys(zone.floors, max(car.capacity for car in zone.cars))
    room.pop(origin, None)
    return room


def check_ride(building: "Building", origin: int, destination: int, size: int) -> None:
    here, there = building.floors.labels[origin], building.floors.labels[destination]
    if origin == destination:
        raise BadInput(f"origin and destination are both {here}.")
    room = room_by_floor(building, origin).get(destination)
    if room is None:
        raise BadInput(f"no car serves both {here} and {there}.")
    if size > room:
        raise BadInput(
            f"a size of {size / LOAD_UNIT:g} fits no car from {here} to {there}: "
            f"the largest holds {room / LOAD_UNIT:g}."
        )


def check_capacity_is_people(building: "Building") -> None:
    """For travelers with no size, who each count as 1."""
    capacity = max(car.capacity for car in building.cars) / LOAD_UNIT
    if capacity > MOST_PEOPLE_IN_A_CAR:
        raise BadInput(
            f"{building.source}: a capacity of {capacity:g} is probably kilograms, but the "
            "passengers have no size, so each counts as 1. Give cars.capacity in people, or give "
            "sizes in traffic.kinds or in the passenger file's size column."
        )
