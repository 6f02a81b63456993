"""What actions and conditions share: the bench, and names for its cars, floors and modes."""

from collections.abc import Iterable
from enum import Enum
from typing import TypeVar

from hoistway.presses import Presses, car_index
from hoistway.testing.bench import Bench
from lift_model.errors import BadInput, HoistwayError, suggest
from plant_sim.car import Car

Member = TypeVar("Member", bound=Enum)


class NotApplicable(HoistwayError):
    """The bench cannot do what a test needs."""

    def __init__(self, missing: Iterable[str]) -> None:
        super().__init__(f"This bench lacks {', '.join(sorted(missing))}.")


class Stage(Presses):
    def __init__(self, bench: Bench) -> None:
        self.bench = bench
        self.building = bench.building
        self.plant = bench.plant
        self.needs: set[str] = set()

    def need(self, *needs: str) -> None:
        if not self.bench.can.issuperset(needs):
            raise NotApplicable(set(needs) - self.bench.can)
        self.needs.update(needs)

    def _car(self, number: int) -> Car:
        return self.plant.cars[car_index(self.building, number)]

    def _cars(self, number: int | None) -> list[Car]:
        return self.plant.cars if number is None else [self._car(number)]


def named(kind: type[Member], name: str, key: str) -> Member:
    members = {member.name.lower(): member for member in kind}
    if name not in members:
        raise BadInput(f'{key} is "{name}". {suggest(name, members)}')
    return members[name]
