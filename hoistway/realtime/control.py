"""The controller on the wall clock, driving whatever is at the far end of its links."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from controller.group import Controller
from firmware_bridge.link import FramedLink
from firmware_bridge.urls import parse_urls
from hoistway.kept_calls import KeptCalls, default_path
from hoistway.lit_calls import Call, Turn, button_of
from hoistway.realtime.clock import LiftClock, PlantTime
from hoistway.realtime.connect import control_link
from hoistway.realtime.keys import Keys
from hoistway.realtime.lamp_promise import LampPromise
from hoistway.realtime.routes import Route, share_out
from hoistway.realtime.runner import Beside, Runner
from lift_model.building import Building
from lift_model.signals import ControlStep, FireKey, Input, KeySwitch, Latch, Online, Output, Reset

if TYPE_CHECKING:
    from hoistway.realtime.shaft import SimulatedShaft

log = logging.getLogger(__name__)


class ControlRunner(Runner[Input, Output]):
    """Steps `control`, which is `controller` unless replaced."""

    def __init__(
        self, building: Building, urls: Sequence[str], control: ControlStep | None = None
    ) -> None:
        super().__init__(building, LiftClock(0, 1.0))
        parsed = parse_urls(urls)
        for url, share in zip(parsed, share_out(building, parsed), strict=True):
            self._routes.append(Route(control_link(url, share), share))
        self.controller = Controller(building)
        self.controller.prepare()
        self.control = control or self.controller
        self.shaft = _shaft_if_needed(building)
        self.keys = Keys()
        self._plant_time = PlantTime(self._clock)
        self._promise: LampPromise | None = None

    def keep_in(self, kept: KeptCalls) -> None:
        """Start from what this file holds, and keep it up to date."""
        self._presses.extend(kept.restored)
        self._promise = LampPromise(kept, self.wake)

    async def serve(self, *beside: Beside) -> None:
        with ExitStack() as stack:
            if self._promise:
                stack.callback(self._promise.save_last_changes)
                beside += (self._promise.keep_saving(),)
            await super().serve(*beside)

    def _start(self) -> None:
        names = ", ".join(route.link.name for route in self._routes)
        log.info("The controller of %s is ready on %s", self.building.name, names)

    def _step(self) -> int:
        inputs = self._gather()
        now_ms = self._plant_time.follow()
        if self.shaft:
            inputs = self.shaft.join(now_ms, inputs)
        is_due = inputs or self.control.wake_ms <= now_ms
        outputs = self.control.step(now_ms, inputs) if is_due else ()
        if self._promise:
            outputs = self._promise.let_through(outputs)
        for route in self._routes:
            route.send(outputs)
        self._report(now_ms, inputs, outputs)
        if self.shaft:
            self.shaft.obey(outputs)
            return min(self.control.wake_ms, self.shaft.wake_ms)
        return self.control.wake_ms

    def _gather(self) -> list[Input]:
        pressed = self._pressed()
        for press in pressed:
            if self._promise and isinstance(press, Turn):  # a rig tells its own keys again
                self._promise.note(press)
        from_rig = [signal for route in self._routes for signal in self._receive(route)]
        return list(self.keys.join(pressed, from_rig))

    def _receive(self, route: Route[Input, Output]) -> list[Input]:
        framed = route.link if isinstance(route.link, FramedLink) else None
        was_owed_commands = bool(framed and framed.awaits_answer)
        inputs = route.receive()
        if any(isinstance(signal, Online) for signal in inputs):
            self._plant_time.forget(route)
            if route.link.speed != self.speed and any(map(_comes_online, inputs)):
                self._clock.set(self._plant_time.follow(), route.link.speed)
        if framed and framed.told_ms is not None:
            self._plant_time.tell(route, framed.told_ms, was_owed_commands)
        return inputs

    def _stop_motors(self) -> None:
        """Closing a link stops its motors."""


def _restore(runner: ControlRunner, kept: KeptCalls, reset: bool) -> None:
    runner.keep_in(kept)
    holds = [entry for entry in kept.restored if not isinstance(entry, Call)]
    log.info("Keeping lit calls in %s; restored %d", kept.path, len(kept.restored) - len(holds))
    # A plant's page works the rig's own keys, so it cannot turn off one that is kept here.
    how = "Clear it on the page of `hoistway panel --link`, or start with --reset."
    advice = "It is now cleared." if reset else how
    for hold in holds:
        log.warning("The last run ended with %s. %s", _in_words(hold), advice)
        if reset:
            runner.press(Reset(hold.car) if isinstance(hold, Latch) else button_of(hold))


def _in_words(hold: Latch | Turn) -> str:
    if isinstance(hold, FireKey):
        return "the fire key on"
    if isinstance(hold, KeySwitch):
        return f"car {hold.car + 1}'s {hold.key.name.lower().replace('_', '-')} key on"
    return f"a latched fault in car {hold.car + 1}"


def _comes_online(signal: Input) -> bool:
    return isinstance(signal, Online) and signal.on


def _shaft_if_needed(building: Building) -> "SimulatedShaft | None":
    if building.wiring is None or building.wiring.has_drive:
        return None
    from hoistway.realtime.shaft import SimulatedShaft

    return SimulatedShaft(building)


@contextmanager
def controlling(
    building: Building,
    urls: Sequence[str],
    state: str | None = None,
    record: Path | None = None,
    api: str | None = None,
    reset: bool = False,
) -> Iterator[ControlRunner]:
    """A runner as `hoistway control` sets it up. `state` is a path, "none", or None for default."""
    runner = ControlRunner(building, urls)
    with ExitStack() as stack:
        # First, so that a second controller is refused before it disturbs the API or a recording.
        if state != "none":
            path = default_path(building, urls) if state is None else Path(state)
            _restore(runner, stack.enter_context(KeptCalls(path, building)), reset)
        if record:
            from hoistway.recording import Recorder

            runner.control = stack.enter_context(Recorder(runner.control, building, record))
        if api:
            from hoistway.remote_api import beside

            stack.enter_context(beside(runner, api))
        yield runner
