"""Who waited how long, when and where. However many came, each chart has a bounded size."""

from array import array
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from operator import sub

from hoistway.report.axes import DAY_S, Axis, clock_axis, number_axis, round_step, round_time_s
from hoistway.report.charts import AMBER, BLUE, Bar, Bars, Chart
from hoistway.results import Result
from hoistway.windows import Columns
from lift_model.wording import counted

MOST_BINS = 60
MOST_SLOTS = 150
LEAST_SLOT_S = 60


@dataclass(slots=True)
class Tally:
    people: int = 0
    total_ms: int = 0
    longest_ms: int = 0

    @property
    def mean_s(self) -> float:
        return self.total_ms / self.people / 1000 if self.people else 0.0

    @property
    def longest_s(self) -> float:
        return self.longest_ms / 1000


def tally(groups: int, group_of_each: Iterable[int], waits_ms: Iterable[int]) -> list[Tally]:
    tallies = [Tally() for _ in range(groups)]
    for group, wait_ms in zip(group_of_each, waits_ms, strict=True):
        each = tallies[group]
        each.people += 1
        each.total_ms += wait_ms
        if wait_ms > each.longest_ms:
            each.longest_ms = wait_ms
    return tallies


def distribution(journeys: Columns, wait_s: dict[str, float], *, shows_mean: bool) -> Chart:
    bin_ms = round(round_step(max(1000, 1000 * wait_s["max"] / MOST_BINS)))
    people = Counter(wait_ms // bin_ms for wait_ms in _waits_ms(journeys))
    bins, total = range(max(people) + 1), people.total()
    percents = [100 * people[each] / total for each in bins]
    edges_s = [each * bin_ms / 1000 for each in range(len(bins) + 1)]
    chart = Chart(
        f"Passengers in each {bin_ms / 1000:,g} s, %",
        number_axis(edges_s[-1], title="Wait, seconds", steps=8),
        number_axis(max(percents), steps=4),
    )
    chart.columns(edges_s, percents)
    if shows_mean:
        chart.rule(f"Mean {wait_s['mean']:.1f} s", x=wait_s["mean"])
        chart.rule(f"95% within {wait_s['p95']:.1f} s", x=wait_s["p95"])
    return chart


def by_floor(result: Result, journeys: Columns) -> Bars:
    labels = result.building.floors.labels
    floors = tally(len(labels), journeys["origin"], _waits_ms(journeys))

    def bar(label: str, floor: Tally) -> Bar:
        times = [f"{each:,.1f}" if floor.people else "" for each in (floor.mean_s, floor.longest_s)]
        return Bar(label, floor.mean_s, [*times, f"{floor.people:,}"], reach=floor.longest_s)

    bars = list(map(bar, labels, floors))[::-1]
    return Bars("", bars, ["Floor", "Mean, s", "Longest, s", "People"])


def through_the_run(result: Result) -> list[Chart]:
    """Demand, and the waits of those who arrived in each slot of time, on one clock."""
    slot_s = round_time_s(max(LEAST_SLOT_S, (result.end_ms - result.start_ms) / 1000 / MOST_SLOTS))
    slot_ms = 1000 * slot_s
    first, last = result.start_ms // slot_ms, result.end_ms // slot_ms
    edges_s = [slot * slot_s for slot in range(first, last + 2)]
    journeys = {name: result.journeys[name] for name in ("arrived_ms", "boarded_ms")}
    slot_of_each = (at_ms // slot_ms - first for at_ms in journeys["arrived_ms"])
    slots = tally(len(edges_s) - 1, slot_of_each, _waits_ms(journeys))
    arrivals = [slot.people for slot in slots]
    for person in result.undelivered:
        arrivals[person.arrived_ms // slot_ms - first] += 1

    clock = clock_axis(edges_s[0], edges_s[-1])
    demand = Chart(f"Arrivals in each {_span(slot_s)}", clock, _people_axis(max(arrivals)), 110)
    demand.columns(edges_s, arrivals, AMBER)
    waits = Chart(
        "Wait, seconds", clock, number_axis(max(s.longest_s for s in slots), steps=4), 150
    )
    waits.columns(edges_s, [slot.mean_s for slot in slots], BLUE, "Mean")
    waits.columns(edges_s, [slot.longest_s for slot in slots], BLUE, "Longest", is_pale=True)
    return [demand, waits]


def busiest_ms(result: Result, span_ms: int) -> int:
    """The start of the span in which most people arrived, to within a twentieth of it."""
    arrived_ms = array("q", sorted(result.journeys["arrived_ms"]))
    step_ms = span_ms // 20
    starts_ms = sorted({at_ms - at_ms % step_ms for at_ms in arrived_ms}) or [result.start_ms]
    return max(
        starts_ms,
        key=lambda at: bisect_left(arrived_ms, at + span_ms) - bisect_left(arrived_ms, at),
    )


def _waits_ms(journeys: Columns) -> Iterable[int]:
    return map(sub, journeys["boarded_ms"], journeys["arrived_ms"])


def _people_axis(most: int) -> Axis:
    return number_axis(max(most, 3), steps=3)


def _span(seconds: int) -> str:
    units = (("day", DAY_S), ("hour", 3600), ("minute", 60))
    name, number = next((name, seconds // each) for name, each in units if seconds >= each)
    return name if number == 1 else counted(number, name)
