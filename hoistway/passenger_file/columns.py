"""A passenger file's cells as checked values: times, floors, counts and who is traveling."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, MutableSequence
from contextlib import suppress
from functools import cache, partial
from itertools import repeat
from typing import Any

from hoistway.passenger_file.header import BadLine, Header
from hoistway.passenger_file.numbers import Numbers
from hoistway.passenger_file.sheet import Chunk
from hoistway.passenger_file.times import Calendar, Times
from lift_model.building import Building
from lift_model.errors import BadInput, suggest
from lift_model.rides import check_ride, room_by_floor
from lift_model.signals import LOAD_UNIT
from plant_sim.arrival import MAX_PASSENGERS
from plant_sim.traffic import describe_kind

MAX_KIND_CHARACTERS = 40
FLOOR_NAMES = ("origin", "destination", "floor")


class Columns:
    """`values` holds the columns by name once `finish` has been called."""

    def __init__(self, header: Header, building: Building) -> None:
        self.values: defaultdict[str, MutableSequence[Any]] = defaultdict(list)
        self.values.update(origin=array("H"), destination=array("H"))  # a quarter of the memory
        self.gives_sizes = False
        self.room_from = cache(partial(room_by_floor, building))
        self._header = header
        self._building = building
        self._kinds = building.traffic.kinds if building.traffic else {}
        self._known_floors: dict[str, dict[str, int]] = {name: {} for name in FLOOR_NAMES}
        self._numbers, calendar = Numbers(header.separator), Calendar()
        self._times = {
            name: Times(name, self._numbers, calendar, header.separator)
            for name in ("time", "end")
            if name in header.positions
        }
        converters: dict[str, Callable[[str, int], Any]] = {
            **dict.fromkeys(FLOOR_NAMES, self._floor),
            **dict.fromkeys(("count", "in", "out"), self._count),
            "size": self._size,
            "transfer_s": self._transfer_ms,
            "kind": self._kind,
        }
        self._converters = {
            name: way for name, way in converters.items() if name in header.positions
        }

    def add(self, chunk: Chunk) -> None:
        for times in self._times.values():
            times.add(chunk)
        read = {
            name: chunk.read(name, convert, self._known_floors.get(name))
            for name, convert in self._converters.items()
        }
        if read.keys() & {"size", "kind"}:
            self._fill_in_travelers(read, len(chunk.lines))
        if self._header.is_survey:
            read["line"] = list(chunk.lines)
        else:
            self._check_rides(chunk, read)
        for name, values in read.items():
            self.values[name].extend(values)

    def finish(self) -> None:
        self._numbers.refuse_doubts()
        self.values.update({name: times.all_ms() for name, times in self._times.items()})

    def travelers(self) -> tuple[Iterable[int], Iterable[int | None], Iterable[str]]:
        """Each row's `size`, `transfer_ms` and `kind`, as an Arrival has them."""
        return (
            self.values.get("size", repeat(LOAD_UNIT)),
            self.values.get("transfer_s", repeat(None)),
            self.values.get("kind", repeat("")),
        )

    def check_ride(self, line: int, origin: int, destination: int, size: int) -> None:
        if self.room_from(origin).get(destination, 0) < size:
            try:
                check_ride(self._building, origin, destination, size)
            except BadInput as error:
                raise BadLine(line, error) from None

    def _check_rides(self, chunk: Chunk, read: dict[str, list[Any]]) -> None:
        rides = read["origin"], read["destination"], read.get("size", repeat(LOAD_UNIT))
        if not self._surely_possible(read):
            for row in zip(chunk.lines, *rides, strict=False):
                self.check_ride(*row)

    def _surely_possible(self, read: dict[str, list[Any]]) -> bool:
        """The quick check: every ride has room for the largest of these travelers."""
        rooms = map(self.room_from, read["origin"])
        least_room = min(map(dict.get, rooms, read["destination"], repeat(0)))
        return bool(least_room >= max(read.get("size", [LOAD_UNIT])))

    def _fill_in_travelers(self, read: dict[str, list[Any]], rows: int) -> None:
        """What a row leaves empty comes from its kind, if the building describes that kind."""
        sizes = read.get("size", [None] * rows)
        if self._kinds and "kind" in read:
            transfers_ms = read.setdefault("transfer_s", [None] * rows)
            for row, name in enumerate(read["kind"]):
                if kind := self._kinds.get(name):
                    size, transfer_ms, _ = describe_kind(name, kind)
                    sizes[row] = sizes[row] or (kind.size and size)
                    transfers_ms[row] = (
                        transfer_ms if transfers_ms[row] is None else transfers_ms[row]
                    )
        self.gives_sizes |= any(sizes)
        read["size"] = [size or LOAD_UNIT for size in sizes]

    def _floor(self, text: str, line: int) -> int:
        floors = self._building.floors
        with suppress(BadInput):
            return floors.index(text)
        with suppress(ValueError):
            return floors.index(float(text.replace(",", ".")))
        raise BadInput(f"the floors are {floors}.")

    def _count(self, text: str, line: int) -> int:
        count = self._numbers.read(text or "0", line, 0, MAX_PASSENGERS, "a whole number")
        if not count.is_integer() or text[-4:-3] in (".", ","):  # 1.000 may be a thousand
            raise BadInput("it should be a whole number, with no separator of thousands.")
        return int(count)

    def _size(self, text: str, line: int) -> int | None:
        if not text:
            return None
        return round(self._numbers.read(text, line, 0.001, 1_000_000, "a number") * LOAD_UNIT)

    def _transfer_ms(self, text: str, line: int) -> int | None:
        return round(self._numbers.read(text, line, 0, 600, "seconds") * 1000) if text else None

    def _kind(self, text: str, line: int) -> str:
        if len(text) > MAX_KIND_CHARACTERS:
            raise BadInput(f"a kind has at most {MAX_KIND_CHARACTERS} characters.")
        known = next((name for name in self._kinds if name.casefold() == text.casefold()), None)
        if text and self._kinds and not known and "size" not in self._header.positions:
            raise BadInput(f"traffic.kinds has no such kind. {suggest(text, self._kinds)}")
        return known or text
