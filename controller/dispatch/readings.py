"""Turns what the sensors say of the cars into the tables that the route estimate reads."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import inf

from controller.dispatch.base import CarView
from controller.dispatch.route import UNLIT, Bank, CarState, Timing, stop_index
from controller.door import CLOSED, OPEN, OPENING
from lift_model.building import Building, CarSpec, ZoneSpec
from lift_model.rides import MOST_PEOPLE_IN_A_CAR
from lift_model.signals import DOWN, LOAD_UNIT, NO_DIRECTION, UP

# Until people have been weighed, in a building whose capacity is too large to be a head count.
PERSON_KG = 75
# A person's size is the mean of about this many.
WEIGHED_PEOPLE = 100
# A door that has stood open longer than this is held or blocked, and expected to stay so.
LONGEST_STOP_S = 45.0


@dataclass(slots=True)
class Stop:
    """What is known of the people at a car's present or last stop."""

    departed_ms: int = -1  # when the run to it began
    landing: int = UNLIT  # the one whose call it answered
    expected: float = 0.0
    boarded: int = 0
    held_since_s: float = inf


@dataclass(slots=True)
class _Written:
    """What a car's row of `leaving` was last drawn from, and the places in it that were set."""

    direction: int = NO_DIRECTION
    floors: set[int] = field(default_factory=set)
    stops: list[int] = field(default_factory=list)


