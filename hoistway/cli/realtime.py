"""`hoistway control` and `hoistway plant`: each side alone, on the wall clock."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from hoistway.cli import options
from lift_model.errors import HoistwayError

if TYPE_CHECKING:
    from hoistway.realtime import EquipmentRunner
    from lift_model.building import Building
    from plant_sim.plant import Plant

app = typer.Typer()

Links = Annotated[
    list[str],
    typer.Option(
        "--link",
        metavar="URL",
        help="A serial port, or socket://, mqtt://, mqtts:// or ttk4145://HOST:PORT. "
        "Repeat it for one link a car.",
    ),
]


@app.command()
def control(
    building: options.BuildingArgument,
    link: Links,
    state: options.State = None,
    reset: options.Reset = False,
    api: options.Api = None,
    record: options.Record = None,
    dispatcher: options.Dispatcher = None,
    cars: options.Cars = None,
    settings: options.Settings = None,
) -> None:
    """Run the controller alone, until Ctrl-C."""
    from hoistway.realtime import controlling

    loaded = options.load_building(building, settings, dispatcher, cars)
    with controlling(loaded, link, state, record, api, reset) as runner:
        runner.run()


@app.command()
def plant(
    building: options.BuildingArgument,
    link: Links,
    passengers: options.Passengers = None,
    speed: options.Speed = None,
    panel: Annotated[
        int | None, typer.Option(metavar="PORT", min=0, max=65535, help="Serve the live page.")
    ] = None,
    seed: options.Seed = 1,
    dispatcher: options.Dispatcher = None,
    cars: options.Cars = None,
    settings: options.Settings = None,
    as_json: options.Json = False,
    out: options.Out = None,
) -> None:
    """Run the simulated building alone, for any controller."""
    from hoistway.cli.run import report
    from hoistway.realtime import EquipmentRunner
    from hoistway.results import Result
    from hoistway.stranded import Stranded

    loaded = options.load_building(building, settings, dispatcher, cars)
    simulated = _make_plant(loaded, link, passengers, seed)
    runner = EquipmentRunner(simulated, loaded, link, speed or 1, start_ms=simulated.start_ms)
    options.make_folder(out, passengers)
    beside = [_watch(runner, simulated, until_delivered=passengers is not None)]
    if panel is not None:
        from hoistway.panel import server

        beside.append(server.beside(runner, panel))
    try:
        runner.run(*beside)
    except Stranded as stranded:
        print(stranded, file=sys.stderr)
    if passengers is not None or as_json or out is not None:
        report(Result(loaded, simulated, own_controller=False), as_json, out)
    if passengers is not None and not simulated.finished:
        raise HoistwayError("Stopped before everyone was delivered.")


def _make_plant(
    building: "Building", links: list[str], passengers: Path | None, seed: int
) -> "Plant":
    from firmware_bridge.urls import parse_urls
    from hoistway.demand import arrivals_if_any
    from plant_sim.plant import Plant

    arrivals = arrivals_if_any(building, passengers, seed)
    start_ms = arrivals[0].time_ms if arrivals else 0
    if any(url.scheme == "ttk4145" for url in parse_urls(links)):
        from hoistway import lab

        return lab.LabPlant(building, arrivals, start_ms)
    return Plant(building, arrivals, start_ms)


async def _watch(runner: "EquipmentRunner", plant: "Plant", until_delivered: bool) -> None:
    """Log each violation as it happens, and end a run that is over or never will be."""
    import asyncio
    import logging

    from hoistway.stranded import Stranded, StrandingWatch

    told, stranding = 0, StrandingWatch(plant)
    while True:
        await asyncio.sleep(0.05)
        for violation in plant.monitors.violations[told:]:
            logging.getLogger(__name__).warning("%s", violation.describe(plant.building))
            told += 1
        if until_delivered and plant.finished:
            return runner.stop()
        if not runner.connected:
            stranding = StrandingWatch(plant)  # waiting is no surprise with no controller
        elif until_delivered and stranding.has_given_up():
            raise Stranded(plant)
