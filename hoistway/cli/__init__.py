"""The `hoistway` command. Command modules import what is heavy only when they run."""

import io
import logging
import os
import sys
from typing import Annotated

import typer

from hoistway.cli import board, panel, realtime, run, studies, testing
from lift_model.errors import BadInput, HoistwayError

app = typer.Typer(
    help="A lift controller that runs unchanged against a simulated building or real boards.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for module in (run, realtime, panel, testing, studies, board):
    app.add_typer(module.app)


def _print_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        print(f"hoistway {version('hoistway')}")
        raise typer.Exit


@app.callback()
def _own_options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


def main() -> None:
    # Nothing here uses numpy's or scipy's threads, and each of them spins for a while on loading.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # not every console can show every name
    logging.basicConfig(format="%(message)s")
    for package in ("hoistway", "firmware_bridge", "plant_sim"):
        logging.getLogger(package).setLevel(logging.INFO)
    try:
        app(prog_name="hoistway")
    except HoistwayError as error:
        print(error, file=sys.stderr)
        sys.exit(error.exit_status)
    except OSError as error:
        if error.filename is None:
            raise
        print(f"Cannot use {error.filename}: {error.strerror}.", file=sys.stderr)
        sys.exit(BadInput.exit_status)
