"""Learns the demand, prices each call's delay to everyone, and parks where calls will come."""

from collections.abc import Mapping, Sequence
from importlib.util import find_spec
from math import inf
from operator import add

from controller.calls import Call
from controller.dispatch.base import CarView
from controller.dispatch.route import Route, landing_index
from controller.dispatch.routed import RoutedDispatcher
from controller.dispatch.search import Decide, Moment, Search, decide, price_s
from lift_model.building import Building, ZoneSpec
from lift_model.signals import DOWN, NO_CAR, NO_FLOOR, UP

# Free cars stay where they are until there is something to go by.
PARK_AFTER_PEOPLE = 10
# A second with the door held costs this much, and this much more for each rider.
HOLD_WEIGHT, HOLD_RIDER_WEIGHT = 0.35, 0.2
LONGEST_HOLD_S = 20.0
HOLD_GAP_STOPS = 5.0
# Loading numba takes about as long as deciding for this many people, times cars, times floors.
COMPILE_FROM_WORK = 150_000
# In service, only a bank with this many cars times floors is slow enough to gain by it.
COMPILE_FROM_SIZE = 100


class Forecast(RoutedDispatcher):
    def __init__(self, building: Building, zone: ZoneSpec) -> None:
        super().__init__(building, zone)
        floors, cars = building.floors.count, len(zone.cars)
        self.search = Search(
            served=list(zone.floors),
            share=[0.0] * floors,
            barred=[[False] * (2 * floors) for _ in range(cars)],
            price_s=[0.0] * cars,
            finish_s=[0.0] * cars,
            last_floor=[0] * cars,
            parking=[NO_FLOOR] * cars,
            nearness=[[0.0] * floors for _ in range(cars)],
            cover=[0.0] * floors,
        )
        self._decide: Decide = decide
        self._resume = 0
        self._is_current = False
        is_mixed = len({car.capacity for car in zone.cars}) > 1
        self._may_refuse = is_mixed or building.control.trip_plan == "locked"
        self._revise()

    def prepare(self, passengers: int | None) -> None:
        size = len(self.zone.cars) * len(self.zone.floors)
        pays = (
            size >= COMPILE_FROM_SIZE
            if passengers is None
            else size * passengers >= COMPILE_FROM_WORK
        )
        # Keypad requests are booked in Python, where numba's tables would only slow it down.
        if pays and not self.building.has_keypads and find_spec("numba"):
            from controller.dispatch.compiled import as_arrays, compile_for

            self.readings.bank = as_arrays(self.readings.bank)
            self.bank, self.search, self.cars = self.readings.bank, as_arrays(self.search), []
            self._decide = compile_for(self.bank, self.search)

    def regroup(self, cars: Sequence[CarView]) -> None:
        super().regroup(cars)
        self.search.parking[:] = [NO_FLOOR] * len(self.search.parking)

    def choose_owners(self, now_s: float) -> None:
        self._is_current = False
        if self.lit or (self._parks and any(car.is_free for car in self.cars)):
            self._search(now_s)

    def booking_cost_s(self, now_s: float, landing: int, before: Route, after: Route) -> float:
        moment = Moment(now_s, self.crowd)
        return price_s(self.bank, moment, after) - price_s(self.bank, moment, before)

    def park(self, now_ms: int, cars: Sequence[CarView]) -> Mapping[int, int]:
        floors = {}
        if self._is_current and self._parks:
            for place, car in enumerate(cars):
                if car.is_free and (floor := int(self.search.parking[place])) != NO_FLOOR:
                    floors[car.index] = floor
        return floors

    def holds_door(self, now_ms: int, car: CarView) -> bool:
        """Wait for more people while they would lose more by missing it than its riders by that."""
        if len(car.calls) > len(car.car_calls) or car.load is None or car.is_full:
            return False
        if len(self.cars) < 2 or car not in self.cars or not car.direction:
            return False
        now_s, stop = now_ms / 1000, self.readings.stop_of(car)
        if not stop.boarded:
            return False
        rate = self.bank.rate[landing_index(self.readings.floors, car.floor, car.direction)]
        cost = HOLD_WEIGHT + HOLD_RIDER_WEIGHT * car.load / self.readings.person
        if rate * HOLD_GAP_STOPS * self.bank.timing.stop_s < cost:
            return False
        if stop.held_since_s is None:
            stop.held_since_s = now_s
        if now_s >= stop.held_since_s + LONGEST_HOLD_S:
            return False
        return bool(rate * self._next_car_s(now_s, car) > cost)

    def notice_call(self, now_ms: int, call: Call) -> None:
        super().notice_call(now_ms, call)
        if call.ticket is not None:
            self._learn(now_ms / 1000, call.floor, call.direction)
            self.demand.count_goal(call.destination, call.direction)
        elif not call.direction and not self.building.has_keypads:
            for car in self.cars:
                if car.index == call.car and car.load is None:
                    self._learn_from_car_call(now_ms / 1000, car, call.floor)

    def notice_person(self, now_s: float, car: CarView, is_boarding: bool) -> None:
        if self.building.has_keypads:
            return
        if not is_boarding:
            self.demand.count_goal(car.floor, UP if car.floor > car.motion.origin else DOWN)
        elif car.direction:
            self._learn(now_s, car.floor, car.direction)

    def _learn_from_car_call(self, now_s: float, car: CarView, floor: int) -> None:
        """With no load sensor, a new car call is the only sign that someone has stepped in."""
        if floor != car.floor and car.floor != NO_FLOOR:
            direction = UP if floor > car.floor else DOWN
            self.readings.stop_of(car).boarded += 1
            self._learn(now_s, car.floor, direction)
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
        self._parks = demand.people >= PARK_AFTER_PEOPLE
        demand.forget_a_little()

    def _search(self, now_s: float) -> None:
        self.readings.read(self.bank, now_s, self.cars)
        if self._may_refuse:
            self._bar_refusals()
        self._resume = self._decide(self.bank, self.search, now_s, self.crowd, self._resume)
        self._is_current = True

    def _bar_refusals(self) -> None:
        for place, car in enumerate(self.cars):
            barred = self.search.barred[place]
            for call, landing in self.lit.items():
                barred[landing] = is_barred = not car.accepts(call)
                if is_barred and self.bank.owner[landing] == place:
                    self.bank.owner[landing] = NO_CAR

    def _next_car_s(self, now_s: float, car: CarView) -> float:
        """How soon another car could be free at this car's floor."""
        if not self._is_current:
            self._search(now_s)
        bank, search, soonest_s = self.bank, self.search, inf
        for place, other in enumerate(self.cars):
            if other is not car:
                run_s = bank.run_s[bank.cars[place].drive][search.last_floor[place]][car.floor]
                soonest_s = min(soonest_s, max(search.finish_s[place] - now_s, 0.0) + run_s)
        return soonest_s
