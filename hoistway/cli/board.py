"""`hoistway board`: an Arduino or a Raspberry Pi, from a pin map to a moving car."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from hoistway.cli import options

if TYPE_CHECKING:
    from hoistway.board.check import Findings

app = typer.Typer()
board = typer.Typer(help="Set up an Arduino or a Raspberry Pi.", no_args_is_help=True)
app.add_typer(board, name="board")

Port = Annotated[
    str | None,
    typer.Option("--port", "--link", metavar="PORT", help="Such as /dev/ttyACM0 or COM3."),
]


@board.command()
def pins(
    building: options.BuildingArgument,
    settings: options.Settings = None,
    as_json: options.Json = False,
) -> None:
    """Check the wiring in the file, and list what goes on each pin."""
    from hoistway.board.wires import pin_map_of, wiring_table

    pin_map = pin_map_of(options.load_building(building, settings))
    if as_json:
        return _print_json(pin_map.wires)
    rows = wiring_table(pin_map)
    width = max((len(part) for part, _ in rows), default=0)
    return print("\n".join(f"{part:{width}}  {names}" for part, names in rows))


@board.command()
def build(
    building: options.BuildingArgument,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to write the sketch.")],
    settings: options.Settings = None,
    as_json: options.Json = False,
) -> None:
    """Write the Arduino sketch for this wiring, and compile it."""
    from hoistway.board import firmware

    built = firmware.build(options.load_building(building, settings), out)
    if as_json:
        return _print_json(built)
    print(f"Sketch for the Arduino IDE: {built['sketch']}")
    if built["hex"]:
        print("Firmware: {hex} ({flash_bytes:,} bytes, {ram_bytes:,} of variables)".format(**built))
    return None


@board.command()
def flash(
    building: options.BuildingArgument,
    port: Port = None,
    old_bootloader: Annotated[
        bool, typer.Option("--old-bootloader", help="On a Nano, do not try the new one first.")
    ] = False,
    settings: options.Settings = None,
    as_json: options.Json = False,
) -> None:
    """Compile the firmware for this wiring, and upload it."""
    from hoistway.board import firmware

    firmware.flash(options.load_building(building, settings), port, old_bootloader)
    if as_json:
        return _print_json({"flashed": True, "port": port})
    return print(f"Done. Next, run: hoistway board check {building} --port {port}")


@board.command()
def check(
    building: options.BuildingArgument,
    port: Port = None,
    settings: options.Settings = None,
    as_json: options.Json = False,
) -> None:
    """Guide the first power-up. With no port, list the likely ones."""
    from contextlib import ExitStack
    from dataclasses import asdict

    from hoistway.board import firmware
    from hoistway.board.check import Check
    from hoistway.board.companion import companion, local_link
    from hoistway.board.probe import probing
    from hoistway.board.wires import pin_map_of
    from hoistway.extras import require

    loaded = options.load_building(building, settings)
    if pin_map_of(loaded).board != "pi" and port is None:
        if as_json:
            return _print_json({"ports": firmware.likely_ports()})
        return print(f"{firmware.ports_in_words()}\nRun this again with --port PORT.")
    if port is None:
        require("pi", "gpiozero")
    with ExitStack() as stack:
        link = port or local_link()
        probe = stack.enter_context(probing(loaded, link))
        if port is None:
            gpio = ["board", "gpio", *_repeated(building, settings, link=link)]
            stack.enter_context(companion(gpio, probe.lose))
        findings = Check(loaded, probe, _Terminal()).run()
    if as_json:
        _print_json(asdict(findings))
    else:
        _print_findings(findings)
    raise typer.Exit(1 if findings.problems else 0)


@board.command()
def gpio(
    building: options.BuildingArgument,
    link: Annotated[
        str | None,
        typer.Option(metavar="URL", help="Serve a controller there, and start none here."),
    ] = None,
    state: options.State = None,
    reset: options.Reset = False,
    api: options.Api = None,
    record: options.Record = None,
    settings: options.Settings = None,
) -> None:
    """Run a lift on this Raspberry Pi's pins, until Ctrl-C."""
    from hoistway.board.companion import companion, local_link
    from hoistway.board.pi import serving_pins
    from hoistway.kept_calls import default_path
    from lift_model.errors import BadInput

    loaded = options.load_building(building, settings)
    if link is not None:
        if state or reset or api or record:
            raise BadInput(
                "With --link, give --state, --reset, --api and --record to `hoistway control`."
            )
        with serving_pins(loaded, link) as runner:
            return runner.run()
    if len(loaded.cars) > 1:
        raise BadInput(
            f"{building} has {len(loaded.cars)} cars, and a Pi drives one. Give each Pi a --link, "
            "and give all those links to `hoistway control`."
        )
    link, state = local_link(), state or str(default_path(loaded, ["gpio"]))
    control = _repeated(building, settings, link=link, state=state, api=api, record=record)
    command = ["control", "--reset"] if reset else ["control"]
    with serving_pins(loaded, link) as runner, companion([*command, *control], runner.stop):
        return runner.run()


class _Terminal:
    def tell(self, text: str) -> None:
        typer.echo(text, err=True)

    def confirm(self, question: str) -> bool:
        while True:
            answer = self._ask(f"\n{question} [y/n] ").strip().lower()
            if answer in ("y", "yes", "n", "no"):
                return answer.startswith("y")

    def wait_for_enter(self, text: str) -> None:
        self._ask(f"\n{text}\n")

    def _ask(self, prompt: str) -> str:
        typer.echo(prompt, nl=False, err=True)
        try:
            return input()
        except EOFError:
            raise typer.Abort from None


def _repeated(building: str, settings: list[str] | None, **given: object) -> list[str]:
    """These arguments again, for another command."""
    named = [*(("set", setting) for setting in settings or []), *given.items()]
    return [*(f"--{name}={value}" for name, value in named if value is not None), "--", building]


def _print_findings(findings: "Findings") -> None:
    import tomli_w

    if findings.motion:
        print(f"Put this in the building file:\n\n{tomli_w.dumps({'motion': findings.motion})}")
    if findings.unchecked:
        print(f"Not tried: {', '.join(findings.unchecked)}.")
    print("\n".join(findings.problems) or "No problem was found.")


def _print_json(result: object) -> None:
    import json

    print(json.dumps(result, indent=2))
