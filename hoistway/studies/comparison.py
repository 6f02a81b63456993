"""Designs compared on the same passengers, run after run."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Unpack

from hoistway.demand import Passengers, arrivals_for, check_traffic, in_order
from hoistway.passenger_file import PassengerFile
from hoistway.studies import Study
from hoistway.studies.designs import Buildings, combinations
from hoistway.studies.intervals import CONFIDENCE, covers, interval
from hoistway.studies.runner import Running, running
from hoistway.studies.trials import MEASURES, Outcome, Trial, series
from lift_model.building import Building
from lift_model.errors import BadInput
from lift_model.traffic import Traffic
from plant_sim.arrival import Arrival


def compare(
    buildings: Buildings,
    *,
    dispatchers: Sequence[str] = (),
    cars: Sequence[int] = (),
    passengers: Passengers = None,
    **how: Unpack[Running],
) -> Study:
    """Every combination against the first, all carrying the first building's passengers."""
    designs = combinations(buildings, dispatchers, cars)
    if len(designs) < 2:
        raise BadInput(
            "There is nothing to compare. Give several buildings, dispatchers or car counts, "
            "such as --dispatcher eta,forecast or --cars 4,5; or add --sweep."
        )
    source = designs[0].building
    with running(**how) as runner:
        listed = _passengers_by_seed(source, passengers, runner.seeds)
        done = runner.run(
            [Trial(*design, source, seed, listed[seed]) for design in designs for seed in listed]
        )
    first, *others = by_design = [
        done[at : at + len(listed)] for at in range(0, len(done), len(listed))
    ]
    return {
        "study": "compare",
        "building": source.name,
        "traffic": _traffic_name(source, passengers),
        "confidence": CONFIDENCE,
        "seeds": list(listed),
        "options": [
            design.describe() | series(outcomes)
            for design, outcomes in zip(designs, by_design, strict=True)
        ],
        "differences": [
            {"name": design.name, "against": designs[0].name} | differences(outcomes, first)
            for design, outcomes in zip(designs[1:], others, strict=True)
        ],
    }


def differences(outcomes: list[Outcome], baseline: list[Outcome]) -> dict[str, Any]:
    """Pairing runs that had the same passengers takes out the luck of the draw that they share."""
    saturated = series(outcomes)["saturated"] or series(baseline)["saturated"]
    found: dict[str, Any] = {"saturated": saturated}
    for name in MEASURES:
        change = interval([a[name] - b[name] for a, b in zip(outcomes, baseline, strict=True)])
        found[name] = {**change, "significant": not (saturated or covers(change, 0))}
    return found


def _traffic_name(building: Building, passengers: Passengers) -> str:
    if passengers is not None:
        return Path(passengers).name if isinstance(passengers, str | os.PathLike) else "a list"
    traffic = building.traffic or Traffic()
    demand = f" at {traffic.demand_percent:g}%" if traffic.demand_percent else ""
    return (traffic.template or "its own traffic") + demand


def _passengers_by_seed(
    building: Building, passengers: Passengers, seeds: range
) -> dict[int, list[Arrival] | None]:
    """A file is read here, since a cluster cannot see it. A fixed list needs only one run."""
    if passengers is None:
        check_traffic(building)
        return dict.fromkeys(seeds)
    if not isinstance(passengers, str | os.PathLike):
        return {seeds[0]: arrivals_for(building, passengers)}
    file = PassengerFile(Path(passengers), building)
    return {seed: in_order(file.arrivals(seed)) for seed in (seeds if file.survey else seeds[:1])}
