"""When a run passes each edge of a sensor, and when its drive has something new to report."""

from bisect import bisect_left, bisect_right
from functools import lru_cache
from itertools import repeat
from math import ceil
from operator import itemgetter

from msgspec import Struct

from lift_model.flight import Flight, Kinematics, flight
from lift_model.signals import DOWN, NEVER, NO_FLOOR, UP, Phase
from lift_model.timers import to_ms

Progress = tuple[Phase, int]
"""A drive's phase, and the nearest floor at which it can still stop."""


class Timetable(Struct, frozen=True):
    """Times are from when the car begins to move, and `marks_ms` ends with NEVER.

    At each mark it passes an edge or makes progress. Once n marks are behind it, so are
    `edges_passed[n]` of the edges on its way, and `progress[n]` stands.
    """

    path: Flight
    commit_ms: int
    end_ms: int
    marks_ms: list[int]
    edges_passed: list[int]
    progress: list[Progress]


@lru_cache(maxsize=1024)  # cars that are alike share them, and so do the runs of a study
def timetable(
    levels_m: tuple[float, ...],
    edges_m: tuple[float, ...],
    drive: Kinematics,
    from_m: float,
    to_m: float,
    target: int,
) -> Timetable:
    """A run that brakes for `target`. With NO_FLOOR it never brakes, and ends at `to_m`."""
    direction, distance_m = UP if to_m > from_m else DOWN, round(abs(to_m - from_m), 9)
    brakes = target != NO_FLOOR
    path = flight(drive, distance_m if brakes else distance_m + 1e6)
    end_ms = to_ms(path.duration_s if brakes else path.time_s(distance_m))
    edges_ms = [min(end_ms, _ms(path.time_s(abs(edge - from_m)))) for edge in edges_m]
    first, later = _progress(levels_m, drive, from_m, direction, path, target)
    changes = {offset_ms: progress for offset_ms, progress in later if offset_ms < end_ms}
    changes[end_ms] = Phase.AT_REST, target
    marks_ms = sorted({*edges_ms, *changes})
    standing = [first]
    for mark_ms in marks_ms:
        standing.append(changes.get(mark_ms, standing[-1]))
    return Timetable(
        path=path,
        commit_ms=min(end_ms, _ms(path.commit_s)),
        end_ms=end_ms,
        marks_ms=[*marks_ms, NEVER],
        edges_passed=[0, *map(bisect_right, repeat(edges_ms), marks_ms)],
        progress=standing,
    )


def floors_ahead(levels_m: tuple[float, ...], position_m: float, direction: int) -> range:
    if direction == UP:
        return range(bisect_right(levels_m, position_m), len(levels_m))
    return range(bisect_left(levels_m, position_m) - 1, -1, -1)


def _progress(
    levels_m: tuple[float, ...],
    drive: Kinematics,
    from_m: float,
    direction: int,
    path: Flight,
    target: int,
) -> tuple[Progress, list[tuple[int, Progress]]]:
    """As the run begins, and at each later change but the last, with its time."""
    ahead = floors_ahead(levels_m, from_m, direction)
    # Each floor on the way drops out of reach when a run to it would begin to slow.
    changes: list[tuple[int, int | None]] = [
        (_ms(flight(drive, round(abs(levels_m[floor] - from_m), 9)).commit_s), floor)
        for floor in (ahead if target == NO_FLOOR else ahead[: ahead.index(target)])
    ]
    if path.reaches_speed:
        changes.append((_ms(path.at_peak_s), None))
    first = phase, reach = Phase.ACCELERATING, ahead[0] if ahead else NO_FLOOR
    later = []
    for offset_ms, passed in sorted(changes, key=itemgetter(0)):
        phase, reach = (Phase.AT_SPEED, reach) if passed is None else (phase, passed + direction)
        later.append((offset_ms, (phase, reach)))
    if target != NO_FLOOR:
        later.append((_ms(path.commit_s), (Phase.SLOWING, target)))
    return first, later


def _ms(time_s: float) -> int:
    """Rounded up, so that a signal never comes before the car has reached its cause."""
    return ceil(time_s * 1000 - 1e-6)
