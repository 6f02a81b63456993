"""Calls, and the linked-list queues in which hall calls wait."""

from collections.abc import Iterator

from lift_model.signals import DOWN, NO_CAR, NO_FLOOR, UP


class Call:
    """A lit button, or a request at a keypad. A car call has no direction.

    `car` is the car that it was pressed in, or that a hall call was last given to. A keypad request
    also has a `destination` and a `ticket`, and `told` is the car that its keypad shows.
    """

    __slots__ = (
        "car",
        "destination",
        "direction",
        "floor",
        "newer",
        "older",
        "since_ms",
        "ticket",
        "told",
        "too_small",
    )

    def __init__(self, floor: int, direction: int, since_ms: int, car: int = NO_CAR) -> None:
        self.floor = floor
        self.direction = direction
        self.since_ms = since_ms
        self.car = car
        self.destination = NO_FLOOR
        self.ticket: int | None = None
        self.told = NO_CAR
        self.too_small = 0  # the capacity of a car that came empty and still left the caller behind
        self.older: Call | None = None
        self.newer: Call | None = None

    def __repr__(self) -> str:
        return f"Call(floor={self.floor}, direction={self.direction}, car={self.car})"


class CallQueue:
    """A doubly linked list, since calls join at the end but are answered in any order."""

    def __init__(self) -> None:
        self.oldest: Call | None = None
        self._newest: Call | None = None

    def append(self, call: Call) -> None:
        call.older, call.newer = self._newest, None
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
        self.at: dict[tuple[int, int], dict[int | None, Call]] = {}

    def add(self, call: Call) -> None:
        self.queues[call.direction].append(call)
        self.at.setdefault((call.floor, call.direction), {})[call.ticket] = call

    def remove(self, call: Call) -> None:
        self.queues[call.direction].remove(call)
        landing = (call.floor, call.direction)
        del self.at[landing][call.ticket]
        if not self.at[landing]:
            del self.at[landing]

    def oldest_first(self) -> list[Call]:
        calls = []
        up, down = self.queues[UP].oldest, self.queues[DOWN].oldest
        while True:
            if up is not None and (down is None or up.since_ms <= down.since_ms):
                calls.append(up)
                up = up.newer
            elif down is not None:
                calls.append(down)
                down = down.newer
            else:
                return calls
