"""The route estimate: one car's sweeps through its calls, and what they mean for people.

numba may compile this module, `prices` and `search`, so they keep to numbers, tuples and tables.
Times are seconds on the controller's clock, and loads are people. A landing is a floor's index for
the way up, and that plus the number of floors for the way down.
"""

from typing import NamedTuple

from lift_model.signals import UP

UNLIT = -2
END = -1
# A car finishes the sweep that it is on, comes back, and sets out again for what it had passed.
SWEEPS = 3
# A second of waiting counts double for someone who has already waited this many stop times.
PATIENCE_STOPS = 10.0


class Timing(NamedTuple):
    door_s: float  # to open and to close
    dwell_s: float
    transfer_s: float
    stop_s: float  # all that one more stop adds to a trip


class CarState(NamedTuple):
    floor: int = 0  # where it stands, or where its run began
    leave_s: float = 0.0  # when it will leave there, or did
    direction: int = UP
    reach: int = 0
    is_moving: bool = False
    is_open: bool = False
    is_free: bool = False
    load: float = 0.0
    strangers: float = 0.0  # those of the load whose floors are not known yet
    car_calls: int = 0
    capacity: float = 0.0
    drive: int = 0


class Bank(NamedTuple):
    """All that an estimate reads. Cars are numbered by their place among those in service."""

    timing: Timing
    has_keypads: bool
    run_s: list[list[list[float]]]  # by drive, origin and destination
    cars: list[CarState]
    # By car, and then by `stop_index`.
    leaving: list[list[int]]  # car calls, and the floors of keypad requests
    booked: list[list[int]]  # people whose keypads showed this car
    # By landing.
    owner: list[int]  # the car that its lit button is given to, NO_CAR or UNLIT
    since_s: list[float]
    rate: list[float]  # people who come each second
    bound_beyond: list[float]  # how many of those going that way ride past this floor
    mean_goal: list[float]  # and the floor that they leave at, on average


class Route(NamedTuple):
    waiting_s: float  # of everyone whom it picks up, with long waits counting for more
    riding_s: float
    left_behind: float  # people, weighted in the same way
    finish_s: float
    last_floor: int
    stops: int


def landing_index(floors: int, floor: int, direction: int) -> int:
    return floor if direction == UP else floors + floor


def stop_index(floors: int, car: CarState, floor: int, direction: int) -> int:
    """Where in its three sweeps a car first comes to this floor, going this way."""
    if direction != car.direction:
        return floors + floor
    return floor if (floor - car.reach) * direction >= 0 else 2 * floors + floor


def first_run_s(car: CarState, run_s: list[list[float]], floor: int) -> float:
    """A moving car has to stop before it can turn back."""
    if car.is_moving and (floor - car.reach) * car.direction < 0:
        return run_s[car.floor][car.reach] + run_s[car.reach][floor]
    return run_s[car.floor][floor]


def estimate(bank: Bank, place: int, now_s: float, until: int) -> Route:
    """Walk a car through its stops, to the END or until it arrives for the call at a landing.

    This is the hot loop, which is why it is in one piece.
    """
    car, owner, has_keypads = bank.cars[place], bank.owner, bank.has_keypads
    door_s, dwell_s, transfer_s, stop_s = bank.timing
    run_s, leaving, booked = bank.run_s[car.drive], bank.leaving[place], bank.booked[place]
    floors, direction, first, capacity = len(run_s), car.direction, car.reach, car.capacity
    at, arrive_s, leave_s, has_stopped = car.floor, now_s, car.leave_s, car.is_open
    load, strangers, parties = car.load, car.strangers, car.car_calls
    waiting_s, riding_s, left_behind, stops = 0.0, 0.0, 0.0, 0
    for sweep in range(SWEEPS):
        side, end = landing_index(floors, 0, direction), floors if direction == UP else -1
        is_last, shift = sweep == SWEEPS - 1, sweep * floors - side
        if is_last and not has_keypads:
            end = car.reach  # only a keypad tells of a stop any further on
        for landing in range(side + first, side + end, direction):
            if owner[landing] != place and not leaving[landing + shift]:  # noqa: SIM102
                if not (has_keypads and booked[landing + shift]):
                    continue
            floor, is_called = landing - side, owner[landing] == place
            wanting, known = leaving[landing + shift], booked[landing + shift]
            if is_last and (floor - car.reach) * direction >= 0:
                is_called = False  # the first sweep has answered it
                if not wanting:
                    continue
            getting_off = 0.0
            if wanting and parties > 0:
                getting_off = (load - strangers) * wanting / parties
                parties -= wanting
            if strangers > 0.0:
                before, after = bank.bound_beyond[side + at], bank.bound_beyond[landing]
                staying = strangers * (after / before) if after < before else strangers
                getting_off, strangers = getting_off + strangers - staying, staying
            load -= getting_off

            is_new_stop = floor != at or not has_stopped
            if not has_stopped:
                arrive_s = max(leave_s + first_run_s(car, run_s, floor), now_s)
                riding_s += (load + getting_off) * (arrive_s - now_s)
            elif is_new_stop:
                arrive_s = leave_s + run_s[at][floor]
                riding_s += (load + getting_off) * run_s[at][floor]
            if landing == until and (is_called or known):
                return Route(waiting_s, riding_s, left_behind, arrive_s, floor, stops)

            crowd, urgency = 0.0, 1.0
            if known:
                waiting_s, parties = waiting_s + known * (arrive_s - now_s), parties + known
            if is_called:
                age_s = arrive_s - bank.since_s[landing]
                crowd = 1.0 + bank.rate[landing] * age_s
                urgency += age_s / (PATIENCE_STOPS * stop_s)
                waiting_s += age_s * (crowd + urgency) * 0.5
            getting_on = known + crowd
            if load + getting_on > capacity:
                getting_on = max(capacity - load, 0.0)
                left_behind += (known + crowd - getting_on) * urgency
                crowd = min(crowd, getting_on)
            strangers += crowd

            transfers_s = (getting_off + getting_on) * transfer_s
            if is_new_stop:
                leave_s = arrive_s + door_s + (dwell_s if dwell_s > transfers_s else transfers_s)
                riding_s += load * (leave_s - arrive_s)
            else:
                leave_s += transfers_s
            at, load, has_stopped, stops = floor, load + getting_on, True, stops + 1
        if strangers > 0.0:
            at, drop_s = _drop_off(bank, run_s, at, direction, strangers)
            arrive_s, leave_s = leave_s + drop_s - door_s, leave_s + drop_s
            riding_s += strangers * drop_s * 0.5
            load, strangers = max(load - strangers, 0.0), 0.0
        first, direction = end - direction, -direction
    if car.is_moving and not has_stopped:
        at, leave_s = car.reach, leave_s + run_s[at][car.reach]
    return Route(waiting_s, riding_s, left_behind, max(leave_s, now_s), at, stops)


def _drop_off(
    bank: Bank, run_s: list[list[float]], at: int, direction: int, strangers: float
) -> tuple[int, float]:
    """The farthest floor that these riders are likely to want, and the time to leave them there."""
    floors, timing = len(run_s), bank.timing
    mean = bank.mean_goal[landing_index(floors, at, direction)]
    end = floors - 1 if direction == UP else 0
    if strangers < 1.0:
        farthest = int(at + (mean - at) * strangers + 0.5)
    else:
        farthest = int(end + (mean - end) * 2 / (strangers + 1) + 0.5)
    stop_s = timing.door_s + max(timing.dwell_s, strangers * timing.transfer_s)
    return farthest, run_s[at][farthest] + min(strangers, 1.0) * stop_s
