"""What the dispatchers that estimate routes have in common."""

from abc import abstractmethod
from collections.abc import Sequence

from controller.calls import Call
from controller.dispatch.base import CarView, Dispatcher
from controller.dispatch.bookings import Bid, Bookings
from controller.dispatch.demand import Demand
from controller.dispatch.readings import Readings
from controller.dispatch.route import UNLIT, landing_index
from controller.door import CLOSED
from lift_model.building import Building, ZoneSpec
from lift_model.signals import DOWN, NO_CAR, NO_FLOOR, UP

# A press this soon after a door began to close is from someone whom that car left behind.
PRESSED_AGAIN_MS = 1000
# A call that is this many stop times old gets its car before others can fill it.
OVERDUE_STOPS = 20.0
# The oldest of those may change cars this many times.
MOST_MOVES = 10
# A load sensor's step is nobody unless it is this share of the capacity.
LEAST_PERSON_SHARE = 0.01


class RoutedDispatcher(Dispatcher):
    """Keeps the bank's tables current, and hands out the calls that a subclass gives owners to."""

    review_ms = 10_000

    def __init__(self, building: Building, zone: ZoneSpec) -> None:
        super().__init__(building, zone)
        self.readings = Readings(building, zone)
        self.demand = Demand(building, zone)
        self.bank = bank = self.readings.bank
        bank.bound_beyond[:], bank.mean_goal[:] = self.demand.goals_beyond()
        self.owner, self.since_s = bank.owner, bank.since_s  # these are read at every decision
        self.cars: Sequence[CarView] = []
        self.lit: dict[Call, int] = {}  # the landing of each lit hall button, oldest first
        self._bookings = Bookings(self.readings, self.booking_cost_s)
        self._has_had_requests = False
        self._overdue_s = OVERDUE_STOPS * bank.timing.stop_s
        self._moved: Call | None = None
        self._moves = 0

    @abstractmethod
    def choose_owners(self, now_s: float) -> None:
        """Set `bank.owner` for the lit landings."""

    @abstractmethod
    def booking_cost_s(self, bid: Bid) -> float:
        """What it costs to add a keypad request to a route. The cheapest car with room is told."""

    def assign(
        self, now_ms: int, cars: Sequence[CarView], hall_calls: Sequence[Call]
    ) -> list[list[Call]]:
        now_s = now_ms / 1000
        if cars != self.cars:
            self.regroup(cars)
        plans = [[*car.car_calls.values()] for car in cars]
        if self._has_had_requests or len(hall_calls) != len(self.lit):
            self._drop_cancelled(hall_calls)
            requests = [call for call in hall_calls if call.ticket is not None]
            self._bookings.hand_out(self.bank, now_s, cars, requests, plans)
        self.choose_owners(now_s)
        if self.lit:
            self._hand_out(now_s, plans)
        return plans

    def regroup(self, cars: Sequence[CarView]) -> None:
        """A car has left or joined the group, so the others' places have changed."""
        self.cars = list(cars)
        self.bank = self.bank._replace(cars=self.readings.bank.cars[: len(cars)])
        for landing in self.lit.values():
            self.owner[landing] = NO_CAR

    def notice_call(self, now_ms: int, call: Call) -> None:
        if call.ticket is not None:
            self._has_had_requests = True
        elif call.direction:
            landing = self.lit[call] = landing_index(
                self.readings.floors, call.floor, call.direction
            )
            self.owner[landing] = NO_CAR
            self.since_s[landing] = self._waiting_since_s(now_ms, call.floor, landing)
        elif not self.building.has_keypads:
            for car in self.cars:
                if car.index == call.car and car.load is None:
                    self._infer_rider(now_ms / 1000, car, call.floor)

    def notice_answer(self, now_ms: int, car: CarView, call: Call) -> None:
        stop = self.readings.stop_of(car)
        stop.expected = max(stop.expected, stop.boarded) + 1
        if call.ticket is None:
            stop.landing = landing = self.lit.pop(call)
            stop.expected += float(self.bank.rate[landing]) * (
                now_ms / 1000 - self.since_s[landing]
            )
            self.owner[landing] = UNLIT
        elif car.load is None:
            self.readings.count_keyed_rider(car, call.destination)

    def notice_load(self, now_ms: int, car: CarView, change: int) -> None:
        if abs(change) < LEAST_PERSON_SHARE * car.spec.capacity or car.door.state is CLOSED:
            return
        if change > 0:
            self.readings.weigh(change)
            self.readings.stop_of(car).boarded += 1
            self.notice_boarding(now_ms / 1000, car, car.direction)
        else:
            self.notice_goal(car.floor, UP if car.floor > car.motion.origin else DOWN)

    def notice_boarding(self, now_s: float, car: CarView, direction: int) -> None:
        """Someone has stepped in."""

    def notice_goal(self, floor: int, direction: int) -> None:
        """Someone has ridden to this floor, or is about to."""

    def _infer_rider(self, now_s: float, car: CarView, goal: int) -> None:
        """With no load sensor, a new car call is the only sign that someone has stepped in."""
        if car.floor not in (goal, NO_FLOOR):
            direction = UP if goal > car.floor else DOWN
            self.readings.stop_of(car).boarded += 1
            self.notice_boarding(now_s, car, direction)
            self.notice_goal(goal, direction)

    def _waiting_since_s(self, now_ms: int, floor: int, landing: int) -> float:
        """People who were left behind keep their age, or half of it if their queue moved."""
        now_s = now_ms / 1000
        for car in self.cars:
            if car.floor == floor and now_ms - car.door.since_ms <= PRESSED_AGAIN_MS:
                stop = self.readings.stop_of(car)
                if stop.landing == landing and not stop.boarded:
                    return self.since_s[landing]
                if stop.landing == landing and car.is_full:
                    return (self.since_s[landing] + now_s) / 2
        return now_s

    def _drop_cancelled(self, hall_calls: Sequence[Call]) -> None:
        """A fire recall puts lamps out without an answer."""
        waiting = {call: self.lit[call] for call in hall_calls if call.ticket is None}
        for landing in set(self.lit.values()) - set(waiting.values()):
            self.owner[landing] = UNLIT
        self.lit = waiting

    def _hand_out(self, now_s: float, plans: list[list[Call]]) -> None:
        """A car with no room passes its calls."""
        owner, since_s, cars, has_room = self.owner, self.since_s, self.cars, self.readings.has_room
        is_overdue = min(map(since_s.__getitem__, self.lit.values())) < now_s - self._overdue_s
        if is_overdue:
            self._end_wavering(now_s)
        for call, landing in self.lit.items():
            place = owner[landing]
            if place != NO_CAR and has_room(cars[place]):
                plans[place].append(call)
        if is_overdue:
            plans[:] = [self._keep_room(now_s, plan) for plan in plans]

    def _end_wavering(self, now_s: float) -> None:
        """Two cars could trade the same calls for ever, each turning back before it arrives."""
        call, landing = min(self.lit.items(), key=lambda lit: self.since_s[lit[1]])
        for place, car in enumerate(self.cars):
            if car.index == call.car and place != self.owner[landing]:
                self._moved, self._moves = call, self._moves + 1 if call is self._moved else 1
                can_come = self.readings.has_room(car) and not self.readings.held_s(now_s, car)
                if self._moves > MOST_MOVES and can_come and car.accepts(call):
                    self.owner[landing] = place

    def _keep_room(self, now_s: float, plan: list[Call]) -> list[Call]:
        """Pass the hall calls that would fill the car on its way to an overdue one."""
        since_s = {call: self.since_s[self.lit[call]] for call in plan if call in self.lit}
        for direction in (UP, DOWN):
            calls = [call for call in since_s if call.direction == direction]
            oldest = min(calls, key=since_s.__getitem__, default=None)
            if oldest is not None and since_s[oldest] < now_s - self._overdue_s:
                passed = {call for call in calls if (oldest.floor - call.floor) * direction > 0}
                plan = [call for call in plan if call not in passed]
        return plan
