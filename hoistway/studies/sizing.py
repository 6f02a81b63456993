"""The fewest cars, then the smallest, then the slowest, that meet a template's criteria."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import asdict
from typing import Any, TypeVar, Unpack

from controller.dispatch import check_dispatcher
from hoistway.buildings import as_building
from hoistway.demand import check_traffic
from hoistway.studies import Series, Study
from hoistway.studies.candidates import Lifts, usual_capacities, usual_speeds
from hoistway.studies.designs import BuildingOrName
from hoistway.studies.intervals import CONFIDENCE
from hoistway.studies.runner import Runner, Running, running
from hoistway.studies.trials import Trial, series
from lift_model.building import Building
from lift_model.errors import BadInput
from lift_model.flows import population
from lift_model.sections import MAX_CARS
from lift_model.templates import TEMPLATES, Limits
from lift_model.wording import counted

ASSUMED_DISPATCHER = "eta"
ASSUMED_TEMPLATE = "iso-office-up-peak"
# Lifts that miss every limit by this factor in their first runs get no more.
FIRST_RUNS, HOPELESS = 2, 2.0
PEOPLE_A_CAR = 200  # the rule of thumb that the search starts from

Choice = TypeVar("Choice")


def size(
    building: BuildingOrName,
    *,
    template: str | None = None,
    demand: float | None = None,
    dispatcher: str | None = None,
    max_wait_s: float | None = None,
    max_cars: int = 16,
    capacities: Sequence[float] = (),
    speeds: Sequence[float] = (),
    **how: Unpack[Running],
) -> Study:
    """Doors and acceleration stay. More, larger or faster cars are taken to be no worse."""
    building = as_building(building)
    template = template or (building.traffic and building.traffic.template) or ASSUMED_TEMPLATE
    settings = {
        "traffic.template": template,
        "control.dispatcher": dispatcher or ASSUMED_DISPATCHER,
    }
    building = building.changed(
        settings | ({} if demand is None else {"traffic.demand_percent": demand})
    )
    criteria = _criteria(template, max_wait_s)
    capacities = sorted(set(capacities or usual_capacities(building)))
    speeds = sorted(set(speeds or usual_speeds(building)))
    _check(
        building, Lifts(max_cars, capacities[-1], speeds[-1]), Lifts(1, capacities[0], speeds[0])
    )
    with running(**how) as runner:
        search = Search(building, criteria, runner)
        chosen = search.cheapest(max_cars, capacities, speeds)
    assert building.traffic
    return {
        "study": "size",
        "building": building.name,
        "template": template,
        "demand_percent": building.traffic.demand_percent or TEMPLATES[template].demand_percent,
        "population": population(building),
        "criteria": [asdict(limits) for limits in criteria],
        "dispatcher": building.control.dispatcher,
        "dispatcher_assumed": dispatcher is None,
        "confidence": CONFIDENCE,
        "seeds": list(runner.seeds),
        "capacities": capacities,
        "speeds_m_s": speeds,
        "chosen": chosen and search.tried[chosen],
        "runners_up": [search.tried[lifts] for lifts in _runners_up(search, chosen)],
        "tried": [search.tried[lifts] for lifts in sorted(search.tried)],
    }


class Search:
    def __init__(self, building: Building, criteria: Sequence[Limits], runner: Runner) -> None:
        self.tried: dict[Lifts, dict[str, Any]] = {}
        self._building = building
        self._criteria = criteria
        self._runner = runner

    def cheapest(
        self, max_cars: int, capacities: Sequence[float], speeds: Sequence[float]
    ) -> Lifts | None:
        largest, fastest = capacities[-1], speeds[-1]
        cars = min(max_cars, max(1, round(population(self._building) / PEOPLE_A_CAR)))
        while not self._passes(Lifts(cars, largest, fastest)):
            if (cars := cars + 1) > max_cars:
                return None
        while cars > 1 and self._passes(Lifts(cars - 1, largest, fastest)):
            cars -= 1
        capacity = _first(capacities, lambda each: self._passes(Lifts(cars, each, fastest)))
        speed = _first(speeds, lambda each: self._passes(Lifts(cars, capacity, each)))
        return Lifts(cars, capacity, speed)

    def _passes(self, lifts: Lifts) -> bool:
        if lifts not in self.tried:
            self.tried[lifts] = self._judge(lifts)
        return bool(self.tried[lifts]["passes"])

    def _judge(self, lifts: Lifts) -> dict[str, Any]:
        name = f"{counted(lifts.cars, 'car')} of {lifts.capacity:g} at {lifts.speed_m_s:g} m/s"
        building = lifts.installed_in(self._building)
        trials = [Trial(name, building, building, seed) for seed in self._runner.seeds]
        outcomes = self._runner.run(trials[:FIRST_RUNS])
        loosest_s = max(limits.wait_s for limits in self._criteria)
        if min(outcome["iso_wait_s"] for outcome in outcomes) <= HOPELESS * loosest_s:
            outcomes += self._runner.run(trials[FIRST_RUNS:])
        found = series(outcomes)
        failure = _failure(found, self._criteria, "mean")
        at_best, at_worst = (_failure(found, self._criteria, end) for end in ("low", "high"))
        verdict = {
            "passes": failure is None,
            "why_not": failure,
            "marginal": at_best is None and at_worst is not None,
        }
        return {"name": name, **lifts._asdict(), **verdict, **found}


def _first(choices: Sequence[Choice], passes: Callable[[Choice], bool]) -> Choice:
    """By bisection, which ends by trying the choice just before its answer. The last passes."""
    return choices[bisect_left(choices, True, hi=len(choices) - 1, key=passes)]


def _failure(found: Series, criteria: Sequence[Limits], end: str) -> str | None:
    """Why no set of limits is met, judging by one end of each interval or by its mean."""
    if found["saturated"]:
        return "saturated, so the queue grows for as long as people come"
    if found["saturated_runs"]:
        return f"saturated in {found['saturated_runs']} of {found['runs']} runs"
    wait_s, destination_s = found["iso_wait_s"][end], found["destination_s"][end]
    for limits in sorted(criteria, key=lambda limits: limits.wait_s):
        if wait_s <= limits.wait_s:
            if limits.destination_s is None or destination_s <= limits.destination_s:
                return None
            return (
                f"mean time to destination {destination_s:.1f} s is over the "
                f"{limits.destination_s:g} s allowed with a wait of {wait_s:.1f} s"
            )
    return f"mean wait {wait_s:.1f} s is over {max(limits.wait_s for limits in criteria):g} s"


def _runners_up(search: Search, chosen: Lifts | None) -> list[Lifts]:
    """The best tried with a car fewer, with a smaller car, and with a slower one."""
    if chosen is None:
        return [max(search.tried)]
    cheaper = ([each for each in search.tried if each[:n] < chosen[:n]] for n in (1, 2, 3))
    return sorted({max(group) for group in cheaper if group})


def _criteria(template: str, max_wait_s: float | None) -> Sequence[Limits]:
    if max_wait_s is not None:
        if not 0 < max_wait_s <= 3600:
            raise BadInput(f"The longest mean wait is {max_wait_s:g} s; give above 0, up to 3600.")
        return [Limits(max_wait_s)]
    if not TEMPLATES[template].criteria:
        raise BadInput(f"The template {template} sets no criteria. Give --max-wait SECONDS.")
    return TEMPLATES[template].criteria


def _check(building: Building, greatest: Lifts, least: Lifts) -> None:
    if building.file.car:
        raise BadInput(
            f"{building.source}: sizing is for one group of like cars, but this has [car] tables. "
            "Size each zone in a copy without them, with only that zone's floors occupied."
        )
    if not 1 <= greatest.cars <= MAX_CARS:
        raise BadInput(f"The most cars to try is {greatest.cars}; give from 1 to {MAX_CARS}.")
    check_dispatcher(building)
    for lifts in (greatest, least):
        check_traffic(lifts.installed_in(building))
