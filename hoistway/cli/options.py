"""Arguments and options that several commands share."""

import tomllib
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from lift_model.errors import BadInput

if TYPE_CHECKING:
    from lift_model.building import Building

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
Json = Annotated[bool, typer.Option("--json", help="Print the result as one JSON document.")]
Out = Annotated[Path | None, typer.Option(metavar="DIR", help="Write logs and a report here.")]
Record = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Record the run, for hoistway replay.")
]


def load_building(
    name: str, settings: list[str] | None, dispatcher: str | None = None, cars: int | None = None
) -> "Building":
    from hoistway.buildings import load

    shortcuts = {"control.dispatcher": dispatcher, "cars.count": cars}
    given = dict(map(_parse_setting, settings or []))
    return load(name, given | {key: value for key, value in shortcuts.items() if value is not None})


def _parse_setting(setting: str) -> tuple[str, Any]:
    key, equals, text = setting.partition("=")
    if not equals or not key.strip():
        raise BadInput(f'--set needs KEY=VALUE, such as cars.count=3, but got "{setting}".')
    try:
        return key.strip(), tomllib.loads(f"value = {text}")["value"] if text else None
    except tomllib.TOMLDecodeError:
        return key.strip(), text  # a bare word, so that the shell needs no second pair of quotes
