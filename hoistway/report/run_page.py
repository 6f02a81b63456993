"""report.html: what one run came to."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from hoistway.report import car_charts, wait_charts
from hoistway.report.axes import DAY_S
from hoistway.report.building_facts import building_facts
from hoistway.report.clock import clock_time
from hoistway.report.page import (
    Beside,
    Block,
    Figure,
    Figures,
    Notice,
    Section,
    Table,
    Tone,
    write_page,
)
from hoistway.report.summary import Summary, car_rows, kind_rows, time_rows, why_saturated
from hoistway.results import Result
from lift_model.wording import counted

CLOSE_UP_MINUTES = 20
# With more runs than this in a strip, one trip is hard to tell from the next.
MOST_RUNS_TO_FOLLOW = 200
MOST_KINDS = 50


def write_report(result: Result, path: Path) -> None:
    building = result.building
    subtitle = (
        f"{counted(len(building.cars), 'car')} on {building.floors.count} floors, "
        f"from {_moment(result.start_ms / 1000)} to {_moment(result.end_ms / 1000)}"
    )
    blocks = [
        *_notices(result.summary),
        _headline(result.summary),
        Beside(
            [
                Section("The building", [building_facts(building, result.dispatcher)]),
                *_times(result),
            ]
        ),
        *_waits(result),
        *_paths(result),
        *_cars(result.summary["cars"]),
    ]
    write_page(path, "Lift traffic report", building.name, subtitle, blocks)


def _moment(time_s: float) -> str:
    days, rest_s = divmod(time_s, DAY_S)
    return clock_time(rest_s) + (f" on day {days + 1:,.0f}" if days else "")


def _notices(summary: Summary) -> Iterator[Notice]:
    if violations := summary["violations"]:
        listed = summary["first_violations"]
        text = f"The first {len(listed)} were:" if violations > len(listed) else ""
        yield Notice(f"{counted(violations, 'violation')}.", text, "bad", listed)
    if left := summary["arrived"] - summary["served"]:
        text = "The times below leave them out."
        yield Notice(f"{counted(left, 'passenger')} never delivered.", text, "bad")
    if summary["saturated"]:
        yield Notice("Saturated.", why_saturated(summary["saturation"]))


def _headline(summary: Summary) -> Figures:
    wait, total, rates = summary["wait_s"], summary["total_s"], summary["saturation"]
    served, arrived, violations = summary["served"], summary["arrived"], summary["violations"]
    figures = []
    if summary["saturated"]:
        figures = [
            Figure("Arriving", f"{rates['arriving_per_5_min']:,.0f}", note="in five minutes"),
            Figure("Carried", f"{rates['carried_per_5_min']:,.0f}", "", "in five minutes", "warn"),
            Figure("Still waiting", f"{rates['left_waiting']:,}", note="at the last arrival"),
        ]
    elif summary["measured"]:
        figures = [
            Figure("Mean wait", f"{wait['mean']:,.1f}", "s", "until boarding"),
            Figure("95% waited up to", f"{wait['p95']:,.1f}", "s", f"longest {wait['max']:,.1f} s"),
            Figure("Mean total time", f"{total['mean']:,.1f}", "s", "waiting and riding"),
        ]
    served_tone: Tone = "bad" if served < arrived else ""
    safety_tone: Tone = "bad" if violations else "good"
    figures += [
        Figure("Served", f"{served:,}", "", f"of {arrived:,}", served_tone),
        Figure("Violations", f"{violations:,}", "", "of safety rules", safety_tone),
    ]
    return Figures(figures)


def _times(result: Result) -> Iterator[Section]:
    summary = result.summary
    if summary["saturated"] or not summary["measured"]:
        return
    blocks: list[Block | str] = [Table(*time_rows(summary))]
    if result.measured is not None:
        start, end = (_moment(each / 1000) for each in result.measured)
        blocks.append(f"These count the {summary['measured']:,} who came from {start} to {end}.")
    yield Section("Journey times", blocks)


def _waits(result: Result) -> Iterator[Section]:
    summary = result.summary
    if not summary["measured"]:
        return
    journeys, is_steady = result.measured_journeys(), not summary["saturated"]
    yield Section(
        "How long people waited",
        [wait_charts.distribution(journeys, summary["wait_s"], shows_mean=is_steady)],
        "A wait runs from arriving at the landing until starting to board.",
    )
    worst = summary["worst_5_min"]
    note = (
        f"The worst five minutes began at {_moment(worst['start_s'])}, with a mean wait of "
        f"{worst['mean_wait_s']:,.1f} s for {counted(worst['passengers'], 'passenger')}."
    )
    yield Section("Demand and waits over time", wait_charts.through_the_run(result), note)
    note = "By the floor where people waited. The solid bar is the mean, the faint one the longest."
    yield Section("Waits by floor", [wait_charts.by_floor(result, journeys)], note)
    if summary["kinds"] and is_steady:
        yield _kinds(summary["kinds"])


def _kinds(kinds: dict[str, Any]) -> Section:
    commonest = sorted(kinds.items(), key=lambda kind: -kind[1]["served"])[:MOST_KINDS]
    headers, rows = kind_rows(dict(commonest))
    note = f" These are the commonest {len(rows)} of {len(kinds):,}." * (len(rows) < len(kinds))
    return Section("Kinds of traveler", [Table(headers, rows)], f"Times are in seconds.{note}")


def _paths(result: Result) -> Iterator[Section]:
    start_ms, end_ms, span_ms = result.start_ms, result.end_ms, CLOSE_UP_MINUTES * 60_000
    fits_whole = car_charts.legible_until_ms(result, start_ms) == end_ms
    if fits_whole:
        note = "Floor against time, over the whole run. A level stretch is a stop."
        yield Section("Each car's path", car_charts.paths(result, start_ms, end_ms), note)
    is_crowded = (
        max(map(len, result.runs)) > MOST_RUNS_TO_FOLLOW and end_ms - start_ms > 2 * span_ms
    )
    if is_crowded or not fits_whole:
        start_ms = wait_charts.busiest_ms(result, span_ms)
        end_ms = min(start_ms + span_ms, car_charts.legible_until_ms(result, start_ms))
        yield Section(
            "Each car's path when most people came",
            car_charts.paths(result, start_ms, end_ms),
            f"Floor against time, from {_moment(start_ms / 1000)} to {_moment(end_ms / 1000)}.",
        )


def _cars(cars: list[dict[str, Any]]) -> Iterator[Section]:
    profiles = [
        car_charts.profile("General states", "general_states_s", cars),
        car_charts.profile("Custom states", "custom_states_s", cars),
    ]
    yield Section("How the cars spent their time", profiles)
    note = "Loads are in the units of the car's capacity, and the mean is over the whole run."
    yield Section("The work of each car", [Table(*car_rows(cars))], note)
