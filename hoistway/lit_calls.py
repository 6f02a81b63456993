"""What outlives a controller: the inputs that would light its lamps and latch its faults again."""

from typing import TypeVar

from msgspec.structs import replace

from lift_model.alarms import LATCHED
from lift_model.signals import (
    NO_CAR,
    Alarm,
    CarButton,
    CarLamp,
    HallButton,
    HallLamp,
    Keypad,
    KeypadAnswer,
    Latch,
    Output,
)

Call = HallButton | CarButton | Keypad
Lamp = HallLamp | CarLamp | KeypadAnswer
Kept = Call | Latch
Entry = TypeVar("Entry", bound=Kept)


def keep(kept: dict[Kept, Kept], output: Output) -> bool:
    """Follow one output, and say whether it changed anything. Keys are as `button_of` gives."""
    entry: Kept
    if isinstance(output, Lamp):
        entry, stands = call_behind(output)
    elif isinstance(output, Alarm) and output.trouble in LATCHED:
        entry, stands = Latch(output.car, output.trouble, output.floor), output.active
    else:
        return False
    key = button_of(entry)
    if not stands:
        return kept.pop(key, None) is not None
    before, kept[key] = kept.get(key), entry
    return before != entry


def call_behind(lamp: Lamp) -> tuple[Call, bool]:
    """The call, and whether it is lit."""
    match lamp:
        case HallLamp(zone, floor, direction, lit):
            return HallButton(zone, floor, direction), lit
        case CarLamp(car, floor, lit):
            return CarButton(car, floor), lit
        case KeypadAnswer(zone, floor, destination, ticket, car):
            return Keypad(zone, floor, destination, ticket, car), car != NO_CAR


def button_of(call: Entry) -> Entry:
    """The same call, whichever car was told to take it."""
    return replace(call, car=NO_CAR) if isinstance(call, Keypad) else call
