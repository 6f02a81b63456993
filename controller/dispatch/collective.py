"""Collective control: each hall call goes to the nearest car that is free or coming its way."""

from collections.abc import Sequence

from msgspec import Struct

from controller.calls import Call
from controller.dispatch.base import CarView, Dispatcher
from lift_model.building import Building, ZoneSpec
from lift_model.signals import DOWN, NEVER, NO_CAR, NO_DIRECTION, UP


class Collective(Dispatcher):
    """Calls stay with their cars until one turns, falls free or fills. Then all are shared anew."""

    def __init__(self, building: Building, zone: ZoneSpec) -> None:
        super().__init__(building, zone)
        self._cars: Sequence[CarView] = ()
        self._bound: list[int | None] = []
        self._pressed_in: list[int] = []

    def notice_call(self, now_ms: int, call: Call) -> None:
        self._pressed_in.append(call.car)

    def assign(
        self, now_ms: int, cars: Sequence[CarView], hall_calls: Sequence[Call]
    ) -> list[list[Call]]:
        pressed_in, self._pressed_in = self._pressed_in, []
        if hall_calls:
            bound = [None if car.is_full else car.direction for car in cars]
            if bound == self._bound and cars is self._cars and NO_DIRECTION not in bound:
                return _add_new_calls(now_ms, cars, hall_calls, pressed_in)
            self._cars, self._bound = cars, bound
        plans = [[*car.car_calls.values()] for car in cars]
        if hall_calls:
            _share(hall_calls, cars, plans)
        return plans


def _add_new_calls(
    now_ms: int, cars: Sequence[CarView], hall_calls: Sequence[Call], pressed_in: list[int]
) -> list[list[Call]]:
    plans = [
        [*dict.fromkeys([*car.calls, *car.car_calls.values()])]
        if car.index in pressed_in
        else [*car.calls]
        for car in cars
    ]
    if NO_CAR in pressed_in:
        _share([c for c in hall_calls if c.since_ms == now_ms and c.car == NO_CAR], cars, plans)
    return plans


class _Offer(Struct, gc=False):
    """A car with room, and the way that it is bound by its calls so far."""

    car: CarView
    plan: list[Call]
    reach: int
    heading: int


def _share(hall_calls: Sequence[Call], cars: Sequence[CarView], plans: list[list[Call]]) -> None:
    """Oldest first, so that a free car sets off for the call that has waited longest."""
    offers = _offers(cars, plans)
    for call in hall_calls:
        floor, direction = call.floor, call.direction
        nearest, least = None, NEVER
        for offer in offers:
            heading = offer.heading
            if not heading:
                distance = abs(floor - offer.reach)
            elif heading == direction or offer.car.index == call.car:
                distance = (floor - offer.reach) * heading
            else:
                continue
            if 0 <= distance <= least:
                # Between equals the call stays put, so that no car has set off in vain.
                car = offer.car
                if (distance < least or car.index == call.car) and car.accepts(call):
                    nearest, least = offer, distance
        if nearest is not None:
            nearest.plan.append(call)
            if not nearest.heading:
                nearest.heading = _way(nearest.reach, call)


def _offers(cars: Sequence[CarView], plans: list[list[Call]]) -> list[_Offer]:
    offers = []
    for place, car in enumerate(cars):
        if not car.is_full:
            plan, reach = plans[place], car.reach
            if plan:
                heading = car.direction or _way(reach, plan[-1])
            else:
                heading = car.direction if car.calls or car.answered else NO_DIRECTION
            offers.append(_Offer(car, plan, reach, heading))
    return offers


def _way(floor: int, call: Call) -> int:
    return call.direction if call.floor == floor else UP if call.floor > floor else DOWN
