"""Arguments and options that several commands share."""

import sys
import tomllib
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from lift_model.errors import BadInput

if TYPE_CHECKING:
    from lift_model.building import Building

# A link tells the speed in thousandths.
LEAST_SPEED = 0.001


def _checked_speed(speed: float | None) -> float | None:
    if speed is not None and not LEAST_SPEED <= speed < float("inf"):
        raise BadInput(f"--speed is {speed:g}, but it should be a number from {LEAST_SPEED} up.")
    return speed


BuildingArgument = Annotated[
    str, typer.Argument(metavar="BUILDING", help="A TOML file, or a bundled name such as erc.")
]
Settings = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Override a key of the building file."),
]
Passengers = Annotated[
    Path | None, typer.Option(metavar="FILE", help="A CSV file, instead of the building's traffic.")
]
Dispatcher = Annotated[
    str | None,
    typer.Option(
        metavar="NAME", help="collective, query, eta, forecast, destination or module:Class."
    ),
]
Cars = Annotated[int | None, typer.Option(metavar="N", help="The number of cars.")]
Seed = Annotated[int, typer.Option(metavar="N", help="Seeds the random traffic.")]
Template = Annotated[
    str | None, typer.Option(metavar="NAME", help="A traffic template, such as iso-office-lunch.")
]
Demand = Annotated[
    float | None,
    typer.Option(metavar="PERCENT", help="The share of the population to arrive in five minutes."),
]
Speed = Annotated[
    float | None,
    typer.Option(metavar="N", callback=_checked_speed, help="Pace the clock at N times real time."),
]
State = Annotated[
    str | None,
    typer.Option(metavar="FILE|none", help="Where to keep lit calls, faults and keys."),
]
Reset = Annotated[
    bool, typer.Option("--reset", help="Clear the faults and keys kept from the last run.")
]
Api = Annotated[
    str | None, typer.Option(metavar="URL", help="Serve the JSON API on this MQTT broker.")
]
Json = Annotated[bool, typer.Option("--json", help="Print the result as one JSON document.")]
Out = Annotated[Path | None, typer.Option(metavar="DIR", help="Write logs and a report here.")]
Record = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Record the run, for hoistway replay.")
]


def load_building(
    name: str,
    settings: list[str] | None,
    dispatcher: str | None = None,
    cars: int | None = None,
    template: str | None = None,
    demand: float | None = None,
) -> "Building":
    """The building, with `--set` and then whichever shortcuts were given."""
    from hoistway.buildings import load

    shortcuts = {
        "control.dispatcher": dispatcher,
        "cars.count": cars,
        "traffic.template": template,
        "traffic.demand_percent": demand,
    }
    chosen = {key: value for key, value in shortcuts.items() if value is not None}
    building = load(name, parse_settings(settings) | chosen)
    if building.wiring and building.wiring.drive:
        from lift_model.wiring.machinery import late_approach

        if warning := late_approach(building.wiring.drive, building):
            print(f"{building.source}: {warning}", file=sys.stderr)
    return building


def make_folder(folder: Path | None, passengers: Path | None = None) -> None:
    """Find out before a long run, not after it, that its results cannot safely be saved."""
    if folder is None:
        return
    folder.mkdir(parents=True, exist_ok=True)
    for log in (folder / "passengers.csv", folder / "trips.csv"):
        if passengers is not None and log.exists() and log.samefile(passengers):
            raise BadInput(f"--out would overwrite {passengers} with a log. Choose another folder.")


def parse_settings(settings: list[str] | None) -> dict[str, Any]:
    return dict(map(_parse_setting, settings or []))


def _parse_setting(setting: str) -> tuple[str, Any]:
    key, equals, text = setting.partition("=")
    if not equals or not key.strip():
        raise BadInput(f'--set needs KEY=VALUE, such as cars.count=3, but got "{setting}".')
    try:
        return key.strip(), tomllib.loads(f"value = {text}")["value"] if text else None
    except tomllib.TOMLDecodeError:
        return key.strip(), text  # a bare word, so that the shell needs no second pair of quotes
