"""events.jsonl: every event of a run, one JSON object a line, written as it goes."""

import os
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from operator import attrgetter
from pathlib import Path

from msgspec.json import Encoder

from hoistway.bank.events import Event
from hoistway.bank.feed import Feed
from hoistway.simulation import Simulation

# A traveler is the one value that JSON has no form for, and is written as an id.
_ENCODER = Encoder(enc_hook=attrgetter("id"))
BUFFER_BYTES = 2**18


@contextmanager
def event_log(simulation: Simulation, path: str | os.PathLike[str]) -> Iterator[None]:
    """Write to `path` whatever happens in the simulation within this block."""
    with Path(path).open("wb", BUFFER_BYTES) as file:

        def write(events: Sequence[Event]) -> None:
            file.write(_ENCODER.encode_lines(events))

        with closing(Feed(simulation, write)):
            yield
