"""The floor sensors and limit switches of a shaft, and when a run will pass each of them."""

from bisect import bisect_left, bisect_right
from itertools import repeat
from math import ceil
from operator import itemgetter

from msgspec import Struct

from lift_model.flight import Flight, Kinematics, flight
from lift_model.floors import Floors
from lift_model.signals import DOWN, NO_FLOOR, UP, DriveReport, FloorSensor, LimitSwitch, Phase
from lift_model.timers import to_ms

# Beyond an end floor's sensor, as shares of the gap to its neighbour.
LIMIT_SHARE, BUFFER_SHARE = 0.1, 0.25

Switch = FloorSensor | LimitSwitch


class Run(Struct, frozen=True):
    """One run as the drive will fly it, with times from when the car begins to move.

    At each of `marks_ms` it passes a sensor's edge or has a new report. Once n marks are behind
    it, so are `edges_passed[n]` of the `edges`, and `reports[n]` stands.
    """

    from_m: float
    to_m: float
    direction: int
    target: int
    floor: int  # whose sensor it ends within
    creeps: bool
    is_ordinary: bool  # it will end at its target, at the usual speed
    path: Flight
    commit_ms: int
    marks_ms: list[int]
    edges: list[Switch]
    edges_passed: list[int]
    reports: list[DriveReport]

    def position_m(self, elapsed_ms: int) -> float:
        return self.from_m + self.direction * self.path.position_m(elapsed_ms / 1000)


class Shaft:
    def __init__(self, car: int, floors: Floors) -> None:
        self._car = car
        self.levels_m = levels = floors.levels_m
        half = floors.sensor_length_m / 2
        self.buffers_m = {
            DOWN: -half - BUFFER_SHARE * floors.gaps_m[0],
            UP: levels[-1] + half + BUFFER_SHARE * floors.gaps_m[-1],
        }
        # Each edge, from the bottom up, with its signal on the way up and on the way down.
        edges: list[tuple[float, Switch, Switch]] = []
        bottom_m = -half - LIMIT_SHARE * floors.gaps_m[0]
        edges.append((bottom_m, LimitSwitch(car, DOWN, False), LimitSwitch(car, DOWN, True)))
        for floor, level in enumerate(levels):
            on, off = FloorSensor(car, floor, True), FloorSensor(car, floor, False)
            edges += [(level - half, on, off), (level + half, off, on)]
        top_m = levels[-1] + half + LIMIT_SHARE * floors.gaps_m[-1]
        edges.append((top_m, LimitSwitch(car, UP, True), LimitSwitch(car, UP, False)))
        self._edges = edges
        self._edges_m = [edge[0] for edge in edges]

    def active_at(self, position_m: float) -> Switch | None:
        above = bisect_right(self._edges_m, position_m)
        switch = self._edges[above - 1][1] if above else self._edges[0][2]
        return switch if switch.active else None

    def floor_at(self, position_m: float) -> int:
        """The floor whose sensor covers this position, or NO_FLOOR."""
        switch = self.active_at(position_m)
        return switch.floor if isinstance(switch, FloorSensor) else NO_FLOOR

    def nearest_floor(self, position_m: float) -> int:
        above = min(max(1, bisect_left(self.levels_m, position_m)), len(self.levels_m) - 1)
        return min(above - 1, above, key=lambda floor: abs(self.levels_m[floor] - position_m))

    def floors_ahead(self, position_m: float, direction: int) -> range:
        if direction == UP:
            return range(bisect_right(self.levels_m, position_m), len(self.levels_m))
        return range(bisect_left(self.levels_m, position_m) - 1, -1, -1)

    def plan(self, drive: Kinematics, from_m: float, to_m: float, target: int, creeps: bool) -> Run:
        """A run that brakes for `target`. With NO_FLOOR it never brakes, and ends at `to_m`."""
        direction, distance_m = UP if to_m > from_m else DOWN, round(abs(to_m - from_m), 9)
        brakes = target != NO_FLOOR
        path = flight(drive, distance_m if brakes else distance_m + 1e6)
        end_ms = to_ms(path.duration_s if brakes else path.time_s(distance_m))

        low, high = (bisect_right(self._edges_m, end) for end in sorted((from_m, to_m)))
        crossed = self._edges[low:high][::direction]
        edges_ms = [min(end_ms, _ms(path.time_s(abs(edge[0] - from_m)))) for edge in crossed]
        first_report, changes = self._drive_reports(drive, from_m, direction, path, target)
        reports = {offset_ms: report for offset_ms, report in changes if offset_ms < end_ms}
        reports[end_ms] = DriveReport(self._car, Phase.AT_REST, target, target)
        marks_ms = sorted({*edges_ms, *reports})
        standing = [first_report]
        for mark_ms in marks_ms:
            standing.append(reports.get(mark_ms, standing[-1]))
        floor = self.floor_at(to_m)
        return Run(
            *(from_m, to_m, direction, target, floor, creeps),
            is_ordinary=brakes and floor == target and not creeps,
            path=path,
            commit_ms=min(end_ms, _ms(path.commit_s)),
            marks_ms=marks_ms,
            edges=[rising if direction == UP else falling for _, rising, falling in crossed],
            edges_passed=[0, *map(bisect_right, repeat(edges_ms), marks_ms)],
            reports=standing,
        )

    def _drive_reports(
        self, drive: Kinematics, from_m: float, direction: int, path: Flight, target: int
    ) -> tuple[DriveReport, list[tuple[int, DriveReport]]]:
        """The report as the run begins, and each later one but the last, with its time."""
        ahead = self.floors_ahead(from_m, direction)
        # Each floor on the way drops out of reach when a run to it would begin to slow.
        changes: list[tuple[int, int | None]] = [
            (_ms(flight(drive, round(abs(self.levels_m[floor] - from_m), 9)).commit_s), floor)
            for floor in (ahead if target == NO_FLOOR else ahead[: ahead.index(target)])
        ]
        if path.reaches_speed:
            changes.append((_ms(path.at_peak_s), None))
        phase, reach = Phase.ACCELERATING, ahead[0] if ahead else NO_FLOOR
        first, later = DriveReport(self._car, phase, target, reach), []
        for offset_ms, passed in sorted(changes, key=itemgetter(0)):
            phase, reach = (
                (Phase.AT_SPEED, reach) if passed is None else (phase, passed + direction)
            )
            later.append((offset_ms, DriveReport(self._car, phase, target, reach)))
        if target != NO_FLOOR:
            later.append(
                (_ms(path.commit_s), DriveReport(self._car, Phase.SLOWING, target, target))
            )
        return first, later


def _ms(time_s: float) -> int:
    """Rounded up, so that a signal never comes before the car has reached its cause."""
    return ceil(time_s * 1000 - 1e-6)
