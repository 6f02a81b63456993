"""A stepper that homes on a switch at the bottom floor, and whose count stands in for sensors."""

from math import ceil, inf, sqrt

from firmware_bridge.stand_ins.drive import StoppingDrive
from lift_model.signals import DOWN, NEXT_SENSOR, NO_FLOOR, UP, FloorSensor, Phase
from lift_model.wiring.pin_map import Stepper


class CountingDrive(StoppingDrive):
    """Takes at most one step in each `advance`, and adds it to `turned` for the pins to follow."""

    def __init__(self, car: int, stepper: Stepper) -> None:
        super().__init__(car, len(stepper.floor_steps), stepper.reverse_pause_ms)
        self.turned = 0
        self._stepper = stepper
        self._position: int | None = None
        self._is_exact = False  # a car found on the switch may be anywhere within its travel
        self._is_on_switch = False
        self._steps_s = self._step_ms = 0.0

    def sense(self, now_ms: int, floor: int, active: bool) -> None:
        """Every descent onto the switch sets the count, so lost steps do not add up."""
        self._is_on_switch = active
        if not active:
            self._is_exact |= self._position is not None and self.motor == UP
            if not self._is_exact:
                self._move_count_to(None)  # a hand worked the switch, or moved the car
        elif self._position is None or self.motor == DOWN or not (self.motor or self.floor == 0):
            self._is_exact = self.motor == DOWN
            self._move_count_to(self._stepper.home_steps if self._is_exact else 0)
            if self.motor and (self._is_exact or self._target == NEXT_SENSOR):
                self._target, self._phase = 0, Phase.SLOWING

    def _start(self, now_ms: int) -> None:
        self._steps_s = self._stepper.start_steps_s
        self._step_ms = now_ms + 1000 / self._steps_s

    def _follow(self, now_ms: int) -> bool:
        if self._target == NEXT_SENSOR and self._position is not None:
            self._target = self._reach()
        if now_ms >= self._step_ms and self._remaining() > 0:
            self._take_step()
            self._pace()
            # A late step is not made up for: a motor cannot follow a burst.
            self._step_ms = max(self._step_ms, now_ms - 1) + 1000 / self._steps_s
        if self._remaining() > 0:
            return False
        self._target = self.floor
        return True

    def _next_event_ms(self) -> int:
        return ceil(self._step_ms)

    def _take_step(self) -> None:
        self.turned += self.motor
        if self._position is not None:
            highest = inf if self._is_exact or not self._is_on_switch else self._stepper.home_steps
            self._move_count_to(int(min(self._position + self.motor, highest)))

    def _pace(self) -> None:
        stepper, remaining = self._stepper, self._remaining()
        top: float = stepper.up_steps_s if self.motor == UP else stepper.down_steps_s
        top /= 2 if self._position is None else 1
        self._steps_s = min(sqrt(self._steps_s**2 + 2 * stepper.acceleration_steps_s2), top)
        if self._steps_s == top and self._phase == Phase.ACCELERATING:
            self._phase = Phase.AT_SPEED
        if remaining <= self._braking_steps():
            self._phase = Phase.SLOWING
            self._steps_s = sqrt(2 * stepper.acceleration_steps_s2 * max(remaining, 0))
        self._steps_s = max(self._steps_s, stepper.start_steps_s)

    def _move_count_to(self, position: int | None) -> None:
        self._position, zone = position, self._stepper.zone_steps
        near = (at for at in range(self.floors) if abs(self._steps_to(at, UP)) <= zone)
        floor = next(near, NO_FLOOR)
        if floor != self.floor:
            changes = ((self.floor, False), (floor, True))
            self.reports += [FloorSensor(self.car, at, on) for at, on in changes if at != NO_FLOOR]
            self.floor = floor

    def _remaining(self) -> float:
        floor = self._target if self._target >= 0 else self._end_floor(self.motor)
        return self._steps_to(floor, self.motor)

    def _steps_to(self, floor: int, direction: int) -> float:
        position = self._position
        return (
            inf if position is None else (self._stepper.floor_steps[floor] - position) * direction
        )

    def _braking_steps(self) -> float:
        return self._steps_s**2 / (2 * self._stepper.acceleration_steps_s2) if self.motor else 0

    def _reach(self) -> int:
        if self._position is None:
            return NO_FLOOR
        in_order = range(self.floors)[:: self.direction]
        return next((at for at in in_order if self._can_stop_at(at, self.direction)), in_order[-1])

    def _can_stop_at(self, floor: int, direction: int) -> bool:
        return self._steps_to(floor, direction) > self._braking_steps()
