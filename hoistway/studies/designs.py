"""The designs that a study sets side by side."""

import os
from collections import Counter
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from controller.dispatch import check_dispatcher
from hoistway.buildings import as_building
from lift_model.building import Building
from lift_model.errors import BadInput
from lift_model.wording import counted

BuildingOrName = Building | str | os.PathLike[str]
Buildings = BuildingOrName | Sequence[BuildingOrName]


class Design(NamedTuple):
    name: str
    building: Building

    def describe(self) -> dict[str, object]:
        return {
            "name": self.name,
            "building": self.building.name,
            "dispatcher": self.building.control.dispatcher,
            "cars": len(self.building.cars),
        }


def combinations(given: Buildings, dispatchers: Sequence[str], cars: Sequence[int]) -> list[Design]:
    """Every combination, each named by what sets it apart."""
    several = [given] if isinstance(given, Building | str | os.PathLike) else given
    buildings = [as_building(each) for each in several]
    if not buildings:
        raise BadInput("A study needs a building.")
    controls = [(name, {"control.dispatcher": name}) for name in dispatchers] or [("", {})]
    counts = [(counted(count, "car"), {"cars.count": count}) for count in cars] or [("", {})]
    combined = []
    for (title, building), (dispatcher, control), (how_many, count) in product(
        zip(_titles(buildings), buildings, strict=True), controls, counts
    ):
        changed = building.changed({**control, **count})
        check_dispatcher(changed)
        parts = title if len(buildings) > 1 else "", dispatcher, how_many
        combined.append(Design(", ".join(filter(None, parts)) or title, changed))
    return combined


def _titles(buildings: Sequence[Building]) -> list[str]:
    """A copied file usually keeps its name, and then its path tells it apart."""
    uses = Counter(building.name for building in buildings)
    titles = [each.name if uses[each.name] == 1 else each.source for each in buildings]
    return [
        f"{title} ({n})" if titles.count(title) > 1 else title for n, title in enumerate(titles, 1)
    ]
