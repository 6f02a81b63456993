"""Making a failing case small: drop whatever it fails in the same way without."""

from collections.abc import Iterator
from dataclasses import replace

from hoistway.testing.fuzz.case import Case
from hoistway.testing.lift import Failure
from hoistway.testing.scenario import dotted
from lift_model.building import with_settings
from lift_model.errors import BadInput

MAX_TRIES = 1500


def shrink(case: Case, failure: Failure) -> tuple[Case, Failure]:
    tries, place, unchanged = 0, 0, 0
    # Round and round the candidates, carrying on from each success, until a whole round fails.
    while (smaller := list(_smaller(case))) and unchanged < len(smaller) and tries < MAX_TRIES:
        tries, place = tries + 1, place % len(smaller)
        again = _run(smaller[place])
        if again is not None and again.kind == failure.kind:
            case, failure, unchanged = smaller[place], again, 0
        else:
            place, unchanged = place + 1, unchanged + 1
    return case, failure


def _run(case: Case) -> Failure | None:
    try:
        return case.run()
    except BadInput:  # such as a step for a car that is no longer there
        return None


def _smaller(case: Case) -> Iterator[Case]:
    steps = case.steps
    for length in sorted({1, len(steps) // 4 or 1, len(steps) // 2 or 1}, reverse=True):
        for first in range(0, len(steps), length):
            yield replace(case, steps=steps[:first] + steps[first + length :])
    if case.start:
        yield replace(case, start=[])
    for settings in _simpler_settings(case):
        yield replace(case, building=_pruned(with_settings(case.building, settings)))
    for number, step in enumerate(steps):
        if step["at_s"] != int(step["at_s"]):
            rounded = step | {"at_s": int(step["at_s"])}
            yield replace(case, steps=[*steps[:number], rounded, *steps[number + 1 :]])


def _simpler_settings(case: Case) -> Iterator[dict[str, object]]:
    keys = dotted(case.building)
    if (cars := keys.get("cars.count", 1)) > 1:
        yield {"cars.count": cars - 1, f"car.{cars}": None}
    if isinstance(floors := keys["building.floors"], int) and floors > 2:
        yield {"building.floors": floors - 1}
    if keys.pop("control.dispatcher", None) != "collective":
        yield {"control.dispatcher": "collective"}
    for key in keys:
        yield {key: None}


def _pruned(table: dict[str, object]) -> dict[str, object]:
    inner = {key: _pruned(each) if isinstance(each, dict) else each for key, each in table.items()}
    return {key: each for key, each in inner.items() if each != {}}
