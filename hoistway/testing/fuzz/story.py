"""Random steps for a building: people who come, and things that go wrong meanwhile."""

from collections.abc import Callable, Iterator
from operator import itemgetter
from random import Random
from typing import Any

from hoistway.testing.conditions import as_written
from lift_model.building import Building, CarSpec
from lift_model.rides import room_by_floor
from lift_model.signals import DIRECTION_NAMES, DOWN, LOAD_UNIT, UP, Key
from plant_sim.faults import FaultKind

Step = dict[str, Any]

# Moments at which a race is most likely.
MOMENTS = ("moving", "between_floors", "door_opening", "door_open", "door_closing", "door_closed")
# A bad link must be stepped at every beat, so these last only long enough to matter.
LONGEST_LINK_FAULT_S = 12


def span_s(building: Building) -> float:
    """About one round trip with a few stops, for the slowest car."""
    doors, top = building.doors, building.floors.count - 1
    stop_s = doors.open_s + doors.dwell_s + doors.close_s + doors.transfer_s
    return max(car.run_s(0, top) + car.run_s(top, 0) for car in building.cars) + 4 * stop_s + 5


class Story:
    def __init__(self, random: Random, building: Building) -> None:
        self._random = random
        self._building = building
        # In some stories everything happens at once.
        self._span_s = span_s(building) * random.choice([0.1, 0.3, 1])
        self._disturbances: list[Callable[[CarSpec], Iterator[Step]]] = [
            *[self._fault] * 8,
            *[self._key] * 3,
            *[self._fire, self._link] * 2,
            *(self._restart, self._door_button, self._reservation, self._reset),
        ]

    def start(self) -> list[float]:
        """Usually at home, but sometimes wherever a power cut left each car."""
        random, top = self._random, self._building.floors.count - 1
        is_scattered = random.random() < 0.15
        return [round(random.uniform(0, top), 2) for _ in self._building.cars if is_scattered]

    def steps(self) -> list[Step]:
        random, cars = self._random, self._building.cars
        steps = [step for _ in range(random.randint(1, 6)) for step in self._party()]
        steps += [self._press(random.choice(cars)) for _ in range(random.randint(0, 3))]
        # Trouble gathers on one car, since it is faults that meet which find mistakes.
        unlucky = random.choice(cars)
        for _ in range(random.choice([0, 1, 2, 2, 3, 4, 6, 9])):
            car = unlucky if random.random() < 0.6 else random.choice(cars)
            steps += self._in_time(random.choice(self._disturbances)(car), car)
        return sorted(steps, key=itemgetter("at_s"))

    def _in_time(self, steps: Iterator[Step], car: CarSpec) -> Iterator[Step]:
        """The first at some time or moment, and the others later."""
        random, at_s = self._random, self._time_s()
        for number, step in enumerate(steps):
            if number == 0 and "when" not in step and random.random() < 0.4:
                step["when"] = {"is": random.choice(MOMENTS), "car": car.index + 1}
            yield step | {"at_s": round(at_s, 3)}
            is_costly = step["do"] == "spoil_link" and "cut" not in step
            longest_s = LONGEST_LINK_FAULT_S if is_costly else span_s(self._building)
            at_s += longest_s * random.choice([0.002, 0.05, 0.3, 1]) * random.random()

    def _time_s(self) -> float:
        return round(self._random.uniform(0, self._span_s), self._random.choice([0, 3]))

    def _floor(self, floor: int) -> int | str:
        return as_written(self._building.floors.labels[floor])

    # People.

    def _party(self) -> Iterator[Step]:
        random, at_s = self._random, self._time_s()
        origin = random.choice(random.choice(self._building.cars).floors)
        rooms = list(room_by_floor(self._building, origin).items())
        for _ in range(random.choice([1, 1, 1, 2, 5])):
            destination, room = random.choice(rooms)
            usual = min(room, max(LOAD_UNIT, room // 20))
            size = usual if random.random() < 0.8 else random.choice([room, -(-room // 2)])
            yield {
                "do": "add_passenger",
                "origin": self._floor(origin),
                "destination": self._floor(destination),
                "size": size / LOAD_UNIT,
                "at_s": at_s,
            }

    def _press(self, car: CarSpec) -> Step:
        """By someone who then walks away."""
        button = self._button(car)
        if "direction" in button:
            return {"do": "press_hall", **button, "zone": car.zone + 1, "at_s": self._time_s()}
        return {"do": "press_car", **button, "car": car.index + 1, "at_s": self._time_s()}

    def _button(self, car: CarSpec) -> Step:
        floor, direction = self._random.choice(car.floors), self._random.choice([UP, DOWN, 0])
        if direction and self._building.zones[car.zone].has_button(floor, direction):
            return {"floor": self._floor(floor), "direction": DIRECTION_NAMES[direction]}
        return {"floor": self._floor(floor)}

    # Disturbances.

    def _fault(self, car: CarSpec) -> Iterator[Step]:
        random = self._random
        kind = random.choice(list(FaultKind))
        fault: Step = {"fault": kind.value, "car": car.index + 1}
        if kind.startswith("sensor"):
            fault["floor"] = self._floor(random.randrange(self._building.floors.count))
        elif kind.startswith("button"):
            fault |= self._button(car)
        elif kind is FaultKind.LIMIT_STUCK:
            fault["direction"] = random.choice(["up", "down"])
        # A load cannot get into a closed car.
        is_open = {"when": {"is": "door_open", "car": car.index + 1}}
        yield {"do": "inject", **fault, **(is_open if kind is FaultKind.OVERLOAD else {})}
        yield {"do": "clear", **fault}

    def _key(self, car: CarSpec) -> Iterator[Step]:
        key = {"do": "turn_key", "key": self._random.choice(list(Key)).name.lower()}
        yield key | {"car": car.index + 1}
        yield key | {"car": car.index + 1, "on": False}

    def _fire(self, _: CarSpec) -> Iterator[Step]:
        for to in self._random.choice([["main"], ["alternate"], ["main", "alternate"]]):
            yield {"do": "fire_recall", "to": to}
        yield {"do": "fire_recall", "to": "off"}

    def _link(self, _: CarSpec) -> Iterator[Step]:
        random = self._random
        ways: dict[str, object] = {
            "delay_ms": random.choice([5, 40, 90, 300]),
            "jitter_ms": random.choice([10, 60, 250]),
            **{way: random.choice([0.05, 0.3, 0.7]) for way in ("drop", "duplicate", "corrupt")},
            "cut": True,
        }
        yield {"do": "spoil_link", **dict(random.sample(list(ways.items()), random.randint(1, 2)))}
        yield {"do": "mend_link"}

    def _restart(self, _: CarSpec) -> Iterator[Step]:
        yield {"do": "kill_controller"}
        yield {"do": "restart_controller"}

    def _door_button(self, car: CarSpec) -> Iterator[Step]:
        button = {"button": self._random.choice(["open", "close"]), "car": car.index + 1}
        is_held = self._random.random() < 0.5
        yield {"do": "press_door", **button, "hold": is_held}
        yield {"do": "release_door" if is_held else "press_door", **button}

    def _reservation(self, car: CarSpec) -> Iterator[Step]:
        """A robot that may hold the door, and never says goodbye."""
        random, number = self._random, car.index + 1
        yield {"do": "reserve", "seconds": round(random.random() * self._span_s, 1), "car": number}
        floor = self._floor(random.choice(car.floors))
        yield {"do": random.choice(["press_car", "park"]), "floor": floor, "car": number}
        yield {"do": "hold_door", "car": number}

    def _reset(self, car: CarSpec) -> Iterator[Step]:
        """By someone who has not looked for the cause."""
        yield {"do": "reset", "car": car.index + 1}
