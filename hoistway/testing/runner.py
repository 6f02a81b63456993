"""Running one scenario on one bench, to a verdict."""

import time
import traceback
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Any

from hoistway.testing.bench import Bench, BenchMaker
from hoistway.testing.lift import Failure, Lift
from hoistway.testing.scenario import Scenario
from hoistway.testing.stage import NotApplicable
from hoistway.testing.virtual_bench import VirtualBench
from lift_model.building import Building
from lift_model.errors import BadInput, HoistwayError


class Outcome(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    NOT_APPLICABLE = "not applicable"


@dataclass(frozen=True)
class Verdict:
    """`kind` is the sort of failure. `waits` is in seconds, if any passenger was delivered."""

    source: str
    name: str
    outcome: Outcome
    reason: str = ""
    kind: str = ""
    timeline: Sequence[str] = ()
    waits: dict[str, Any] | None = None
    duration_s: float = 0.0


def run_scenario(
    scenario: Scenario, make_bench: BenchMaker = VirtualBench, building: Building | None = None
) -> Verdict:
    """With a `building`, run it there instead of in its own."""
    try:
        moved = scenario if building is None else _moved(scenario, building)
        bench = make_bench(moved.building)
        if missing := moved.needs - bench.can:
            raise NotApplicable(missing)
    except (NotApplicable, _DoesNotFit) as error:
        return Verdict(scenario.source, scenario.name, Outcome.NOT_APPLICABLE, str(error))
    began_s = time.monotonic()
    lift, failure = perform(moved, bench)
    if failure is None and moved.file.twice:
        again, failure = perform(moved, make_bench(moved.building))
        if failure is None and again.timeline.steps != lift.timeline.steps:
            failure = again.failure("twice", "A second run differed from the first.")
    summary = lift.result.summary
    return Verdict(
        scenario.source,
        scenario.name,
        Outcome.FAILED if failure else Outcome.PASSED,
        *((failure.reason, failure.kind, failure.timeline) if failure else ("", "", ())),
        waits={"served": summary["served"], **summary["wait_s"]} if summary["served"] else None,
        duration_s=time.monotonic() - began_s,
    )


def perform(scenario: Scenario, bench: Bench) -> tuple[Lift, Failure | None]:
    lift, where = Lift(bench, scenario.file.start, scenario.file.tolerate), "At the start"
    try:
        with lift:
            for number, step in enumerate(scenario.steps, 1):
                where = f"Step {number}"
                step.perform(lift)
            where = "At the end"
            lift.finish()
    except Failure as failure:
        return lift, Failure(failure.kind, f"{where}: {failure.reason}", failure.timeline)
    except (HoistwayError, OSError):
        raise
    except Exception as error:  # a user's dispatcher, say: one crash must not hide other verdicts
        frame = traceback.extract_tb(error.__traceback__)[-1]
        kind = f"{type(error).__name__} in {Path(frame.filename).name}, line {frame.lineno}"
        return lift, lift.failure(kind, f"{where}: crashed with {kind}: {error}")
    return lift, None


class _DoesNotFit(Exception):
    pass


def _moved(scenario: Scenario, building: Building) -> Scenario:
    try:
        moved = scenario.moved_to(building)
        _ = moved.needs
    except BadInput as error:
        raise _DoesNotFit(f"It does not fit {building.name}: {error}") from None
    return moved
