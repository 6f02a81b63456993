"""A run's summary, as tables in the terminal."""

from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console
from rich.table import Table

from hoistway.report.clock import clock_time
from hoistway.report.summary import car_rows, kind_rows, time_rows, why_saturated
from hoistway.results import Result
from lift_model.wording import counted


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
        blocks.append(f"Saturated: {why_saturated(summary['saturation'])}")
    elif summary["measured"]:
        blocks.append(figures_table(*time_rows(summary)))
        if summary["kinds"]:
            blocks.append(figures_table(*kind_rows(summary["kinds"])))
    blocks.append(figures_table(*car_rows(summary["cars"])))
    if summary["first_violations"]:
        blocks.append("\n".join(summary["first_violations"]))
    for number, block in enumerate(blocks):
        if number:
            console.print()
        console.print(block)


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
