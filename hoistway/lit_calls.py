"""The call behind a lamp: the press that would light it again after a restart."""

from msgspec.structs import replace

from lift_model.signals import (
    NO_CAR,
    CarButton,
    CarLamp,
    HallButton,
    HallLamp,
    Keypad,
    KeypadAnswer,
)

Call = HallButton | CarButton | Keypad
Lamp = HallLamp | CarLamp | KeypadAnswer


def call_behind(lamp: Lamp) -> tuple[Call, bool]:
    """The call, and whether it is lit."""
    match lamp:
        case HallLamp(zone, floor, direction, lit):
            return HallButton(zone, floor, direction), lit
        case CarLamp(car, floor, lit):
            return CarButton(car, floor), lit
        case KeypadAnswer(zone, floor, destination, ticket, car):
            return Keypad(zone, floor, destination, ticket, car), car != NO_CAR


def button_of(call: Call) -> Call:
    """The same call, whichever car was told to take it."""
    return replace(call, car=NO_CAR) if isinstance(call, Keypad) else call
