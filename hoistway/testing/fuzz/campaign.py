"""Running many seeds, and saving the first failure of each kind as a small scenario."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path

from hoistway.studies.workers import executor_for
from hoistway.testing.fuzz.case import Venue, draw
from hoistway.testing.fuzz.shrink import shrink

BATCH = 50
# A round of batches at a time, so that a million seeds are not all queued at once.
ROUND = 200 * BATCH
SEEDS_NAMED = 10


@dataclass(frozen=True)
class Finding:
    """All the seeds that failed in one way. The rest describes the first, after shrinking."""

    seeds: list[int]
    reason: str
    timeline: Sequence[str]
    scenario: str

    def __str__(self) -> str:
        first, *others = self.seeds
        lines = [f"Seed {first} failed. {self.reason}", "", *self.timeline, ""]
        if others:
            named = ", ".join(map(str, others[:SEEDS_NAMED])) + " ..." * (len(others) > SEEDS_NAMED)
            lines.append(f"{len(others):,} more failed in the same way: {named}")
        if self.scenario:
            lines.append(f"Saved it, shrunk. Run it with: hoistway test {self.scenario}")
        return "\n".join(lines)


def failing_seeds(
    seeds: range,
    venue: Venue,
    workers: int | None = 1,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> dict[str, list[int]]:
    """By their kind of failure."""
    by_kind: dict[str, list[int]] = {}
    # Starting processes takes as long as a few batches do.
    is_short = workers is None and len(seeds) <= 4 * BATCH
    with executor_for(1 if is_short else workers, None) as executor:
        run_all, run = executor.map if executor else map, partial(_kinds, venue)
        rounds = (run_all(run, _cut(part, BATCH)) for part in _cut(seeds, ROUND))
        kinds = chain.from_iterable(chain.from_iterable(rounds))
        for done, (seed, kind) in enumerate(zip(seeds, kinds, strict=True), 1):
            progress(done, len(seeds))
            if kind is not None:
                by_kind.setdefault(kind, []).append(seed)
    return by_kind


def save_shrunk(seeds: list[int], venue: Venue, folder: Path) -> Finding:
    case = draw(seeds[0], venue)
    failure = case.run()
    if failure is None:
        return Finding(
            seeds, "It passed when run again, so the dispatcher is not repeatable.", (), ""
        )
    case, failure = shrink(case, failure)
    path = folder / f"fuzz-{case.seed}.toml"
    path.write_text(case.as_toml(), encoding="utf-8")
    return Finding(seeds, failure.reason, failure.timeline, str(path))


def _cut(seeds: range, length: int) -> Iterator[range]:
    return (seeds[first : first + length] for first in range(0, len(seeds), length))


def _kinds(venue: Venue, seeds: range) -> list[str | None]:
    failures = (draw(seed, venue).run() for seed in seeds)
    return [failure.kind if failure else None for failure in failures]
