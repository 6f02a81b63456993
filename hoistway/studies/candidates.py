"""The lifts that sizing chooses among, and the building as it would be with them."""

from collections.abc import Sequence
from math import inf
from typing import Any, NamedTuple

from lift_model.building import Building
from lift_model.flight import Kinematics
from lift_model.signals import DOWN, UP

PEOPLE = (6, 8, 10, 13, 17, 21)
SPEEDS_M_S = (1.0, 1.6, 2.0, 2.5, 3.0, 3.5, 4.0, 5.0, 6.0, 7.0, 8.0, 10.0)


class Lifts(NamedTuple):
    """In order of cost: a car costs more than a size, and a size more than speed."""

    cars: int
    capacity: float
    speed_m_s: float

    def installed_in(self, building: Building) -> Building:
        up, down = (_motion(building.cars[0].drive[way], self.speed_m_s) for way in (UP, DOWN))
        lifts = {"cars.count": self.cars, "cars.capacity": self.capacity}
        return building.changed(lifts | {"motion": up | {"down": down}, "wiring": None})


def usual_capacities(building: Building) -> Sequence[float]:
    """Usual numbers of the commonest traveler, in the building's units, that the largest fits."""
    kinds = building.traffic.kinds.values() if building.traffic else []
    if not kinds:
        return PEOPLE
    person = max(kinds, key=lambda kind: kind.share).size or 1
    largest = max(kind.size or 1 for kind in kinds)
    return sorted({max(people * person, largest) for people in PEOPLE})


def usual_speeds(building: Building) -> Sequence[float]:
    """Those that a car would hold for at least half of its longest run."""
    acceleration = building.cars[0].drive[UP].acceleration_m_s2
    travel_m = building.floors.levels_m[-1]
    return [v for v in SPEEDS_M_S if v * v / acceleration <= travel_m / 2] or SPEEDS_M_S[:1]


def _motion(drive: Kinematics, speed_m_s: float) -> dict[str, Any]:
    """The same drive with another top speed, as a `[motion]` table."""
    table = {"speed_m_s": speed_m_s, "start_delay_s": drive.start_delay_s, "turn_s": drive.turn_s}
    for physical, timed in (
        ("acceleration_m_s2", "accelerate_s"),
        ("deceleration_m_s2", "decelerate_s"),
    ):
        rate = getattr(drive, physical)
        table |= {timed: 0.0} if rate == inf else {physical: rate}
    return table if drive.jerk_m_s3 == inf else table | {"jerk_m_s3": drive.jerk_m_s3}
