"""Collective control: each hall call goes to the nearest car that is free or coming its way."""

from collections.abc import Sequence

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
        self._pressed_in: set[int] = set()

    def notice_call(self, now_ms: int, call: Call) -> None:
        self._pressed_in.add(call.car)

    def assign(
        self, now_ms: int, cars: Sequence[CarView], hall_calls: Sequence[Call]
    ) -> list[list[Call]]:
        pressed_in, self._pressed_in = self._pressed_in, set()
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
    now_ms: int, cars: Sequence[CarView], hall_calls: Sequence[Call], pressed_in: set[int]
) -> list[list[Call]]:
    plans = [[*car.calls] for car in cars]
    if pressed_in:
        for place, car in enumerate(cars):
            if car.index in pressed_in:
                plans[place] = [*dict.fromkeys([*car.calls, *car.car_calls.values()])]
    if NO_CAR in pressed_in:
        _share([c for c in hall_calls if c.since_ms == now_ms and c.car == NO_CAR], cars, plans)
    return plans


def _share(hall_calls: Sequence[Call], cars: Sequence[CarView], plans: list[list[Call]]) -> None:
    """Oldest first, so that a free car sets off for the call that has waited longest."""
    offers = [_Offer(car, plans[place]) for place, car in enumerate(cars) if not car.is_full]
    for call in hall_calls:
        nearest, least = None, NEVER
        floor, direction, holder = call.floor, call.direction, call.car
        for offer in offers:
            heading = offer.heading
            if not heading:
                distance = abs(floor - offer.reach)
            elif heading == direction or offer.index == holder:
                distance = (floor - offer.reach) * heading
            else:
                continue
            if 0 <= distance <= least:
                # Between equals the call stays put, so that no car has set off in vain.
                is_better = distance < least or offer.index == holder
                if is_better and offer.car.accepts(call):
                    nearest, least = offer, distance
        if nearest is not None:
            nearest.plan.append(call)
            nearest.heading = nearest.heading or _way(nearest.reach, call)


class _Offer:
    """A car with room, and the way that it is bound by its calls so far."""

    __slots__ = ("car", "heading", "index", "plan", "reach")

    def __init__(self, car: CarView, plan: list[Call]) -> None:
        self.car, self.index, self.plan, self.reach = car, car.index, plan, car.reach
        if plan:
            self.heading = car.direction or _way(self.reach, plan[-1])
        else:
            self.heading = car.direction if car.calls or car.answered else NO_DIRECTION


def _way(floor: int, call: Call) -> int:
    return call.direction if call.floor == floor else UP if call.floor > floor else DOWN
