"""Where people come from, where they go and how many there are, as learned so far."""

from itertools import accumulate, permutations
from math import fsum
from operator import add, mul

from controller.dispatch.route import landing_index
from lift_model.building import Building, ZoneSpec
from lift_model.signals import DOWN, UP

# The pattern is that of about the last 200 people, and the pace that of the last few minutes.
MEMORY_PEOPLE = 200
MEMORY_S = 200.0
# What the building file suggests weighs as much as this many people.
PRIOR_PEOPLE = 5.0
# The tables that dispatchers read are drawn up anew after this many people, or this long.
REVISE_PEOPLE = 12
REVISE_S = 120.0


class Demand:
    """Tables are by landing, as in `route`."""

    def __init__(self, building: Building, zone: ZoneSpec) -> None:
        self._floors = building.floors.count
        self._prior_origins, self._prior_goals = _prior(building, zone)
        self._origins = [0.0] * (2 * self._floors)
        self._goals = [0.0] * (2 * self._floors)
        self._fresh = 0
        self._counted_s = self._revised_s = 0.0
        self.people = 0
        self.rate = 0.0  # people a second

    def count_origin(self, now_s: float, floor: int, direction: int) -> None:
        self._origins[landing_index(self._floors, floor, direction)] += 1
        # Not an exponential, whose last digit differs between machines and would spoil a replay.
        self.rate = self.rate / (1 + (now_s - self._counted_s) / MEMORY_S) + 1 / MEMORY_S
        self._counted_s = now_s
        self._fresh += 1
        self.people += 1

    def count_goal(self, floor: int, direction: int) -> None:
        self._goals[landing_index(self._floors, floor, direction)] += 1

    def is_revision_due(self) -> bool:
        return self._fresh >= REVISE_PEOPLE or self._counted_s > self._revised_s + REVISE_S

    def forget_a_little(self) -> None:
        kept = MEMORY_PEOPLE / (MEMORY_PEOPLE + self._fresh)
        self._origins = [count * kept for count in self._origins]
        self._goals = [count * kept for count in self._goals]
        self._fresh, self._revised_s = 0, self._counted_s

    def shares(self) -> list[float]:
        """How much of the demand begins at each landing."""
        origins = list(map(add, self._origins, self._prior_origins))
        total = fsum(origins)
        return [count / total for count in origins]

    def goals_beyond(self) -> tuple[list[float], list[float]]:
        """How many ride past each landing, and the mean floor that they ride to."""
        floors = self._floors
        goals = list(map(add, self._goals, self._prior_goals))
        labels = [*range(floors)] * 2
        counts, moments = _beyond(goals), _beyond(list(map(mul, goals, labels)))
        rows = zip(counts, moments, labels, strict=True)
        return counts, [moment / count if count else float(own) for count, moment, own in rows]


def _beyond(values: list[float]) -> list[float]:
    """For each landing, the sum over those further on in its direction."""
    floors = len(values) // 2
    above = list(accumulate(values[floors - 1 : 0 : -1], initial=0.0))
    return [*reversed(above), *accumulate(values[floors:-1], initial=0.0)]


def _prior(building: Building, zone: ZoneSpec) -> tuple[list[float], list[float]]:
    """Trips between floors in proportion to their people, with everyone at the entrances too."""
    floors, population = building.floors.count, building.population
    weights = {floor: 1 + (population[floor] if population else 0) for floor in zone.floors}
    entrances, everyone = weights.keys() & building.entrances, fsum(weights.values())
    weights |= {floor: everyone / 2 / len(entrances) for floor in entrances}
    origins, goals = [0.0] * (2 * floors), [0.0] * (2 * floors)
    for origin, goal in permutations(zone.floors, 2):
        direction, trips = UP if goal > origin else DOWN, weights[origin] * weights[goal]
        origins[landing_index(floors, origin, direction)] += trips
        goals[landing_index(floors, goal, direction)] += trips
    scale = PRIOR_PEOPLE / fsum(origins)
    return [trips * scale for trips in origins], [trips * scale for trips in goals]
