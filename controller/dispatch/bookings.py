"""Keypad requests. Each is told a car once, oldest first, as soon as some car has room for it."""

from collections.abc import Callable, Sequence
from math import inf
from typing import NamedTuple

from controller.calls import Call, Landing
from controller.dispatch.base import CarView
from controller.dispatch.readings import Readings
from controller.dispatch.route import END, Bank, Route, estimate, landing_index, stop_index
from lift_model.signals import NO_CAR

# Loads are estimates, so a fraction of a person too many is no reason to refuse.
OVERBOOKING = 0.5


class Bid(NamedTuple):
    """A car's route without a request, and with it."""

    now_s: float
    place: int
    landing: int
    before: Route
    after: Route


class Bookings:
    def __init__(self, readings: Readings, cost_s: Callable[[Bid], float]) -> None:
        self._readings = readings
        self._cost_s = cost_s
        self._booked_places: set[int] = set()

    def hand_out(
        self,
        bank: Bank,
        now_s: float,
        cars: Sequence[CarView],
        requests: Sequence[Call],
        plans: list[list[Call]],
    ) -> None:
        self._clear(bank)
        self._readings.read(bank, now_s, cars)
        # Those who were told a car that has since been lost or held up may be told another.
        places = {
            car.index: place
            for place, car in enumerate(cars)
            if not self._readings.held_s(now_s, car)
        }
        untold = []
        for request in requests:
            place = places.get(request.told)
            if place is not None and cars[place].accepts(request):
                self._book(bank, place, request, 1)
                plans[place].append(request)
            else:
                untold.append(request)
        if untold:
            self._tell(bank, now_s, cars, untold, plans)

    def _tell(
        self,
        bank: Bank,
        now_s: float,
        cars: Sequence[CarView],
        untold: list[Call],
        plans: list[list[Call]],
    ) -> None:
        """Nobody overtakes a request that finds no room, or the first floors would take it all."""
        routes = [estimate(bank, place, now_s, END) for place in range(len(cars))]
        full_directions = set()
        for request in _in_parties(untold):
            if request.direction in full_directions:
                continue
            willing = [place for place, car in enumerate(cars) if car.accepts(request)]
            bids = [(self._bid_s(bank, now_s, p, routes[p], request), p) for p in willing]
            cost_s, place = min(bids, default=(inf, NO_CAR))
            if cost_s < inf:
                self._book(bank, place, request, 1)
                routes[place] = estimate(bank, place, now_s, END)
                plans[place].append(request)
            elif willing:
                full_directions.add(request.direction)

    def _bid_s(self, bank: Bank, now_s: float, place: int, before: Route, request: Call) -> float:
        self._book(bank, place, request, 1)
        after = estimate(bank, place, now_s, END)
        landing = landing_index(self._readings.floors, request.floor, request.direction)
        has_room = after.left_behind <= max(before.left_behind, OVERBOOKING)
        cost_s = self._cost_s(Bid(now_s, place, landing, before, after)) if has_room else inf
        self._book(bank, place, request, -1)
        return cost_s

    def _book(self, bank: Bank, place: int, request: Call, people: int) -> None:
        origin = stop_index(
            self._readings.floors, bank.cars[place], request.floor, request.direction
        )
        bank.booked[place][origin] += people
        bank.leaving[place][origin + request.destination - request.floor] += people
        self._booked_places.add(place)

    def _clear(self, bank: Bank) -> None:
        """Where a request falls in a route changes as the car moves, so all are entered anew."""
        for place in self._booked_places:
            bank.booked[place][:] = bank.leaving[place][:] = [0] * len(bank.booked[place])
            self._readings.forget(place)
        self._booked_places.clear()


def _in_parties(requests: list[Call]) -> list[Call]:
    """The oldest at each landing, followed by those there whose floors are nearest to its own."""
    queues: dict[Landing, list[Call]] = {}
    for request in requests:
        queues.setdefault((request.floor, request.direction), []).append(request)
    ordered = []
    for queue in queues.values():
        ordered += sorted(queue, key=lambda each: abs(each.destination - queue[0].destination))
    return ordered
