"""A building with round numbers: a run of n floors takes 5n + 4 s, and floors are 4 m apart."""

from hoistway import Building

TABLES = {
    "name": "Tower",
    "building": {"floors": 10, "floor_height_m": 4.0},
    "cars": {"count": 1, "capacity": 4},
    "motion": {"per_floor_s": 5.0, "accelerate_s": 2.0, "decelerate_s": 2.0},
    "doors": {"open_s": 3.0, "close_s": 3.0, "dwell_s": 4.0, "transfer_s": 1.0},
    "control": {"dispatcher": "query"},
}


def tower(query=None, cars=1, **settings):
    changes = {key.replace("__", "."): value for key, value in settings.items()}
    return Building(TABLES, "tower.toml").changed(
        {"control.query": query, "cars.count": cars, **changes}
    )
