"""Seeded buildings and passengers, for property tests."""

import random

from hoistway import Arrival, Building


def random_building(rng: random.Random, dispatcher: str) -> Building:
    floors = rng.choice([2, 3, 5, 8, 12, 20, 40, 100])
    cars = rng.choice([1, 1, 2, 3, 4, 8, 16])
    tables = {
        "building": {
            "floors": floors,
            "floor_height_m": [rng.choice([2.8, 3.5, 6.0]) for _ in range(floors - 1)],
            "entrances": [rng.randrange(floors)],
            "lanterns": dispatcher == "destination" or rng.random() < 0.8,
        },
        "cars": {"count": cars, "capacity": rng.choice([3, 4, 8, 20])},
        "motion": _motion(rng) | {"down": rng.choice([{}, {"speed_m_s": 0.8}])},
        "doors": {
            "open_s": rng.choice([0, 1.5, 3]),
            "close_s": rng.choice([0, 2, 3]),
            "dwell_s": rng.choice([0, 2, 4]),
            "transfer_s": rng.choice([0, 1.2, 5]),
            "simultaneous_transfers": rng.choice([1, 1, 2, 3]),
            "reopen_on_call": rng.random() < 0.5,
        },
        "control": {
            "dispatcher": dispatcher,
            "trip_plan": rng.choice(["dynamic"] * 2 + ["locked"]),
        },
    }
    if rng.random() < 0.3:
        tables["control"]["return_home_after_s"] = rng.choice([0, 30])
    if cars > 1 and rng.random() < 0.4:
        tables["car"] = {str(cars): {"capacity": 1, "motion": {"speed_m_s": 1.0}}}
    if cars > 2 and floors > 4 and rng.random() < 0.4:
        tables.setdefault("car", {})["1"] = {"floors": [0, f"{floors // 2}..{floors - 1}"]}
    return Building(tables)


def random_arrivals(rng: random.Random, building: Building, count: int) -> list[Arrival]:
    """From a trickle to everyone at once, which is far more than the cars can hold."""
    span_ms = count * rng.choice([1, 500, 5000, 60_000])
    arrivals = []
    for _ in range(count):
        origin, destination = rng.sample(range(building.floors.count), 2)
        if rng.random() < 0.4 and destination != building.entrances[0]:
            origin = building.entrances[0]
        size = rng.choice([1000, 1000, 1000, 500, 3000])
        arrivals.append(Arrival(rng.randrange(span_ms), origin, destination, size))
    return arrivals


def _motion(rng):
    if rng.random() < 0.3:
        return {"per_floor_s": rng.choice([1, 5]), "accelerate_s": rng.choice([0, 2])}
    motion = {"speed_m_s": rng.choice([0.6, 1.6, 6.0]), "acceleration_m_s2": rng.choice([0.5, 1.2])}
    extras = {"jerk_m_s3": 0.7, "deceleration_m_s2": 0.8, "start_delay_s": 0.7, "turn_s": 1.0}
    return motion | {key: value for key, value in extras.items() if rng.random() < 0.4}
