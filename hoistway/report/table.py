"""A run's summary, as tables in the terminal."""

from collections.abc import Iterable, Sequence
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table

from hoistway.report.building_facts import counted
from hoistway.report.clock import clock_time
from hoistway.results import Result

MEASURE_NAMES = {
    "wait_s": "Wait",
    "iso_wait_s": "Wait until the door opens",
    "ride_s": "Ride",
    "destination_s": "Time to destination",
    "total_s": "Total time",
}


def plain_console() -> Console:
    """Names from users' files are printed as they are, never as markup."""
    return Console(markup=False, emoji=False, highlight=False)


def figures_table(headers: Sequence[str], rows: Iterable[Sequence[str]]) -> Table:
    """A name on the left of each row, and its figures to the right."""
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for column, header in enumerate(headers):
        table.add_column(header, justify="right" if column else "left")
    for row in rows:
        table.add_row(*row)
    return table


def print_summary(result: Result) -> None:
    summary, console = result.summary, plain_console()
    blocks: list[str | Table] = ["\n".join(_headline(result))]
    if summary["saturated"]:
        blocks.append(saturation_notice(summary["saturation"]))
    elif summary["measured"]:
        blocks.append(_times_table(summary))
        if summary["kinds"]:
            blocks.append(_kinds_table(summary["kinds"]))
    blocks.append(_cars_table(summary["cars"]))
    if summary["first_violations"]:
        blocks.append("\n".join(summary["first_violations"]))
    for number, block in enumerate(blocks):
        if number:
            console.print()
        console.print(block)


def saturation_notice(saturation: dict[str, float]) -> str:
    return (
        f"Saturated: {saturation['arriving_per_5_min']:g} people arrived in each five minutes, and "
        f"the lifts carried {saturation['carried_per_5_min']:g}. The queue grew for as long as "
        "people came, so a mean wait would only measure how long that was."
    )


def _headline(result: Result) -> list[str]:
    summary, cars = result.summary, len(result.building.cars)
    start, end = clock_time(result.start_ms / 1000), clock_time(result.end_ms / 1000)
    control = result.dispatcher or "an outside controller"
    lines = [
        f"{summary['building']}: {counted(cars, 'car')}, {control}, {start} to {end}",
        f"Passengers served: {summary['served']:,} of {summary['arrived']:,}. "
        f"Violations: {summary['violations']:,}.",
    ]
    if result.measured is not None:
        lines.append(f"Times leave out the warm-up and the tail: {summary['measured']:,} count.")
    if (worst := summary["worst_5_min"]) and not summary["saturated"]:
        lines.append(
            f"Worst five minutes: from {clock_time(worst['start_s'])}, a mean wait of "
            f"{worst['mean_wait_s']:.1f} s for {worst['passengers']:,}."
        )
    return lines


def _times_table(summary: dict[str, Any]) -> Table:
    rows = (
        [name, *(f"{summary[key][figure]:.1f}" for figure in ("mean", "p95", "max"))]
        for key, name in MEASURE_NAMES.items()
    )
    return figures_table(["Seconds", "Mean", "95%", "Maximum"], rows)


def _kinds_table(kinds: dict[str, Any]) -> Table:
    figures = [(key, figure) for key in ("wait_s", "total_s") for figure in ("mean", "max")]
    rows = (
        [name, f"{kind['served']:,}", *(f"{kind[key][figure]:.1f}" for key, figure in figures)]
        for name, kind in kinds.items()
    )
    headers = ["Kind", "Served", "Mean wait", "Max wait", "Mean total", "Max total"]
    return figures_table(headers, rows)


def _cars_table(cars: list[dict[str, Any]]) -> Table:
    def row(car: dict[str, Any]) -> list[str]:
        states_s = car["general_states_s"]
        return [
            str(car["car"]),
            *(f"{car[key]:,.0f}" for key in ("riders", "starts", "floors_travelled", "distance_m")),
            f"{car['mean_load']:.2f}",
            f"{car['peak_load']:g}",
            f"{states_s['idle'] / (sum(states_s.values()) or 1):.0%}",
        ]

    headers = ["Car", "Riders", "Starts", "Floors", "Metres", "Mean load", "Peak load", "Idle"]
    return figures_table(headers, map(row, cars))
