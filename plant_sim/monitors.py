"""The rules that a lift must never break, judged on the plant's true state."""

from collections.abc import Callable
from enum import StrEnum
from typing import NamedTuple

from lift_model.building import Building
from lift_model.signals import NEVER, NO_CAR
from lift_model.timers import Clock

# Another maker's controller may put out the lamp just before it opens the door.
ANSWER_GRACE_MS = 500
# The cancellations of a mode may still be on the link when its key is turned back.
MODE_GRACE_MS = 5000


class Rule(StrEnum):
    MOVED_UNLOCKED = "moved with the door unlocked"
    OPENED_BETWEEN_FLOORS = "opened between floors"
    OVERTRAVEL = "ran past a limit switch into the buffer"
    OVERLOAD = "set off overloaded"
    CAUGHT_IN_DOOR = "closed the door on a person"
    CALL_DROPPED = "put out a lamp without answering its call"
    CALL_NEVER_SERVED = "never answered a lit call"
    MALFORMED_MESSAGE = "was sent a malformed message"
    LAMPS_DISAGREE = "showed a hall lamp unlike the other lifts'"


class Violation(NamedTuple):
    time_ms: int
    rule: Rule
    car: int
    floor: int

    def describe(self, building: Building) -> str:
        who = "The lift" if self.car == NO_CAR else f"Car {self.car + 1}"
        label = building.floors.labels[self.floor]
        return f"{who} {self.rule} at floor {label}, at {self.time_ms / 1000:.3f} s."


class Monitors:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._timer = clock.timer(self._judge_lamps)
        self._suspects: list[tuple[int, int, int, Callable[[], bool]]] = []
        self._may_cancel_until_ms = -NEVER
        self._unheard_since_ms = NEVER
        self.violations: list[Violation] = []

    def report(self, rule: Rule, car: int, floor: int) -> None:
        self.violations.append(Violation(self._clock.now_ms, rule, car, floor))

    def allow_cancelling(self, allowed: bool) -> None:
        """Fire recall, independent service and out of service may cancel calls."""
        grace_ms = min(self._may_cancel_until_ms, self._clock.now_ms + MODE_GRACE_MS)
        self._may_cancel_until_ms = NEVER if allowed else grace_ms

    def link_lost(self) -> None:
        self._unheard_since_ms = min(self._unheard_since_ms, self._clock.now_ms)

    def link_heard(self) -> None:
        """What a mode cancelled while the link was down shows only now."""
        if self._unheard_since_ms <= self._may_cancel_until_ms < NEVER:
            self._may_cancel_until_ms = self._clock.now_ms + MODE_GRACE_MS
        self._unheard_since_ms = NEVER

    def lamp_out_unanswered(self, car: int, floor: int, is_answered: Callable[[], bool]) -> None:
        if self._clock.now_ms > self._may_cancel_until_ms:
            self._suspects.append((self._clock.now_ms + ANSWER_GRACE_MS, car, floor, is_answered))
            self._timer.start(self._suspects[0][0])

    def _judge_lamps(self) -> None:
        while self._suspects and self._suspects[0][0] <= self._clock.now_ms:
            _, car, floor, is_answered = self._suspects.pop(0)
            if not is_answered():
                self.report(Rule.CALL_DROPPED, car, floor)
        if self._suspects:
            self._timer.start(self._suspects[0][0])
