"""Timers for a step that reads no clock: it is told the time, and says when to wake it."""

from collections.abc import Callable
from heapq import heappop, heappush

from lift_model.signals import NEVER


def to_ms(seconds: float) -> int:
    return round(seconds * 1000)


class Timer:
    __slots__ = ("_queue", "_rank", "action", "due_ms")

    def __init__(self, queue: list["_Entry"], rank: int, action: Callable[[], None]) -> None:
        self._queue = queue
        self._rank = rank
        self.action = action
        self.due_ms = NEVER

    def start(self, due_ms: int) -> None:
        """Run the action at this time, instead of any time set before."""
        self.due_ms = due_ms
        heappush(self._queue, (due_ms, self._rank, self))

    def cancel(self) -> None:
        self.due_ms = NEVER


_Entry = tuple[int, int, Timer]


class Clock:
    """The time of the present step, and its timers. Timers due together run in order of creation.

    A cancelled or restarted timer leaves its old entry in the queue, to be skipped later.
    """

    __slots__ = ("_count", "now_ms", "queue")

    def __init__(self, now_ms: int = 0) -> None:
        self.now_ms = now_ms
        self.queue: list[_Entry] = []
        self._count = 0
        self.timer(lambda: None).start(NEVER)  # so that the queue is never empty

    def timer(self, action: Callable[[], None]) -> Timer:
        self._count += 1
        return Timer(self.queue, self._count, action)

    def next_due_ms(self) -> int:
        queue = self.queue
        due_ms, _, timer = queue[0]
        while due_ms != timer.due_ms:
            heappop(queue)
            due_ms, _, timer = queue[0]
        return due_ms

    def run_due(self) -> None:
        queue = self.queue
        while queue[0][0] <= self.now_ms:
            due_ms, _, timer = heappop(queue)
            if due_ms == timer.due_ms:
                timer.due_ms = NEVER
                timer.action()
