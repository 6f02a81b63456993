"""A clock that the user pauses and speeds up."""

from time import monotonic

from hoistway.panel.commands import MOST_SPEED

# After a longer gap, such as a laptop's sleep, the lift carries on from where it was.
MOST_OWED_S = 0.5


class Pace:
    def __init__(self, speed: float) -> None:
        self.speed = min(speed, MOST_SPEED)
        self.is_paused = False
        self._asked_s, self._spare_ms = monotonic(), 0.0

    def elapsed_ms(self) -> int:
        """The lift's time that has passed since the last call."""
        before_s, self._asked_s = self._asked_s, monotonic()
        if self.is_paused:
            return 0
        owed_ms = 1000 * min(self._asked_s - before_s, MOST_OWED_S) * self.speed + self._spare_ms
        whole_ms, self._spare_ms = divmod(owed_ms, 1)
        return int(whole_ms)
