"""The requests that one car would pull, each with its rank."""

from collections.abc import Collection, Sequence
from typing import Any

from controller.calls import Call
from controller.dispatch.base import CarView
from controller.dispatch.query.compiler import Compiled
from controller.dispatch.query.puller import Puller

# The rank; to settle ties, whether the car would change, when the request was made, the car's index
# and a count; and then the car and the request.
Pair = tuple[Any, bool, int, int, int, Puller, Call]


class Ranking:
    """Most decisions are about one car, so another's pairs stand until it or a call changes."""

    def __init__(self, query: Compiled, puller: Puller) -> None:
        self._select_hall_calls, self._rank_hall_call = query.hall_calls
        self._select_car_calls, self._rank_car_call = query.car_calls
        self._drifts = query.drifts
        self._puller = puller
        self._hall_calls: Sequence[Call] = ()
        self._own: Pair | None = None
        self._pairs: list[Pair] = []

    def pairs(self, now_ms: int, car: CarView, hall_calls: Sequence[Call]) -> list[Pair]:
        """No other car can take its best car call, so whatever ranks below that is left out."""
        if self._puller.look(now_ms, car) or self._drifts:
            self._own = self._best_car_call(car.car_calls.values()) if car.car_calls else None
        elif hall_calls is self._hall_calls:
            return self._pairs
        own, puller, rank = self._own, self._puller, self._rank_hall_call
        self._hall_calls = hall_calls
        self._pairs = pairs = [own] if own else []
        if hall_calls:
            chosen, kept = self._select_hall_calls(puller, hall_calls), puller.kept
            if kept and kept.direction and kept not in chosen and kept in hall_calls:
                chosen.append(kept)
            for call in chosen:
                ranked = rank(puller, call)
                if own is None or ranked <= own[0]:
                    moves, count = call is not puller.held, len(pairs)
                    pairs.append((ranked, moves, call.since_ms, car.index, count, puller, call))
        return pairs

    def _best_car_call(self, car_calls: Collection[Call]) -> Pair | None:
        puller, rank = self._puller, self._rank_car_call
        held, kept, best, least = puller.held, puller.kept, None, None
        chosen = self._select_car_calls(puller, car_calls)
        if kept and kept not in chosen and kept in car_calls:
            chosen.append(kept)
        for call in chosen:
            ranked = rank(puller, call)
            if least is None or ranked < least or (call is held and ranked == least):
                best, least = call, ranked
        if best is None:
            return None
        return (least, best is not held, best.since_ms, best.car, 0, puller, best)
