"""Random building files: from a tabletop model to a fast bank with zones and mixed cars."""

from collections.abc import Sequence
from random import Random
from typing import Any

from controller.dispatch import BUILT_IN
from lift_model.building import with_settings
from lift_model.sections import MAX_FLOORS

Tables = dict[str, Any]


def random_building(random: Random, settings: dict[str, Any]) -> Tables:
    """With these dotted keys set. The rest is drawn to suit any floors or count of cars."""
    floors, cars = random.choice([2, 3, 4, 4, 6, 6, 9, 14]), random.choice([1, 1, 2, 2, 3, 4])
    labels, cars = _labels(settings, floors), _count(settings, "cars.count", cars)
    height_m = random.choice([0.2, 3.0, 3.5, 4.2])
    layout: Tables = {"floors": len(labels), "floor_height_m": height_m}
    if random.random() < 0.3:
        shares = [random.choice([0.8, 1, 1, 2.5]) for _ in labels[1:]]
        layout["floor_height_m"] = [round(height_m * share, 3) for share in shares]
    layout |= _some(random, lanterns=[False], entrances=[[random.choice(labels)]])
    tables = {
        "building": layout,
        "cars": {"count": cars, "capacity": random.choice([1, 2, 4, 8, 13])},
        "car": _differences(random, labels, cars, height_m),
        "motion": _motion(random, height_m),
        "doors": _some(
            random,
            open_s=[0, 0.5, 3],
            close_s=[0, 0.5, 4],
            dwell_s=[0, 1, 5],
            transfer_s=[0, 0.4, 5],
            simultaneous_transfers=[2, 3],
            reopen_on_call=[False],
            nudge=[False],
            nudge_after_s=[2, 8],
        ),
        "control": {
            "dispatcher": random.choice(list(BUILT_IN)),
            **_some(random, trip_plan=["locked"], return_home_after_s=[0, 5, 30]),
            **({"keypads": True} if random.random() < 0.05 else {}),
        },
        "safety": _some(
            random,
            fire_floor=labels,
            alternate_fire_floor=labels,
            retry_stalled_after_s=[3, 20],
            stuck_button_s=[5],
            lease_ms=[100, 400],
        ),
    }
    return with_settings(tables, settings)


def _labels(settings: dict[str, Any], drawn_count: int) -> Sequence[object]:
    given = settings.get("building.floors")
    if isinstance(given, list) and len(given) >= 2:
        return given
    return range(_count(settings, "building.floors", drawn_count))


def _count(settings: dict[str, Any], key: str, drawn: int) -> int:
    """One that is out of range is left for the building's own checks to refuse."""
    given, least = settings.get(key), 1 if key == "cars.count" else 2
    return given if isinstance(given, int) and least <= given <= MAX_FLOORS else drawn


def _some(random: Random, **choices: Any) -> Tables:
    """About a third of these keys, so that defaults are tried as much as anything else."""
    return {key: random.choice(values) for key, values in choices.items() if random.random() < 0.3}


def _motion(random: Random, height_m: float) -> Tables:
    delays = _some(random, start_delay_s=[0.3, 1], turn_s=[1])
    if random.random() < 0.3:
        timed = _some(random, accelerate_s=[0.5, 2], decelerate_s=[0.5, 2])
        return {"per_floor_s": random.choice([1, 2, 5]), **timed, **delays}
    speed = round(height_m * random.choice([0.2, 0.4, 0.8, 1.6]), 3)
    return {
        "speed_m_s": speed,
        "acceleration_m_s2": round(height_m * random.choice([0.15, 0.3, 1]), 3),
        **_some(random, jerk_m_s3=[height_m / 2], down=[{"speed_m_s": speed / 2}]),
        **delays,
    }


def _differences(random: Random, labels: Sequence[object], cars: int, height_m: float) -> Tables:
    by_car = {}
    served = random.sample(range(len(labels)), random.randint(2, len(labels)))
    zone = [labels[floor] for floor in sorted(served)]
    for number in range(1, cars + 1):
        own = _some(random, capacity=[1, 3, 10])
        if random.random() < 0.25:
            own["floors"] = zone
        if random.random() < 0.3:
            own["home_floor"] = random.choice(own.get("floors", labels))
        if random.random() < 0.15:
            own["motion"] = _motion(random, height_m)
        if own:
            by_car[str(number)] = own
    return by_car
