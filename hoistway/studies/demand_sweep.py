"""Wait against load, and the greatest demand that a design keeps up with."""

from collections.abc import Sequence
from math import floor, log10
from typing import Any, Unpack

from hoistway.demand import check_traffic
from hoistway.studies import Series, Study
from hoistway.studies.designs import Buildings, Design, combinations
from hoistway.studies.intervals import CONFIDENCE
from hoistway.studies.runner import Runner, Running, running
from hoistway.studies.trials import Trial, series
from lift_model.building import Building
from lift_model.errors import BadInput
from lift_model.flows import population
from lift_model.traffic import Traffic

# Demands are percentages of the population in five minutes.
FIRST_DEMAND, LEAST_DEMAND, GREATEST_DEMAND = 12.0, 0.5, 1000.0
CAPACITY_TOLERANCE = 0.04
FEWEST_STEPS = 4
RUNS_A_POINT = 5
LEAST_MINUTES = 30


def sweep(
    buildings: Buildings,
    *,
    dispatchers: Sequence[str] = (),
    cars: Sequence[int] = (),
    demands: Sequence[float] = (),
    **how: Unpack[Running],
) -> Study:
    """Each design at `demands`, or at even steps, and at what it takes to find its capacity."""
    designs = combinations(buildings, dispatchers, cars)
    source = designs[0].building
    traffic = source.traffic or Traffic()
    if not traffic.template and traffic.minutes < LEAST_MINUTES:
        raise BadInput(
            f"{source.source}: traffic.minutes is {traffic.minutes:g}, but it takes "
            f"{LEAST_MINUTES} to see whether a queue keeps growing. Raise it, or give a template."
        )
    for demand in (FIRST_DEMAND, *demands):
        check_traffic(_at(source, demand))
    how.setdefault("runs", RUNS_A_POINT)
    with running(**how) as runner:
        curves = [Curve(design, source, runner) for design in designs]
        capacities = [curve.find_capacity() for curve in curves]
        step = _round_step(max(capacity or LEAST_DEMAND for capacity in capacities) / FEWEST_STEPS)
        for curve, capacity in zip(curves, capacities, strict=True):
            steps = range(1, int((capacity or 0) / step) + 1)
            curve.measure(demands or [round(step * count, 6) for count in steps])
    return {
        "study": "sweep",
        "building": source.name,
        "traffic": traffic.template or "steady traffic",
        "population": population(source),
        "confidence": CONFIDENCE,
        "seeds": list(runner.seeds),
        "options": [curve.describe() for curve in curves],
    }


class Curve:
    def __init__(self, design: Design, source: Building, runner: Runner) -> None:
        self._design = design
        self._source = source
        self._runner = runner
        self._points: dict[float, Series] = {}

    def measure(self, demands: Sequence[float]) -> None:
        for demand in demands:
            if demand not in self._points:
                name, source = f"{self._design.name} at {demand:g}%", _at(self._source, demand)
                trials = [Trial(name, self._design.building, source, n) for n in self._runner.seeds]
                self._points[demand] = series(self._runner.run(trials))

    def find_capacity(self) -> float | None:
        """Step up or down until the demands tried lie on both sides, then close in."""
        demand = FIRST_DEMAND
        while LEAST_DEMAND <= demand <= GREATEST_DEMAND:
            self.measure([demand])
            carried, saturated = self._bracket()
            if carried and saturated:
                if saturated - carried <= CAPACITY_TOLERANCE * saturated:
                    break
                demand = (carried + saturated) / 2
            else:
                demand *= 1.5 if carried else 0.5  # a deep overload is slow to simulate
            demand = float(f"{demand:.3g}")
        return self._bracket()[0]

    def describe(self) -> dict[str, Any]:
        carried, saturated = self._bracket()
        return self._design.describe() | {
            "handling_capacity_percent": carried,
            "handling_capacity_per_5_min": carried and carried * population(self._source) / 100,
            "saturated_from_percent": saturated,
            "points": [{"demand_percent": at} | self._points[at] for at in sorted(self._points)],
        }

    def _bracket(self) -> tuple[float | None, float | None]:
        """The least demand that saturates, after the greatest below it."""
        saturated = min(
            (at for at, point in self._points.items() if point["saturated"]), default=None
        )
        below = (at for at in self._points if saturated is None or at < saturated)
        return max(below, default=None), saturated


def _at(building: Building, demand: float) -> Building:
    return building.changed({"traffic.demand_percent": demand})


def _round_step(most: float) -> float:
    """The greatest of 1, 2 and 5 times a power of ten that is no more than this."""
    power = 10.0 ** floor(log10(most))
    return max(step for step in (power, 2 * power, 5 * power) if step <= most)
