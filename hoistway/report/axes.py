"""Axes whose ticks fall on round numbers, round times or floors."""

from collections.abc import Sequence
from itertools import chain, count
from math import ceil, floor, log10
from typing import NamedTuple

from hoistway.report.clock import clock_time

HOUR_S, DAY_S = 3600, 86_400
ROUND_TIMES_S = (
    *(1, 2, 5, 10, 15, 30),
    *(60 * minutes for minutes in (1, 2, 5, 10, 15, 30)),
    *(HOUR_S * hours for hours in (1, 2, 3, 6, 12)),
)


class Axis(NamedTuple):
    low: float
    high: float
    ticks: Sequence[tuple[float, str]]
    title: str = ""

    def share(self, value: float) -> float:
        """How far along the axis a value lies, from 0 to 1."""
        return (value - self.low) / ((self.high - self.low) or 1)


def round_step(least: float) -> float:
    """The smallest of ... 0.5, 1, 2, 5, 10, 20 ... that is no less than `least`."""
    power = 10.0 ** floor(log10(least))
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least * 0.999999)


def round_time_s(least_s: float) -> int:
    days = (DAY_S * factor * 10**power for power in count() for factor in (1, 2, 5))
    return int(next(each for each in chain(ROUND_TIMES_S, days) if each >= least_s))


def number_axis(high: float, low: float = 0, title: str = "", steps: int = 5) -> Axis:
    """From `low` to `high`, widened to round numbers about `steps` apart."""
    high = high if high > low else low + steps
    step = round_step((high - low) / steps)
    values = [round(n * step, 9) for n in range(floor(low / step), ceil(high / step - 1e-9) + 1)]
    ticks = [(value, _short(value, max(map(abs, values)))) for value in values]
    return Axis(values[0], values[-1], ticks, title)


def clock_axis(start_s: float, end_s: float) -> Axis:
    """Times of day, or days counted from 1 if the span is too long for that."""
    step_s = round_time_s((end_s - start_s) / 8)

    def label(time_s: int) -> str:
        if time_s % DAY_S == 0 and end_s - start_s > DAY_S:
            return f"Day {time_s // DAY_S + 1:,}"
        return clock_time(time_s % DAY_S).removesuffix(":00" if step_s >= 60 else "")

    times_s = range(ceil(start_s / step_s) * step_s, floor(end_s) + 1, step_s)
    return Axis(start_s, end_s, [(time_s, label(time_s)) for time_s in times_s])


def floor_axis(labels: Sequence[str], most_ticks: int) -> Axis:
    """Floor indexes, with as many of their labels as fit."""
    top = len(labels) - 1
    step = ceil(top / (most_ticks - 1))
    floors = [*range(0, top - step // 2, step), top]
    return Axis(0, top, [(each, labels[each]) for each in floors])


def _short(value: float, largest: float) -> str:
    for size, suffix, least in ((1e6, "M", 1e6), (1e3, "k", 1e4)):
        if value and largest >= least:
            return f"{value / size:g}{suffix}"
    return f"{value:,g}"
