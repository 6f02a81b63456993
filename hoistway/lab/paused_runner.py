"""A plant on the wall clock, for a test that is not asynchronous."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, Self

from firmware_bridge.link import loop_for_links
from hoistway.realtime import EquipmentRunner
from lift_model.signals import NEVER, Input, Output
from plant_sim.plant import Plant

LOOK_EVERY_S = 0.01


class PausedRunner(EquipmentRunner):
    """A context manager whose event loop runs only within `run_until` and `wait_for`."""

    def __init__(self, plant: Plant, urls: Sequence[str], speed: float) -> None:
        super().__init__(plant, plant.building, urls, speed, start_ms=plant.start_ms)
        self._own = asyncio.Runner(loop_factory=loop_for_links)
        self._end_ms = NEVER
        self._is_done: Callable[[], bool] | None = None
        self._outcome: asyncio.Future[bool]

    def __enter__(self) -> Self:
        """Returns once the links are open."""
        self._serving = self._own.get_loop().create_task(self.serve())
        try:
            self.wait_for(lambda: self._loop is not None, float("inf"))
        except BaseException:
            self._own.close()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self._is_done = None
        self.stop()
        with self._own, suppress(Exception):  # a failure has been raised already
            self._own.get_loop().run_until_complete(self._serving)

    @property
    def is_running(self) -> bool:
        return self._own.get_loop().is_running()

    def run_until(self, end_ms: int, is_done: Callable[[], bool]) -> bool:
        """Until the plant's clock reaches `end_ms`, asking `is_done` after each of its steps."""
        return is_done() or self._own.run(self._run_until(end_ms, is_done))

    def wait_for(self, is_ready: Callable[[], bool], real_s: float) -> bool:
        """For what happens outside the plant, perhaps before its clock has started."""
        return self._own.run(self._wait_for(is_ready, real_s))

    async def _run_until(self, end_ms: int, is_done: Callable[[], bool]) -> bool:
        loop = asyncio.get_running_loop()
        self._end_ms, self._is_done, self._outcome = end_ms, is_done, loop.create_future()
        alarm = loop.call_later(self._clock.seconds_until(end_ms + 1), self.wake)
        self.wake()
        either: list[asyncio.Future[Any]] = [self._outcome, self._serving]
        await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
        alarm.cancel()
        self._raise_failure()
        return self._outcome.result()

    async def _wait_for(self, is_ready: Callable[[], bool], real_s: float) -> bool:
        loop = asyncio.get_running_loop()
        end_s = loop.time() + real_s
        while not is_ready() and loop.time() < end_s:
            await asyncio.wait([self._serving], timeout=LOOK_EVERY_S)
            self._raise_failure()
        return is_ready()

    def _raise_failure(self) -> None:
        if self._serving.done():
            self._serving.result()

    def _report(self, now_ms: int, inputs: Sequence[Input], outputs: Sequence[Output]) -> None:
        super()._report(now_ms, inputs, outputs)
        if self._is_done is not None:
            # What happens after the end must not count, however late this process has woken.
            is_done = now_ms <= self._end_ms and self._is_done()
            if is_done or now_ms >= self._end_ms:
                self._is_done = None
                self._outcome.set_result(is_done)
