"""The adapter that makes a drive of a motor that knows only up, down and off."""

from dataclasses import dataclass, field

from lift_model.signals import (
    NEVER,
    NEXT_SENSOR,
    NO_DIRECTION,
    NO_FLOOR,
    UP,
    Drive,
    DriveReport,
    Phase,
)


@dataclass
class SensorDrive:
    """Runs the motor, cuts it at the target floor's sensor, and says so in drive reports.

    `motor` and `slow` are what the motor should do now, and `reports` collects what to tell the
    controller. It never runs through the sensor of an end floor.
    """

    car: int
    floors: int
    run_on_ms: int = 0
    """How long to keep running inside the target's sensor, to come level."""
    reverse_pause_ms: int = 0
    approach_after_ms: int | None = None
    """Go slowly from this long after leaving the last sensor before the target."""

    motor: int = field(default=NO_DIRECTION, init=False)
    direction: int = field(default=NO_DIRECTION, init=False)
    floor: int = field(default=NO_FLOOR, init=False)
    """The floor whose sensor the car is in."""

    def __post_init__(self) -> None:
        self.reports: list[DriveReport] = []
        self._phase = Phase.AT_REST
        self._target = NO_FLOOR
        self._half_floors: int | None = None  # odd between two floors
        self._last_motor = NO_DIRECTION
        self._cut_ms = self._left_ms = 0
        self._start_ms = self._level_ms = NEVER
        self._reported = self.report()

    @property
    def slow(self) -> bool:
        return self._phase == Phase.SLOWING or self._target == NEXT_SENSOR

    @property
    def wake_ms(self) -> int:
        return min(self._start_ms, self._approach_ms(), self._level_ms)

    def report(self) -> DriveReport:
        target = NO_FLOOR if self._target == NEXT_SENSOR else self._target
        return DriveReport(self.car, self._phase, target, self._reach())

    def command(self, now_ms: int, drive: Drive) -> None:
        if drive.direction == NO_DIRECTION or drive.direction == -self.direction:
            self.halt(now_ms)
        if drive.direction == NO_DIRECTION or self._phase == Phase.SLOWING:
            return
        if drive.target == NEXT_SENSOR and self.floor != NO_FLOOR:
            self._rest(now_ms, self.floor)
        elif self._can_run(drive):
            self._target = drive.target
            self._set_off(now_ms, drive.direction)
            self.advance(now_ms)

    def sense(self, now_ms: int, floor: int, active: bool) -> None:
        if active:
            self._enter(now_ms, floor)
        elif floor == self.floor:
            self.floor, self._left_ms = NO_FLOOR, now_ms
            # With the motor off the car was pushed, or coasted: who knows which way.
            self._half_floors = 2 * floor + self.motor if self.motor else None
        self.advance(now_ms)

    def halt(self, now_ms: int) -> None:
        if self.direction:
            self._rest(now_ms, NO_FLOOR)

    def refuse(self) -> None:
        """Tell a controller that expects the car to have started that it has not."""
        self.reports.append(DriveReport(self.car, Phase.AT_REST, NO_FLOOR, NO_FLOOR))

    def advance(self, now_ms: int) -> None:
        if now_ms >= self._start_ms:
            self._start_ms, self._left_ms = NEVER, now_ms
            self.motor = self._last_motor = self.direction
            self._phase = Phase.AT_SPEED
        self._tell()
        if now_ms >= self._approach_ms():
            self._phase = Phase.SLOWING
            self._tell()
        if now_ms >= self._level_ms:
            self._rest(now_ms, self._target)

    def _can_run(self, drive: Drive) -> bool:
        if self.floor == self._end_floor(drive.direction):
            return False
        if drive.target < 0 or self._half_floors is None:
            return drive.target < self.floors
        is_ahead = (2 * drive.target - self._half_floors) * drive.direction > 0
        return is_ahead and drive.target < self.floors

    def _set_off(self, now_ms: int, direction: int) -> None:
        if not self.direction:
            reverses = direction == -self._last_motor
            self._start_ms = self._cut_ms + self.reverse_pause_ms if reverses else now_ms
            self.direction, self._phase = direction, Phase.ACCELERATING

    def _enter(self, now_ms: int, floor: int) -> None:
        self.floor, self._half_floors = floor, 2 * floor
        if not self.motor or self._level_ms != NEVER:
            return
        # A floor beyond the target stops the car too: the target's sensor must be dead.
        arrived = self._target >= 0 and (floor - self._target) * self.motor >= 0
        if arrived or self._target == NEXT_SENSOR or floor == self._end_floor(self.motor):
            self._target, self._phase = floor, Phase.SLOWING
            self._level_ms = now_ms + self.run_on_ms

    def _rest(self, now_ms: int, floor: int) -> None:
        if self.motor:
            self._cut_ms = now_ms
        self.motor = self.direction = NO_DIRECTION
        self._phase, self._target = Phase.AT_REST, floor
        self._start_ms = self._level_ms = NEVER
        self._reported = self.report()
        self.reports.append(self._reported)

    def _tell(self) -> None:
        if self._phase != Phase.ACCELERATING and self.report() != self._reported:
            self._reported = self.report()
            self.reports.append(self._reported)

    def _reach(self) -> int:
        if self._phase in (Phase.SLOWING, Phase.AT_REST):
            return self._target
        if self._half_floors is None:
            return NO_FLOOR
        half_floors = self._half_floors
        ahead = half_floors // 2 + 1 if self.direction == UP else (half_floors - 1) // 2
        return min(max(ahead, 0), self.floors - 1)

    def _approach_ms(self) -> int:
        in_last_gap = self._half_floors == 2 * self._target - self.motor and self._target >= 0
        if self.approach_after_ms is None or self._phase != Phase.AT_SPEED or not in_last_gap:
            return NEVER
        return self._left_ms + self.approach_after_ms

    def _end_floor(self, direction: int) -> int:
        return self.floors - 1 if direction == UP else 0
