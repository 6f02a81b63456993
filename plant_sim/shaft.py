"""The floor sensors and limit switches of a shaft, and the signals of a run through it."""

from bisect import bisect_left, bisect_right

from msgspec import Struct

from lift_model.flight import Kinematics
from lift_model.floors import Floors
from lift_model.signals import DOWN, NO_FLOOR, UP, DriveReport, FloorSensor, LimitSwitch
from plant_sim.timetable import Timetable, timetable

# Beyond an end floor's sensor, as shares of the gap to its neighbour.
LIMIT_SHARE, BUFFER_SHARE = 0.1, 0.25

Switch = FloorSensor | LimitSwitch


class Run(Struct, frozen=True):
    """One run as the drive will fly it. `reports` has one for each of the timetable's marks."""

    from_m: float
    to_m: float
    direction: int
    target: int
    floor: int  # whose sensor it ends within
    creeps: bool
    is_ordinary: bool  # it will end at its target, at the usual speed
    times: Timetable
    edges: list[Switch]
    reports: list[DriveReport]

    def position_m(self, elapsed_ms: int) -> float:
        return self.from_m + self.direction * self.times.path.position_m(elapsed_ms / 1000)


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
        self._edges_m = tuple(edge[0] for edge in edges)
        self._signals = {UP: [edge[1] for edge in edges], DOWN: [edge[2] for edge in edges]}

    def active_at(self, position_m: float) -> Switch | None:
        above = bisect_right(self._edges_m, position_m)
        switch = self._signals[UP][above - 1] if above else self._signals[DOWN][0]
        return switch if switch.active else None

    def floor_at(self, position_m: float) -> int:
        """The floor whose sensor covers this position, or NO_FLOOR."""
        switch = self.active_at(position_m)
        return switch.floor if isinstance(switch, FloorSensor) else NO_FLOOR

    def nearest_floor(self, position_m: float) -> int:
        above = min(max(1, bisect_left(self.levels_m, position_m)), len(self.levels_m) - 1)
        return min(above - 1, above, key=lambda floor: abs(self.levels_m[floor] - position_m))

    def plan(self, drive: Kinematics, from_m: float, to_m: float, target: int, creeps: bool) -> Run:
        """A run that brakes for `target`. With NO_FLOOR it never brakes, and ends at `to_m`."""
        direction = UP if to_m > from_m else DOWN
        low, high = (bisect_right(self._edges_m, end) for end in sorted((from_m, to_m)))
        edges_m = self._edges_m[low:high][::direction]
        times = timetable(self.levels_m, edges_m, drive, from_m, to_m, target)
        reports = {at: DriveReport(self._car, at[0], target, at[1]) for at in {*times.progress}}
        floor = self.floor_at(to_m)
        return Run(
            *(from_m, to_m, direction, target, floor, creeps),
            is_ordinary=NO_FLOOR != target == floor and not creeps,
            times=times,
            edges=self._signals[direction][low:high][::direction],
            reports=[*map(reports.__getitem__, times.progress)],
        )
