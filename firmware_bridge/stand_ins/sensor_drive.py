"""The adapter that makes a drive of a motor that knows only up, down and off."""

from firmware_bridge.stand_ins.drive import StoppingDrive
from lift_model.signals import NEVER, NEXT_SENSOR, NO_FLOOR, UP, Phase


class SensorDrive(StoppingDrive):
    """Cuts the motor at the target floor's sensor, or `run_on_ms` later to come level.

    With `approach_after_ms`, it is `slow` from that long after leaving the floor before the target.
    """

    def __init__(
        self,
        car: int,
        floors: int,
        run_on_ms: int = 0,
        reverse_pause_ms: int = 0,
        approach_after_ms: int | None = None,
    ) -> None:
        super().__init__(car, floors, reverse_pause_ms)
        self._run_on_ms = run_on_ms
        self._approach_after_ms = NEVER if approach_after_ms is None else approach_after_ms
        self._half_floors: int | None = None  # odd between two floors
        self._left_ms = 0
        self._level_ms = NEVER

    @property
    def slow(self) -> bool:
        return self._phase == Phase.SLOWING or self._target == NEXT_SENSOR

    def sense(self, now_ms: int, floor: int, active: bool) -> None:
        if active:
            self._enter(now_ms, floor)
        elif floor == self.floor:
            self.floor, self._left_ms = NO_FLOOR, now_ms
            # With the motor off the car was pushed, or coasted: who knows which way.
            self._half_floors = 2 * floor + self.motor if self.motor else None

    def _enter(self, now_ms: int, floor: int) -> None:
        self.floor, self._half_floors = floor, 2 * floor
        if not self.motor or self._level_ms != NEVER:
            return
        # A floor beyond the target stops the car too: the target's sensor must be dead.
        arrived = self._target >= 0 and (floor - self._target) * self.motor >= 0
        if arrived or self._target == NEXT_SENSOR or floor == self._end_floor(self.motor):
            self._target, self._phase = floor, Phase.SLOWING
            self._level_ms = now_ms + self._run_on_ms

    def _start(self, now_ms: int) -> None:
        self._phase, self._left_ms, self._level_ms = Phase.AT_SPEED, now_ms, NEVER

    def _follow(self, now_ms: int) -> bool:
        if now_ms >= self._approach_ms():
            self._phase = Phase.SLOWING
        return now_ms >= self._level_ms

    def _next_event_ms(self) -> int:
        return min(self._approach_ms(), self._level_ms)

    def _approach_ms(self) -> int:
        in_last_gap = self._target >= 0 and self._half_floors == 2 * self._target - self.motor
        is_due = in_last_gap and self._phase == Phase.AT_SPEED
        return self._left_ms + self._approach_after_ms if is_due else NEVER

    def _reach(self) -> int:
        if (half_floors := self._half_floors) is None:
            return NO_FLOOR
        ahead = half_floors // 2 + 1 if self.direction == UP else (half_floors - 1) // 2
        return min(max(ahead, 0), self.floors - 1)

    def _can_stop_at(self, floor: int, direction: int) -> bool:
        return self._half_floors is None or (2 * floor - self._half_floors) * direction > 0
