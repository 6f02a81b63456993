"""`hoistway panel`: a simulation, a rig or a recording, live in the browser."""

import os
import sys
from collections.abc import Mapping
from contextlib import ExitStack
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from hoistway.cli import options
from lift_model.errors import BadInput

if TYPE_CHECKING:
    from hoistway.panel.scene import PacedScene
    from lift_model.building import Building
    from plant_sim.arrival import Arrival

app = typer.Typer()


@app.command()
def panel(
    building: Annotated[
        str | None,
        typer.Argument(metavar="BUILDING", help="A TOML file, or a bundled name such as erc."),
    ] = None,
    port: Annotated[
        int, typer.Option(metavar="N", min=0, max=65535, help="0 takes any free port.")
    ] = 8750,
    link: Annotated[
        list[str] | None,
        typer.Option(metavar="URL", help="Control the rig on this link, as `control` does."),
    ] = None,
    play: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Play a recording, instead of a building.")
    ] = None,
    speed: options.Speed = None,
    at: Annotated[
        datetime | None,
        typer.Option(metavar="HH:MM", formats=["%H:%M", "%H:%M:%S"], help="Begin at this time."),
    ] = None,
    paused: Annotated[bool, typer.Option("--paused", help="Begin with the clock stopped.")] = False,
    empty: Annotated[
        bool, typer.Option("--empty", help="Nobody comes unless you add them.")
    ] = False,
    passengers: options.Passengers = None,
    dispatcher: options.Dispatcher = None,
    cars: options.Cars = None,
    seed: options.Seed = 1,
    template: options.Template = None,
    demand: options.Demand = None,
    host: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="Listen here, with a token, instead of on loopback."),
    ] = None,
    token: Annotated[
        str | None,
        typer.Option(metavar="TEXT", envvar="HOISTWAY_PANEL_TOKEN", help="Instead of a new one."),
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open the page, if run at a desktop.")] = True,
    state: options.State = None,
    reset: options.Reset = False,
    api: options.Api = None,
    record: options.Record = None,
    settings: options.Settings = None,
) -> None:
    """Watch and work a building in the browser, until Ctrl-C."""
    from hoistway.panel import server
    from hoistway.panel.access import Access

    def show(scene: "PacedScene") -> None:
        scene.pace.is_paused = paused
        server.run(server.serve(scene, port, access, when_ready))

    access = Access(host, token)
    when_ready = typer.launch if browser and access.is_local and _is_at_desktop() else None
    kept = {"--state": state, "--reset": reset or None}
    traffic = {"--template": template, "--demand": demand}
    people = {"--empty": empty or None, "--passengers": passengers, **traffic}
    if play is not None:
        live = {"BUILDING": building, "--link": link, "--api": api, "--record": record}
        changes = {"--set": settings, "--cars": cars, "--dispatcher": dispatcher}
        _refuse("--play", live | changes | kept | people)
        show(_playback(play, speed, at))
        return
    if building is None:
        raise BadInput("Give a building, such as erc, or --play and a recording.")
    loaded = options.load_building(building, settings, dispatcher, cars, template, demand)
    if link:
        from hoistway.realtime import controlling

        _refuse("--link", people | {"--at": at, "--paused": paused or None})
        if speed is not None:
            print("The equipment sets the pace, so give --speed to its plant.", file=sys.stderr)
        with controlling(loaded, link, state, record, api, reset) as runner:
            runner.run(server.beside(runner, port, access, when_ready))
        return
    _refuse("A simulation", kept)
    if empty:
        _refuse("--empty", {"--passengers": passengers, **traffic})
    elif passengers is not None:
        _refuse("--passengers", traffic)
    with ExitStack() as exits:
        from hoistway.demand import arrivals_if_any

        arrivals = [] if empty else arrivals_if_any(loaded, passengers, seed)
        show(_simulated(exits, loaded, arrivals, speed, at, record, api))


def _refuse(reason: str, others: Mapping[str, object]) -> None:
    if given := [name for name, value in others.items() if value is not None]:
        raise BadInput(f"{reason} does not go with {' or '.join(given)}.")


def _is_at_desktop() -> bool:
    has_display = "DISPLAY" in os.environ or "WAYLAND_DISPLAY" in os.environ
    return (has_display or sys.platform in ("win32", "darwin")) and sys.stderr.isatty()


def _time_ms(at: datetime) -> int:
    return 1000 * (3600 * at.hour + 60 * at.minute + at.second)


def _playback(path: Path, speed: float | None, at: datetime | None) -> "PacedScene":
    from hoistway.panel.playback import Playback
    from hoistway.recording import Recording

    playback = Playback(Recording(path), speed or 1)
    if at is not None:
        playback.go_to(_time_ms(at))
    return playback


def _simulated(
    exits: ExitStack,
    building: "Building",
    arrivals: list["Arrival"],
    speed: float | None,
    at: datetime | None,
    record: Path | None,
    api: str | None,
) -> "PacedScene":
    from hoistway.panel.simulated import Simulated
    from hoistway.simulation import Simulation

    starts_ms = [each.time_ms for each in arrivals[:1]] + ([_time_ms(at)] if at else [])
    simulation = Simulation(building, arrivals, start_ms=min(starts_ms, default=0))
    scene = Simulated(simulation, speed or 1)
    if record is not None:
        from hoistway.recording import Recorder

        simulation.far_end = exits.enter_context(Recorder(simulation.far_end, building, record))
    if api is not None:
        from hoistway.remote_api import beside

        exits.enter_context(beside(simulation, api))
    if at is not None:
        simulation.run_until(_time_ms(at) / 1000)
    return scene
