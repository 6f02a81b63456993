"""How long a journey that began now would take, from where the cars are and who is waiting."""

from collections import Counter
from collections.abc import Iterable
from math import inf

from controller.car import Car
from controller.door import CLOSED, CLOSING
from hoistway.simulation import Simulation
from lift_model.signals import DOWN, NO_DIRECTION, UP
from plant_sim.world import Person

RECENT_JOURNEYS = 60
RECENT_MS = 300_000

# Where a stop comes in a car's round: its sweep (this one, the next or the third), then its place.
Place = tuple[int, int]


class Journey:
    """Floors are indexes, and `size` is in thousandths."""

    def __init__(self, simulation: Simulation, origin: int, destination: int, size: int) -> None:
        self._simulation = simulation
        self._doors = doors = simulation.building.doors
        self._origin, self._destination, self._size = origin, destination, size
        self._way = UP if destination > origin else DOWN
        self._each_s = doors.transfer_s / doors.simultaneous_transfers
        self._plain_stop_s = self._stop_s(1)
        self._getting_out_s = doors.open_s + doors.transfer_s

    def expected_s(self) -> float:
        """From arriving at the landing to having left the car. Infinite if no car can do it."""
        zone = self._simulation.building.zone_between(self._origin, self._destination)
        cars = [] if zone is None else self._simulation.controller.zones[zone.index].cars
        cars = [car for car in cars if car.rule.in_group and car.spec.capacity >= self._size]
        if not cars:
            return inf
        wait_s, ride_s = self._by_known_calls(cars)
        if all(car.calls or car.car_calls for car in cars):
            # In a busy bank, calls that are not yet made will be in the way, as they were of late.
            recent_wait_s, stretch = self._of_late(cars[0])
            wait_s = max(wait_s, recent_wait_s)
            ride_s = max(ride_s, stretch * self._alone_s(cars[0], self._origin, self._destination))
        return wait_s + ride_s

    def _by_known_calls(self, cars: list[Car]) -> tuple[float, float]:
        """The time until the door opens at the origin, and from then on. Cars take turns."""
        landing = self._simulation.plant.landings[cars[0].spec.zone][self._origin][self._way]
        loads = _carloads(landing.waiting, self._size, max(car.spec.capacity for car in cars))
        rounds, turn = divmod(len(loads) - 1, len(cars))
        wait_s, ride_s = sorted(self._by_car(car, loads[-1]) for car in cars)[turn]
        return wait_s + rounds * self._round_trip_s(cars[0], loads[0]), ride_s

    def _by_car(self, car: Car, company: list[Person]) -> tuple[float, float]:
        direction = car.direction if car.calls or car.car_calls or car.answered else NO_DIRECTION
        reach, origin = car.reach, self._origin
        start = _place(origin, self._way, reach, direction)
        stops = {
            _place(call.floor, call.direction, reach, direction): call.floor
            for call in (*car.calls, *car.car_calls.values())
        }
        before = [floor for place, floor in sorted(stops.items()) if place < start]
        later = {floor for place, floor in stops.items() if place > start}
        later.update(person.destination for person in company)
        between = [
            each for each in range(origin, self._destination, self._way)[1:] if each in later
        ]
        out_first = sum(person.destination == self._destination for person in company)
        ride_s = self._stop_s(len(company) + 1) + out_first * self._each_s + self._getting_out_s
        ride_s += self._through_s(car, origin, between, self._destination)
        return self._wait_s(car, before), ride_s

    def _wait_s(self, car: Car, stops: list[int]) -> float:
        running_s = self._through_s(car, car.floor, stops, self._origin)
        if car.door.state is CLOSING:
            return running_s + self._doors.close_s / 2
        is_leaving = running_s > 0 and car.door.state is not CLOSED
        return running_s + is_leaving * self._plain_stop_s / 2

    def _of_late(self, car: Car) -> tuple[float, float]:
        """The mean wait of recent journeys this way, and their rides over those of a lone rider."""
        journeys, now_ms = self._simulation.plant.world.journeys, self._simulation.now_ms
        specs = self._simulation.building.cars
        count = waits_ms = rides_ms = 0
        alone_s = 0.0
        for index in range(len(journeys))[-RECENT_JOURNEYS:]:
            _, origin, destination, _, by, arrived_ms, opened_ms, *_, left_ms = journeys.row(index)
            is_alike = (destination - origin) * self._way > 0 and specs[by].zone == car.spec.zone
            if is_alike and left_ms >= now_ms - RECENT_MS:
                count += 1
                waits_ms += opened_ms - arrived_ms
                rides_ms += left_ms - opened_ms
                alone_s += self._alone_s(car, origin, destination)
        return (waits_ms / 1000 / count, rides_ms / 1000 / alone_s) if count else (0.0, 1.0)

    def _alone_s(self, car: Car, origin: int, destination: int) -> float:
        return self._plain_stop_s + car.spec.run_s(origin, destination) + self._getting_out_s

    def _round_trip_s(self, car: Car, load: list[Person]) -> float:
        leaving = Counter(person.destination for person in load)
        floors = [self._origin, *sorted(leaving, reverse=self._way == DOWN), self._origin]
        stops_s = sum(map(self._stop_s, [len(load), *leaving.values()]))
        return stops_s + sum(map(car.spec.run_s, floors, floors[1:]))

    def _through_s(self, car: Car, start: int, stops: list[int], end: int) -> float:
        runs_s = sum(map(car.spec.run_s, [start, *stops], [*stops, end]))
        return runs_s + len(stops) * self._plain_stop_s

    def _stop_s(self, people: int) -> float:
        doors = self._doors
        crossing_s = doors.transfer_s + (people - 1) * self._each_s
        return doors.open_s + max(doors.dwell_s, crossing_s) + doors.close_s


def _carloads(waiting: Iterable[Person], size: int, capacity: int) -> list[list[Person]]:
    """Those who are waiting, by the carload. The last has room for someone of this size."""
    loads: list[list[Person]] = [[]]
    room = capacity
    for person in waiting:
        if person.size > room:
            loads.append([])
            room = capacity
        loads[-1].append(person)
        room -= person.size
    return loads if size <= room else [*loads, []]


def _place(floor: int, way: int, reach: int, direction: int) -> Place:
    if way != -direction and (floor - reach) * direction >= 0:
        return 0, floor * direction
    return (2, floor * direction) if way == direction else (1, -floor * direction)
