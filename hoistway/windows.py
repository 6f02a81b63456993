"""Spans of a run: the one that counts, the worst five minutes, and whether the queue only grew."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Mapping, Sequence
from math import sqrt
from typing import Any

from lift_model.building import Building
from lift_model.templates import RUN_MINUTES, TAIL_MINUTES, WARM_UP_MINUTES

FIVE_MINUTES_MS = 300_000
SAMPLES_A_QUARTER = 16
# A queue that the cars would clear sooner than this is a busy lobby, however it came about.
LEAST_BACKLOG_MS = 60_000
LEAST_GROWTH_PEOPLE = 10

Columns = Mapping[str, Sequence[int]]


def measured_ms(building: Building) -> tuple[int, int] | None:
    """The arrival times that count, end excluded, if a template leaves out a warm-up and a tail."""
    traffic = building.traffic
    if traffic is None or traffic.template is None:
        return None
    first_minute, last_minute = WARM_UP_MINUTES, RUN_MINUTES - TAIL_MINUTES
    return traffic.start_ms + first_minute * 60_000, traffic.start_ms + last_minute * 60_000


def congestion(journeys: Columns) -> dict[str, Any]:
    """`worst_5_min`, `saturated` and, if it is, the rates that show why, as `saturation`."""
    arrived_ms, boarded_ms = journeys["arrived_ms"], journeys["boarded_ms"]
    saturation = _saturation(sorted(arrived_ms), sorted(boarded_ms))
    return {
        "worst_5_min": _worst_five_minutes(arrived_ms, boarded_ms),
        "saturated": saturation is not None,
        "saturation": saturation,
    }


def _worst_five_minutes(
    arrived_ms: Sequence[int], boarded_ms: Sequence[int]
) -> dict[str, float] | None:
    """The five minutes of the clock whose arrivals had the longest mean wait."""
    waits_ms: defaultdict[int, list[int]] = defaultdict(list)
    for arrived, boarded in zip(arrived_ms, boarded_ms, strict=True):
        waits_ms[arrived // FIVE_MINUTES_MS].append(boarded - arrived)
    if not waits_ms:
        return None
    slot, waits = max(waits_ms.items(), key=lambda each: sum(each[1]) / len(each[1]))
    return {
        "start_s": slot * FIVE_MINUTES_MS / 1000,
        "passengers": len(waits),
        "mean_wait_s": round(sum(waits) / len(waits)) / 1000,
    }


def _saturation(arrived_ms: list[int], boarded_ms: list[int]) -> dict[str, float] | None:
    """The rates, if the queue grew for as long as people kept coming. Both lists are sorted."""
    count = len(arrived_ms)
    if not count or (span_ms := arrived_ms[-1] - arrived_ms[0]) < FIVE_MINUTES_MS:
        return None
    first, second, third, last = _queue_by_quarter(arrived_ms, boarded_ms)
    growth = last - first
    # At exactly full capacity, chance alone moves a queue by about the root of the arrivals.
    beyond_chance = growth > max(sqrt(count), LEAST_GROWTH_PEOPLE)
    all_along = min(third - first, last - second) > growth / 4
    if not (beyond_chance and all_along and last * span_ms / count > LEAST_BACKLOG_MS):
        return None
    carried = bisect_right(boarded_ms, arrived_ms[-1])
    return {
        "arriving_per_5_min": round(count * FIVE_MINUTES_MS / span_ms, 1),
        "carried_per_5_min": round(carried * FIVE_MINUTES_MS / span_ms, 1),
        "left_waiting": count - carried,
    }


def _queue_by_quarter(arrived_ms: list[int], boarded_ms: list[int]) -> list[float]:
    """The mean number waiting, as each quarter of the passengers found it."""
    samples = 4 * SAMPLES_A_QUARTER
    moments = [arrived_ms[(2 * n + 1) * len(arrived_ms) // (2 * samples)] for n in range(samples)]
    queues = [bisect_right(arrived_ms, at) - bisect_right(boarded_ms, at) for at in moments]
    return [
        sum(queues[start : start + SAMPLES_A_QUARTER]) / SAMPLES_A_QUARTER
        for start in range(0, samples, SAMPLES_A_QUARTER)
    ]
