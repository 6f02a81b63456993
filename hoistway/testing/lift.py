"""A lift under test: do things to it, let time pass, and expect things of it."""

from collections.abc import Callable, Collection, Sequence
from typing import Self

from hoistway.presses import check_condition, is_time, span_ms
from hoistway.results import Result
from hoistway.testing.actions import Actions
from hoistway.testing.bench import Bench, Need
from hoistway.testing.conditions import REACTION_MS, Conditions
from hoistway.testing.stage import named
from hoistway.testing.timeline import Timeline, snapshot
from hoistway.testing.vocabulary import Check, Condition, action
from lift_model.errors import BadInput
from lift_model.signals import Input, Output
from plant_sim.monitors import ANSWER_GRACE_MS, Rule

WITHIN_S = 120.0
IDLE_WITHIN_S = 3600.0
# Far more than the busiest instant needs.
MAX_STEPS_AT_ONCE = 20_000


class Failure(AssertionError):
    """`kind` is the same for failures of one sort, whatever their time and place."""

    def __init__(self, kind: str, reason: str, timeline: Sequence[str]) -> None:
        super().__init__("\n".join([reason, "", *timeline]))
        self.kind, self.reason, self.timeline = kind, reason, timeline


class Lift(Actions, Conditions):
    """A context manager. A violation of any rule but those to `tolerate` fails as it happens.

    `start` is where each car begins, in floors from the bottom: 1.5 is between the next two.
    """

    def __init__(
        self, bench: Bench, start: Sequence[float] = (), tolerate: Collection[str] = ()
    ) -> None:
        super().__init__(bench)
        self.timeline = Timeline(self.building)
        self._tolerated = {named(Rule, rule, "tolerate") for rule in tolerate}
        self._judged = self._instant_ms = self._steps_at_once = 0
        self._armed: list[tuple[Check, Callable[[], object]]] = []
        bench.observe(self._watch)
        for number, place in enumerate(start, 1):
            self._place(number, place)

    def __enter__(self) -> Self:
        self.bench.__enter__()
        return self

    def __exit__(self, *_: object) -> None:
        self.bench.__exit__()

    @property
    def result(self) -> Result:
        """The waits and rides so far, as `hoistway.simulate` returns them."""
        return Result(self.building, self.plant)

    def note_action(self, text: str) -> None:
        self.timeline.note(self.now_ms, text)
        self.reacted_ms = self.now_ms + REACTION_MS

    def when(self, condition: Check, act: Callable[[], object]) -> None:
        """Call this once, as soon as the condition holds, whatever the test is then waiting for."""
        _check_condition(condition)
        if not callable(act):
            raise BadInput(
                f"The action is just {act!r}, so it cannot be done later. "
                "Give a function, such as lambda: lift.reset()."
            )
        self._armed.append((condition, act))

    @action()
    def mend(self) -> None:
        """End every fault, turn back every key, and forget what `when` has not yet done."""
        self._armed.clear()
        self._end_disturbances()

    def wait(self, seconds: float) -> None:
        self._run(seconds, lambda: False)

    def run_until(self, until: Check | float, within_s: float = WITHIN_S) -> None:
        """Run to a time, or until a condition holds. It fails if that takes too long."""
        __tracebackhide__ = True
        began_s = self.now_s
        if not is_time(until):
            _check_condition(until)
        if not callable(until):
            self.wait(until - began_s)
        elif not self._run(within_s, until):
            text = _text(until)
            raise self.failure(text, f"Expected {text} within {within_s:g} s of {began_s:.3f} s.")

    def run_until_idle(self, within_s: float = IDLE_WITHIN_S) -> None:
        __tracebackhide__ = True
        self.run_until(self.idle(), within_s)

    def keep(self, condition: Check, for_s: float) -> None:
        """The condition holds now, and all the time for this long."""
        __tracebackhide__ = True
        _check_condition(condition)
        self._forbid(lambda: not condition(), for_s, f"{_text(condition)} to hold", "did not")

    def never(self, condition: Check, for_s: float) -> None:
        __tracebackhide__ = True
        _check_condition(condition)
        if isinstance(condition, Condition):
            self._forbid(condition, for_s, f"no {condition.text}", "came")
        else:
            self._forbid(condition, for_s, "the condition not to hold", "did")

    def finish(self) -> None:
        """Give the monitors time to judge the last lamp."""
        __tracebackhide__ = True
        self.wait(ANSWER_GRACE_MS / 1000)
        if self._armed:
            text = _text(self._armed[0][0])
            raise self.failure(text, f"An action was still waiting for {text} at the end.")

    def failure(self, kind: str, reason: str) -> Failure:
        return Failure(kind, reason, self.story())

    def story(self) -> list[str]:
        """What led up to now, and how things stand."""
        return [*self.timeline.lines(), "", *snapshot(self.plant)]

    def _forbid(self, is_wrong: Check, for_s: float, expected: str, happened: str) -> None:
        __tracebackhide__ = True
        began_s = self.now_s
        if self._run(for_s, is_wrong):
            raise self.failure(
                expected,
                f"Expected {expected} for {for_s:g} s from {began_s:.3f} s, "
                f"but at {self.now_s:.3f} s it {happened}.",
            )

    def _run(self, seconds: float, condition: Check) -> bool:
        __tracebackhide__ = True
        end_ms = self.now_ms + span_ms("seconds", seconds)
        violations = self.plant.monitors.violations
        holds, armed = condition.holds if type(condition) is Condition else condition, self._armed
        has_held = False

        def must_pause() -> bool:
            nonlocal has_held
            has_held = has_held or holds()
            is_due = bool(armed) and self._fire()
            return has_held or is_due or len(violations) > self._judged

        while True:
            # Nothing else may wake an idle lift, so look again when it has had time to react.
            pause_ms = min(end_ms, self.reacted_ms) if self.now_ms < self.reacted_ms else end_ms
            self.bench.run_until(max(pause_ms, self.now_ms), must_pause)
            self._judge()
            if has_held or self.now_ms >= end_ms:
                return has_held

    def _fire(self) -> bool:
        due = [each for each in self._armed if each[0]()]
        for each in due:
            if each in self._armed:
                self._armed.remove(each)
                each[1]()
        return bool(due)

    def _judge(self) -> None:
        __tracebackhide__ = True
        violations = self.plant.monitors.violations
        new, self._judged = violations[self._judged :], len(violations)
        for violation in new:
            if violation.rule not in self._tolerated:
                raise self.failure(violation.rule.name.lower(), violation.describe(self.building))

    def _watch(self, now_ms: int, inputs: Sequence[Input], outputs: Sequence[Output]) -> None:
        if inputs or outputs:
            self.timeline.add(now_ms, inputs, outputs)
        self._steps_at_once = self._steps_at_once + 1 if now_ms == self._instant_ms else 0
        self._instant_ms = now_ms
        if self._steps_at_once > MAX_STEPS_AT_ONCE and (inputs or outputs):
            reason = f"At {self.now_s:.3f} s the controller and the plant never came to rest."
            raise self.failure("endless", reason)

    def _place(self, number: int, place: float) -> None:
        self.need(Need.ANY_START)
        floors = self.building.floors
        if number > len(self.plant.cars) or not 0 <= place <= floors.count - 1:
            raise BadInput(f"start needs a place for each car, from 0 to {floors.count - 1}.")
        below = min(int(place), floors.count - 2)
        position_m = floors.levels_m[below] + (place - below) * floors.gaps_m[below]
        self._car(number).motor.place(round(position_m, 9))


def _check_condition(condition: object) -> None:
    check_condition(condition, "lift.stops == [8]")


def _text(condition: Check) -> str:
    return condition.text if isinstance(condition, Condition) else "the condition"
