"""What the page is told: a building's fixed layout once, and then frames of what can be seen."""

from bisect import bisect_right
from collections import deque
from itertools import islice
from typing import Any, NamedTuple

from controller.group import Controller
from hoistway.overview import Lit
from hoistway.panel import faults
from hoistway.panel.reckoning import Reckoning
from lift_model.alarms import LATCHED, describe
from lift_model.building import Building
from lift_model.signals import LOAD_UNIT, NO_CAR, NO_DIRECTION, CarButton, Keypad
from plant_sim.plant import Plant

# Frames stay small, and quick to make, however long the queues are.
MOST_REQUESTS = 30
MOST_PEOPLE_A_LANDING = 10
MOST_VIOLATIONS = 3
RECENT_WAITS = 48
MOST_JOURNEYS_A_FRAME = 2000

Frame = dict[str, Any]


class Mind(NamedTuple):
    """What only the controller knows: each car's state and plan, and who has each hall call."""

    states: list[str]
    plans: list[list[int]]
    given: dict[tuple[int, int, int], int]

    @classmethod
    def of(cls, controller: Controller) -> "Mind":
        return cls(
            [car.motion.state.value for car in controller.cars],
            [list(car.plan) for car in controller.cars],
            {
                (zone.spec.index, *landing): calls[None].car
                for zone in controller.zones
                for landing, calls in zone.hall_calls.at.items()
                if None in calls
            },
        )


def layout(building: Building) -> Frame:
    return {
        "name": building.name,
        "dispatcher": building.control.dispatcher,
        "floors": building.floors.labels,
        "entrances": building.entrances,
        "fire_floors": [building.fire_floor, building.alternate_fire_floor],
        "has_keypads": building.has_keypads,
        "has_lanterns": building.has_lanterns,
        "zones": [
            {"floors": zone.floors, "cars": [car.index for car in zone.cars]}
            for zone in building.zones
        ],
        "cars": [{"zone": car.zone, "capacity": car.capacity / LOAD_UNIT} for car in building.cars],
        "faults": faults.MENU,
    }


def frame(lift: Reckoning, now_ms: int, mind: Mind | None) -> Frame:
    building = lift.building
    cars = [_car(lift, now_ms, car.index) for car in building.cars]
    if mind is not None:
        for car, state, plan in zip(cars, mind.states, mind.plans, strict=True):
            car |= {"state": state, "plan": plan}
    oldest = islice(lift.calls.values(), MOST_REQUESTS)
    return {
        "time_ms": now_ms,
        "cars": cars,
        "hall_lamps": lift.hall_lamps,
        "requests": [_request(lit, mind) for lit in oldest],
        "request_count": len(lift.calls),
        "recall": lift.recall,
        "alarms": [
            {"text": describe(each, building), "car": each.car, "latched": each.trouble in LATCHED}
            for each in lift.alarms.values()
        ],
    }


class PlantSight:
    """What only the plant knows: true positions, people, their waits, faults and violations."""

    def __init__(self, plant: Plant) -> None:
        self._plant = plant
        self._landings = plant.all_landings()
        self._counted = self._total_ms = self._longest_ms = 0
        self._recent_s: deque[float] = deque(maxlen=RECENT_WAITS)

    def add_to(self, seen: Frame) -> Frame:
        plant, building = self._plant, self._plant.building
        for shown, car in zip(seen["cars"], plant.cars, strict=True):
            shown["at"] = _in_floors(building, car.motor.position_m())
            shown["open"] = round(car.door.openness(), 3)
            shown["riders"] = len(car.riders)
        violations = plant.monitors.violations
        return seen | {
            "queues": self._queues(),
            "waits": self._waits(),
            "faults": [
                {"text": faults.describe(fault, building), "fault": fault}
                for fault in plant.faults.active
            ],
            "violations": [each.describe(building) for each in violations[-MOST_VIOLATIONS:]],
            "violation_count": len(violations),
        }

    def _queues(self) -> list[Frame]:
        return [
            {
                "zone": landing.zone,
                "floor": landing.floor,
                "count": len(landing.waiting),
                "first": [
                    (person.arrived_ms, person.destination)
                    for person in islice(landing.waiting, MOST_PEOPLE_A_LANDING)
                ],
            }
            for landing in self._landings
            if landing.waiting
        ]

    def _waits(self) -> Frame:
        journeys = self._plant.world.journeys
        arrived, boarded = map(journeys.columns.index, ("arrived_ms", "boarded_ms"))
        for row in map(journeys.row, range(self._counted, len(journeys))[:MOST_JOURNEYS_A_FRAME]):
            wait_ms = row[boarded] - row[arrived]
            self._counted += 1
            self._total_ms += wait_ms
            self._longest_ms = max(self._longest_ms, wait_ms)
            self._recent_s.append(wait_ms / 1000)
        return {
            "served": self._counted,
            "mean_s": self._total_ms / 1000 / (self._counted or 1),
            "longest_s": self._longest_ms / 1000,
            "recent_s": list(self._recent_s),
        }


def _car(lift: Reckoning, now_ms: int, index: int) -> Frame:
    car, shaft = lift.cars[index], lift.shafts[index]
    return {
        "at": _in_floors(lift.building, shaft.position_m(now_ms)) if shaft.is_known else None,
        "open": round(lift.doors[index].openness(now_ms), 3),
        "is_held_open": car.is_held_open,
        "floor": car.floor,
        "arrow": car.arrow,
        "lantern": car.lantern,
        "mode": None if car.mode is None else car.mode.name.lower(),
        "load": None if car.load is None else car.load / LOAD_UNIT,
        "lamps": sorted(car.lamps),
        "keys": sorted(car.keys),
    }


def _request(lit: Lit, mind: Mind | None) -> Frame:
    call = lit.call
    request = {"floor": call.floor, "since_ms": lit.since_ms, "direction": NO_DIRECTION}
    if isinstance(call, CarButton):
        return request | {"car": call.car}
    if isinstance(call, Keypad):
        return request | {"car": call.car, "destination": call.destination}
    car = mind.given.get((call.zone, call.floor, call.direction), NO_CAR) if mind else NO_CAR
    return request | {"car": car, "direction": call.direction}


def _in_floors(building: Building, position_m: float) -> float:
    """Floors are drawn equally tall, so 2.5 is halfway from the third to the fourth."""
    levels_m, gaps_m = building.floors.levels_m, building.floors.gaps_m
    below = min(max(bisect_right(levels_m, position_m) - 1, 0), len(gaps_m) - 1)
    return round(below + (position_m - levels_m[below]) / gaps_m[below], 3)
