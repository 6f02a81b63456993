"""The `hoistway` command. Command modules import what is heavy only when they run."""

import logging
import sys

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


def main() -> None:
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
