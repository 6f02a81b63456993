"""The forecast's search: move and swap hall calls, and park free cars, while the price falls."""

from collections.abc import Callable

from controller.dispatch.prices import (
    Moment,
    Offer,
    Search,
    accept,
    future_loss_s,
    make_offer,
    parked,
    standing,
)
from controller.dispatch.route import UNLIT, Bank
from lift_model.signals import NO_CAR, NO_FLOOR

# Those yet to call count as this many people, and as the arrivals of this many stop times.
FUTURE_PEOPLE, FUTURE_STOPS = 0.25, 0.45
# A change must save this much.
HYSTERESIS_STOPS = 0.03
# One that loses this much on the routes is not worth pricing for those yet to call.
HOPELESS_STOPS = 0.2
# Parking has a price for each second of the run, and for changing its mind.
PARKING_WEIGHT, PARKING_HYSTERESIS_STOPS = 0.008, 0.006
# One search reviews old calls until it has walked about this many stops, and the next goes on from
# there. That bounds its time, however many calls are lit. Passing floors is a little work too.
WORK_STOPS, FLOORS_PER_STOP = 700, 12
SWAP_PARTNERS = 6


Decide = Callable[[Bank, Search, Moment, int], int]


def decide(bank: Bank, search: Search, moment: Moment, resume: int) -> int:
    """Give each lit landing an owner and each free car a floor. Returns where to resume."""
    landings = len(bank.owner)
    _take_stock(bank, search, moment)
    for landing in range(landings):
        if bank.owner[landing] == NO_CAR:
            _adopt(bank, search, moment, landing)
    walks = _walks_allowed(bank, search)
    for _ in range(landings):
        resume = (resume + 1) % landings
        if bank.owner[resume] >= 0:
            walks -= _move(bank, search, moment, resume, False)
            walks -= _swap(bank, search, moment, resume)
            if walks <= 0:
                break
    for place in range(len(bank.cars)):
        has_no_call = search.price_s[place] == 0
        if moment.parks and bank.cars[place].is_free and has_no_call:
            _park(bank, search, moment, place)
        else:
            search.parking[place] = NO_FLOOR
    return resume


def _take_stock(bank: Bank, search: Search, moment: Moment) -> None:
    for floor in range(len(search.cover)):
        search.cover[floor] = 0.0
    for place in range(len(bank.cars)):
        for floor in range(len(search.cover)):
            search.nearness[place][floor] = 0.0
        accept(bank, search, moment, make_offer(bank, search, moment, place))


def _walks_allowed(bank: Bank, search: Search) -> float:
    stops = 0
    for place in range(len(bank.cars)):
        stops += bank.cars[place].car_calls
    for owner in bank.owner:
        stops += owner != UNLIT
    return WORK_STOPS / (stops / len(bank.cars) + len(search.share) / FLOORS_PER_STOP)


def _adopt(bank: Bank, search: Search, moment: Moment, landing: int) -> None:
    for place in range(len(bank.cars)):
        if not search.barred[place][landing]:
            bank.owner[landing] = place
            accept(bank, search, moment, make_offer(bank, search, moment, place))
            _move(bank, search, moment, landing, True)
            return


def _move(bank: Bank, search: Search, moment: Moment, landing: int, is_new: bool) -> int:
    """Try a call on every other car. Returns the number of routes walked."""
    owner = bank.owner[landing]
    bank.owner[landing] = NO_CAR
    without = make_offer(bank, search, moment, owner)
    for place in range(len(bank.cars)):
        if place != owner and not search.barred[place][landing]:
            before = standing(search, place)
            bank.owner[landing] = place
            if _trade(
                bank, search, moment, without, make_offer(bank, search, moment, place), is_new
            ):
                owner, without = place, before
    bank.owner[landing] = owner
    return len(bank.cars)


def _swap(bank: Bank, search: Search, moment: Moment, landing: int) -> int:
    """Try exchanging a call with those nearest to it. Returns the number of routes walked."""
    owner, barred, walks = bank.owner, search.barred, 0
    for partner in range(landing - 1, -1, -1):
        one, other = owner[landing], owner[partner]
        if other < 0 or other == one or barred[one][partner] or barred[other][landing]:
            continue
        owner[landing], owner[partner] = other, one
        offer, counter = (
            make_offer(bank, search, moment, one),
            make_offer(bank, search, moment, other),
        )
        if not _trade(bank, search, moment, offer, counter, False):
            owner[landing], owner[partner] = one, other
        walks += 2
        if walks == 2 * SWAP_PARTNERS:
            break
    return walks


def _trade(
    bank: Bank, search: Search, moment: Moment, offer: Offer, counter: Offer, is_new: bool
) -> bool:
    """Accept new routes for two cars, if everyone is better off for it."""
    stop_s, prices_s = bank.timing.stop_s, search.price_s
    loss_s = offer.price_s + counter.price_s - prices_s[offer.place] - prices_s[counter.place]
    if loss_s > HOPELESS_STOPS * stop_s and not is_new:
        return False
    people_to_come = FUTURE_PEOPLE + FUTURE_STOPS * moment.crowd
    loss_s += people_to_come * future_loss_s(bank, search, moment, offer, counter)
    if loss_s >= (0.0 if is_new else -HYSTERESIS_STOPS * stop_s):
        return False
    accept(bank, search, moment, offer)
    accept(bank, search, moment, counter)
    return True


def _park(bank: Bank, search: Search, moment: Moment, place: int) -> None:
    """Try the busiest floor, and those 1, 3, 7 and so on either side of where it is bound."""
    served, car, best = search.served, bank.cars[place], standing(search, place)
    run_s, busiest, middle = bank.run_s[car.drive][car.reach], served[0], 0
    for rank, floor in enumerate(served):
        busiest = floor if search.share[floor] > search.share[busiest] else busiest
        middle = rank if floor <= best.last_floor else middle
    present = best
    least_s = (
        PARKING_WEIGHT * run_s[best.last_floor] - PARKING_HYSTERESIS_STOPS * bank.timing.stop_s
    )
    for rank, floor in enumerate(served):
        steps = abs(rank - middle)
        is_tried = steps & (steps + 1) == 0 or floor in (busiest, car.reach)
        if is_tried and floor != present.last_floor:
            offer = parked(bank, moment, place, floor)
            loss_s = future_loss_s(bank, search, moment, offer, present)
            if loss_s + PARKING_WEIGHT * run_s[floor] < least_s:
                best, least_s = offer, loss_s + PARKING_WEIGHT * run_s[floor]
    search.parking[place] = best.last_floor if best != present else served[middle]
    accept(bank, search, moment, best)
