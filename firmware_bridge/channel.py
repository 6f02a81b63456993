"""Ordered delivery within one session: one numbered line at a time, repeated until answered."""

from collections import deque
from collections.abc import Iterable

from firmware_bridge.frames import FRESH_START, MAX_LINE, encode, encode_signal
from lift_model.signals import NEVER, Signal

NUMBERS = 100
MAX_REPEAT_MS = 100
# Beats and repeats come at least this often on the equipment's own clock, which may run fast.
MAX_GAP_LIFT_MS = 500

# A receive buffer must hold one numbered line and one answer, each with the longest numbers.
_OVERHEAD = len(FRESH_START + encode("out", [999_999, 99]) + encode("ok", [999_999, 99]))


class Channel:
    """`word` heads the lines that it sends. The controller's, "out", beat even when empty."""

    def __init__(
        self,
        word: str,
        run: int,
        lease_ms: int,
        now_ms: int,
        speed: float,
        buffer: int = MAX_LINE,
    ) -> None:
        self.run = run
        self.lease_ms = lease_ms
        self._word = word
        self._room = min(buffer, MAX_LINE) - _OVERHEAD
        gap_ms = int(MAX_GAP_LIFT_MS / speed)
        self._beat_ms = max(1, min(lease_ms // 4, gap_ms)) if word == "out" else None
        # A fast plant's clock waits for the answer, so it should not come before the reaction.
        self._answers_with_reply = word == "out" and speed > 1
        self._repeat_ms = max(1, min(lease_ms // 8, MAX_REPEAT_MS, max(5, gap_ms)))
        self._queue: deque[Signal] = deque()
        self._number = self._expected = 0
        self._line = self._answer = b""
        self._carried: list[Signal] = []
        self._heard_ms = self._sent_ms = now_ms
        self._send_ms = now_ms  # the first line goes at once, even empty: it ends the handshake

    @property
    def expires_ms(self) -> int:
        """A line unanswered for a lease ends a session, and so does a lease with no beat."""
        unanswered_ms = self._sent_ms if self._line else NEVER
        return min(unanswered_ms, NEVER if self._beat_ms else self._heard_ms) + self.lease_ms

    @property
    def wake_ms(self) -> int:
        return min(self._send_ms, self.expires_ms)

    @property
    def idle(self) -> bool:
        return not (self._line or self._queue)

    @property
    def has_undelivered(self) -> bool:
        return bool(self._carried or self._queue)

    def accept(self, now_ms: int, number: int) -> bool:
        """Whether this line is the next one. Only that renews the lease; a repeat is answered."""
        is_next = number == self._expected
        if is_next:
            self._expected, self._heard_ms = (number + 1) % NUMBERS, now_ms
        if (number + 1) % NUMBERS == self._expected:
            self._answer = encode("ok", [self.run, number])
        return is_next

    def acknowledged(self, number: int) -> None:
        if self._line and number == self._number:
            self._line, self._carried, self._number = b"", [], (number + 1) % NUMBERS
            self._send_ms = self._sent_ms + self._beat_ms if self._beat_ms else NEVER

    def queue(self, signals: Iterable[Signal]) -> None:
        self._queue.extend(signals)

    def send(self, now_ms: int, signals: Iterable[Signal]) -> bytes:
        self.queue(signals)
        answer = b""
        if not (self._answers_with_reply and self._line and self._queue):
            answer, self._answer = self._answer, b""
        if now_ms < self._send_ms and (self._line or not self._queue):
            return answer
        if self._line:
            answer += FRESH_START
        else:
            self._line, self._sent_ms = self._next_line(), now_ms
        self._send_ms = now_ms + self._repeat_ms
        return answer + self._line

    def undelivered(self) -> list[Signal]:
        return [*self._carried, *self._queue]

    def _next_line(self) -> bytes:
        items: list[bytes] = []
        room = self._room
        while self._queue:
            item = encode_signal(self._queue[0])
            room -= len(item) + 1
            if room < 0 and items:
                break
            items.append(item)
            self._carried.append(self._queue.popleft())
        return encode(self._word, [self.run, self._number], items)
