"""The forecast's search: move and swap hall calls, and park free cars, while the price falls.

The price is in seconds of waiting: that of the people on each car's route, and that of the people
who have yet to call. Spans are in stop times, so that they suit a model lift as well as a tower.
"""

from collections.abc import Callable
from math import inf, sqrt
from typing import NamedTuple

from controller.dispatch.route import END, UNLIT, Bank, Route, estimate, first_run_s
from lift_model.signals import NO_CAR, NO_FLOOR

RIDING_WEIGHT = 0.02
# Someone who does not fit costs this long a wait.
LEFT_BEHIND_STOPS = 25.0
# Those yet to call are taken to come this far ahead, and to number the second plus the third
# times the arrivals in a stop time.
HORIZON_STOPS, FUTURE_PEOPLE, FUTURE_STOPS = 1.6, 0.25, 0.45
# Even a car that stands at a floor may be gone when it is needed, so a second one is worth a bit.
DOUBT_STOPS = 0.2
# A change must save this much, and is not worth pricing in full if its routes lose the second.
HYSTERESIS_STOPS, HOPELESS_STOPS = 0.03, 0.2
# Parking has a price for each second of the run, and for changing its mind.
PARKING_WEIGHT, PARKING_HYSTERESIS_STOPS = 0.008, 0.006
# One decision reviews old calls until it has walked about this many floors, and the next goes on
# from there. That bounds its time, however many calls are lit.
WORK_FLOORS = 4000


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


Offer = tuple[float, float, int]
"""The price of a car's route, and when and where it ends."""
Decide = Callable[[Bank, Search, Moment, int], int]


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


def decide(bank: Bank, search: Search, moment: Moment, resume: int) -> int:
    """Give each lit landing an owner and each free car a floor. Returns where to resume."""
    landings = len(bank.owner)
    _take_stock(bank, search, moment)
    for landing in range(landings):
        if bank.owner[landing] == NO_CAR:
            _adopt(bank, search, moment, landing)
    walks = 0
    for _ in range(landings):
        resume = (resume + 1) % landings
        if bank.owner[resume] >= 0:
            walks += _move(bank, search, moment, resume, False)
            walks += _swap(bank, search, moment, resume)
            if walks * len(search.share) > WORK_FLOORS:
                break
    for place in range(len(bank.cars)):
        has_no_call = search.price_s[place] == 0
        if moment.parks and bank.cars[place].is_free and has_no_call:
            _park(bank, search, moment, place)
        else:
            search.parking[place] = NO_FLOOR
    return resume


def price_s(bank: Bank, moment: Moment, route: Route) -> float:
    """A busy car keeps its share of the crowd waiting, so its own time has a price too."""
    busy_s = (route.finish_s - moment.now_s) * moment.crowd / len(bank.cars)
    waiting_s = route.waiting_s + route.left_behind * LEFT_BEHIND_STOPS * bank.timing.stop_s
    return waiting_s + RIDING_WEIGHT * route.riding_s + busy_s


def _take_stock(bank: Bank, search: Search, moment: Moment) -> None:
    for floor in range(len(search.cover)):
        search.cover[floor] = 0.0
    for place in range(len(bank.cars)):
        for floor in range(len(search.cover)):
            search.nearness[place][floor] = 0.0
        _accept(bank, search, moment, place, _offer(bank, search, moment, place))


def _adopt(bank: Bank, search: Search, moment: Moment, landing: int) -> None:
    for place in range(len(bank.cars)):
        if not search.barred[place][landing]:
            bank.owner[landing] = place
            _accept(bank, search, moment, place, _offer(bank, search, moment, place))
            _move(bank, search, moment, landing, True)
            return


def _move(bank: Bank, search: Search, moment: Moment, landing: int, is_new: bool) -> int:
    """Try a call on every other car. Returns the number of routes walked."""
    owner = bank.owner[landing]
    bank.owner[landing] = NO_CAR
    without = _offer(bank, search, moment, owner)
    for place in range(len(bank.cars)):
        if place != owner and not search.barred[place][landing]:
            before = _standing(search, place)
            bank.owner[landing] = place
            offer = _offer(bank, search, moment, place)
            if _trade(bank, search, moment, owner, without, place, offer, is_new):
                owner, without = place, before
    bank.owner[landing] = owner
    return len(bank.cars)


