"""Running a study's trials, with results in the order asked for wherever they ran."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, as_completed
from contextlib import contextmanager
from typing import TypedDict

from hoistway.extras import require
from hoistway.studies.trials import Outcome, Trial, run_trial
from hoistway.studies.workers import executor_for
from lift_model.errors import BadInput, HoistwayError

MAX_RUNS = 1000

Progress = Callable[[int, int], None]
"""Told the runs done and the runs planned so far. A search plans more as it goes."""


class Running(TypedDict, total=False):
    """What every simulated study accepts. The runs take `seed`, `seed + 1` and so on."""

    runs: int
    seed: int
    workers: int | None
    cluster: str | None
    progress: Progress | None


class Runner:
    def __init__(self, executor: Executor | None, seeds: range, progress: Progress | None) -> None:
        self.seeds = seeds
        self._executor = executor
        self._progress = progress or (lambda done, planned: None)
        self._done = self._planned = 0

    def run(self, trials: Sequence[Trial]) -> list[Outcome]:
        self._planned += len(trials)
        self._progress(self._done, self._planned)
        if self._executor is None:
            return [self._counted(run_trial(trial)) for trial in trials]
        try:
            futures = [self._executor.submit(run_trial, trial) for trial in trials]
            outcomes = {future: self._counted(future.result()) for future in as_completed(futures)}
        except BrokenExecutor:
            raise HoistwayError(
                "A worker was killed. If memory ran out, use fewer workers."
            ) from None
        return [outcomes[future] for future in futures]

    def _counted(self, outcome: Outcome) -> Outcome:
        self._done += 1
        self._progress(self._done, self._planned)
        return outcome


@contextmanager
def running(
    runs: int = 10,
    seed: int = 1,
    workers: int | None = None,
    cluster: str | None = None,
    progress: Progress | None = None,
) -> Iterator[Runner]:
    require("studies", "scipy")
    if not 2 <= runs <= MAX_RUNS:
        raise BadInput(f"runs is {runs}, but a confidence interval needs from 2 to {MAX_RUNS:,}.")
    with executor_for(workers, cluster) as executor:
        yield Runner(executor, range(seed, seed + runs), progress)
