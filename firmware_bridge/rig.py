"""What equipment says of itself in the handshake."""

from collections.abc import Sequence
from typing import NamedTuple

from firmware_bridge.frames import MAX_LINE
from lift_model.wording import counted

VERSION = 1
NO_WIRING = 0
REAL_TIME = 1000
MAX_SPEED = 10_000
MIN_BUFFER = 63


class Rig(NamedTuple):
    """`speed` is in thousandths of real time. `buffer` is how many unread bytes it can hold."""

    cars: int
    floors: int
    fingerprint: int = NO_WIRING
    speed: int = REAL_TIME
    buffer: int = MAX_LINE

    @classmethod
    def from_numbers(cls, numbers: Sequence[int]) -> "Rig | None":
        return cls(*numbers) if len(numbers) == len(cls._fields) else None

    def difference_from(self, expected: "Rig") -> str | None:
        """Why a controller that expects another rig cannot drive this one."""
        if self.fingerprint not in (NO_WIRING, expected.fingerprint):
            return "it was set up from a different [wiring] than this building has."
        if (self.cars, self.floors) != (expected.cars, expected.floors):
            return f"it has {self._shape()}, but this link should have {expected._shape()}."
        if not 0 < self.speed <= MAX_SPEED * REAL_TIME or self.buffer < MIN_BUFFER:
            return f"its speed ({self.speed}) or its buffer ({self.buffer}) is out of range."
        return None

    def _shape(self) -> str:
        return f"{counted(self.cars, 'car')} and {counted(self.floors, 'floor')}"
