"""What each car did: its path through the building, and how it spent its time."""

from bisect import bisect_left, bisect_right
from typing import Any

from hoistway.report.axes import clock_axis, floor_axis
from hoistway.report.charts import (
    AMBER,
    BLUE,
    FAINT,
    GREY,
    ROSE,
    SKY,
    TEAL,
    VIOLET,
    Chart,
    Point,
    Shares,
    series_colour,
)
from hoistway.results import Result
from plant_sim.ledger import Ledger

PROFILES = {
    "general_states_s": {
        "travel_loaded": ("Travel, loaded", BLUE),
        "travel_empty": ("Travel, empty", SKY),
        "loading": ("Loading", TEAL),
        "unloading": ("Unloading", AMBER),
        "busy": ("Busy with the door", GREY),
        "idle": ("Idle", FAINT),
    },
    "custom_states_s": {
        "moving": ("Moving", BLUE),
        "idle_moving": ("Moving to park", SKY),
        "entering_travelers": ("Travelers entering", TEAL),
        "exiting_travelers": ("Travelers exiting", AMBER),
        "opening_door": ("Opening door", VIOLET),
        "closing_door": ("Closing door", ROSE),
        "idle": ("Idle", FAINT),
    },
}
# More runs than this across a page are a block of ink, and would make the file large.
MOST_RUNS_A_STRIP = 1000


def profile(title: str, key: str, cars: list[dict[str, Any]]) -> Shares:
    states = PROFILES[key]
    rows = {f"Car {car['car']}": [car[key][state] for state in states] for car in cars}
    return Shares(title, dict(states.values()), rows)


def legible_until_ms(result: Result, start_ms: int) -> int:
    """How far a strip that starts at this time can go, before a car has made too many runs."""
    ends_ms = [result.end_ms]
    for runs in result.runs:
        started_ms = runs["started_ms"]
        last = bisect_left(started_ms, start_ms) + MOST_RUNS_A_STRIP
        ends_ms += started_ms[last : last + 1]
    return min(ends_ms)


def paths(result: Result, start_ms: int, end_ms: int) -> list[Chart]:
    """One strip a car. A run is drawn straight, from its start to its stop."""
    labels = result.building.floors.labels
    height = 84 if len(result.runs) <= 4 else 56
    clock, floors = clock_axis(start_ms / 1000, end_ms / 1000), floor_axis(labels, height // 14)
    strips = []
    for car, runs in zip(result.building.cars, result.runs, strict=True):
        strip = Chart(f"Car {car.index + 1}", clock, floors, height, is_strip=True)
        strip.trace(path(runs, car.home, start_ms, end_ms), series_colour(car.zone))
        strips.append(strip)
    return strips


def path(runs: Ledger, home: int, start_ms: int, end_ms: int) -> list[Point]:
    """The corners of a car's path, as seconds and floors, cut off at both ends of the span."""
    first, last = bisect_right(runs["ended_ms"], start_ms), bisect_left(runs["started_ms"], end_ms)
    floor: float = runs.row(first - 1)[-1] if first else home
    corners: list[tuple[int, float]] = []
    for started_ms, origin, _, _, _, ended_ms, stop in map(runs.row, range(first, last)):
        floors_a_ms = (stop - origin) / max(1, ended_ms - started_ms)
        for at_ms in (max(started_ms, start_ms), min(ended_ms, end_ms)):
            corners.append((at_ms, origin + floors_a_ms * (at_ms - started_ms)))
    ends = (corners[0][1], corners[-1][1]) if corners else (floor, floor)
    return [(ms / 1000, at) for ms, at in [(start_ms, ends[0]), *corners, (end_ms, ends[1])]]
