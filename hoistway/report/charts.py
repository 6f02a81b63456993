"""Charts for a page. They need no script, and their labels stay legible at any width."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from hoistway.report.axes import Axis
from hoistway.report.page import Block

SERIES = tuple(f"var(--series-{number})" for number in range(8))
BLUE, AMBER, TEAL, ROSE, VIOLET, SKY = SERIES[:6]
GREY, FAINT = "var(--quiet)", "var(--rule)"

Point = tuple[float, float]


def series_colour(number: int) -> str:
    return SERIES[number % len(SERIES)]


class Chart(Block):
    """Marks on two axes. The title names what is plotted upwards, with its unit.

    Strips are low charts with their titles at the side. A stack of them shares one row of x labels.
    """

    # Paths are in whole steps of a grid this fine, which keeps them short.
    GRID = 5000

    def __init__(
        self, title: str, x: Axis, y: Axis, height: int = 180, *, is_strip: bool = False
    ) -> None:
        self.title, self.x, self.y, self.height, self.is_strip = title, x, y, height, is_strip
        self.legend: dict[str, str] = {}
        self.paths: list[tuple[str, str, str]] = []
        self.dots: list[tuple[float, float, str]] = []
        self.rules: list[tuple[float, str]] = []

    def line(
        self, points: Sequence[Point], colour: str = BLUE, name: str = "", *, dots: bool = False
    ) -> None:
        self._add("line", self._through(points), colour, name)
        if dots or len(points) == 1:
            self.dots += [(x, y, colour) for x, y in points]

    def trace(self, points: Sequence[Point], colour: str = BLUE) -> None:
        """A fine line, for many points."""
        self._add("trace", self._through(points), colour)

    def band(
        self, spans: Sequence[tuple[float, float, float]], colour: str = BLUE, name: str = ""
    ) -> None:
        """A pale area, given as (x, low, high), such as a confidence band round a line."""
        outline = [(x, low) for x, low, _ in spans] + [(x, high) for x, _, high in spans[::-1]]
        self._add("band", self._through(outline), colour, name)

    def columns(
        self,
        edges: Sequence[float],
        heights: Iterable[float],
        colour: str = BLUE,
        name: str = "",
        *,
        is_pale: bool = False,
    ) -> None:
        """A column between each two neighbouring edges."""
        path = ""
        for (left, right), top in zip(pairwise(edges), heights, strict=True):
            if top:
                gap = (right - left) * 0.08
                left, right = left + gap, right - gap
                path += self._through([(left, 0), (left, top), (right, top), (right, 0)])
        self._add("band" if is_pale else "columns", path, colour, name)

    def rule(self, label: str, x: float) -> None:
        """A dashed line up the chart, such as at a mean."""
        self.rules.append((x, label))

    def across(self, x: float) -> str:
        return f"{self.x.share(x):.2%}"

    def down(self, y: float) -> str:
        return f"{1 - self.y.share(y):.2%}"

    def _add(self, kind: str, path: str, colour: str, name: str = "") -> None:
        self.paths.append((kind, colour, path))
        if name:
            pale = f"color-mix(in srgb, {colour} 25%, transparent)"
            self.legend[name] = pale if kind == "band" else colour

    def _through(self, points: Sequence[Point]) -> str:
        steps = (
            f"{round(self.x.share(x) * self.GRID)} {round((1 - self.y.share(y)) * self.GRID)}"
            for x, y in points
        )
        return f"M{' '.join(steps)}" if points else ""


class Bar(NamedTuple):
    """`texts` stand in columns to the right. `interval` is a whisker, and `reach` a pale bar."""

    label: str
    value: float
    texts: Sequence[str]
    interval: tuple[float, float] | None = None
    reach: float | None = None
    colour: str = BLUE


@dataclass
class Bars(Block):
    """Level bars from zero. `headers` name the column of labels, and then each one of texts."""

    title: str
    bars: Sequence[Bar]
    headers: Sequence[str] = ()

    def width(self, value: float) -> str:
        return f"{max(value, 0) / self._longest:.2%}"

    @cached_property
    def _longest(self) -> float:
        return max(max(bar.value, bar.reach or 0, *bar.interval or ()) for bar in self.bars) or 1


@dataclass
class Shares(Block):
    """Each row's amounts as parts of a whole, in the order of `colours`, which names them."""

    title: str
    colours: Mapping[str, str]
    rows: Mapping[str, Sequence[float]]

    PALE = (FAINT, SKY)
