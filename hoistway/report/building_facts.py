"""A building in a few lines, for the top of a report."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from math import isfinite

from hoistway.report.page import Facts
from lift_model.building import Building, ZoneSpec
from lift_model.signals import LOAD_UNIT, UP


def building_facts(building: Building, dispatcher: str | None) -> Facts:
    floors, doors, control = building.floors, building.doors, building.control
    drives = [drive for car in building.cars for drive in car.drive.values()]
    rates = [car.drive[UP].acceleration_m_s2 for car in building.cars]
    facts = {
        "Floors": f"{_floors(building, range(floors.count))}, over {floors.levels_m[-1]:,.4g} m",
        "Entered at": f"Floor {_floors(building, sorted(building.entrances))}",
        "Population": f"{sum(building.population):,.0f}" if building.population else "",
        "Cars": f"{len(building.cars)}, each holding "
        + _spread(car.capacity / LOAD_UNIT for car in building.cars),
        **dict(_zone(building, zone) for zone in building.zones if len(building.zones) > 1),
        "Motion": f"{_spread(drive.speed_m_s for drive in drives)} m/s"
        + (f", accelerating at {_spread(rates)} m/s²" if all(map(isfinite, rates)) else ""),
        "Doors": f"Open {doors.open_s:g} s, dwell {doors.dwell_s:g} s, close {doors.close_s:g} s",
        "Transfer": f"{doors.transfer_s:g} s a person, {doors.simultaneous_transfers} at a time",
        "Control": f"{dispatcher}, with a {control.trip_plan} trip plan"
        if dispatcher
        else "an outside controller",
    }
    return Facts({name: fact for name, fact in facts.items() if fact})


def _zone(building: Building, zone: ZoneSpec) -> tuple[str, str]:
    cars = _ranges([car.index for car in zone.cars], [str(car.index + 1) for car in building.cars])
    served = _floors(building, zone.floors)
    return f"Zone {zone.index + 1}", f"Car{'s' * (len(zone.cars) > 1)} {cars}: floors {served}"


def _floors(building: Building, indexes: Sequence[int]) -> str:
    return _ranges(indexes, building.floors.labels)


def _ranges(indexes: Sequence[int], labels: Sequence[str]) -> str:
    """Such as "G, 13 to 20"."""
    parts = []
    for _, group in groupby(enumerate(indexes), key=lambda each: each[1] - each[0]):
        names = [labels[index] for _, index in group]
        parts += names if len(names) < 3 else [f"{names[0]} to {names[-1]}"]
    return ", ".join(parts)


def _spread(values: Iterable[float]) -> str:
    low, *rest = sorted({round(value, 3) for value in values})
    return f"{low:,g} to {rest[-1]:,g}" if rest else f"{low:,g}"
