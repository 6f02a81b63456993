"""A study as one self-contained page: its verdicts, its plots, and then its tables."""

import json
import os
from collections.abc import Iterator
from pathlib import Path

from hoistway.report.axes import number_axis
from hoistway.report.charts import AMBER, BLUE, GREY, Bar, Bars, Chart, series_colour
from hoistway.report.page import Beside, Block, Notice, Section, Table, write_page
from hoistway.studies import Series, Study
from hoistway.studies.findings import Grid, estimate, failed_checks, findings

KINDS = {
    "compare": "Comparison",
    "sweep": "Demand sweep",
    "size": "Sizing",
    "rtt": "Up-peak calculation",
}
PLOTTED = {"iso_wait_s": "Mean ISO wait, s", "destination_s": "Mean time to destination, s"}


def save_study(study: Study, folder: str | os.PathLike[str]) -> None:
    """Write `report.html` and `study.json`."""
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "study.json").write_text(json.dumps(study, indent=2), encoding="utf-8")
    found = findings(study)
    plots = {"compare": _designs, "sweep": _curves, "size": _designs, "rtt": _loads}[study["study"]]
    blocks: list[Block | str] = [
        *(Notice("A run failed its checks", text, "bad") for text in failed_checks(study)),
        Section("Findings", [each for each in found if isinstance(each, str)]),
        Section("Plots", list(plots(study))),
        *(Section(each.title, [Table(*each[1:])]) for each in found if isinstance(each, Grid)),
    ]
    seeds = study.get("seeds")
    subtitle = f"Simulated from seed {seeds[0]}" if seeds else "Calculated, not simulated"
    write_page(folder / "report.html", KINDS[study["study"]], study["building"], subtitle, blocks)


def _designs(study: Study) -> Iterator[Block]:
    designs = study.get("options") or study["tried"]
    for measure, title in PLOTTED.items():
        yield Bars(title, [_bar(design, measure) for design in designs])


def _bar(design: Series, measure: str) -> Bar:
    if design["saturated"]:
        return Bar(design["name"], 0, ["saturated"])
    mean, low, high = (design[measure][end] for end in ("mean", "low", "high"))
    whisker = None if low is None else (max(0, low), high)
    fails = design.get("passes") is False
    text = estimate(design, measure) + (", fails" if fails else "")
    return Bar(design["name"], mean, [text], whisker, colour=GREY if fails else BLUE)


def _curves(study: Study) -> Iterator[Block]:
    """Each line ends at its design's handling capacity."""
    curves = [
        (design["name"], [point for point in design["points"] if _is_carried(point, design)])
        for design in study["options"]
    ]
    shown = [point for _, points in curves for point in points]
    most = max((point["demand_percent"] for point in shown), default=0)
    demand = number_axis(most, title="Demand, % of the population in five minutes")
    for measure, title in PLOTTED.items():
        times = number_axis(1.1 * max((point[measure]["mean"] for point in shown), default=0))
        chart = Chart(f"{title}, up to the handling capacity", demand, times, height=260)
        for number, (name, points) in enumerate(curves):
            at = [(point["demand_percent"], point[measure]) for point in points]
            spans = [(x, max(0, y["low"]), min(times.high, y["high"])) for x, y in at]
            chart.band(spans, series_colour(number))
            chart.line([(x, y["mean"]) for x, y in at], series_colour(number), name, dots=True)
        yield chart


def _is_carried(point: Series, design: Series) -> bool:
    return bool(point["demand_percent"] <= (design["handling_capacity_percent"] or 0))


def _loads(study: Study) -> Iterator[Block]:
    rows = study["by_load"]
    loads = number_axis(study["most_load"], title="Passengers a trip")
    charts = []
    for key, title, colour in (
        ("interval_s", "Interval, s", BLUE),
        ("hc5", "Handling capacity, people in five minutes", AMBER),
    ):
        chart = Chart(title, loads, number_axis(max(row[key] for row in rows)))
        chart.line([(row["load"], row[key]) for row in rows], colour, dots=True)
        chart.rule(f"P = {study['load']:g}", x=study["load"])
        charts.append(chart)
    yield Beside(charts)
