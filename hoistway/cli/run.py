"""`hoistway run` and `hoistway init`."""

import json
import sys
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from hoistway.cli import options
from lift_model.errors import BadInput

if TYPE_CHECKING:
    from hoistway.results import Result

app = typer.Typer()


@app.command()
def run(
    building: options.BuildingArgument,
    passengers: options.Passengers = None,
    dispatcher: options.Dispatcher = None,
    cars: options.Cars = None,
    seed: options.Seed = 1,
    template: options.Template = None,
    demand: options.Demand = None,
    link: Annotated[
        str, typer.Option(metavar="KIND", help="memory, serial or mqtt://HOST:PORT.")
    ] = "memory",
    speed: options.Speed = None,
    trace: Annotated[bool, typer.Option("--trace", help="Print each change of state.")] = False,
    api: options.Api = None,
    record: options.Record = None,
    as_json: options.Json = False,
    out: options.Out = None,
    settings: options.Settings = None,
) -> None:
    """Simulate a building until everyone is delivered."""
    from hoistway.demand import arrivals_for
    from hoistway.report.progress import progress_bar
    from hoistway.simulation import Simulation
    from hoistway.stranded import Stranded
    from hoistway.windows import measured_ms

    if passengers is not None and (template is not None or demand is not None):
        raise BadInput("Give --passengers, or --template and --demand, but not both.")
    loaded = options.load_building(building, settings, dispatcher, cars, template, demand)
    arrivals = arrivals_for(loaded, passengers, seed)
    options.make_folder(out, passengers)
    with ExitStack() as exits:
        simulation = exits.enter_context(Simulation(loaded, arrivals, link))
        if record is not None:
            from hoistway.recording import Recorder

            simulation.far_end = exits.enter_context(Recorder(simulation.far_end, loaded, record))
        if api is not None:
            from hoistway.remote_api import beside

            exits.enter_context(beside(simulation, api))
            speed = speed or 1.0
        if out is not None:
            from hoistway.bank import event_log

            exits.enter_context(event_log(simulation, out / "events.jsonl"))
        if trace:
            from hoistway.report.trace import Trace

            Trace(simulation, partial(print, file=sys.stderr if as_json else sys.stdout))
        try:
            result = simulation.run(
                speed=speed,
                progress=None if trace else exits.enter_context(progress_bar("Delivered")),
                measured=measured_ms(loaded) if passengers is None else None,
            )
        except Stranded as stranded:
            print(stranded, file=sys.stderr)
            result = stranded.result
    arrivals.clear()  # a million of them would crowd the report out of 500 MB
    report(result, as_json, out)


def report(result: "Result", as_json: bool, out: Path | None) -> None:
    """Print the summary, write the logs, and exit with 1 if a check failed."""
    if as_json:
        print(json.dumps(result.summary, indent=2))
    else:
        from hoistway.report.table import print_summary

        print_summary(result)
    if out is not None:
        from hoistway.report.logs import write_logs
        from hoistway.report.run_page import write_report

        write_logs(result, out)
        write_report(result, out / "report.html")
    if not result.passed:
        raise typer.Exit(1)


@app.command()
def init(
    name: Annotated[str, typer.Argument(help="A bundled building, such as erc.")],
    file: Annotated[
        Path | None, typer.Argument(help="Where to put it. [default: NAME.toml]")
    ] = None,
) -> None:
    """Copy a bundled building, comments and all, to edit."""
    from hoistway.buildings import bundled_file

    text, file = bundled_file(name).read_bytes(), file or Path(f"{name}.toml")
    try:
        with file.open("xb") as copy:
            copy.write(text)
    except FileExistsError:
        raise BadInput(f"{file} already exists. Give another name after {name}.") from None
    print(f"Wrote {file}.", file=sys.stderr)
