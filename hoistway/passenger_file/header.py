"""Finding a passenger file's header, its separator, and what each column means."""

import csv
import re
from dataclasses import dataclass
from typing import TextIO

from lift_model.errors import BadInput

MAX_TITLE_LINES = 100
MAX_HEADER_CHARACTERS = 100_000

# Two columns with names of one meaning are ambiguous. A looser name counts only on its own.
NAMES = {name: name for name in ("time", "date", "end", "size", "kind", "count", "floor")} | {
    "origin": "origin",
    "from": "origin",
    "destination": "destination",
    "to": "destination",
    "transfer s": "transfer_s",
    "in": "in",
    "out": "out",
}
LOOSER_NAMES = {
    "time": ("time s", "arrived s", "arrival time", "timestamp", "date time", "datetime", "start"),
    "end": ("end time", "until"),
    "origin": ("origin floor", "from floor"),
    "destination": ("destination floor", "to floor", "dest"),
    "transfer_s": ("transfer", "transfer time", "transfer time s"),
    "in": ("incoming",),
    "out": ("outgoing",),
}
TRIP_COLUMNS = ("time", "origin", "destination")
FLOOR_COLUMNS = ("time", "floor", "in", "out")
OPTIONAL_COLUMNS = ("date", "size", "transfer_s", "kind")


class BadLine(BadInput):
    """A mistake on one line. The reader adds the name of the file."""

    def __init__(self, line: int, cause: object) -> None:
        super().__init__(f"line {line}: {cause}")


@dataclass(frozen=True)
class Header:
    line: int
    separator: str
    titles: list[str]
    positions: dict[str, int]

    @property
    def is_survey(self) -> bool:
        return "count" in self.positions or "floor" in self.positions


def read_header(file: TextIO) -> Header:
    """Read as far as the first line that names the needed columns."""
    nearest: tuple[int, dict[str, int], list[str]] = (1, {}, [])
    for line in range(1, MAX_TITLE_LINES + 2):
        text = file.readline(MAX_HEADER_CHARACTERS)
        for separator in ",;\t":
            cells = next(csv.reader([text], delimiter=separator, skipinitialspace=True), [])
            titles = [cell.strip() for cell in cells]
            found = _meanings(titles)
            if used := _used(found):
                _refuse_repeats(line, titles, used)
                return Header(line, separator, titles, used)
            if len(found) > len(nearest[1]):
                nearest = line, found, titles
    raise _no_header(*nearest)


def _words(title: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", title.casefold()))


def _meanings(titles: list[str]) -> dict[str, int]:
    words = [_words(title) for title in titles]
    loosely = {
        meaning: words.index(name)
        for meaning, names in LOOSER_NAMES.items()
        for name in reversed(names)
        if name in words
    }
    return loosely | {NAMES[name]: position for position, name in enumerate(words) if name in NAMES}


def _used(found: dict[str, int]) -> dict[str, int]:
    """The columns that the file's form has a use for, or none if it has no known form."""
    if found.keys() >= set(TRIP_COLUMNS):
        wanted = TRIP_COLUMNS + (("count", "end") if "count" in found else ())
    elif found.keys() >= {"time", "floor"} and found.keys() & {"in", "out"}:
        wanted = (*FLOOR_COLUMNS, "end")
    else:
        return {}
    return {name: found[name] for name in wanted + OPTIONAL_COLUMNS if name in found}


def _refuse_repeats(line: int, titles: list[str], used: dict[str, int]) -> None:
    for position, title in enumerate(titles):
        meaning = NAMES.get(_words(title), "")
        if used.get(meaning, position) != position:
            other = titles[used[meaning]]
            raise BadLine(line, f'"{title}" and "{other}" both give the {meaning}. Remove one.')


def _no_header(line: int, found: dict[str, int], titles: list[str]) -> BadLine:
    if not found:
        return BadLine(line, "there is no header. It should read: time,origin,destination")
    by_floor = "floor" in found and not found.keys() & {"origin", "destination"}
    missing = [name for name in (FLOOR_COLUMNS if by_floor else TRIP_COLUMNS) if name not in found]
    given = ", ".join(filter(None, titles))[:200]
    return BadLine(line, f"the header has no {' or '.join(missing)} column, only: {given}.")
