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
EVENTS_A_WRITE = 50  # encoding one step at a time takes four times as long


@contextmanager
def event_log(simulation: Simulation, path: str | os.PathLike[str]) -> Iterator[None]:
    """Write to `path` whatever happens in the simulation within this block."""
    unwritten: list[Event] = []
    with Path(path).open("wb") as file:

        def write() -> None:
            file.write(_ENCODER.encode_lines(unwritten))
            unwritten.clear()

        def gather(events: Sequence[Event]) -> None:
            unwritten.extend(events)
            if len(unwritten) >= EVENTS_A_WRITE:
                write()

        try:
            with closing(Feed(simulation, gather)):
                yield
        finally:
            write()
