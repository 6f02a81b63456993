"""Ending a run that would never end, with the calls that were left waiting."""

from collections import Counter

from hoistway.results import Result
from lift_model.alarms import describe
from lift_model.errors import HoistwayError
from lift_model.signals import DIRECTION_NAMES
from plant_sim.plant import Plant

PATIENCE_MS = 3_600_000
# With a fault or a key in force, waiting is no surprise. But nothing may ever come to end it.
DISTURBED_PATIENCE_MS = 24 * PATIENCE_MS
CALLS_NAMED = 12


class StrandingWatch:
    """Asked now and then whether people have waited an hour with nobody delivered."""

    def __init__(self, plant: Plant) -> None:
        self._plant = plant
        self._delivered = plant.world.delivered
        self._progress_ms = self._calm_ms = plant.clock.now_ms
        self.is_empty = plant.crowd.arrived == self._delivered

    def has_given_up(self) -> bool:
        plant = self._plant
        now_ms, delivered = plant.clock.now_ms, plant.world.delivered
        if self.is_empty or delivered > self._delivered:
            self._progress_ms, self._delivered = now_ms, delivered
        if plant.is_disturbed:
            self._calm_ms = now_ms
        self.is_empty = plant.crowd.arrived == delivered
        return (
            now_ms - max(self._progress_ms, self._calm_ms) >= PATIENCE_MS
            or now_ms - self._progress_ms >= DISTURBED_PATIENCE_MS
        )


class Stranded(HoistwayError):
    """People waited an hour with nobody delivered. `result` is the run up to then."""

    def __init__(self, plant: Plant, measured: tuple[int, int] | None = None) -> None:
        plant.report_unserved_calls()
        self.result = Result(plant.building, plant, measured)
        calls = _stranded_calls(plant)
        if len(calls) > CALLS_NAMED:
            calls[CALLS_NAMED:] = [f"and {len(calls) - CALLS_NAMED} more"]
        alarms = [describe(alarm, plant.building) for alarm in plant.alarms.values()]
        message = f"Nobody was delivered for an hour. Stranded calls: {'; '.join(calls)}."
        super().__init__(" ".join([message, *alarms]))

    def __reduce__(self) -> tuple[type[HoistwayError], tuple[str]]:
        """Another process gets the message, since a plant cannot be sent."""
        return HoistwayError, (str(self),)


def _stranded_calls(plant: Plant) -> list[str]:
    labels = plant.building.floors.labels
    calls = [
        f"floor {labels[at.floor]} {DIRECTION_NAMES[at.direction]} ({len(at.waiting)} waiting)"
        for at in plant.all_landings()
        if at.waiting
    ]
    for car in plant.cars:
        riders = Counter(person.destination for person in car.riders)
        calls += [
            f"car {car.index + 1} to floor {labels[floor]} ({count} riding)"
            for floor, count in riders.items()
        ]
    return calls
