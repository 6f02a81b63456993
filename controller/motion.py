"""One car's motion, S1 to S5, as the drive and the floor sensors report it."""

from collections.abc import Callable
from enum import StrEnum
from typing import Protocol

from controller.context import Context, Sensed
from controller.machine import TableMachine
from controller.supervision import Troubles
from lift_model.building import CarSpec
from lift_model.signals import (
    DOWN,
    NEVER,
    NEXT_SENSOR,
    NO_DIRECTION,
    NO_FLOOR,
    UP,
    Drive,
    DriveReport,
    FloorSensor,
    LimitSwitch,
    Phase,
    Trouble,
)
from lift_model.timers import to_ms


class MotionState(StrEnum):
    IDLE = "S1"
    ACCELERATING = "S2"
    PASSING_FLOOR = "S3"
    BETWEEN_FLOORS = "S4"
    DECELERATING = "S5"


IDLE, ACCELERATING, PASSING_FLOOR, BETWEEN_FLOORS, DECELERATING = MotionState
AT_REST, AT_SPEED, SLOWING = Phase.AT_REST, Phase.AT_SPEED, Phase.SLOWING

# fmt: off
MOTION: list[list[object]] = [
    # trigger            from                                           to
    ["depart",           IDLE,                                          ACCELERATING],
    ["at_speed_by_floor", ACCELERATING,                                 PASSING_FLOOR],
    ["at_speed_between", ACCELERATING,                                  BETWEEN_FLOORS],
    ["left_floor",       PASSING_FLOOR,                                 BETWEEN_FLOORS],
    ["entered_floor",    BETWEEN_FLOORS,                                PASSING_FLOOR],
    ["slow_down",        [ACCELERATING, PASSING_FLOOR, BETWEEN_FLOORS], DECELERATING],
    ["came_to_rest",     DECELERATING,                                  IDLE],
]
# fmt: on

# Long enough for a contact to stop bouncing, and for a report to catch up with a command.
SETTLE_MS = 500
# A car that is finding a floor creeps, so it gets this many times as long to reach a sensor.
CREEP_ALLOWANCE = 4


class MotionListener(Protocol):
    def floor_changed(self) -> None: ...
    def target_missed(self) -> None: ...
    def stopped(self) -> None: ...