def _swap(bank: Bank, search: Search, moment: Moment, landing: int) -> int:
    """Try exchanging a call with others. Returns the number of routes walked."""
    owner, walks = bank.owner, 0
    for partner in range(landing):
        one, other = owner[landing], owner[partner]
        if other in (UNLIT, NO_CAR, one):
            continue
        if search.barred[one][partner] or search.barred[other][landing]:
            continue
        owner[landing], owner[partner] = other, one
        offer, counter = _offer(bank, search, moment, one), _offer(bank, search, moment, other)
        if not _trade(bank, search, moment, one, offer, other, counter, False):
            owner[landing], owner[partner] = one, other
        walks += 2
    return walks


def _trade(
    bank: Bank,
    search: Search,
    moment: Moment,
    one: int,
    offer: Offer,
    other: int,
    counter: Offer,
    is_new: bool,
) -> bool:
    """Accept new routes for two cars, if everyone is better off for it."""
    stop_s = bank.timing.stop_s
    loss_s = offer[0] + counter[0] - search.price_s[one] - search.price_s[other]
    if loss_s > HOPELESS_STOPS * stop_s and not is_new:
        return False
    before_s, old, old_counter = _future_s(search), _standing(search, one), _standing(search, other)
    _accept(bank, search, moment, one, offer)
    _accept(bank, search, moment, other, counter)
    loss_s += (FUTURE_PEOPLE + FUTURE_STOPS * moment.crowd) * (_future_s(search) - before_s)
    if loss_s < (0.0 if is_new else -HYSTERESIS_STOPS * stop_s):
        return True
    _accept(bank, search, moment, one, old)
    _accept(bank, search, moment, other, old_counter)
    return False


def _park(bank: Bank, search: Search, moment: Moment, place: int) -> None:
    """Try the busiest floor, and those 1, 3, 7 and so on either side of where it is bound."""
    served, car, bound = search.served, bank.cars[place], search.last_floor[place]
    run_s, busiest, middle = bank.run_s[car.drive][car.reach], served[0], 0
    for rank in range(len(served)):
        busiest = served[rank] if search.share[served[rank]] > search.share[busiest] else busiest
        middle = rank if served[rank] <= bound else middle
    best, least_s = bound, inf
    for rank in range(len(served)):
        floor, steps = served[rank], abs(rank - middle)
        if steps & (steps + 1) == 0 or floor in (busiest, car.reach):
            _accept(bank, search, moment, place, _parked(bank, moment, place, floor))
            cost_s = _future_s(search) + PARKING_WEIGHT * run_s[floor]
            if floor == bound:
                cost_s -= PARKING_HYSTERESIS_STOPS * bank.timing.stop_s
            if cost_s < least_s:
                best, least_s = floor, cost_s
    search.parking[place] = best
    _accept(bank, search, moment, place, _parked(bank, moment, place, best))


def _offer(bank: Bank, search: Search, moment: Moment, place: int) -> Offer:
    route = estimate(bank, place, moment.now_s, END)
    if route.stops:
        return price_s(bank, moment, route), route.finish_s, route.last_floor
    if search.parking[place] == NO_FLOOR:
        return 0.0, route.finish_s, route.last_floor
    return _parked(bank, moment, place, search.parking[place])


def _parked(bank: Bank, moment: Moment, place: int, floor: int) -> Offer:
    car = bank.cars[place]
    return (
        0.0,
        max(car.leave_s + first_run_s(car, bank.run_s[car.drive], floor), moment.now_s),
        floor,
    )


def _standing(search: Search, place: int) -> Offer:
    return search.price_s[place], search.finish_s[place], search.last_floor[place]


def _accept(bank: Bank, search: Search, moment: Moment, place: int, offer: Offer) -> None:
    search.price_s[place], search.finish_s[place], search.last_floor[place] = offer
    _, finish_s, last_floor = offer
    stop_s, run_s = bank.timing.stop_s, bank.run_s[bank.cars[place].drive][last_floor]
    delay_s = max(finish_s - moment.now_s - HORIZON_STOPS * stop_s, 0.0) + DOUBT_STOPS * stop_s
    nearness, cover = search.nearness[place], search.cover
    for floor in range(len(cover)):
        wait_s = delay_s + run_s[floor]
        near = 1 / (wait_s * wait_s)
        cover[floor] += near - nearness[floor]
        nearness[floor] = near


def _future_s(search: Search) -> float:
    """The wait of the next person to call: a little less than the nearest car would take."""
    wait_s, share, cover = 0.0, search.share, search.cover
    for floor in range(len(cover)):
        wait_s += share[floor] / sqrt(cover[floor])
    return wait_s
