"""A car's drive and motor. Told a floor in advance, it brakes by itself."""

from bisect import bisect_right
from functools import lru_cache
from typing import TYPE_CHECKING

from msgspec.structs import replace

from lift_model.signals import (
    DOWN,
    NEXT_SENSOR,
    NO_DIRECTION,
    NO_FLOOR,
    UP,
    Drive,
    DriveReport,
    Input,
    Phase,
)
from lift_model.timers import to_ms
from plant_sim.monitors import Rule
from plant_sim.shaft import Run, Shaft
from plant_sim.timetable import floors_ahead
from plant_sim.world import World

if TYPE_CHECKING:
    from plant_sim.car import Car

CREEP_SHARE = 1 / 3
# A slipping rope loses this share of a gap, so the car rests short of where the drive thinks.
SLIP_SHARE = 0.7
# Planned runs are kept, up to about this many floors' worth a car.
KEPT_FLOORS = 10_000


class Motor:
    def __init__(self, world: World, car: "Car") -> None:
        floors, spec = world.building.floors, car.spec
        self._world = world
        self._clock = world.clock
        self._outbox = world.outbox
        self._spec = spec
        self._car = car
        self._timer = world.clock.timer(self._on_time)
        self.shaft = Shaft(spec.index, floors)
        self._plan = lru_cache(KEPT_FLOORS // floors.count)(self._plan_run)
        self._delays_ms = {
            last: {
                way: to_ms(drive.start_delay_s + (drive.turn_s if last == -way else 0))
                for way, drive in spec.drive.items()
            }
            for last in (UP, DOWN, NO_DIRECTION)
        }
        self._run: Run | None = None
        self._moving_ms = self._passed = self._last_direction = 0
        self._is_disputed = False  # it has kept to its run, though told another floor
        self._held: Drive | None = None  # what a stalled motor is being told
        self.news_ms = 0  # when the run next has something to report
        self.is_stalled = self.is_slipping = False
        self.direction = NO_DIRECTION
        self.rest_m = spec.levels_m[spec.home]
        self.target = self.floor = spec.home  # `floor` is NO_FLOOR unless at rest within a sensor

    def position_m(self) -> float:
        run = self._run
        return self.rest_m if run is None else run.position_m(self._clock.now_ms - self._moving_ms)

    def place(self, position_m: float) -> None:
        """Put the car somewhere else before the controller has seen it."""
        self.rest_m, self.floor, self.target = position_m, self.shaft.floor_at(position_m), NO_FLOOR

    def state(self) -> list[Input]:
        switch = self.shaft.active_at(self.position_m())
        if self._run is None:
            report = DriveReport(self._spec.index, Phase.AT_REST, self.target, self.target)
        else:
            report = self._run.reports[self._passed]
        return [report] if switch is None else [switch, report]

    def obey(self, drive: Drive) -> None:
        if self.is_stalled:
            self._held = drive
            if not drive.direction:
                self._report_rest()
        elif self._run is None:
            if drive.direction:
                self._start(drive.direction, drive.target)
        elif drive.direction == self.direction:
            self._retarget(self._run, drive.target)
        elif not drive.direction or drive.target == NO_FLOOR:
            self.halt()
            self.obey(drive)

    def halt(self) -> None:
        self._held = None
        if self._freeze() or self.is_stalled:
            self._report_rest()

    def stall(self, is_stalled: bool) -> None:
        """The drive believes that it is running, and carries on if the motor comes back."""
        held, self.is_stalled = self._held, is_stalled
        if is_stalled:
            running = Drive(self._spec.index, self.direction, self.target)
            self._held = running if self._freeze() else None
        elif held is not None:
            self._held = None
            self.obey(held)

    def catch_up(self) -> None:
        """Send every sensor edge passed since the last time, and the newest drive report."""
        run, sent = self._run, self._passed
        assert run is not None
        times = run.times
        self._passed = passed = bisect_right(times.marks_ms, self._clock.now_ms - self._moving_ms)
        self.news_ms = self._moving_ms + times.marks_ms[passed]
        self._outbox += run.edges[times.edges_passed[sent] : times.edges_passed[passed]]
        if run.reports[passed] is not run.reports[sent]:
            self._outbox.append(run.reports[passed])

    def schedule(self) -> None:
        """Wake at the next mark, or only at the end if progress can wait and holds no surprise."""
        run, world = self._run, self._world
        if run is None:
            return
        self.news_ms = self._moving_ms + run.times.marks_ms[self._passed]
        if world.progress_can_wait and run.is_ordinary and not self._is_disputed:
            world.lagging[self] = None
            self._timer.start(self._moving_ms + run.times.end_ms)
        else:
            self._timer.start(self.news_ms)

    def _start(self, direction: int, target: int) -> None:
        if target == NEXT_SENSOR and self.floor != NO_FLOOR:
            self._outbox.append(DriveReport(self._spec.index, Phase.AT_REST, *[self.floor] * 2))
            return
        run = self._plan(self.rest_m, direction, target, self.is_slipping)
        if run is not None:
            self._moving_ms = self._clock.now_ms + self._delays_ms[self._last_direction][direction]
            self.direction = self._last_direction = direction
            self._run, self.target, self._passed, self._is_disputed = run, run.target, 0, False
            self.schedule()
            self._car.started()
            self.floor = NO_FLOOR

    def _retarget(self, run: Run, target: int) -> None:
        if target in (self.target, NEXT_SENSOR) or run.creeps:
            return
        changed = self._plan(self.rest_m, self.direction, target, self.is_slipping)
        elapsed_ms = self._clock.now_ms - self._moving_ms
        if changed is not None and elapsed_ms < min(run.times.commit_ms, changed.times.commit_ms):
            self.catch_up()
            self._run, self.target = changed, target
            self._passed = bisect_right(changed.times.marks_ms, elapsed_ms)
        else:
            self._is_disputed = True  # the controller learns of that from the next report
        self.schedule()

    def _plan_run(self, from_m: float, direction: int, target: int, slips: bool) -> Run | None:
        """None if there is no such run from here."""
        drive, creeps = self._spec.drive[direction], target == NEXT_SENSOR
        if creeps:
            drive = replace(drive, speed_m_s=drive.speed_m_s * CREEP_SHARE)
            target = next(iter(floors_ahead(self._spec.levels_m, from_m, direction)), NO_FLOOR)
        to_m = self.shaft.buffers_m[direction] if target < 0 else self._spec.levels_m[target]
        if (to_m - from_m) * direction <= 0:
            return None
        if slips and target != NO_FLOOR:
            gap_m = min(abs(to_m - from_m), *self._world.building.floors.gaps_m)
            to_m -= direction * SLIP_SHARE * gap_m
        return self.shaft.plan(drive, from_m, to_m, target, creeps)

    def _on_time(self) -> None:
        self.catch_up()
        run = self._run
        assert run is not None
        if self._clock.now_ms < self._moving_ms + run.times.end_ms:
            self.schedule()
            return
        if run.target == NO_FLOOR:
            floor = self.shaft.nearest_floor(run.to_m)
            self._world.monitors.report(Rule.OVERTRAVEL, self._spec.index, floor)
        self._come_to_rest(run.to_m, run.floor)

    def _come_to_rest(self, position_m: float, floor: int) -> None:
        distance_m = abs(position_m - self.rest_m)
        self._run, self.direction = None, NO_DIRECTION
        self.rest_m, self.floor = position_m, floor
        self._world.lagging.pop(self, None)
        self._car.stopped(distance_m)

    def _freeze(self) -> bool:
        """Stop dead, and say whether the car was moving."""
        if self._run is not None:
            self._on_time()
        if self._run is None:
            return False
        self._timer.cancel()
        # A hair further, so that a car stopped on a sensor's edge is on the side that it reported.
        hair_m = self.direction * 1e-7 if self._clock.now_ms > self._moving_ms else 0.0
        position_m = self.position_m() + hair_m
        self._come_to_rest(position_m, self.shaft.floor_at(position_m))
        return True

    def _report_rest(self) -> None:
        self.target = NO_FLOOR
        self._outbox.append(DriveReport(self._spec.index, Phase.AT_REST, NO_FLOOR, NO_FLOOR))
