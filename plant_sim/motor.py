"""A car's drive and motor. Told a floor in advance, it brakes by itself."""

from bisect import bisect_right
from collections.abc import Callable
from functools import lru_cache
from operator import itemgetter

from msgspec.structs import replace

from lift_model.building import CarSpec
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
from plant_sim.shaft import Mark, Run, Shaft
from plant_sim.world import World

CREEP_SHARE = 1 / 3
# A slipping rope loses this share of the last gap, so the car rests short of where the drive thinks.
SLIP_SHARE = 0.7
# Planned runs are kept, up to about this many floors' worth a car.
KEPT_FLOORS = 10_000


class Motor:
    def __init__(
        self, world: World, spec: CarSpec, started: Callable[[], None], stopped: Callable[[], None]
    ) -> None:
        floors = world.building.floors
        self._world = world
        self._clock = world.clock
        self._send = world.outbox.append
        self._spec = spec
        self._started, self._stopped = started, stopped
        self._timer = world.clock.timer(self._pass_mark)
        self.shaft = Shaft(spec.index, floors)
        self._plan = lru_cache(KEPT_FLOORS // floors.count)(self._plan_run)
        self._delays_ms = {
            (way, last): to_ms(drive.start_delay_s + (drive.turn_s if last == -way else 0))
            for way, drive in spec.drive.items()
            for last in (UP, DOWN, NO_DIRECTION)
        }
        self._run: Run | None = None
        self._marks: list[Mark] = []
        self._next = self._moving_ms = self._last_direction = 0
        self._is_creeping = False
        self.rest_m = spec.levels_m[spec.home]
        self._held: Drive | None = None  # what a stalled motor is being told
        self.is_stalled = self.is_slipping = False
        self.direction = NO_DIRECTION
        self.target = self.floor = spec.home  # `floor` is NO_FLOOR unless at rest within a sensor

    def position_m(self) -> float:
        run = self._run
        return self.rest_m if run is None else run.position_m(self._clock.now_ms - self._moving_ms)

    def place(self, position_m: float) -> None:
        """Put the car somewhere else before the controller has seen it."""
        self.rest_m, self.floor, self.target = position_m, self.shaft.floor_at(position_m), NO_FLOOR

    def state(self) -> list[Input]:
        switch = self.shaft.active_at(self.position_m())
        report = DriveReport(self._spec.index, Phase.AT_REST, self.target, self.target)
        if self._run is not None:
            passed = [mark for _, mark in self._marks[: self._next] if type(mark) is DriveReport]
            report = passed[-1] if passed else replace(report, phase=Phase.ACCELERATING)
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
            self._retarget(drive.target)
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

    def _start(self, direction: int, target: int) -> None:
        self._is_creeping = target == NEXT_SENSOR
        if self._is_creeping:
            if self.floor != NO_FLOOR:
                self._send(DriveReport(self._spec.index, Phase.AT_REST, self.floor, self.floor))
                return
            target = next(iter(self.shaft.floors_ahead(self.rest_m, direction)), NO_FLOOR)
        end_m = self.shaft.buffers_m[direction] if target < 0 else self._spec.levels_m[target]
        if (end_m - self.rest_m) * direction <= 0:
            return
        self._moving_ms = self._clock.now_ms + self._delays_ms[direction, self._last_direction]
        self.direction = self._last_direction = direction
        self.target = target
        self._run = self._plan(self.rest_m, direction, target, self._is_creeping, self.is_slipping)
        self._marks, self._next = self._run.marks, 0
        self._timer.start(self._moving_ms + self._marks[0][0])
        self._started()
        self.floor = NO_FLOOR

    def _retarget(self, target: int) -> None:
        self._catch_up()
        if self._run is None or target in (self.target, NEXT_SENSOR) or self._is_creeping:
            return
        elapsed_ms, drive = self._clock.now_ms - self._moving_ms, self._spec.drive[self.direction]
        for floor in {target, self.target} - {NO_FLOOR}:
            is_ahead = floor in self.shaft.floors_ahead(self.rest_m, self.direction)
            if not is_ahead or self.shaft.commit_ms(drive, self.rest_m, floor) <= elapsed_ms:
                return
        self.target = target
        self._run = self._plan(self.rest_m, self.direction, target, False, self.is_slipping)
        self._marks = self._run.marks
        self._next = bisect_right(self._marks[:-1], elapsed_ms, key=itemgetter(0))
        self._timer.start(max(self._clock.now_ms, self._moving_ms + self._marks[self._next][0]))

    def _plan_run(
        self, from_m: float, direction: int, target: int, creeps: bool, slips: bool
    ) -> Run:
        drive = self._spec.drive[direction]
        if creeps:
            drive = replace(drive, speed_m_s=drive.speed_m_s * CREEP_SHARE)
        if target == NO_FLOOR:
            return self.shaft.plan(drive, from_m, self.shaft.buffers_m[direction], target)
        to_m = self._spec.levels_m[target]
        if slips:
            last_gap_m = min(abs(to_m - from_m), *self._world.building.floors.gaps_m)
            to_m -= direction * SLIP_SHARE * last_gap_m
        return self.shaft.plan(drive, from_m, to_m, target)

    def _pass_mark(self) -> None:
        marks = self._marks
        self._send(marks[self._next][1])
        self._next = following = self._next + 1
        if following < len(marks):
            self._timer.start(self._moving_ms + marks[following][0])
        else:
            self._end_run()

    def _end_run(self) -> None:
        run, self._run = self._run, None
        assert run is not None
        self.rest_m, self.floor, self.direction = run.to_m, run.floor, NO_DIRECTION
        if self.target == NO_FLOOR:
            floor = self.shaft.nearest_floor(run.to_m)
            self._world.monitors.report(Rule.OVERTRAVEL, self._spec.index, floor)
        self._stopped()

    def _catch_up(self) -> None:
        while self._timer.due_ms <= self._clock.now_ms:
            self._timer.cancel()
            self._pass_mark()

    def _freeze(self) -> bool:
        """Stop dead, and say whether the car was moving."""
        self._catch_up()
        if self._run is None:
            return False
        if self._clock.now_ms > self._moving_ms:
            # A hair further, so that a car stopped on a sensor's edge is on the side it reported.
            self.rest_m = self.position_m() + self.direction * 1e-7
        self._run, self.direction = None, NO_DIRECTION
        self.floor = self.shaft.floor_at(self.rest_m)
        self._timer.cancel()
        self._stopped()
        return True

    def _report_rest(self) -> None:
        self.target = NO_FLOOR
        self._send(DriveReport(self._spec.index, Phase.AT_REST, NO_FLOOR, NO_FLOOR))
