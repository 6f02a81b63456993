"""One person's arrival at a landing: a row of a passenger file, or a draw from the traffic."""

from msgspec import Struct

from lift_model.signals import LOAD_UNIT

MAX_PASSENGERS = 5_000_000


class Arrival(Struct, frozen=True, gc=False):
    """Floors are indexes. `size` is in thousandths. With no `transfer_ms` the doors' is used."""

    time_ms: int
    origin: int
    destination: int
    size: int = LOAD_UNIT
    transfer_ms: int | None = None
    kind: str = ""
