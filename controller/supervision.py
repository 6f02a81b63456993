"""Keeping track of trouble: what stops a car, what stays latched, and buttons that stick."""

from collections.abc import Callable

from controller.context import Context
from lift_model.alarms import LATCHED
from lift_model.signals import NO_CAR, NO_DIRECTION, Alarm, Push, Trouble
from lift_model.timers import to_ms


class Troubles:
    """One car's present trouble. `changed` is told whenever any begins or ends."""

    def __init__(self, context: Context, car: int, changed: Callable[[], None]) -> None:
        self._car = car
        self._clock = context.clock
        self._send = context.outbox.append
        self._changed = changed
        self._retry_s = context.building.safety.retry_stalled_after_s
        self._retry = context.clock.timer(lambda: self.end(Trouble.RUN_TIMEOUT))
        self.active: dict[Trouble, Alarm] = {}

    def begin(self, trouble: Trouble, floor: int) -> None:
        if trouble in self.active:
            return
        self.active[trouble] = alarm = Alarm(trouble, self._car, floor, NO_DIRECTION, True)
        self._send(alarm)
        if trouble is Trouble.RUN_TIMEOUT and self._retry_s is not None:
            self._retry.start(self._clock.now_ms + to_ms(self._retry_s))
        self._changed()

    def end(self, trouble: Trouble) -> None:
        if alarm := self.active.pop(trouble, None):
            self._send(Alarm(trouble, self._car, alarm.floor, NO_DIRECTION, False))
            self._changed()

    def reset(self) -> None:
        for trouble in sorted(LATCHED):
            self.end(trouble)


Button = tuple[int, int, int, int]
"""A car, a floor and a direction, as in the button's alarm, and then its zone."""


class HeldButtons:
    """Buttons that are being held. One held too long is stuck, and counts as released."""

    def __init__(self, context: Context, stuck: Callable[[Button], None]) -> None:
        self._clock = context.clock
        self._send = context.outbox.append
        self._limit_ms = to_ms(context.building.safety.stuck_button_s)
        self._on_stuck = stuck
        self._timer = context.clock.timer(self._check)
        self._stuck_at_ms: dict[Button, int] = {}
        self._stuck: list[Button] = []

    def is_press(self, button: Button, push: Push) -> bool:
        """Note a button's push, and say whether it is a new press."""
        if push is Push.HELD:
            if button in self._stuck or button in self._stuck_at_ms:
                return False
            self._stuck_at_ms[button] = self._clock.now_ms + self._limit_ms
            self._timer.start(min(self._stuck_at_ms.values()))
        else:
            self._stuck_at_ms.pop(button, None)
            if button in self._stuck:
                self._stuck.remove(button)
                self._send(Alarm(Trouble.STUCK_BUTTON, *button[:3], False))
        return push is not Push.RELEASED

    def forget(self, car: int) -> None:
        """Releases are lost with a link. Buttons still held are reported when it is back."""
        for button in [*self._stuck_at_ms, *self._stuck]:
            if button[0] in (car, NO_CAR):
                self.is_press(button, Push.RELEASED)

    def _check(self) -> None:
        for button, stuck_at_ms in list(self._stuck_at_ms.items()):
            if stuck_at_ms > self._clock.now_ms:
                self._timer.start(stuck_at_ms)
                return
            del self._stuck_at_ms[button]
            self._stuck.append(button)
            self._send(Alarm(Trouble.STUCK_BUTTON, *button[:3], True))
            self._on_stuck(button)
