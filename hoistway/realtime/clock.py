"""The lift's time, which runs at some multiple of real time."""

from time import monotonic

MAX_AHEAD_MS = 1000


class LiftClock:
    def __init__(self, now_ms: int, speed: float) -> None:
        self.set(now_ms, speed)

    @property
    def now_ms(self) -> int:
        return self._since_ms + int((monotonic() - self._since_s) * 1000 * self.speed)

    def set(self, now_ms: int, speed: float) -> None:
        """A speed of 0 holds it still."""
        self._since_ms, self._since_s, self.speed = now_ms, monotonic(), speed

    def seconds_until(self, time_ms: int) -> float:
        if not self.speed:
            return float("inf")
        return (time_ms - self._since_ms) / 1000 / self.speed - (monotonic() - self._since_s)


class PlantTime:
    """Keeps a controller's clock with those of fast plants, which slip when the machine is busy.

    At 100 times real time a hiccup would otherwise look like a stalled motor.
    """

    def __init__(self, clock: LiftClock) -> None:
        self._clock = clock
        self._now_ms = clock.now_ms
        self._offsets_ms: dict[object, int] = {}
        self._spans_ms: dict[object, tuple[int, int]] = {}

    def tell(self, plant: object, its_ms: int, was_owed_commands: bool) -> None:
        """A command's time on the link is not counted: its timeout starts when the plant has it."""
        if was_owed_commands or plant not in self._offsets_ms:
            self._offsets_ms[plant] = self._now_ms - its_ms
        ahead_ms = 0 if was_owed_commands else MAX_AHEAD_MS
        told_ms = its_ms + self._offsets_ms[plant]
        self._spans_ms[plant] = told_ms, told_ms + ahead_ms

    def forget(self, plant: object) -> None:
        self._offsets_ms.pop(plant, None)
        self._spans_ms.pop(plant, None)

    def follow(self) -> int:
        """The time now: never behind the slowest plant, nor far ahead of it, nor going back."""
        now_ms = self._clock.now_ms
        if self._spans_ms:
            earliest_ms, latest_ms = map(min, zip(*self._spans_ms.values(), strict=True))
            now_ms = max(self._now_ms, earliest_ms, min(now_ms, latest_ms))
            self._clock.set(now_ms, self._clock.speed)
        self._now_ms = now_ms
        return now_ms