class Readings:
    def __init__(self, building: Building, zone: ZoneSpec) -> None:
        self.floors = floors = building.floors.count
        self._doors, self._has_keypads = building.doors, building.has_keypads
        alike = {(car.drive[UP], car.drive[DOWN]): car for car in zone.cars}
        self._drive = {c.index: [*alike].index((c.drive[UP], c.drive[DOWN])) for c in zone.cars}
        self._written = [_Written() for _ in zone.cars]
        self._stops = {car.index: Stop() for car in zone.cars}
        self._keyed_riders: dict[int, dict[int, int]] = {car.index: {} for car in zone.cars}
        is_people = max(car.capacity for car in zone.cars) <= MOST_PEOPLE_IN_A_CAR * LOAD_UNIT
        self.person = float(LOAD_UNIT if is_people else PERSON_KG * LOAD_UNIT)
        self._weighed = 0
        self._run_s = [_run_table(car, floors) for car in alike.values()]
        self.bank = Bank(
            timing=_timing(building, zone.cars[0]),
            has_keypads=building.has_keypads,
            run_s=self._run_s,
            cars=[CarState() for _ in zone.cars],
            leaving=[[0] * (3 * floors) for _ in zone.cars],
            booked=[[0] * (3 * floors) for _ in zone.cars],
            owner=[UNLIT] * (2 * floors),
            since_s=[0.0] * (2 * floors),
            rate=[0.0] * (2 * floors),
            bound_beyond=[0.0] * (2 * floors),
            mean_goal=[0.0] * (2 * floors),
        )

    def run_s(self, car: CarView) -> list[list[float]]:
        """By origin and destination."""
        return self._run_s[self._drive[car.index]]

    def stop_of(self, car: CarView) -> Stop:
        stop = self._stops[car.index]
        if stop.departed_ms != car.motion.departed_ms:
            stop = self._stops[car.index] = Stop(car.motion.departed_ms)
        return stop

    def weigh(self, size: int) -> None:
        self._weighed = min(self._weighed + 1, WEIGHED_PEOPLE)
        self.person += (size - self.person) / self._weighed

    def count_keyed_rider(self, car: CarView, goal: int) -> None:
        """With no load sensor, the keypads still tell how many are bound for each floor."""
        riders = self._keyed_riders[car.index]
        riders[goal] = riders.get(goal, 0) + 1 if goal in car.car_calls else 1
        self.stop_of(car).boarded += 1

    def held_s(self, now_s: float, car: CarView) -> float:
        """How long its door has been open beyond any normal stop."""
        is_open = car.door.state is OPEN
        return max(now_s - car.door.since_ms / 1000 - LONGEST_STOP_S, 0.0) if is_open else 0.0

    def has_room(self, car: CarView) -> bool:
        load = car.load
        return load is None or load + 0.9 * self.person <= car.spec.capacity or not car.car_calls

    def read(self, bank: Bank, now_s: float, cars: Sequence[CarView]) -> None:
        states = bank.cars
        for place, car in enumerate(cars):
            states[place] = state = self._state(now_s, car)
            written, floors = self._written[place], car.car_calls.keys()
            if floors != written.floors or state.direction != written.direction:
                written.direction, written.floors = state.direction, set(floors)
                self._write_stops(bank.leaving[place], state, written)

    def forget(self, place: int) -> None:
        """Someone else has cleared this car's row of `leaving`."""
        self._written[place].direction = NO_DIRECTION

    def _write_stops(self, leaving: list[int], state: CarState, written: _Written) -> None:
        while written.stops:
            leaving[written.stops.pop()] = 0
        for floor in written.floors:
            is_ahead = (floor - state.reach) * state.direction >= 0
            direction = state.direction if is_ahead else -state.direction
            stop = stop_index(self.floors, state, floor, direction)
            leaving[stop] = 1
            written.stops.append(stop)

    def _state(self, now_s: float, car: CarView) -> CarState:
        car_calls, sensed, door = len(car.car_calls), car.load, car.door.state
        load = self._riders(car) if sensed is None else sensed / self.person
        capacity, strangers = max(car.spec.capacity / self.person, 1.0), 0.0
        reach, leave_s, is_moving = car.reach, now_s, car.is_moving
        floor = car.motion.origin if is_moving else car.floor
        is_open = door is OPEN or door is OPENING
        if is_moving:
            leave_s = car.motion.departed_ms / 1000
        elif is_open:
            leave_s, load, strangers = self._finish_stop(now_s, car, load, capacity)
        elif door is not CLOSED:
            leave_s = max(car.door.since_ms / 1000 + self._doors.close_s, now_s)
        if floor < 0 or not 0 <= reach < self.floors:  # it has yet to find a floor
            floor = reach = max(car.floor, 0)
        is_free, drive = door is CLOSED and not car_calls, self._drive[car.index]
        return CarState(
            floor, leave_s, car.direction or UP, reach, is_moving, is_open, is_free,
            load, strangers, car_calls, capacity, drive,
        )  # fmt: skip

    def _riders(self, car: CarView) -> float:
        keyed = self._keyed_riders[car.index]
        return float(sum(keyed.get(floor, 1) for floor in car.car_calls))

    def _finish_stop(
        self, now_s: float, car: CarView, load: float, capacity: float
    ) -> tuple[float, float, float]:
        """When an open car will leave, its load then, and how many of those have yet to press."""
        doors, stop, car_calls = self._doors, self.stop_of(car), len(car.car_calls)
        is_opening, since_s = car.door.state is OPENING, car.door.since_ms / 1000
        if stop.boarded:
            getting_off = 0.0
        elif car_calls and car.direction == (UP if car.floor > car.motion.origin else DOWN):
            getting_off = load / (car_calls + 1) if is_opening else 0.0
        else:
            getting_off = load  # its sweep ends here
        getting_on = 0.0
        if car.answered:
            getting_on = max(stop.expected - stop.boarded, 0.0 if car_calls else 1.0)
        load -= getting_off
        getting_on = min(getting_on, max(capacity - load, 0.0))
        transfers_s = (getting_off + getting_on) * doors.transfer_s / doors.simultaneous_transfers
        if is_opening:
            closing_s = max(since_s + doors.open_s, now_s) + max(doors.dwell_s, transfers_s)
        else:
            closing_s = max(since_s + doors.dwell_s, now_s + transfers_s + self.held_s(now_s, car))
        return (
            closing_s + doors.close_s,
            load + getting_on,
            0.0 if self._has_keypads else getting_on,
        )


def _run_table(car: CarSpec, floors: int) -> list[list[float]]:
    return [[car.run_s(origin, goal) for goal in range(floors)] for origin in range(floors)]


def _timing(building: Building, car: CarSpec) -> Timing:
    doors, top = building.doors, building.floors.count - 1
    transfer_s, door_s = (
        doors.transfer_s / doors.simultaneous_transfers,
        doors.open_s + doors.close_s,
    )
    far = min(2, top)
    braking_s = car.run_s(0, 1) + car.run_s(1, far) - car.run_s(0, far)
    stop_s = door_s + max(doors.dwell_s, transfer_s) + braking_s
    return Timing(door_s, doors.dwell_s, transfer_s, max(stop_s, 1.0))
