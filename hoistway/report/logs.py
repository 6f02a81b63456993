"""The passenger and trip logs, as CSV."""

import csv
import re
from collections.abc import Iterable, Iterator
from heapq import merge
from pathlib import Path

from hoistway.results import Result
from lift_model.signals import DIRECTION_NAMES, NO_CAR
from plant_sim.world import NOT_YET

PASSENGER_COLUMNS = ("id", "origin", "destination", "car", "arrived_s", "boarded_s", "left_s")
TRIP_COLUMNS = (
    *("trip", "car", "direction", "start_floor", "stops"),
    *("started_s", "ended_s", "riders"),
)


def write_logs(result: Result, folder: Path) -> None:
    kind_column = ("kind",) if any(result.kinds) else ()
    _write(folder / "passengers.csv", PASSENGER_COLUMNS + kind_column, _passenger_rows(result))
    _write(folder / "trips.csv", TRIP_COLUMNS, _trip_rows(result))


def as_text(cell: str) -> str:
    """A spreadsheet would run a cell such as `=1+1`. Floors such as `-2 -1` cannot do harm."""
    is_formula = cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if is_formula and not re.fullmatch(r"-\d+( -?\d+)*", cell) else cell


def _write(path: Path, columns: tuple[str, ...], rows: Iterable[tuple[object, ...]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(columns)
        writer.writerows(rows)


def _passenger_rows(result: Result) -> Iterator[tuple[object, ...]]:
    labels = [as_text(label) for label in result.building.floors.labels]
    kinds = [(as_text(kind),) if any(result.kinds) else () for kind in result.kinds]
    ids = result.journeys["id"]
    delivered = map(result.journeys.row, sorted(range(len(ids)), key=ids.__getitem__))
    undelivered = sorted(
        (p.id, p.origin, p.destination, p.kind, p.car, p.arrived_ms, 0, p.boarded_ms, 0, NOT_YET)
        for p in result.undelivered
    )
    rows = merge(map(tuple, delivered), undelivered) if undelivered else delivered
    for number, origin, destination, kind, car, arrived_ms, _, boarded_ms, _, left_ms in rows:
        yield (
            number,
            labels[origin],
            labels[destination],
            None if car == NO_CAR else car + 1,
            arrived_ms / 1000,
            None if boarded_ms == NOT_YET else boarded_ms / 1000,
            None if left_ms == NOT_YET else left_ms / 1000,
            *kinds[kind],
        )


def _trip_rows(result: Result) -> Iterator[tuple[object, ...]]:
    labels = result.building.floors.labels
    trips = merge(*(result.trips(car.index) for car in result.building.cars))
    for number, trip in enumerate(trips, 1):
        yield (
            number,
            trip.car + 1,
            DIRECTION_NAMES[trip.direction],
            as_text(labels[trip.start_floor]),
            as_text(" ".join([labels[stop] for stop in trip.stops])),
            trip.started_ms / 1000,
            trip.ended_ms / 1000,
            trip.riders,
        )
