"""Matching cars with requests: the pair that the query ranks first is matched first."""

from collections.abc import Sequence

from controller.calls import Call
from controller.dispatch.base import CarView, Dispatcher
from controller.dispatch.query.compiler import Compiled, compile_query
from controller.dispatch.query.puller import Puller
from controller.dispatch.query.ranking import Pair, Ranking
from controller.dispatch.query.syntax import Mistake
from lift_model.building import Building, ZoneSpec
from lift_model.errors import BadInput

DEFAULT_QUERY = """\
WHERE
  (request.onElevator == 0 OR request.onElevator == elevator)
  AND elevator.canStop(request.floorZ, request.travelDirection)
ORDER BY distance ASC
"""
REVIEW_MS = 1000
# A query may prefer another request whenever a car turns, and so never settle. After this many
# rounds in one instant with nothing new, each car keeps what it has.
MAX_ROUNDS = 20


def check_query(building: Building) -> Compiled:
    """The building's query, compiled. Raises BadInput with the place of a mistake."""
    text = DEFAULT_QUERY if building.control.query is None else building.control.query
    try:
        return compile_query(text)
    except Mistake as mistake:
        where = f"{building.source}: control.query, {mistake.place(text)}"
        raise BadInput(f"{where}: {mistake}") from None


class Query(Dispatcher):
    def __init__(self, building: Building, zone: ZoneSpec) -> None:
        super().__init__(building, zone)
        query = check_query(building)
        self.review_ms = REVIEW_MS if query.drifts else None
        self._rankings = {spec.index: Ranking(query, Puller(spec)) for spec in zone.cars}
        self._round_ms = self._rounds = 0

    def notice_call(self, now_ms: int, call: Call) -> None:
        self._rounds = 0

    def assign(
        self, now_ms: int, cars: Sequence[CarView], hall_calls: Sequence[Call]
    ) -> list[list[Call]]:
        self._rounds = self._rounds + 1 if now_ms == self._round_ms else 0
        self._round_ms, is_unsettled = now_ms, self._rounds > MAX_ROUNDS
        pairs: list[Pair] = []
        pulled: dict[CarView, Call] = {}
        for car in cars:
            if is_unsettled and _is_still_wanted(car, hall_calls):
                pulled[car] = car.calls[0]
            elif hall_calls or car.car_calls:
                pairs += self._rankings[car.index].pairs(now_ms, car, hall_calls)
        pairs.sort()
        for _, _, _, _, _, puller, call in pairs:
            if puller.car not in pulled and (
                not call.direction or (call not in pulled.values() and puller.may_take(call))
            ):
                pulled[puller.car] = call
        return [[pulled[car]] if car in pulled else [] for car in cars]


def _is_still_wanted(car: CarView, hall_calls: Sequence[Call]) -> bool:
    return bool(car.calls) and car.calls[0] in [*hall_calls, *car.car_calls.values()]
