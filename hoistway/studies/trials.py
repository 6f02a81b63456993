"""One simulated run as a study sees it, and what several runs of one design add up to."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from hoistway.demand import arrivals_for
from hoistway.simulation import Simulation
from hoistway.studies import Series
from hoistway.studies.intervals import interval
from hoistway.windows import measured_ms
from lift_model.building import Building
from lift_model.errors import BadInput, HoistwayError
from plant_sim.arrival import Arrival

MEASURES = ("iso_wait_s", "wait_s", "destination_s", "total_s", "worst_5_min_s", "floors_travelled")

Outcome = dict[str, float]


class Trial(NamedTuple):
    """`building` carries the passengers of `source`: those listed, or else its traffic's."""

    name: str
    building: Building
    source: Building
    seed: int
    listed: Sequence[Arrival] | None = None


def run_trial(trial: Trial) -> Outcome:
    """Depends on nothing but the trial, so it gives the same on any process of any machine."""
    try:
        span_ms = measured_ms(trial.source) if trial.listed is None else None
        with Simulation(trial.building, _passengers(trial)) as simulation:
            summary = simulation.run(measured=span_ms).summary
        if summary["worst_5_min"] is None:
            raise BadInput("nobody arrived in the time that counts. Raise the demand.")
    except HoistwayError as error:
        kind = BadInput if isinstance(error, BadInput) else HoistwayError
        raise kind(f"{trial.name}, seed {trial.seed}: {error}") from None
    return {
        **{name: summary[name]["mean"] for name in MEASURES[:4]},
        **{name: summary[name] for name in ("floors_travelled", "saturated", "violations")},
        "worst_5_min_s": summary["worst_5_min"]["mean_wait_s"],
        "undelivered": summary["arrived"] - summary["served"],
    }


def series(outcomes: Sequence[Outcome]) -> Series:
    """Each measure's mean over the runs with its interval. Half the runs decide on saturation."""
    saturated_runs = sum(outcome["saturated"] for outcome in outcomes)
    return {
        "runs": len(outcomes),
        "saturated": 2 * saturated_runs >= len(outcomes),
        "saturated_runs": saturated_runs,
        **{name: sum(each[name] for each in outcomes) for name in ("violations", "undelivered")},
        **{name: interval([outcome[name] for outcome in outcomes]) for name in MEASURES},
    }


def _passengers(trial: Trial) -> Sequence[Arrival]:
    building, source = trial.building, trial.source
    arrivals = arrivals_for(source, None, trial.seed) if trial.listed is None else trial.listed
    if building.floors.labels != source.floors.labels:
        used = {floor for each in arrivals for floor in (each.origin, each.destination)}
        what = f"a floor of {source.name}'s passengers"
        index = {floor: building.floors.index(source.floors.labels[floor], what) for floor in used}
        arrivals = [
            replace(each, origin=index[each.origin], destination=index[each.destination])
            for each in arrivals
        ]
    return arrivals if building is source else arrivals_for(building, arrivals)
