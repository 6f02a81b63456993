"""What both wall-clock runners share: when to step, who watches, and how to stop."""

import asyncio
import logging
import signal
import sys
import threading
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Coroutine, Iterator, Sequence
from contextlib import AsyncExitStack, contextmanager, suppress
from typing import Any, Generic

from firmware_bridge.link import loop_for_links
from firmware_bridge.session import Heard, Said
from hoistway.realtime.clock import LiftClock
from hoistway.realtime.routes import Route
from lift_model.alarms import describe
from lift_model.building import Building
from lift_model.signals import Alarm, Input, Output

# On Windows, Ctrl-C does not interrupt the loop's wait.
MAX_SLEEP_S = 0.5

Observer = Callable[[int, Sequence[Input], Sequence[Output]], None]
Beside = Coroutine[Any, Any, object]

log = logging.getLogger(__name__)


class Runner(ABC, Generic[Heard, Said]):
    """Runs once. `press`, `wake` and `stop` may be called from any thread."""

    def __init__(self, building: Building, clock: LiftClock) -> None:
        self.building = building
        self._clock = clock
        self._routes: list[Route[Heard, Said]] = []
        self._observers: list[Observer] = []
        self._presses: deque[Input] = deque()
        self._alarms: set[Alarm] = set()
        self._loop: asyncio.AbstractEventLoop | None = None
        self._timer: asyncio.TimerHandle | None = None
        self._step_is_due = self._stopping = False

    @property
    def now_ms(self) -> int:
        return self._clock.now_ms

    @property
    def speed(self) -> float:
        return self._clock.speed

    def observe(self, observer: Observer) -> None:
        """Call this after each step that carried a signal. It must not block."""
        self._observers.append(observer)

    def press(self, signal: Input) -> None:
        self._presses.append(signal)
        self.wake()

    def wake(self) -> None:
        """Take a step as soon as possible."""
        if (loop := self._loop) and not self._step_is_due:
            self._step_is_due = True
            with suppress(RuntimeError):  # the loop has just closed
                loop.call_soon_threadsafe(self._take_step)

    def stop(self) -> None:
        self._stopping = True
        self.wake()

    def run(self, *beside: Beside) -> None:
        """`serve` on a loop of its own, until Ctrl-C or SIGTERM as well."""
        with _on_signals(self.stop), asyncio.Runner(loop_factory=loop_for_links) as own:
            own.run(self.serve(*beside))

    async def serve(self, *beside: Beside) -> None:
        """Until `stop`, or an exception in a step or in one of the coroutines run beside it."""
        self._ended: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        async with AsyncExitStack() as stack:
            for coroutine in beside:
                stack.callback(coroutine.close)
            tasks: list[asyncio.Task[object]] = []
            stack.push_async_callback(_finish, tasks)
            stack.push_async_callback(self._shut_down, tasks)
            for route in self._routes:
                await route.link.open(self.wake)
            for coroutine in (*(route.link.run() for route in self._routes), *beside):
                tasks.append(asyncio.create_task(coroutine))
                tasks[-1].add_done_callback(self._end_if_failed)
            self._loop = asyncio.get_running_loop()
            self._start()
            self.wake()
            await self._ended

    @abstractmethod
    def _start(self) -> None:
        """The links are open."""

    @abstractmethod
    def _step(self) -> int:
        """Returns when to step again if nothing happens first."""

    @abstractmethod
    def _stop_motors(self) -> None: ...

    def _take_step(self) -> None:
        self._step_is_due = False
        if self._timer:
            self._timer.cancel()
        if self._loop is None or self._ended.done():
            return
        if self._stopping:
            self._ended.set_result(None)
            return
        try:
            sleep_s = self._clock.seconds_until(self._step())
        except Exception as error:
            self._ended.set_exception(error)
        else:
            self._timer = self._loop.call_later(min(sleep_s, MAX_SLEEP_S), self._take_step)

    def _pressed(self) -> list[Input]:
        return [self._presses.popleft() for _ in range(len(self._presses))]

    def _report(self, now_ms: int, inputs: Sequence[Input], outputs: Sequence[Output]) -> None:
        if inputs or outputs:
            for output in outputs:
                if type(output) is Alarm:
                    self._log_alarm(output)
            for observer in self._observers:
                observer(now_ms, inputs, outputs)

    def _log_alarm(self, alarm: Alarm) -> None:
        """Outputs are repeated after each handshake; an alarm is news only once."""
        standing = Alarm(alarm.trouble, alarm.car, alarm.floor, alarm.direction, True)
        if alarm.active != (standing in self._alarms):
            self._alarms ^= {standing}
            log.warning("%s", describe(alarm, self.building))

    def _end_if_failed(self, task: asyncio.Task[object]) -> None:
        if not task.cancelled() and (error := task.exception()) and not self._ended.done():
            self._ended.set_exception(error)

    async def _shut_down(self, tasks: list[asyncio.Task[object]]) -> None:
        self._loop = None
        for task in tasks:
            task.cancel()
        try:
            self._stop_motors()
        finally:
            await asyncio.gather(*(route.link.close() for route in self._routes))


async def _finish(tasks: list[asyncio.Task[object]]) -> None:
    # Before Python 3.12, wait_for can swallow a cancellation, so one may not be enough.
    while unfinished := [task for task in tasks if not task.done()]:
        if (await asyncio.wait(unfinished, timeout=2))[1]:
            for task in unfinished:
                task.cancel()


@contextmanager
def _on_signals(action: Callable[[], None]) -> Iterator[None]:
    numbers = [signal.SIGINT, signal.SIGTERM]
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        numbers.append(signal.SIGHUP)
    if threading.current_thread() is not threading.main_thread():
        numbers = []
    before = {number: signal.signal(number, lambda *_: action()) for number in numbers}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
