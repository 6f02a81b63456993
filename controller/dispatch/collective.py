"""Collective control: each hall call goes to the nearest car that is free or coming its way."""

from collections.abc import Sequence

from controller.calls import Call
from controller.dispatch.base import CarView, Dispatcher
from lift_model.signals import DOWN, NEVER, NO_DIRECTION, UP


class Collective(Dispatcher):
    def assign(
        self, now_ms: int, cars: Sequence[CarView], hall_calls: Sequence[Call]
    ) -> list[list[Call]]:
        plans = []
        for car in cars:
            plans.append([*car.car_calls.values()])
        if hall_calls:
            offers = []
            for car, plan in zip(cars, plans, strict=True):
                if not car.is_full:
                    offers.append(_Offer(car, plan))
            for call in hall_calls:
                _give_to_nearest(call, offers)
        return plans


class _Offer:
    """A car with room, and the way that it is bound by its calls so far."""

    __slots__ = ("car", "heading", "index", "plan", "reach")

    def __init__(self, car: CarView, plan: list[Call]) -> None:
        self.car, self.index, self.plan, self.reach = car, car.index, plan, car.reach
        self.heading = car.direction if plan or car.calls or car.answered else NO_DIRECTION
        if plan and not self.heading:
            self.heading = _way(self.reach, plan[-1])


def _give_to_nearest(call: Call, offers: list[_Offer]) -> None:
    nearest, least = None, NEVER
    floor, direction = call.floor, call.direction
    for offer in offers:
        heading = offer.heading
        if not heading:
            distance = abs(floor - offer.reach)
        elif heading == direction or offer.index == call.car:
            distance = (floor - offer.reach) * heading
        else:
            continue
        # Between equals the call stays put, so that no car sets off in vain.
        is_nearer = distance < least or (distance == least and offer.index == call.car)
        if distance >= 0 and is_nearer and offer.car.accepts(call):
            nearest, least = offer, distance
    if nearest is not None:
        nearest.plan.append(call)
        nearest.heading = nearest.heading or _way(nearest.reach, call)


def _way(floor: int, call: Call) -> int:
    return call.direction if call.floor == floor else UP if call.floor > floor else DOWN
