"""Turning surveyed counts into passengers, at random times within each interval."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise, repeat
from random import Random
from typing import Any, NamedTuple

from hoistway.passenger_file.columns import Columns
from hoistway.passenger_file.header import BadLine
from lift_model.building import Building
from lift_model.flows import entrance_shares
from plant_sim.arrival import MAX_PASSENGERS, Arrival

# Counts in and out of the cars never quite agree, but beyond this they count something else.
MOST_IMBALANCE = 0.1


class Row(NamedTuple):
    line: int
    start_ms: int
    end_ms: int
    size: int
    transfer_ms: int | None
    kind: str


Ride = tuple[Row, int, int]
FloorCount = tuple[Row, int, int, int]
"""A row, its floor, and its counts in and out."""


class Survey:
    """`notes` says how the counts were taken, wherever the file itself does not."""

    def __init__(self, columns: Columns, building: Building) -> None:
        self.notes: list[str] = []
        self._columns = columns
        self._building = building
        self._random = Random()
        self._rows = list(
            map(Row, self._column("line"), self._column("time"), self._ends(), *columns.travelers())
        )
        self._check_total()
        floors, ins, outs = map(self._column, ("floor", "in", "out"))
        by_floor = zip(self._rows, floors, ins, outs, strict=True)
        self._by_floor = [count for count in by_floor if any(count[2:])]
        at_entrances = [row for row, floor, _, _ in self._by_floor if floor in building.entrances]
        self._counts_cars = bool(at_entrances)
        if at_entrances:
            self._check_balance(at_entrances[0].line, sum(ins), sum(outs))
        elif self._by_floor:
            self.notes.append("in is people from the entrance to that floor, and out is back")

    def arrivals(self, seed: int) -> list[Arrival]:
        self._random.seed(f"survey {seed}")
        arrivals = []
        for row, origin, destination in self._rides():
            self._columns.check_ride(row.line, origin, destination, row.size)
            time_ms = self._random.randrange(row.start_ms, row.end_ms)
            arrivals.append(Arrival(time_ms, origin, destination, *row[3:]))
        return arrivals

    def _column(self, name: str) -> Sequence[Any]:
        return self._columns.values.get(name) or [0] * len(self._columns.values["line"])

    def _ends(self) -> Sequence[int]:
        lines, starts_ms = self._column("line"), self._column("time")
        if "end" not in self._columns.values:
            interval_ms = _interval_ms(dict(zip(starts_ms[::-1], lines[::-1], strict=True)))
            self.notes.append(
                f"each count is spread over the {interval_ms / 1000:g} s from its time"
            )
            return [start_ms + interval_ms for start_ms in starts_ms]
        for line, start_ms, end_ms in zip(lines, starts_ms, self._column("end"), strict=True):
            if end_ms <= start_ms:
                raise BadLine(line, "the end is not after the time.")
        return self._column("end")

    def _check_total(self) -> None:
        total = 0
        for line, *counts in zip(*map(self._column, ("line", "count", "in", "out")), strict=True):
            if (total := total + sum(counts)) > MAX_PASSENGERS:
                raise BadLine(line, f"the counts pass the limit of {MAX_PASSENGERS:,} passengers.")
        if not total:
            raise BadLine(self._rows[0].line, "every count from here on is empty or 0.")

    def _rides(self) -> Iterator[Ride]:
        if "count" in self._columns.values:
            columns = map(self._column, ("origin", "destination", "count"))
            for row, origin, destination, count in zip(self._rows, *columns, strict=True):
                yield from repeat((row, origin, destination), count)
        elif self._counts_cars:
            yield from self._in_and_out_of_cars(self._by_floor)
        else:
            yield from self._in_and_out_of_building(self._by_floor)

    def _in_and_out_of_building(self, counts: list[FloorCount]) -> Iterator[Ride]:
        entrances, shares = zip(*entrance_shares(self._building).items(), strict=True)
        for row, floor, incoming, outgoing in counts:
            for entrance in self._random.choices(entrances, shares, k=incoming):
                yield row, entrance, floor
            for entrance in self._random.choices(entrances, shares, k=outgoing):
                yield row, floor, entrance

    def _check_balance(self, line: int, boarding: int, alighting: int) -> None:
        meaning = "an entrance is counted, so in and out are people entering and leaving the cars"
        if abs(boarding - alighting) > MOST_IMBALANCE * max(boarding, alighting):
            raise BadLine(
                line,
                f"{meaning}; but {boarding} enter and {alighting} leave. If they are people "
                "coming to each floor and going from it, leave out the entrance's rows.",
            )
        self.notes.append(f"{meaning}: {boarding} enter and {alighting} leave")

    def _in_and_out_of_cars(self, counts: list[FloorCount]) -> Iterator[Ride]:
        """A ride for each person who got in, to a floor where someone got out in that interval."""
        boarding: defaultdict[int, defaultdict[int, list[Row]]] = defaultdict(
            lambda: defaultdict(list)
        )
        alighting: defaultdict[int, Counter[int]] = defaultdict(Counter)
        for row, floor, entering, leaving in counts:
            boarding[row.start_ms][floor] += [row] * entering
            alighting[row.start_ms][floor] += leaving
        all_day = sum(alighting.values(), Counter[int]())
        for start_ms, rows in boarding.items():
            waiting = Counter({floor: len(rows[floor]) for floor in rows})
            for origin, destination in self._paired(+waiting, +alighting[start_ms]):
                yield rows[origin].pop(), origin, destination
            for origin, unpaired in rows.items():
                for row in unpaired:
                    if (elsewhere := self._partner(origin, all_day)) is None:
                        raise BadLine(row.line, "nobody leaves the cars where these people can go.")
                    yield row, origin, elsewhere

    def _paired(self, ins: Counter[int], outs: Counter[int]) -> Iterator[tuple[int, int]]:
        """The busiest floor goes first, or its people could be left with only each other."""
        while ins and outs:
            [(floor, _)] = (ins + outs).most_common(1)
            own, others = (ins, outs) if ins[floor] else (outs, ins)
            if (partner := self._partner(floor, others)) is None:
                del own[floor]
                continue
            yield (floor, partner) if own is ins else (partner, floor)
            own -= {floor: 1}
            others -= {partner: 1}

    def _partner(self, floor: int, people: Counter[int]) -> int | None:
        """A floor that a car joins to this one, drawn in proportion to the people there."""
        floors = [other for other in people if other in self._columns.room_from(floor)]
        return self._random.choices(floors, [people[at] for at in floors])[0] if floors else None


def _interval_ms(lines_by_time: dict[int, int]) -> int:
    """The step between a survey's times. It may leave out intervals, or pause for some hours."""
    advice = "so the length of an interval is unknown. Add an end column."
    times_ms = sorted(lines_by_time)
    if len(times_ms) == 1:
        raise BadLine(lines_by_time[times_ms[0]], f"every count has the same time, {advice}")
    interval_ms = min(later - earlier for earlier, later in pairwise(times_ms))
    for earlier, later in pairwise(times_ms):
        if (later - earlier) % interval_ms and later - earlier < 4 * interval_ms:
            raise BadLine(lines_by_time[later], f"the times are unevenly spaced, {advice}")
    return interval_ms
