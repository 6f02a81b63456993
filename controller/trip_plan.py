"""The stops of one trip, in a binary search tree."""

from collections.abc import Iterator, Sequence

from controller.calls import Call


class _Stop:
    __slots__ = ("later", "place", "sooner")

    def __init__(self, place: int) -> None:
        self.place = place
        self.sooner: _Stop | None = None
        self.later: _Stop | None = None


class TripPlan:
    """Ordered by floor times direction, so that the next stop is always the leftmost."""

    def __init__(self) -> None:
        self._root: _Stop | None = None
        self._direction = 0

    def draw_up(self, calls: Sequence[Call], direction: int, first_floor: int) -> None:
        """Plan one sweep from a floor onwards: the calls on its way, then where it turns."""
        self._root, self._direction = None, direction
        if not direction:
            return
        start = first_floor * direction
        last = turn = start - 1
        for call in calls:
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

    def reached(self, floor: int) -> None:
        """Drop every stop up to and including this floor."""
        place = floor * self._direction
        parent, stop = None, self._root
        while stop is not None:
            if stop.place > place:
                parent, stop = stop, stop.sooner
            elif parent is None:
                self._root = stop = stop.later
            else:
                parent.sooner = stop = stop.later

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
                stop.sooner = stop.sooner or _Stop(place)
                stop = stop.sooner
            else:
                stop.later = stop.later or _Stop(place)
                stop = stop.later


def _in_order(stop: _Stop | None) -> Iterator[int]:
    if stop is not None:
        yield from _in_order(stop.sooner)
        yield stop.place
        yield from _in_order(stop.later)
