"""What every stand-in for a drive does: take commands, pause before reversing, and report."""

from abc import ABC, abstractmethod

from lift_model.signals import (
    NEVER,
    NEXT_SENSOR,
    NO_DIRECTION,
    NO_FLOOR,
    UP,
    Drive,
    DriveReport,
    FloorSensor,
    Phase,
)


class StoppingDrive(ABC):
    """`motor` is what the motor should do now, and `reports` collects what to tell the controller.

    `direction` is as commanded: the motor may still be pausing. `floor` is the floor whose sensor
    the car is in. No run goes through an end floor.
    """

    def __init__(self, car: int, floors: int, reverse_pause_ms: int) -> None:
        self.car = car
        self.floors = floors
        self.motor = self.direction = self._last_motor = NO_DIRECTION
        self.floor = self._target = NO_FLOOR
        self.reports: list[DriveReport | FloorSensor] = []
        self._phase = Phase.AT_REST
        self._reverse_pause_ms = reverse_pause_ms
        self._cut_ms = 0
        self._start_ms = NEVER
        self._reported = self.report()

    @property
    def wake_ms(self) -> int:
        return self._next_event_ms() if self.motor else self._start_ms

    def report(self) -> DriveReport:
        target = NO_FLOOR if self._target == NEXT_SENSOR else self._target
        is_settled = self._phase in (Phase.SLOWING, Phase.AT_REST)
        return DriveReport(self.car, self._phase, target, target if is_settled else self._reach())

    def command(self, now_ms: int, drive: Drive) -> None:
        if drive.direction in (NO_DIRECTION, -self.direction):
            self.halt(now_ms)
        if drive.direction == NO_DIRECTION or self._phase == Phase.SLOWING:
            return
        if drive.target == NEXT_SENSOR and self.floor != NO_FLOOR:
            self._rest(now_ms, self.floor)
        elif self._can_run(drive):
            self._target = drive.target
            self._set_off(now_ms, drive.direction)
            self.advance(now_ms)

    def halt(self, now_ms: int) -> None:
        if self.direction:
            self._rest(now_ms, NO_FLOOR)

    def refuse(self) -> None:
        """Tell a controller that expects the car to have started that it has not."""
        self.reports.append(DriveReport(self.car, Phase.AT_REST, NO_FLOOR, NO_FLOOR))

    def advance(self, now_ms: int) -> None:
        if now_ms >= self._start_ms:
            self._start_ms = NEVER
            self.motor = self._last_motor = self.direction
            self._start(now_ms)
        if not self.motor:
            return
        is_over = self._follow(now_ms)
        if self.report() != self._reported:
            self._tell()
        if is_over:
            self._rest(now_ms, self._target)

    @abstractmethod
    def sense(self, now_ms: int, floor: int, active: bool) -> None:
        """A real switch in the shaft has changed. Call `advance` next."""

    @abstractmethod
    def _start(self, now_ms: int) -> None: ...

    @abstractmethod
    def _follow(self, now_ms: int) -> bool:
        """Carry the run on, and say whether it is over."""

    @abstractmethod
    def _next_event_ms(self) -> int: ...

    @abstractmethod
    def _reach(self) -> int: ...

    @abstractmethod
    def _can_stop_at(self, floor: int, direction: int) -> bool: ...

    def _end_floor(self, direction: int) -> int:
        return self.floors - 1 if direction == UP else 0

    def _can_run(self, drive: Drive) -> bool:
        if self.floor == self._end_floor(drive.direction) or drive.target >= self.floors:
            return False
        return drive.target < 0 or self._can_stop_at(drive.target, drive.direction)

    def _set_off(self, now_ms: int, direction: int) -> None:
        if not self.direction:
            reverses = direction == -self._last_motor
            self._start_ms = self._cut_ms + self._reverse_pause_ms if reverses else now_ms
            self.direction, self._phase = direction, Phase.ACCELERATING

    def _rest(self, now_ms: int, floor: int) -> None:
        if self.motor:
            self._cut_ms = now_ms
        self.motor = self.direction = NO_DIRECTION
        self._phase, self._target, self._start_ms = Phase.AT_REST, floor, NEVER
        self._tell()

    def _tell(self) -> None:
        self._reported = self.report()
        self.reports.append(self._reported)
