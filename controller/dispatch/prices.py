"""What a route costs the people on it, and those who have yet to call.

Prices are in seconds of waiting. Spans are in stop times, so that they suit a model lift as well as
a tower.
"""

from math import sqrt
from typing import NamedTuple

from controller.dispatch.route import END, Bank, Route, estimate, first_run_s
from lift_model.signals import NO_FLOOR

RIDING_WEIGHT = 0.02
# Someone who does not fit costs this long a wait.
LEFT_BEHIND_STOPS = 25.0
# Those yet to call are taken to come this far ahead.
HORIZON_STOPS = 1.6
# Even a car that stands at a floor may be gone when it is needed, so a second one is worth a bit.
DOUBT_STOPS = 0.2


class Search(NamedTuple):
    served: list[int]
    share: list[float]  # by floor: how much of the demand begins there
    # By car.
    barred: list[list[bool]]  # by landing: it does not accept that call
    price_s: list[float]
    finish_s: list[float]
    last_floor: list[int]
    parking: list[int]
    nearness: list[list[float]]  # by floor: the inverse square of its time to get there
    cover: list[float]  # by floor: the sum of every car's nearness


class Moment(NamedTuple):
    now_s: float
    crowd: float  # the people who come to the whole zone in a stop time
    parks: bool


class Offer(NamedTuple):
    """The price of a car's route, and when and where it ends."""

    place: int
    price_s: float
    finish_s: float
    last_floor: int


def blank_search(cars: int, floors: int, served: tuple[int, ...]) -> Search:
    return Search(
        served=list(served),
        share=[0.0] * floors,
        barred=[[False] * (2 * floors) for _ in range(cars)],
        price_s=[0.0] * cars,
        finish_s=[0.0] * cars,
        last_floor=[0] * cars,
        parking=[NO_FLOOR] * cars,
        nearness=[[0.0] * floors for _ in range(cars)],
        cover=[0.0] * floors,
    )


def price_s(bank: Bank, moment: Moment, route: Route) -> float:
    """A busy car keeps its share of the crowd waiting, so its own time has a price too."""
    busy_s = (route.finish_s - moment.now_s) * moment.crowd / len(bank.cars)
    waiting_s = route.waiting_s + route.left_behind * LEFT_BEHIND_STOPS * bank.timing.stop_s
    return waiting_s + RIDING_WEIGHT * route.riding_s + busy_s


def make_offer(bank: Bank, search: Search, moment: Moment, place: int) -> Offer:
    route = estimate(bank, place, moment.now_s, END)
    if route.stops:
        return Offer(place, price_s(bank, moment, route), route.finish_s, route.last_floor)
    if search.parking[place] == NO_FLOOR:
        return Offer(place, 0.0, route.finish_s, route.last_floor)
    return parked(bank, moment, place, search.parking[place])


def parked(bank: Bank, moment: Moment, place: int, floor: int) -> Offer:
    car = bank.cars[place]
    there_s = car.leave_s + first_run_s(car, bank.run_s[car.drive], floor)
    return Offer(place, 0.0, max(there_s, moment.now_s), floor)


def standing(search: Search, place: int) -> Offer:
    return Offer(place, search.price_s[place], search.finish_s[place], search.last_floor[place])


def accept(bank: Bank, search: Search, moment: Moment, offer: Offer) -> None:
    place = offer.place
    _, search.price_s[place], search.finish_s[place], search.last_floor[place] = offer
    delay_s, run_s = _availability(bank, moment, offer)
    nearness, cover = search.nearness[place], search.cover
    for floor in range(len(cover)):
        wait_s = delay_s + run_s[floor]
        near = 1.0 / (wait_s * wait_s)
        cover[floor] += near - nearness[floor]
        nearness[floor] = near


def future_loss_s(bank: Bank, search: Search, moment: Moment, one: Offer, other: Offer) -> float:
    """How much longer the next to call would wait: a little less than the nearest car takes."""
    one_delay_s, one_run_s = _availability(bank, moment, one)
    other_delay_s, other_run_s = _availability(bank, moment, other)
    one_was, other_was = search.nearness[one.place], search.nearness[other.place]
    loss_s, share = 0.0, search.share
    for floor, cover in enumerate(search.cover):
        one_s, other_s = one_delay_s + one_run_s[floor], other_delay_s + other_run_s[floor]
        gain = 1.0 / (one_s * one_s) - one_was[floor] + 1.0 / (other_s * other_s) - other_was[floor]
        loss_s += share[floor] * (1.0 / sqrt(cover + gain) - 1.0 / sqrt(cover))
    return loss_s


def _availability(bank: Bank, moment: Moment, offer: Offer) -> tuple[float, list[float]]:
    """How long someone yet to call would wait for a car to finish, and its runs from there."""
    stop_s = bank.timing.stop_s
    busy_s = max(offer.finish_s - moment.now_s - HORIZON_STOPS * stop_s, 0.0)
    return busy_s + DOUBT_STOPS * stop_s, bank.run_s[bank.cars[offer.place].drive][offer.last_floor]
