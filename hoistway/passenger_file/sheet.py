"""The rows under a header, a few thousand at a time and by column, which is what makes it quick."""

import csv
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import accumulate, islice
from typing import TextIO, TypeVar

from hoistway.passenger_file.header import BadLine, Header
from lift_model.errors import BadInput

CHUNK_ROWS = 2048

Value = TypeVar("Value")


@dataclass(frozen=True)
class Chunk:
    lines: Sequence[int]
    columns: dict[str, Sequence[str]]

    def read(
        self, name: str, convert: Callable[[str, int], Value], known: dict[str, Value] | None = None
    ) -> list[Value]:
        """A column's values. `convert(text, line)` sees each distinct text once.

        `known` keeps them from chunk to chunk, which suits a column with few.
        """
        cells, values = self.columns[name], {} if known is None else known
        with suppress(KeyError):
            return list(map(values.__getitem__, cells))
        for text, line in self._first_lines(cells).items():
            try:
                values[text] = convert(text.strip(), line)
            except BadInput as error:
                shown = f'"{text.strip()[:60]}"' if text.strip() else "empty"
                raise BadLine(line, f"{name} is {shown}, but {error}") from None
        return list(map(values.__getitem__, cells))

    def _first_lines(self, cells: Sequence[str]) -> dict[str, int]:
        first_lines, position = {}, 0
        for text in dict.fromkeys(cells):
            position = cells.index(text, position)
            first_lines[text] = self.lines[position]
        return first_lines


class Sheet:
    def __init__(self, file: TextIO, header: Header) -> None:
        self._header = header
        self._rows = csv.reader(
            file, delimiter=header.separator, skipinitialspace=True, strict=True
        )
        used = header.positions.values()
        self._unused = [position for position in range(len(header.titles)) if position not in used]
        self._filled: set[int] = set()

    def __iter__(self) -> Iterator[Chunk]:
        while True:
            first_line = self._line + 1
            rows = self._next_rows(first_line)
            if not rows:
                return
            lines: Sequence[int] = range(first_line, self._line + 1)
            if not self._is_tidy(rows, lines):
                lines, rows = self._tidied(rows, first_line)
            if rows:
                self._filled.update(at for at in self._unused if "".join(_column(rows, at)).strip())
                positions = self._header.positions.items()
                yield Chunk(lines, {name: _column(rows, at) for name, at in positions})

    def notes(self) -> list[str]:
        """What was passed over."""
        titles, line = self._header.titles, self._header.line
        ignored = [
            f'column "{titles[position]}"' if titles[position] else f"column {position + 1}"
            for position in self._unused
            if titles[position] or position in self._filled
        ]
        if line > 1:
            ignored.append(f"what is above the header on line {line}")
        return [f"ignored {', '.join(ignored)}"] if ignored else []

    @property
    def _line(self) -> int:
        return self._header.line + self._rows.line_num

    def _next_rows(self, first_line: int) -> list[list[str]]:
        rows: list[list[str]] = []
        try:
            rows.extend(islice(self._rows, CHUNK_ROWS))
        except csv.Error as error:
            line = first_line + sum(map(_height, rows))
            raise BadLine(line, f"a quotation mark is out of place ({error}).") from None
        return rows

    def _is_tidy(self, rows: list[list[str]], lines: Sequence[int]) -> bool:
        return (
            len(lines) == len(rows)
            and set(map(len, rows)) == {len(self._header.titles)}
            and all(_column(rows, self._header.positions["time"]))
        )

    def _tidied(self, rows: list[list[str]], first_line: int) -> tuple[list[int], list[list[str]]]:
        """Without the empty rows, and the rest as wide as the header."""
        width = len(self._header.titles)
        starts = accumulate(map(_height, rows), initial=first_line)
        kept = {line: row for line, row in zip(starts, rows, strict=False) if "".join(row).strip()}
        for line, row in kept.items():
            if "".join(row[width:]).strip():
                raise BadLine(
                    line,
                    f"it has {len(row)} values and the header has {width}. "
                    "With decimal commas, separate the columns by semicolons.",
                )
            hidden = "".join(row).split("\n")[1:]
            if any(text.count(self._header.separator) >= width - 1 for text in hidden):
                raise BadLine(line, "a quotation mark here takes in the next line, which is a row.")
        return list(kept), [(row + [""] * width)[:width] for row in kept.values()]


def _column(rows: list[list[str]], position: int) -> list[str]:
    return [row[position] for row in rows]


def _height(row: list[str]) -> int:
    """The lines that a row takes: a quoted cell may hold line breaks."""
    return 1 + "".join(row).count("\n")
