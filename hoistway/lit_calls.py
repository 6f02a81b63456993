"""What outlives a controller: the inputs that would bring back its lamps, faults and keys."""

from typing import TypeVar

from msgspec.structs import replace

from lift_model.alarms import LATCHED
from lift_model.signals import (
    NO_CAR,
    Alarm,
    CarButton,
    CarLamp,
    FireKey,
    HallButton,
    HallLamp,
    Keypad,
    KeypadAnswer,
    KeySwitch,
    Latch,
    Output,
    Recall,
)

Call = HallButton | CarButton | Keypad
Lamp = HallLamp | CarLamp | KeypadAnswer
Turn = KeySwitch | FireKey
Kept = Call | Latch | Turn
Entry = TypeVar("Entry", bound=Kept)


def keep(kept: dict[Kept, Kept], signal: Output | Turn) -> bool:
    """Follow one signal, and say whether it changed anything. Entries are held by `button_of`."""
    entry: Kept
    if isinstance(signal, Lamp):
        entry, stands = call_behind(signal)
    elif isinstance(signal, Alarm) and signal.trouble in LATCHED:
        entry, stands = Latch(signal.car, signal.trouble, signal.floor), signal.active
    elif isinstance(signal, Turn):
        entry, stands = signal, is_on(signal)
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


def is_on(turn: Turn) -> bool:
    return turn.on if isinstance(turn, KeySwitch) else turn.recall is not Recall.OFF


def button_of(entry: Entry) -> Entry:
    """The same call, whichever car was told to take it, or the same key, turned off."""
    if isinstance(entry, KeySwitch):
        return replace(entry, on=False)
    if isinstance(entry, FireKey):
        return replace(entry, recall=Recall.OFF)
    return replace(entry, car=NO_CAR) if isinstance(entry, Keypad) else entry
