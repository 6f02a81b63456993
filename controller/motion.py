"""One car's motion, S1 to S5, as the drive and the floor sensors report it."""

from collections.abc import Callable
from enum import StrEnum
from typing import TYPE_CHECKING

from controller.context import Context
from controller.machine import TableMachine
from lift_model.building import CarSpec
from lift_model.signals import (
    DOWN,
    NEVER,
    NEXT_SENSOR,
    NO_DIRECTION,
    NO_FLOOR,
    UP,
    DoorPosition,
    Drive,
    DriveReport,
    FloorSensor,
    LimitSwitch,
    Phase,
    Trouble,
)
from lift_model.timers import to_ms

if TYPE_CHECKING:
    from controller.car import Car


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

    def __init__(self, context: Context, spec: CarSpec, car: "Car") -> None:
        self._car = car
        self._clock = context.clock
        self._outbox = context.outbox
        self._sensed = car.sensed
        self._top = context.building.floors.count - 1
        self._stop = Drive(spec.index, NO_DIRECTION)
        self._timeout_ms = to_ms(context.building.safety.run_timeout_s or _run_timeout_s(spec))
        wiring = context.building.wiring
        # A stepper has one sensor, at the bottom, and may have the whole shaft to creep down.
        gaps_to_sensor = self._top if wiring is not None and wiring.counts_steps else 1
        self._creep_timeout_ms = self._timeout_ms * CREEP_ALLOWANCE * gaps_to_sensor
        self._watchdog = context.clock.timer(self._check_progress)
        self._settling = context.clock.timer(self._settled)
        self._sensors_on: set[int] = set()
        self._progress_ms = self._retargeted_ms = -SETTLE_MS
        self.direction = NO_DIRECTION  # of the run under way
        self.target = self.reach = self.origin = NO_FLOOR
        self.departed_ms = 0
        # A sensor that is on may be stuck, so the door opens only where the drive agrees with it.
        self.doubted = False  # while lost, or after a fault or a halt, until a run has ended well
        self.unconfirmed = False  # the drive came online at no floor, and has yet to be asked
        self.at_landing = False  # surely at rest at a floor that it serves, so the door may open
        self.came_online: Callable[[], None] = lambda: None
        self.machine = TableMachine(self, MotionState, MOTION)

    def start(self, direction: int, target: int) -> None:
        sensed = self._sensed
        if direction in sensed.limits:
            self.fail(Trouble.LIMIT_SWITCH, sensed.floor)
            return
        self.direction, self.target, self.at_landing = direction, target, False
        self.origin, self.reach = sensed.floor, sensed.floor + direction
        self.departed_ms = self._progress_ms = now_ms = self._clock.now_ms
        self.depart()
        self._outbox.append(Drive(self._stop.car, direction, target))
        self._watchdog.start(now_ms + self._timeout_ms)
        if target == NEXT_SENSOR:
            self._doubt(True)

    def aim(self, target: int) -> None:
        """Change the floor to stop at, if the drive can still take a new one."""
        if target != self.target and self.state is not DECELERATING:
            self.target, self._retargeted_ms = target, self._clock.now_ms
            self._outbox.append(Drive(self._stop.car, self.direction, target))

    def halt(self) -> None:
        """Stop now, and wait to hear where the car really is."""
        self._outbox.append(self._stop)
        if self.direction:
            self._settle(NO_FLOOR)
            self._doubt(True)

    def forget(self) -> None:
        self.halt()
        self._sensors_on.clear()
        self._settling.cancel()
        self._rest()

    def read_sensor(self, sensor: FloorSensor) -> None:
        sensed, floor, sensors_on = self._sensed, sensor.floor, self._sensors_on
        if sensor.active:
            self._progress_ms = self._clock.now_ms
            if sensors_on and sensors_on != {floor}:
                self.fail(Trouble.SENSOR_CONFLICT, floor)
            elif floor != sensed.floor:
                if floor != sensed.floor + self.direction and self._knows_position():
                    self.fail(Trouble.SENSOR_ORDER, floor)
                sensed.floor = floor
                self._car.indicators.show_floor(floor)
            sensors_on.add(floor)
            sensed.at_floor = True
            if self.state is BETWEEN_FLOORS:
                self.entered_floor()
            return
        sensors_on.discard(floor)
        if self.direction:
            sensed.at_floor = False
            if self.state is PASSING_FLOOR:
                self.left_floor()
        else:
            self._settling.start(self._clock.now_ms + SETTLE_MS)

    def read_drive(self, report: DriveReport) -> None:
        if self.target == NO_FLOOR:
            self._read_unbidden(report)
            return
        self._sensed.phase = phase = report.phase
        if phase is AT_REST:
            self._read_rest(report.target)
            return
        if phase is SLOWING:
            if self.state is not DECELERATING:
                self.slow_down()
        elif phase is AT_SPEED and self.state is ACCELERATING:
            (self.at_speed_by_floor if self._sensed.at_floor else self.at_speed_between)()
        if report.reach != NO_FLOOR:
            self.reach = reach = report.reach
            if (reach - self.target) * self.direction > 0 and self.target != NEXT_SENSOR:
                self._car.target_missed()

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
        elif sensed.phase is not None and not at_end_floor:
            self.fail(Trouble.LIMIT_SWITCH, sensed.floor)

    def _knows_position(self) -> bool:
        return self._sensed.phase is not None and not self.doubted

    def _read_unbidden(self, report: DriveReport) -> None:
        """A report while the drive should be off: a late one, or the first since coming online."""
        sensed, phase = self._sensed, report.phase
        is_first, sensed.phase = sensed.phase is None, phase
        if is_first:
            agrees = phase is AT_REST and report.target == sensed.floor
            is_held_ajar = sensed.door is DoorPosition.AJAR and sensed.blocked
            is_in_use = sensed.door is DoorPosition.OPEN or is_held_ajar
            is_vouched_for = agrees or (is_in_use and report.target < 0)
            self.unconfirmed = not (is_vouched_for or self.doubted)
            self.came_online()
        if phase is not AT_REST:
            self.at_landing = False
            self._outbox.append(self._stop)
        elif not self.direction or self._settling.due_ms == NEVER:
            self._rest()

    def _read_rest(self, floor: int) -> None:
        if floor == self.origin and self.state is ACCELERATING and self.target != NEXT_SENSOR:
            return  # it predates the start
        if floor == NO_FLOOR:
            self.halt()
            return
        self._outbox.append(self._stop)
        if self._clock.now_ms - self._retargeted_ms < SETTLE_MS:
            self._settle(NO_FLOOR)  # a target that came too late for this run would start another
        elif self._sensed.at_floor and self._sensed.floor == floor:
            if self.doubted:
                self._doubt(False)
            self._rest()
        else:
            self._settle(floor)

    def _settle(self, expected_floor: int) -> None:
        if self.state is not DECELERATING:
            self.slow_down()
        self.target = expected_floor
        self._watchdog.cancel()
        self._settling.start(self._clock.now_ms + SETTLE_MS)

    def _settled(self) -> None:
        sensed = self._sensed
        if sensed.phase is not AT_REST or self.state not in (IDLE, DECELERATING):
            return
        expected = self.target if self.direction else sensed.floor if sensed.at_floor else NO_FLOOR
        sensed.at_floor = bool(self._sensors_on)
        if len(self._sensors_on) == 1:
            [sensed.floor] = self._sensors_on
        if expected >= 0 and expected not in self._sensors_on:
            self.fail(Trouble.NOT_AT_FLOOR, expected)
            self._settling.cancel()
        self._rest()

    def _rest(self) -> None:
        if self.direction:
            if self.state is not DECELERATING:
                self.slow_down()
            self.came_to_rest()
            self.direction, self.target = NO_DIRECTION, NO_FLOOR
            self._watchdog.cancel()
        sensed = self._sensed
        is_sure = sensed.at_floor and not (self.doubted or self.unconfirmed)
        self.at_landing = is_sure and sensed.floor in sensed.served
        self._car.stopped()

    def _check_progress(self) -> None:
        timeout_ms = self._creep_timeout_ms if self.target == NEXT_SENSOR else self._timeout_ms
        if self._progress_ms + timeout_ms > self._clock.now_ms:
            self._watchdog.start(self._progress_ms + timeout_ms)
        else:
            self.fail(Trouble.RUN_TIMEOUT, self._sensed.floor)

    def fail(self, trouble: Trouble, floor: int) -> None:
        self.at_landing = False
        self._doubt(True)
        self._car.troubles.begin(trouble, floor)

    def _doubt(self, doubted: bool) -> None:
        self.doubted, self.unconfirmed = doubted, False
        self._car.doubt_changed()


def _run_timeout_s(spec: CarSpec) -> float:
    """Twice the slowest run from one floor to the next, and a little more for very quick ones."""
    levels = spec.levels_m
    lower = max(range(len(levels) - 1), key=lambda floor: levels[floor + 1] - levels[floor])
    up_s = spec.run_s(lower, lower + 1) + spec.drive[UP].turn_s
    down_s = spec.run_s(lower + 1, lower) + spec.drive[DOWN].turn_s
    return 2 * max(up_s, down_s) + 2
