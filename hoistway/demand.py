"""Who comes to the lifts: the building's own traffic, a passenger file, or a list."""

import os
from collections.abc import Sequence
from numbers import Integral
from operator import attrgetter
from pathlib import Path

from hoistway.passenger_file import PassengerFile
from lift_model.building import Building
from lift_model.errors import BadInput
from lift_model.rides import check_capacity_is_people, check_ride
from lift_model.signals import LOAD_UNIT
from plant_sim.arrival import MAX_PASSENGERS, Arrival
from plant_sim.traffic import generate

Passengers = str | os.PathLike[str] | Sequence[Arrival] | None

# Far beyond any run, and far enough within 64 bits that times can be added up.
LATEST_MS = 10**15
_WHOLE = (int, Integral)  # the first is quick, and the second lets numpy's integers in


class Checked(list[Arrival]):
    """Passengers whom the building can carry, in order of arrival."""


def arrivals_for(building: Building, passengers: Passengers = None, seed: int = 1) -> Checked:
    """With no passengers given, the building's own traffic."""
    if passengers is None:
        check_traffic(building)
        return Checked(generate(building, seed))
    if isinstance(passengers, str | os.PathLike):
        return in_order(PassengerFile(Path(passengers), building).arrivals(seed))
    return in_order(_checked(building, passengers))


def in_order(checked: list[Arrival]) -> Checked:
    """People who arrive together keep their order."""
    checked.sort(key=attrgetter("time_ms"))
    return Checked(checked)


def check_arrival(building: Building, arrival: Arrival) -> None:
    """Raise BadInput unless the building can carry this person."""
    _check_numbers(arrival, building.floors.count)
    check_ride(building, arrival.origin, arrival.destination, arrival.size)


def arrivals_if_any(building: Building, passengers: Passengers, seed: int) -> list[Arrival]:
    """For a plant that people can also work by hand, a building with no traffic is just empty."""
    is_empty = passengers is None and not _has_traffic(building)
    return [] if is_empty else arrivals_for(building, passengers, seed)


def _has_traffic(building: Building) -> bool:
    traffic = building.traffic
    return traffic is not None and bool(traffic.is_steady or traffic.users)


def check_traffic(building: Building) -> None:
    """Raise BadInput unless the building's own traffic can be run."""
    traffic = building.traffic
    if traffic is None or not _has_traffic(building):
        raise BadInput(
            f"{building.source} has no traffic. Give --passengers FILE or --template NAME, "
            "or add a [traffic] section with, for example, per_hour = 100."
        )
    if not traffic.gives_sizes:
        check_capacity_is_people(building)


def _checked(building: Building, arrivals: Sequence[Arrival]) -> list[Arrival]:
    if len(arrivals) > MAX_PASSENGERS:
        raise BadInput(f"There are {len(arrivals):,} passengers; the limit is {MAX_PASSENGERS:,}.")
    passed: set[tuple[int, int, int]] = set()
    for number, arrival in enumerate(arrivals, 1):
        if not isinstance(arrival, Arrival):
            raise BadInput(f"Passenger {number} is a {type(arrival).__name__}, not an Arrival.")
        try:
            _check_numbers(arrival, building.floors.count)
            if (ride := (arrival.origin, arrival.destination, arrival.size)) not in passed:
                check_ride(building, *ride)
                passed.add(ride)
        except BadInput as error:
            raise BadInput(f"Passenger {number}: {error}") from None
    if {size for _, _, size in passed} == {LOAD_UNIT}:
        check_capacity_is_people(building)
    return list(arrivals)


def _check_numbers(arrival: Arrival, floors: int) -> None:
    for floor in (arrival.origin, arrival.destination):
        if not (isinstance(floor, _WHOLE) and 0 <= floor < floors):
            raise BadInput(f"origin and destination are floor indexes, from 0 to {floors - 1}.")
    transfer_ms = 0 if arrival.transfer_ms is None else arrival.transfer_ms
    for name, ms in (("time_ms", arrival.time_ms), ("transfer_ms", transfer_ms)):
        if not (isinstance(ms, _WHOLE) and 0 <= ms <= LATEST_MS):
            wanted = f"a whole number from 0 to {LATEST_MS:.0e}"
            raise BadInput(f"{name} is {ms!r}, but it should be {wanted}.")
    if not arrival.size > 0:
        raise BadInput("a size must be above 0.")
