"""What a page may ask for. None of it can command a motor, or pose as a sensor."""

from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from lift_model.errors import BadInput
from lift_model.signals import CarButton, DoorButton, FireKey, HallButton, KeySwitch, Reset
from plant_sim.faults import Fault

LEAST_SPEED, MOST_SPEED = 1, 100


class _Command(Struct, tag_field="do", tag=str.lower, forbid_unknown_fields=True):
    pass


class Next(_Command):
    """The page has drawn its last frame, and is ready for another."""


class Press(_Command):
    signal: HallButton | CarButton | DoorButton | KeySwitch | FireKey | Reset


class KeyIn(_Command):
    zone: int
    floor: int
    destination: int


class Arrive(_Command):
    origin: int
    destination: int


class Inject(_Command):
    fault: Fault
    on: bool


class Pause(_Command):
    on: bool


class Step(_Command):
    """Pause, and go on to the next moment at which a signal passes."""


class Speed(_Command):
    speed: Annotated[float, Meta(ge=LEAST_SPEED, le=MOST_SPEED)]


class Seek(_Command):
    time_ms: int


Command = Next | Press | KeyIn | Arrive | Inject | Pause | Step | Speed | Seek

_decoder: msgspec.json.Decoder[Command] = msgspec.json.Decoder(Command)


def read_command(message: str | bytes) -> Command:
    try:
        return _decoder.decode(message)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise BadInput(f"This is not a command: {error}.") from None
