"""A lit lamp is a promise: it lights only once its call is on disk."""

import asyncio
import logging
import sqlite3
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from hoistway.kept_calls import KeptCalls
from hoistway.lit_calls import Call, Lamp, button_of, call_behind
from lift_model.signals import (
    Output,
)

RETRY_S = 1.0
_CANNOT_SAVE = "Cannot write %s: %s. Calls are still served, but new lamps stay dark until it can."

log = logging.getLogger(__name__)


class LampPromise:
    """Saves on a thread, so that a slow disk holds back neither a drive nor the lease."""

    def __init__(self, kept: KeptCalls, wake: Callable[[], None]) -> None:
        self._kept = kept
        self._wake = wake
        self._lit = {button_of(call): call for call in kept.restored}
        self._on_disk = dict(self._lit)
        self._held: dict[Call, Output] = {}
        self._changed = asyncio.Event()

    def let_through(self, outputs: Sequence[Output]) -> list[Output]:
        """These outputs, less the lamps that must wait, plus those that need wait no longer."""
        passing = [out for out in outputs if not (isinstance(out, Lamp) and self._hold(out))]
        ready = [button for button in self._held if self._is_safe(button)]
        return passing + [self._held.pop(button) for button in ready]

    async def keep_saving(self) -> None:
        loop = asyncio.get_running_loop()
        with ThreadPoolExecutor(1, "kept-calls") as disk:
            failing = False
            while await self._changed.wait():
                self._changed.clear()
                lit = dict(self._lit)
                # What this save removes cannot be relied on from now, though it is not yet gone.
                self._on_disk = dict(self._on_disk.items() & lit.items())
                try:
                    await loop.run_in_executor(disk, self._kept.save, lit.values())
                except sqlite3.Error as error:
                    if not failing:
                        log.error(_CANNOT_SAVE, self._kept.path, error)
                    failing = True
                    await asyncio.sleep(RETRY_S)
                    self._changed.set()
                else:
                    self._on_disk, failing = lit, False
                    if self._held:
                        self._wake()

    def save_last_changes(self) -> None:
        if self._lit != self._on_disk or self._changed.is_set():
            with suppress(sqlite3.Error):
                self._kept.save(self._lit.values())

    def _hold(self, lamp: Lamp) -> bool:
        call, lit = call_behind(lamp)
        button = button_of(call)
        if self._lit.get(button) != (call if lit else None):
            self._changed.set()
        self._held.pop(button, None)
        if not lit:
            self._lit.pop(button, None)
            return False
        self._lit[button] = call
        if self._is_safe(button):
            return False
        self._held[button] = lamp
        return True

    def _is_safe(self, button: Call) -> bool:
        return self._on_disk.get(button) == self._lit[button]
