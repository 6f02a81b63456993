"""The lift's time, which runs at some multiple of real time."""

from time import monotonic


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
