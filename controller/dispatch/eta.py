"""Each call goes to the car that would reach it soonest."""

from collections.abc import Mapping, Sequence
from math import inf

from controller.calls import Call
from controller.dispatch.base import CarView
from controller.dispatch.bookings import Bid
from controller.dispatch.route import estimate
from controller.dispatch.routed import RoutedDispatcher
from lift_model.building import Building, ZoneSpec
from lift_model.signals import NO_CAR

# A car keeps its call unless another would be this much sooner, which is checked this often.
HYSTERESIS_S = 20.0
REVIEW_S = 20.0
# Once a car has filled up at one floor, free cars go back there for this long.
PEAK_S = 180.0


class Eta(RoutedDispatcher):
    def __init__(self, building: Building, zone: ZoneSpec) -> None:
        super().__init__(building, zone)
        self._review_s = [0.0] * len(self.bank.owner)
        self._peak_floor, self._peak_ends_s = 0, -inf

    def choose_owners(self, now_s: float) -> None:
        owner, review_s, cars, has_read = self.owner, self._review_s, self.cars, False
        for call, landing in self.lit.items():
            place = owner[landing]
            if place != NO_CAR and now_s < review_s[landing] and _may_take(cars[place], call):
                continue
            if not has_read:
                self.readings.read(self.bank, now_s, cars)
                has_read = True
            owner[landing] = self._soonest(now_s, call, landing)
            review_s[landing] = now_s + REVIEW_S

    def booking_cost_s(self, bid: Bid) -> float:
        return estimate(self.bank, bid.place, bid.now_s, bid.landing).finish_s

    def park(self, now_ms: int, cars: Sequence[CarView]) -> Mapping[int, int]:
        """A crowd lights only one lamp, and would otherwise get one car at a time."""
        if now_ms / 1000 > self._peak_ends_s:
            return {}
        return {car.index: self._peak_floor for car in cars if car.is_free}

    def notice_boarding(self, now_s: float, car: CarView, direction: int) -> None:
        if car.is_full:
            taken_on = self.readings.stop_of(car).boarded * self.readings.person
            if 2 * taken_on >= car.spec.capacity:
                self._peak_floor, self._peak_ends_s = car.floor, now_s + PEAK_S

    def _soonest(self, now_s: float, call: Call, landing: int) -> int:
        """Walk the nearest cars first: once one beats the next's non-stop run, the rest cannot."""
        bank, holder = self.bank, self.bank.owner[landing]
        nonstop = []
        for place, car in enumerate(bank.cars):
            bonus_s = HYSTERESIS_S if place == holder else 0.0
            run_s = bank.run_s[car.drive][car.floor][call.floor]
            nonstop.append(((car.leave_s + run_s if run_s else now_s) - bonus_s, place, bonus_s))
        best, best_s = NO_CAR, inf
        for nonstop_s, place, bonus_s in sorted(nonstop):
            if nonstop_s >= best_s:
                break
            if _may_take(self.cars[place], call):
                bank.owner[landing] = place
                arrival_s = estimate(bank, place, now_s, landing).finish_s - bonus_s
                if arrival_s < best_s:
                    best, best_s = place, arrival_s
        return best


def _may_take(car: CarView, call: Call) -> bool:
    return not car.is_full and car.accepts(call)
