"""The stops of one trip, in a binary search tree."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from controller.calls import Call


class _Stop(Struct):
    place: int
    sooner: "_Stop | None" = None
    later: "_Stop | None" = None


class TripPlan:
    """Ordered by floor times direction, so that the next stop is always the leftmost."""

    __slots__ = ("_direction", "_root")

    def __init__(self, calls: Sequence[Call], direction: int, first_floor: int) -> None:
        """One sweep from a floor onwards: the calls on its way, then the one that it turns for."""
        self._root: _Stop | None = None
        self._direction = direction
        start = first_floor * direction
        last = turn = start - 1
        for call in calls if direction else ():
            place = call.floor * direction
            if place < start:
                continue
            if call.direction != -direction:
                self._add(place)
                if place > last:
                    last = place
            elif place > turn:
                turn = place
        if turn > last:
            self._add(turn)

    def next_stop(self) -> int | None:
        stop = self._root
        if stop is None:
            return None
        while stop.sooner is not None:
            stop = stop.sooner
        return stop.place * self._direction

    def drop_next_stop(self) -> None:
        parent, stop = None, self._root
        while stop is not None and stop.sooner is not None:
            parent, stop = stop, stop.sooner
        later = None if stop is None else stop.later
        if parent is None:
            self._root = later
        else:
            parent.sooner = later

    def __iter__(self) -> Iterator[int]:
        """The floors, in the order of stopping."""
        return (place * self._direction for place in _in_order(self._root))

    def _add(self, place: int) -> None:
        stop = self._root
        if stop is None:
            self._root = _Stop(place)
            return
        while place != stop.place:
            if place < stop.place:
                if stop.sooner is None:
                    stop.sooner = _Stop(place)
                stop = stop.sooner
            else:
                if stop.later is None:
                    stop.later = _Stop(place)
                stop = stop.later


def _in_order(stop: _Stop | None) -> Iterator[int]:
    if stop is not None:
        yield from _in_order(stop.sooner)
        yield stop.place
        yield from _in_order(stop.later)
