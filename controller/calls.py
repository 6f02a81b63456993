"""Calls, and the linked-list queues in which hall calls wait."""

from collections.abc import Iterator

from msgspec import Struct

from lift_model.signals import DOWN, NO_CAR, NO_FLOOR, UP

Landing = tuple[int, int]
"""A floor and a direction."""


class Call(Struct, eq=False):
    """A lit button, or a request at a keypad. A car call has no direction.

    `car` is the car that it was pressed in, or that a hall call was last given to. A keypad request
    also has a `destination` and a `ticket`, and `told` is the car that its keypad shows.
    """

    floor: int
    direction: int
    since_ms: int
    car: int = NO_CAR
    destination: int = NO_FLOOR
    ticket: int | None = None
    told: int = NO_CAR
    too_small: int = 0  # the capacity of a car that came empty and still left the caller behind
    older: "Call | None" = None
    newer: "Call | None" = None

    def __repr__(self) -> str:
        return f"Call(floor={self.floor}, direction={self.direction}, car={self.car})"


class CallQueue:
    """A doubly linked list, since calls join at the end but are answered in any order."""

    def __init__(self) -> None:
        self.oldest: Call | None = None
        self._newest: Call | None = None

    def append(self, call: Call) -> None:
        call.older = self._newest
        if self._newest is None:
            self.oldest = call
        else:
            self._newest.newer = call
        self._newest = call

    def remove(self, call: Call) -> None:
        if call.older is None:
            self.oldest = call.newer
        else:
            call.older.newer = call.newer
        if call.newer is None:
            self._newest = call.older
        else:
            call.newer.older = call.older
        call.older = call.newer = None

    def __iter__(self) -> Iterator[Call]:
        call = self.oldest
        while call is not None:
            yield call
            call = call.newer


class HallCalls:
    """One zone's queue of up calls and its queue of down calls.

    `at` finds them by floor and direction, and then by ticket; a hall button's ticket is None.
    """

    def __init__(self) -> None:
        self.queues = {UP: CallQueue(), DOWN: CallQueue()}
        self.at: dict[Landing, dict[int | None, Call]] = {}
        self._merged: list[Call] | None = []

    def add(self, call: Call) -> None:
        self.queues[call.direction].append(call)
        self.at.setdefault((call.floor, call.direction), {})[call.ticket] = call
        if self._merged is not None:
            self._merged = [*self._merged, call]

    def remove(self, call: Call) -> None:
        self.queues[call.direction].remove(call)
        landing = (call.floor, call.direction)
        calls = self.at[landing]
        del calls[call.ticket]
        if not calls:
            del self.at[landing]
        self._merged = None if self.at else []

    def oldest_first(self) -> list[Call]:
        """Both queues as one. The list is never changed, only replaced."""
        if self._merged is None:
            self._merged = merged = []
            up, down = self.queues[UP].oldest, self.queues[DOWN].oldest
            while up is not None or down is not None:
                if up is not None and (down is None or up.since_ms <= down.since_ms):
                    merged.append(up)
                    up = up.newer
                elif down is not None:
                    merged.append(down)
                    down = down.newer
        return self._merged