class Motion:
    """Commands the drive, follows it, and raises trouble when the shaft makes no sense."""

    state: MotionState
    depart: Callable[[], bool]
    at_speed_by_floor: Callable[[], bool]
    at_speed_between: Callable[[], bool]
    left_floor: Callable[[], bool]
    entered_floor: Callable[[], bool]
    slow_down: Callable[[], bool]
    came_to_rest: Callable[[], bool]

    def __init__(
        self,
        context: Context,
        spec: CarSpec,
        sensed: Sensed,
        troubles: Troubles,
        listener: MotionListener,
    ) -> None:
        self._car = spec.index
        self._clock = context.clock
        self._send = context.outbox.append
        self._sensed = sensed
        self._troubles = troubles
        self._listener = listener
        self._top = context.building.floors.count - 1
        self._stop = Drive(spec.index, NO_DIRECTION)
        self._timeout_ms = to_ms(context.building.safety.run_timeout_s or _run_timeout_s(spec))
        wiring = context.building.wiring
        # A stepper has one sensor, at the bottom, and may have the whole shaft to creep down.
        gaps_to_sensor = self._top if wiring is not None and wiring.counts_steps else 1
        self._creep_allowance = CREEP_ALLOWANCE * gaps_to_sensor
        self._watchdog = context.clock.timer(self._check_progress)
        self._settling = context.clock.timer(self._settled)
        self._sensors_on: set[int] = set()
        self._progress_ms = self._retargeted_ms = -NEVER
        self.direction = NO_DIRECTION
        self.target = self.reach = self.origin = NO_FLOOR
        self.departed_ms = 0
        self.doubted = False  # after a fault, until a run has shown where the car really is
        self.came_online: Callable[[], None] = lambda: None
        self.machine = TableMachine(self, MotionState, MOTION)

    def start(self, direction: int, target: int) -> None:
        sensed = self._sensed
        if direction in sensed.limits:
            self._fail(Trouble.LIMIT_SWITCH, sensed.floor)
            return
        self.direction, self.target = direction, target
        self.origin, self.reach = sensed.floor, sensed.floor + direction
        self.departed_ms = self._progress_ms = now_ms = self._clock.now_ms
        self.depart()
        self._send(Drive(self._car, direction, target))
        self._watchdog.start(now_ms + self._timeout_ms)

    def aim(self, target: int) -> None:
        """Change the floor to stop at, if the drive can still take a new one."""
        if target != self.target and self.state is not DECELERATING:
            self.target, self._retargeted_ms = target, self._clock.now_ms
            self._send(Drive(self._car, self.direction, target))

    def halt(self) -> None:
        """Stop now, and wait to hear where the car really is."""
        self._send(self._stop)
        if self.state is not IDLE:
            if self.state is not DECELERATING:
                self.slow_down()
            self.target = NO_FLOOR
            self._watchdog.cancel()
            self._settling.start(self._clock.now_ms + SETTLE_MS)

    def forget(self) -> None:
        self.halt()
        self._sensors_on.clear()
        self._settling.cancel()
        if self.state is not IDLE:
            self._rest()

    def read_sensor(self, sensor: FloorSensor) -> None:
        sensed, floor, state = self._sensed, sensor.floor, self.state
        self._progress_ms = self._clock.now_ms
        if sensor.active:
            self._sensors_on.add(floor)
            if len(self._sensors_on) > 1:
                self._fail(Trouble.SENSOR_CONFLICT, floor)
            elif floor != sensed.floor:
                if floor != sensed.floor + self.direction and self._knows_position():
                    self._fail(Trouble.SENSOR_ORDER, floor)
                sensed.floor = floor
                self._listener.floor_changed()
            sensed.at_floor = True
            if self.state is BETWEEN_FLOORS:
                self.entered_floor()
        elif state is IDLE:
            self._sensors_on.discard(floor)
            self._settling.start(self._progress_ms + SETTLE_MS)
        else:
            self._sensors_on.discard(floor)
            sensed.at_floor = False
            if state is PASSING_FLOOR:
                self.left_floor()

    def read_drive(self, report: DriveReport) -> None:
        sensed, phase, state = self._sensed, report.phase, self.state
        if state is IDLE or self.target == NO_FLOOR:
            self._read_unbidden(phase)
            return
        sensed.phase = phase
        if phase is AT_REST:
            self._read_rest(report.target)
        else:
            if phase is SLOWING:
                if state is not DECELERATING:
                    self.slow_down()
            elif phase is AT_SPEED and state is ACCELERATING:
                (self.at_speed_by_floor if sensed.at_floor else self.at_speed_between)()
            if report.reach != NO_FLOOR:
                self.reach = report.reach
                if (report.reach - self.target) * self.direction > 0:
                    self._listener.target_missed()

    def read_limit(self, limit: LimitSwitch) -> None:
        sensed = self._sensed
        if not limit.active:
            sensed.limits.discard(limit.end)
            return
        sensed.limits.add(limit.end)
        # Model lifts often trip the limit while still within the end floor's sensor.
        at_end_floor = sensed.at_floor and sensed.floor == (self._top if limit.end == UP else 0)
        if self.target == NEXT_SENSOR:
            self.halt()
        elif self._knows_position() and not at_end_floor:
            self._fail(Trouble.LIMIT_SWITCH, sensed.floor)

    def _knows_position(self) -> bool:
        return self._sensed.phase is not None and self.target != NEXT_SENSOR and not self.doubted

    def _read_unbidden(self, phase: Phase) -> None:
        """A report while the drive should be off: a late one, or the first since coming online."""
        is_first, self._sensed.phase = self._sensed.phase is None, phase
        if is_first:
            self.came_online()
        if phase is not AT_REST:
            self._send(self._stop)
        elif self.state is IDLE:
            self._listener.stopped()
        elif self._settling.due_ms == NEVER:
            self._rest()

    def _read_rest(self, floor: int) -> None:
        sensed = self._sensed
        if self.state is ACCELERATING and floor == self.origin and self.target != NEXT_SENSOR:
            return  # it predates the start
        if floor == NO_FLOOR or self._clock.now_ms - self._retargeted_ms < SETTLE_MS:
            self.halt()  # a target that came too late for this run would start another
            return
        if self.state is not DECELERATING:
            self.slow_down()
        self._send(self._stop)
        if sensed.at_floor and sensed.floor == floor:
            self.doubted = False
            self._rest()
        else:
            self.target = floor
            self._watchdog.cancel()
            self._settling.start(self._clock.now_ms + SETTLE_MS)

    def _rest(self) -> None:
        self.direction, self.target = NO_DIRECTION, NO_FLOOR
        self._watchdog.cancel()
        self.came_to_rest()
        self._listener.stopped()

    def _settled(self) -> None:
        sensed = self._sensed
        if sensed.phase is not AT_REST or self.state not in (IDLE, DECELERATING):
            return
        if self.state is IDLE:
            expected = sensed.floor if sensed.at_floor else NO_FLOOR
        else:
            expected = self.target
        sensed.at_floor = bool(self._sensors_on)
        if len(self._sensors_on) == 1:
            [sensed.floor] = self._sensors_on
        if self.state is DECELERATING:
            self._rest()
        if expected >= 0 and expected not in self._sensors_on:
            self._fail(Trouble.NOT_AT_FLOOR, expected)

    def _check_progress(self) -> None:
        allowance = self._creep_allowance if self.target == NEXT_SENSOR else 1
        overdue_ms = self._progress_ms + allowance * self._timeout_ms
        if overdue_ms > self._clock.now_ms:
            self._watchdog.start(overdue_ms)
        else:
            self._fail(Trouble.RUN_TIMEOUT, self._sensed.floor)

    def _fail(self, trouble: Trouble, floor: int) -> None:
        self.doubted = True
        self._troubles.begin(trouble, floor)


def _run_timeout_s(spec: CarSpec) -> float:
    """Twice the slowest run from one floor to the next, and a little more for very quick ones."""
    levels = spec.levels_m
    lower = max(range(len(levels) - 1), key=lambda floor: levels[floor + 1] - levels[floor])
    up_s = spec.run_s(lower, lower + 1) + spec.drive[UP].turn_s
    down_s = spec.run_s(lower + 1, lower) + spec.drive[DOWN].turn_s
    return 2 * max(up_s, down_s) + 2
