"""The requests that one car would pull, each with its rank."""

from collections.abc import Collection, Sequence
from typing import Any

from controller.calls import Call
from controller.dispatch.base import CarView
from controller.dispatch.query.compiler import Compiled, Rule
from controller.dispatch.query.puller import Puller

# The rank; to settle ties, whether the car would change, when the request was made, the car's index
# and a count; and then the car and the request.
Pair = tuple[Any, bool, int, int, int, Puller, Call]


class Ranking:
    """Most decisions are about one car, so another's pairs stand until it or a call changes."""

    def __init__(self, query: Compiled, puller: Puller) -> None:
        self._hall_rule, self._car_rule, self._drifts = query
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
        own, puller, rank = self._own, self._puller, self._hall_rule.rank
        self._hall_calls = hall_calls
        self._pairs = pairs = [own] if own else []
        if hall_calls:
            for call in self._chosen(self._hall_rule, hall_calls):
                ranked = rank(puller, call)
                if own is None or ranked <= own[0]:
                    moves, count = call is not puller.held, len(pairs)
                    pairs.append((ranked, moves, call.since_ms, car.index, count, puller, call))
        return pairs

    def _best_car_call(self, car_calls: Collection[Call]) -> Pair | None:
        puller, rank = self._puller, self._car_rule.rank
        held, best, least = puller.held, None, None
        for call in self._chosen(self._car_rule, car_calls):
            ranked = rank(puller, call)
            if least is None or ranked < least or (call is held and ranked == least):
                best, least = call, ranked
        if best is None:
            return None
        return (least, best is not held, best.since_ms, best.car, 0, puller, best)

    def _chosen(self, rule: Rule, calls: Collection[Call]) -> list[Call]:
        """Those that WHERE allows, and the one that the car keeps whatever it says."""
        chosen, kept = rule.select(self._puller, calls), self._puller.kept
        if kept and kept not in chosen and kept in calls:
            chosen.append(kept)
        return chosen
