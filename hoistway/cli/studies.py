"""`hoistway compare`, `size` and `rtt`."""

import json
import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer

from hoistway.cli import options
from lift_model.errors import BadInput, HoistwayError

if TYPE_CHECKING:
    from hoistway.studies.runner import Running

app = typer.Typer()

Item = TypeVar("Item")


def _several(flag: str, metavar: str, meaning: str) -> Any:
    return typer.Option(flag, metavar=f"{metavar},...", help=meaning)


Runs = Annotated[
    int | None,
    typer.Option(
        metavar="N", help="Runs of each design, with new passengers: 10, or 5 in a sweep."
    ),
]
Workers = Annotated[int | None, typer.Option(metavar="N", help="Processes; one a core if unset.")]
Cluster = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask scheduler's workers.")
]
Out = Annotated[
    Path | None, typer.Option(metavar="DIR", help="Write report.html and study.json here.")
]


@app.command()
def compare(
    buildings: Annotated[
        list[str], typer.Argument(metavar="BUILDING...", help="TOML files or bundled names.")
    ],
    dispatchers: Annotated[
        list[str] | None, _several("--dispatcher", "NAME", "Dispatchers.")
    ] = None,
    cars: Annotated[list[str] | None, _several("--cars", "N", "Numbers of cars.")] = None,
    passengers: options.Passengers = None,
    template: options.Template = None,
    demands: Annotated[
        list[str] | None,
        _several("--demand", "PERCENT", "Of the population in five minutes. Several make a sweep."),
    ] = None,
    sweep: Annotated[
        bool, typer.Option("--sweep", help="Vary the demand, and find the handling capacity.")
    ] = False,
    runs: Runs = None,
    seed: options.Seed = 1,
    workers: Workers = None,
    cluster: Cluster = None,
    settings: options.Settings = None,
    as_json: options.Json = False,
    out: Out = None,
) -> None:
    """Compare dispatchers, car counts or buildings on the same passengers."""
    from hoistway.studies import comparison, demand_sweep

    percents = _items(demands, float, "--demand")
    sweep = sweep or len(percents) > 1
    if passengers and (sweep or percents or template):
        raise BadInput("--passengers fixes who comes: leave out --template, --demand and --sweep.")
    demand = percents[0] if percents else None
    loaded = [options.load_building(buildings[0], settings, template=template, demand=demand)]
    loaded += [options.load_building(name, settings) for name in buildings[1:]]
    names, counts = _items(dispatchers, str, "--dispatcher"), _items(cars, int, "--cars")
    options.make_folder(out)
    with _running(runs, seed, workers, cluster) as how:
        if sweep:
            study = demand_sweep.sweep(
                loaded, dispatchers=names, cars=counts, demands=percents, **how
            )
        else:
            study = comparison.compare(
                loaded, dispatchers=names, cars=counts, passengers=passengers, **how
            )
    _show(study, as_json, out)


@app.command()
def size(
    building: options.BuildingArgument,
    template: options.Template = None,
    demand: options.Demand = None,
    dispatcher: Annotated[
        str | None, typer.Option(metavar="NAME", help="Size for this dispatcher, not eta.")
    ] = None,
    max_wait: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="Instead of the template's criteria.")
    ] = None,
    max_cars: Annotated[int, typer.Option(metavar="N", help="The most cars to try.")] = 16,
    capacities: Annotated[
        list[str] | None, _several("--capacity", "N", "Car sizes to try.")
    ] = None,
    speeds: Annotated[list[str] | None, _several("--speed", "M_S", "Top speeds to try.")] = None,
    runs: Runs = None,
    seed: options.Seed = 1,
    workers: Workers = None,
    cluster: Cluster = None,
    settings: options.Settings = None,
    as_json: options.Json = False,
    out: Out = None,
) -> None:
    """Find the fewest, smallest and slowest lifts that meet a template."""
    from hoistway.studies import sizing

    loaded = options.load_building(building, settings)
    if any(setting.lstrip().startswith("control.dispatcher") for setting in settings or []):
        dispatcher = dispatcher or loaded.control.dispatcher
    options.make_folder(out)
    with _running(runs, seed, workers, cluster) as how:
        study = sizing.size(
            loaded,
            template=template,
            demand=demand,
            dispatcher=dispatcher,
            max_wait_s=max_wait,
            max_cars=max_cars,
            capacities=_items(capacities, float, "--capacity"),
            speeds=_items(speeds, float, "--speed"),
            **how,
        )
    _show(study, as_json, out)
    if study["chosen"] is None:
        raise typer.Exit(1)


@app.command()
def rtt(
    building: options.BuildingArgument,
    load: Annotated[
        float | None, typer.Option(metavar="P", help="Passengers a trip; 80% of capacity if unset.")
    ] = None,
    zone: Annotated[
        int | None, typer.Option(metavar="N", help="Which zone, from 1, if there are several.")
    ] = None,
    cars: options.Cars = None,
    settings: options.Settings = None,
    as_json: options.Json = False,
    out: Out = None,
) -> None:
    """Calculate the up-peak round trip, interval and handling capacity."""
    from hoistway.studies import round_trip

    loaded = options.load_building(building, settings, cars=cars)
    options.make_folder(out)
    _show(round_trip.rtt(loaded, load, zone), as_json, out)


def _items(given: list[str] | None, convert: Callable[[str], Item], flag: str) -> list[Item]:
    """The values of an option that may be repeated, or list them between commas."""
    try:
        return [convert(item.strip()) for text in given or [] for item in text.split(",")]
    except ValueError:
        raise BadInput(
            f'{flag} takes numbers such as 4,5,6, not "{" ".join(given or [])}".'
        ) from None


@contextmanager
def _running(
    runs: int | None, seed: int, workers: int | None, cluster: str | None
) -> Iterator["Running"]:
    from hoistway.report.progress import progress_bar

    # Dask logs a traceback for a lost scheduler, which the study reports in a line of its own.
    logging.getLogger("distributed.client").disabled = True
    with progress_bar("Runs") as progress:
        how: Running = {"seed": seed, "workers": workers, "cluster": cluster, "progress": progress}
        yield how if runs is None else {**how, "runs": runs}


def _show(study: dict[str, Any], as_json: bool, out: Path | None) -> None:
    from hoistway.studies.findings import failed_checks

    if as_json:
        print(json.dumps(study, indent=2))
    else:
        from hoistway.studies.terminal import print_study

        print_study(study)
    if out is not None:
        from hoistway.studies.page import save_study

        save_study(study, out)
    if failures := failed_checks(study):
        raise HoistwayError("\n".join(failures))
