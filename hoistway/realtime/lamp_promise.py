"""A lit lamp is a promise: it lights only once its call is on disk, with any faults and keys."""

import asyncio
import logging
import sqlite3
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from hoistway.kept_calls import KeptCalls
from hoistway.lit_calls import Kept, Lamp, Turn, button_of, call_behind, keep
from lift_model.signals import Output

RETRY_S = 1.0
_CANNOT_SAVE = "Cannot write %s: %s. Calls are still served, but new lamps stay dark until it can."

log = logging.getLogger(__name__)


class LampPromise:
    """Saves on a thread, so that a slow disk holds back neither a drive nor the lease."""

    def __init__(self, kept: KeptCalls, wake: Callable[[], None]) -> None:
        self._kept = kept
        self._wake = wake
        self._standing = {button_of(call): call for call in kept.restored}
        self._on_disk = dict(self._standing)
        self._held: dict[Kept, Output] = {}
        self._changed = asyncio.Event()

    def note(self, signal: Output | Turn) -> None:
        if keep(self._standing, signal):
            self._changed.set()

    def let_through(self, outputs: Sequence[Output]) -> list[Output]:
        """These outputs, less the lamps that must wait, plus those that need wait no longer."""
        passing = []
        for output in outputs:
            self.note(output)
            if not (isinstance(output, Lamp) and self._hold(output)):
                passing.append(output)
        ready = [button for button in self._held if self._is_safe(button)]
        return passing + [self._held.pop(button) for button in ready]

    async def keep_saving(self) -> None:
        loop = asyncio.get_running_loop()
        with ThreadPoolExecutor(1, "kept-calls") as disk:
            failing = False
            while await self._changed.wait():
                self._changed.clear()
                saving = dict(self._standing)
                # What this save removes cannot be relied on from now, though it is not yet gone.
                self._on_disk = dict(self._on_disk.items() & saving.items())
                try:
                    await loop.run_in_executor(disk, self._kept.save, saving.values())
                except sqlite3.Error as error:
                    if not failing:
                        log.error(_CANNOT_SAVE, self._kept.path, error)
                    failing = True
                    await asyncio.sleep(RETRY_S)
                    self._changed.set()
                else:
                    self._on_disk, failing = saving, False
                    if self._held:
                        self._wake()

    def save_last_changes(self) -> None:
        if self._standing != self._on_disk or self._changed.is_set():
            with suppress(sqlite3.Error):
                self._kept.save(self._standing.values())

    def _hold(self, lamp: Lamp) -> bool:
        call, lit = call_behind(lamp)
        button = button_of(call)
        self._held.pop(button, None)
        if lit and not self._is_safe(button):
            self._held[button] = lamp
        return button in self._held

    def _is_safe(self, button: Kept) -> bool:
        return self._on_disk.get(button) == self._standing[button]
