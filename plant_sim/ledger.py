"""A log of integers that stays small for millions of rows."""

from array import array
from collections.abc import Iterator


class Ledger:
    """Rows in one flat array, eight bytes a value. `add` takes one whole row."""

    def __init__(self, *columns: str) -> None:
        self.columns = columns
        self._values = array("q")
        self.add = self._values.fromlist

    def __len__(self) -> int:
        return len(self._values) // len(self.columns)

    def __getitem__(self, column: str) -> "array[int]":
        return self._values[self.columns.index(column) :: len(self.columns)]

    def __iter__(self) -> Iterator[tuple[int, ...]]:
        return zip(*[iter(self._values)] * len(self.columns), strict=True)

    def row(self, index: int) -> "array[int]":
        width = len(self.columns)
        return self._values[index * width : (index + 1) * width]

    def __reduce__(self) -> tuple[object, ...]:
        return Ledger, self.columns, self._values

    def __setstate__(self, values: "array[int]") -> None:
        self._values.extend(values)
