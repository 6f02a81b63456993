"""Learns the demand, prices each call's delay to everyone, and parks where calls will come."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from math import inf
from operator import add

from controller.calls import Call
from controller.dispatch.base import CarView
from controller.dispatch.bookings import Bid
from controller.dispatch.prices import Moment, blank_search, price_s
from controller.dispatch.route import landing_index
from controller.dispatch.routed import RoutedDispatcher
from controller.dispatch.search import Decide, decide
from lift_model.building import Building, ZoneSpec
from lift_model.signals import NO_CAR, NO_FLOOR

# A search stands for this many stop times, unless there is a new call or a newly free car.
REST_STOPS = 0.25
# Free cars stay where they are until there is something to go by.
PARK_AFTER_PEOPLE = 10
# A second with the door held costs this much waiting, and this much more for each rider.
HOLD_WEIGHT, HOLD_RIDER_WEIGHT = 0.35, 0.2
LONGEST_HOLD_S = 30.0
# Some car is taken to come within this many stop times, so quiet landings never hold one.
LONGEST_GAP_STOPS = 5.0
# Loading numba takes about as long as deciding for this many people, times cars, times floors.
COMPILE_FROM_WORK = 40_000
# In service, only a bank with this many cars times floors is slow enough to gain by it.
COMPILE_FROM_SIZE = 100


class Forecast(RoutedDispatcher):
    def __init__(self, building: Building, zone: ZoneSpec) -> None:
        super().__init__(building, zone)
        self.search = blank_search(len(zone.cars), building.floors.count, zone.floors)
        self._parking = self.search.parking
        self._decide: Decide = decide
        self._resume, self._rests_until_s = 0, -inf
        is_mixed = len({car.capacity for car in zone.cars}) > 1
        self._may_refuse = is_mixed or building.control.trip_plan == "locked"
        self._revise()

    def prepare(self, passengers: int | None) -> None:
        size = len(self.zone.cars) * len(self.zone.floors)
        if passengers is None:
            pays = size >= COMPILE_FROM_SIZE
        else:
            pays = size * passengers >= COMPILE_FROM_WORK
        # Keypad requests are booked in Python, where numba's tables would only slow it down.
        if pays and not self.building.has_keypads:
            with suppress(ImportError):  # numba is an optional extra
                self.compile()

    def compile(self) -> None:
        from controller.dispatch.compiled import as_arrays, compile_for, view

        self.bank = self.readings.bank = as_arrays(self.readings.bank)
        self.search, self.cars = as_arrays(self.search), []
        self._decide = compile_for(self.bank, self.search)
        self.owner, self.since_s = view(self.bank.owner), view(self.bank.since_s)
        self._parking = view(self.search.parking)

    def regroup(self, cars: Sequence[CarView]) -> None:
        super().regroup(cars)
        self.search.parking[:] = [NO_FLOOR] * len(self.search.parking)
        self._rests_until_s = -inf

    def choose_owners(self, now_s: float) -> None:
        if now_s < self._rests_until_s and not self._has_newly_free_car():
            return
        self._rests_until_s = now_s + REST_STOPS * self.bank.timing.stop_s
        self.readings.read(self.bank, now_s, self.cars)
        if self._may_refuse:
            self._bar_refusals()
        moment = Moment(now_s, self.crowd, self._parks)
        self._resume = self._decide(self.bank, self.search, moment, self._resume)

    def booking_cost_s(self, bid: Bid) -> float:
        moment = Moment(bid.now_s, self.crowd, self._parks)
        return price_s(self.bank, moment, bid.after) - price_s(self.bank, moment, bid.before)

    def park(self, now_ms: int, cars: Sequence[CarView]) -> Mapping[int, int]:
        floors = {}
        for place, car in enumerate(cars):
            if (floor := self._parking[place]) != NO_FLOOR and car.is_free:
                floors[car.index] = floor
        return floors

    def holds_door(self, now_ms: int, car: CarView) -> bool:
        """Wait while those about to come would lose more by missing it than its riders by that."""
        if len(car.calls) > len(car.car_calls) or car.is_full or len(self.cars) < 2:
            return False
        now_s, stop = now_ms / 1000, self.readings.stop_of(car)
        if car.load is None or not (stop.boarded and car.direction):
            return False
        stop.held_since_s = min(stop.held_since_s, now_s)
        rate = float(self.bank.rate[landing_index(self.readings.floors, car.floor, car.direction)])
        cost = HOLD_WEIGHT + HOLD_RIDER_WEIGHT * car.load / self.readings.person
        return (
            now_s < stop.held_since_s + LONGEST_HOLD_S
            and rate * LONGEST_GAP_STOPS * self.bank.timing.stop_s > cost
            and rate * self._next_car_s(now_s, car) > cost
        )

    def _has_newly_free_car(self) -> bool:
        for place, car in enumerate(self.cars):
            if not car.calls and self._parking[place] == NO_FLOOR and car.is_free:
                return True
        return False

    def _bar_refusals(self) -> None:
        for place, car in enumerate(self.cars):
            barred = self.search.barred[place]
            for call, landing in self.lit.items():
                barred[landing] = is_barred = not car.accepts(call)
                if is_barred and self.owner[landing] == place:
                    self.owner[landing] = NO_CAR

    def _next_car_s(self, now_s: float, car: CarView) -> float:
        """How soon another car could be free at this car's floor."""
        search, soonest_s = self.search, inf
        for place, other in enumerate(self.cars):
            if other is not car:
                run_s = self.readings.run_s(other)[search.last_floor[place]][car.floor]
                soonest_s = min(soonest_s, max(float(search.finish_s[place]) - now_s, 0.0) + run_s)
        return soonest_s

    # Learning: from keypads if there are any, since they tell sooner and more than the cars do.

    def notice_call(self, now_ms: int, call: Call) -> None:
        super().notice_call(now_ms, call)
        if call.ticket is not None:
            self._learn(now_ms / 1000, call.floor, call.direction)
            self.demand.count_goal(call.destination, call.direction)
        elif call.direction:
            self._rests_until_s = -inf

    def notice_boarding(self, now_s: float, car: CarView, direction: int) -> None:
        if direction and not self.building.has_keypads:
            self._learn(now_s, car.floor, direction)

    def notice_goal(self, floor: int, direction: int) -> None:
        if not self.building.has_keypads:
            self.demand.count_goal(floor, direction)

    def _learn(self, now_s: float, floor: int, direction: int) -> None:
        self.demand.count_origin(now_s, floor, direction)
        if self.demand.is_revision_due():
            self._revise()

    def _revise(self) -> None:
        bank, demand, floors = self.bank, self.demand, self.readings.floors
        shares = demand.shares()
        bank.rate[:] = [share * demand.rate for share in shares]
        bank.bound_beyond[:], bank.mean_goal[:] = demand.goals_beyond()
        self.search.share[:] = list(map(add, shares[:floors], shares[floors:]))
        self.crowd = demand.rate * bank.timing.stop_s
        goes_home = self.building.control.return_home_after_s is not None
        self._parks = demand.people >= PARK_AFTER_PEOPLE and not goes_home
        demand.forget_a_little()
