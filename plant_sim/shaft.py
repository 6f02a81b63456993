"""The floor sensors and limit switches of a shaft, and when a run will pass each of them."""

from bisect import bisect_left, bisect_right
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
Mark = tuple[int, Switch | DriveReport]
"""A signal, and how long after the car begins to move it is sent."""


class Run(Struct, frozen=True):
    """One run as the drive will fly it. It ends with its last mark, within the sensor of `floor`."""

    from_m: float
    to_m: float
    direction: int
    floor: int
    path: Flight
    marks: list[Mark]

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

    def plan(self, drive: Kinematics, from_m: float, to_m: float, target: int) -> Run:
        """A run that brakes for `target`. With NO_FLOOR it never brakes, and ends at `to_m`."""
        direction, distance_m = UP if to_m > from_m else DOWN, round(abs(to_m - from_m), 9)
        brakes = target != NO_FLOOR
        path = flight(drive, distance_m if brakes else distance_m + 1e6)
        end_ms = to_ms(path.duration_s if brakes else path.time_s(distance_m))

        low, high = (bisect_right(self._edges_m, end) for end in sorted((from_m, to_m)))
        marks: list[Mark] = [
            (_ms(path.time_s(abs(edge_m - from_m))), going_up if direction == UP else going_down)
            for edge_m, going_up, going_down in self._edges[low:high][::direction]
        ]
        marks += self._drive_reports(drive, from_m, direction, path, target)
        marks = [(min(offset_ms, end_ms), signal) for offset_ms, signal in marks]
        marks.sort(key=itemgetter(0))
        marks.append((end_ms, DriveReport(self._car, Phase.AT_REST, target, target)))
        return Run(from_m, to_m, direction, self.floor_at(to_m), path, marks)

    def commit_ms(self, drive: Kinematics, from_m: float, floor: int) -> int:
        """From this long into a run, it is too late to stop at this floor."""
        return _ms(flight(drive, round(abs(self.levels_m[floor] - from_m), 9)).commit_s)

    def _drive_reports(
        self, drive: Kinematics, from_m: float, direction: int, path: Flight, target: int
    ) -> list[Mark]:
        ahead = self.floors_ahead(from_m, direction)
        passed = ahead if target == NO_FLOOR else ahead[: ahead.index(target)]
        reach = ahead[0] if ahead else NO_FLOOR
        changes: list[tuple[int, int | None]] = [
            (self.commit_ms(drive, from_m, floor), floor + direction) for floor in passed
        ]
        if path.reaches_speed:
            changes.append((_ms(path.at_peak_s), None))
        phase, reports = Phase.ACCELERATING, list[Mark]()
        for offset_ms, new_reach in sorted(changes, key=itemgetter(0)):
            phase, reach = (Phase.AT_SPEED, reach) if new_reach is None else (phase, new_reach)
            reports.append((offset_ms, DriveReport(self._car, phase, target, reach)))
        if target != NO_FLOOR:
            slowing = DriveReport(self._car, Phase.SLOWING, target, target)
            reports.append((_ms(path.commit_s), slowing))
        return reports


def _ms(time_s: float) -> int:
    """Rounded up, so that a signal never comes before the car has reached its cause."""
    return ceil(time_s * 1000 - 1e-6)
