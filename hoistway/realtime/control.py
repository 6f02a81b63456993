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
from hoistway.realtime.clock import LiftClock
from hoistway.realtime.connect import control_link
from hoistway.realtime.lamp_promise import LampPromise
from hoistway.realtime.routes import Route, share_out
from hoistway.realtime.runner import Beside, Runner
from lift_model.building import Building
from lift_model.signals import ControlStep, Input, Online, Output

if TYPE_CHECKING:
    from hoistway.realtime.shaft import SimulatedShaft

# A fast clock runs no further than this past the last word from the equipment. At 100 times real
# time a hiccup of the machine would otherwise look like a stalled motor.
MAX_BLIND_MS = 1000

log = logging.getLogger(__name__)


class ControlRunner(Runner[Input, Output]):
    """Steps `control`, which is `controller` unless replaced. `state` keeps the lit calls."""

    def __init__(
        self,
        building: Building,
        urls: Sequence[str],
        state: Path | None = None,
        control: ControlStep | None = None,
    ) -> None:
        super().__init__(building, LiftClock(0, 1.0))
        parsed = parse_urls(urls)
        for url, share in zip(parsed, share_out(building, parsed), strict=True):
            self._routes.append(Route(control_link(url, share), share))
        self.controller = Controller(building)
        self.controller.prepare()
        self.control = control or self.controller
        self.shaft = _shaft_if_needed(building)
        self._state = state
        self._stepped_ms = 0
        self._heard_ms: dict[Route[Input, Output], int] = {}
        self._promise: LampPromise | None = None

    async def serve(self, *beside: Beside) -> None:
        with ExitStack() as stack:
            for coroutine in beside:
                stack.callback(coroutine.close)
            if self._state:
                kept = stack.enter_context(KeptCalls(self._state, self.building))
                log.info("Keeping lit calls in %s; restored %d", kept.path, len(kept.restored))
                self._presses.extendleft(reversed(kept.restored))
                self._promise = LampPromise(kept, self.wake)
                stack.callback(self._promise.save_last_changes)
                beside += (self._promise.keep_saving(),)
            await super().serve(*beside)

    def _start(self) -> None:
        names = ", ".join(route.link.name for route in self._routes)
        log.info("The controller of %s is ready on %s", self.building.name, names)

    def _step(self) -> int:
        now_ms = self._time_without_running_blind()
        inputs = self._pressed()
        for route in self._routes:
            inputs += self._receive(route, now_ms)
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

    def _time_without_running_blind(self) -> int:
        now_ms = self.now_ms
        limit_ms = min(self._heard_ms.values(), default=now_ms) + MAX_BLIND_MS
        if now_ms > limit_ms and self.speed > 1:
            self._clock.set(now_ms := max(limit_ms, self._stepped_ms), self.speed)
        self._stepped_ms = now_ms
        return now_ms

    def _receive(self, route: Route[Input, Output], now_ms: int) -> list[Input]:
        inputs, link = route.receive(), route.link
        if inputs and link.speed != self.speed and any(map(_comes_online, inputs)):
            self._clock.set(now_ms, link.speed)
        if isinstance(link, FramedLink) and link.is_up:
            if link.has_just_heard:
                self._heard_ms[route] = now_ms
        else:
            self._heard_ms.pop(route, None)
        return inputs

    def _stop_motors(self) -> None:
        """Closing a link stops its motors."""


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
) -> Iterator[ControlRunner]:
    """A runner as `hoistway control` sets it up. `state` is a path, "none", or None for default."""
    path = default_path(building, urls) if state is None else Path(state)
    runner = ControlRunner(building, urls, None if state == "none" else path)
    with ExitStack() as stack:
        if record:
            from hoistway.recording import Recorder

            runner.control = stack.enter_context(Recorder(runner.control, building, record))
        if api:
            from hoistway.remote_api import beside

            stack.enter_context(beside(runner, api))
        yield runner
