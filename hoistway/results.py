"""What a run came to. Everything here is read from the plant, never from the controller."""

from array import array
from collections.abc import Iterator
from functools import cached_property
from itertools import compress
from operator import sub
from typing import Any, NamedTuple

from hoistway.windows import Columns, congestion
from lift_model.building import Building
from lift_model.signals import LOAD_UNIT, DoorAction
from plant_sim.car import Car
from plant_sim.doorway import IN, OUT
from plant_sim.ledger import Ledger
from plant_sim.plant import Plant

# Each measure runs from one column of the journeys to another.
MEASURES = {
    "wait_s": ("arrived_ms", "boarded_ms"),
    "iso_wait_s": ("arrived_ms", "opened_ms"),
    "ride_s": ("boarded_ms", "left_ms"),
    "destination_s": ("arrived_ms", "reached_ms"),
    "total_s": ("arrived_ms", "left_ms"),
}
VIOLATIONS_DESCRIBED = 20


class Trip(NamedTuple):
    """A run in one direction, until the car reverses or has nothing to do. Indexes from 0."""

    started_ms: int
    car: int
    direction: int
    start_floor: int
    stops: list[int]
    ended_ms: int
    riders: int


class Result:
    """`journeys` has a row for each person delivered, and `runs` one ledger for each car.

    Only people who arrived within the `measured` span, if there is one, count towards the times.
    """

    def __init__(
        self,
        building: Building,
        plant: Plant,
        measured: tuple[int, int] | None = None,
        own_controller: bool = True,
    ) -> None:
        self.building = building
        self.measured = measured
        # A plant that runs alone cannot know how the controller at the far end dispatches.
        self.dispatcher = building.control.dispatcher if own_controller else None
        self.start_ms, self.end_ms = plant.start_ms, plant.clock.now_ms
        self.journeys: Ledger = plant.world.journeys
        self.runs = [car.logbook.runs for car in plant.cars]
        self.kinds = plant.world.kinds
        self.undelivered = plant.people()
        self.violations = list(plant.monitors.violations)
        self._arrived, self._served = plant.crowd.arrived, plant.world.delivered
        self._cars = [_car_summary(car, self.end_ms - self.start_ms) for car in plant.cars]

    @property
    def passed(self) -> bool:
        return not self.violations and self._served == self._arrived

    @cached_property
    def summary(self) -> dict[str, Any]:
        """The mapping that `--json` prints."""
        journeys = self.measured_journeys()
        described = self.violations[:VIOLATIONS_DESCRIBED]
        return {
            "building": self.building.name,
            "dispatcher": self.dispatcher,
            "start_s": self.start_ms / 1000,
            "duration_s": (self.end_ms - self.start_ms) / 1000,
            "arrived": self._arrived,
            "served": self._served,
            "measured": len(journeys["kind"]),
            "violations": len(self.violations),
            "first_violations": [violation.describe(self.building) for violation in described],
            "floors_travelled": sum(car["floors_travelled"] for car in self._cars),
            **_measures(journeys),
            **congestion(journeys),
            "kinds": self._by_kind(journeys),
            "cars": self._cars,
        }

    def measured_journeys(self) -> Columns:
        columns = {name: self.journeys[name] for name in self.journeys.columns}
        if self.measured is None:
            return columns
        span = range(*self.measured)
        return _select(columns, [arrived_ms in span for arrived_ms in columns["arrived_ms"]])

    def trips(self, car: int) -> Iterator[Trip]:
        trip = None
        for started_ms, origin, direction, starts_trip, riders, ended_ms, stop in self.runs[car]:
            if trip is not None and not starts_trip:
                trip = Trip(*trip[:4], [*trip.stops, stop], ended_ms, trip.riders + riders)
                continue
            if trip is not None:
                yield trip
            trip = Trip(started_ms, car, direction, origin, [stop], ended_ms, riders)
        if trip is not None:
            yield trip

    def _by_kind(self, journeys: Columns) -> dict[str, Any]:
        by_kind = {}
        for index, name in sorted(enumerate(self.kinds), key=lambda kind: kind[1]):
            if name:
                own = _select(journeys, [kind == index for kind in journeys["kind"]])
                by_kind[name] = {"served": len(own["kind"]), **_measures(own)}
        return by_kind


def _select(columns: Columns, chosen: list[bool]) -> Columns:
    return {name: array("q", compress(column, chosen)) for name, column in columns.items()}


def _measures(journeys: Columns) -> dict[str, dict[str, float]]:
    return {
        name: _statistics(sorted(map(sub, journeys[end], journeys[start])))
        for name, (start, end) in MEASURES.items()
    }


def _statistics(sorted_ms: list[int]) -> dict[str, float]:
    """The 95th percentile is by nearest rank, so it is a time that somebody had."""
    count = len(sorted_ms)
    if not count:
        return {"mean": 0.0, "p95": 0.0, "max": 0.0}
    return {
        "mean": sum(sorted_ms) / count / 1000,
        "p95": sorted_ms[(95 * count - 1) // 100] / 1000,
        "max": sorted_ms[-1] / 1000,
    }


def _car_summary(car: Car, duration_ms: int) -> dict[str, Any]:
    logbook = car.logbook
    closing, opening, nudging = map(car.door.moved_ms, DoorAction)
    entering, exiting = car.doorway.spent_ms(IN), car.doorway.spent_ms(OUT)
    empty, loaded, parking_empty, parking_loaded = logbook.moving_ms().values()
    general_ms = {
        "busy": opening + closing + nudging,
        "loading": entering,
        "unloading": exiting,
        "travel_empty": empty + parking_empty,
        "travel_loaded": loaded + parking_loaded,
    }
    custom_ms = {
        "opening_door": opening,
        "closing_door": closing + nudging,
        "exiting_travelers": exiting,
        "entering_travelers": entering,
        "moving": empty + loaded,
        "idle_moving": parking_empty + parking_loaded,
    }
    return {
        "car": car.index + 1,
        "floors_travelled": sum(map(abs, map(sub, logbook.runs["to"], logbook.runs["from"]))),
        "distance_m": round(logbook.distance_m, 3),
        "starts": len(logbook.runs),
        "riders": logbook.riders,
        "mean_load": logbook.mean_load(sum(person.size for person in car.riders)) / LOAD_UNIT,
        "peak_load": logbook.peak_load / LOAD_UNIT,
        "general_states_s": _profile(general_ms, duration_ms),
        "custom_states_s": _profile(custom_ms, duration_ms),
    }


def _profile(busy_ms: dict[str, int], duration_ms: int) -> dict[str, float]:
    states_ms = {"idle": duration_ms - sum(busy_ms.values()), **busy_ms}
    return {state: spent_ms / 1000 for state, spent_ms in states_ms.items()}
