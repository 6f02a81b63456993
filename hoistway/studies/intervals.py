"""Confidence intervals over independent runs."""

from collections.abc import Sequence
from math import sqrt
from statistics import fmean, stdev
from typing import TypedDict

CONFIDENCE = 0.95


class Interval(TypedDict):
    """A single run has a mean and no bounds."""

    mean: float
    low: float | None
    high: float | None


def interval(samples: Sequence[float]) -> Interval:
    """Student's interval. Waits within a run are correlated, so each sample is a whole run's."""
    from scipy.special import stdtrit

    mean, count = fmean(samples), len(samples)
    if count < 2:
        return {"mean": mean, "low": None, "high": None}
    half = float(stdtrit(count - 1, (1 + CONFIDENCE) / 2)) * stdev(samples) / sqrt(count)
    return {"mean": mean, "low": mean - half, "high": mean + half}


def covers(estimate: Interval, value: float) -> bool:
    """Whether the runs leave this value possible. A single run rules nothing out."""
    low, high = estimate["low"], estimate["high"]
    return low is None or high is None or low <= value <= high
