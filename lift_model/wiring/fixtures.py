"""From the tables of buttons, sensors, lamps and displays to the pin map's switches and lamps."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

from lift_model.errors import BadInput
from lift_model.wiring.claims import Claims
from lift_model.wiring.pin_map import ALL_FLOORS, Lamp, Senses, Shows, Switch, Via
from lift_model.wiring.sections import InputPin, Inputs, OutputPin, Wiring
from lift_model.wording import counted

NOT_WIRED = "-"
_SWITCHES = {
    "sensors.floor": Senses.FLOOR,
    "sensors.home": Senses.HOME,
    "sensors.top_limit": Senses.TOP_LIMIT,
    "sensors.bottom_limit": Senses.BOTTOM_LIMIT,
    "buttons.stop": Senses.STOP,
    "sensors.door_closed": Senses.DOOR_CLOSED,
    "sensors.door_open": Senses.DOOR_OPEN,
    "sensors.obstruction": Senses.OBSTRUCTION,
    "buttons.car": Senses.CAR_BUTTON,
    "buttons.up": Senses.UP_BUTTON,
    "buttons.down": Senses.DOWN_BUTTON,
    "buttons.open": Senses.OPEN_BUTTON,
    "buttons.close": Senses.CLOSE_BUTTON,
    "buttons.reset": Senses.RESET_BUTTON,
}
_LAMPS = {
    "lamps.car": Shows.CAR_CALL,
    "lamps.up": Shows.UP_CALL,
    "lamps.down": Shows.DOWN_CALL,
    "lamps.fault": Shows.FAULT,
    "door.lamp": Shows.DOOR,
    "display.floor": Shows.FLOOR,
    "display.up": Shows.UP_ARROW,
    "display.down": Shows.DOWN_ARROW,
}
# Segments run clockwise from a at the top to f, and g is the middle one.
_SEGMENTS = {
    "0": "abcdef", "1": "bc", "2": "abdeg", "3": "abcdg", "4": "bcfg", "5": "acdfg", "6": "acdefg",
    "7": "abc", "8": "abcdefg", "9": "abcdfg", "A": "abcefg", "B": "cdefg", "C": "adef",
    "D": "bcdeg", "E": "adefg", "F": "aefg", "G": "acdef", "H": "bcefg", "L": "def", "P": "abefg",
    "R": "eg", "U": "bcdef", "-": "g",
}  # fmt: skip

AnyPin = TypeVar("AnyPin", bound=OutputPin)


def resolve_switches(wiring: Wiring, claims: Claims, labels: Sequence[str]) -> Iterator[Switch]:
    for dotted, senses in _SWITCHES.items():
        name, _, field = dotted.partition(".")
        table = getattr(wiring, name)
        for key, floor, pin in _by_floor(dotted, getattr(table, field), labels):
            yield _switch(key, senses, floor or 0, pin, table, claims)


def resolve_lamps(wiring: Wiring, claims: Claims, labels: Sequence[str]) -> Iterator[Lamp]:
    def lamp(key: str, shows: Shows, floors: int, pin: OutputPin, active: str) -> Lamp:
        return Lamp(shows, floors, *claims.lamp(key, pin.pin), (pin.active or active) == "high")

    for dotted, shows in _LAMPS.items():
        name, _, field = dotted.partition(".")
        table = getattr(wiring, name)
        for key, floor, pin in _by_floor(dotted, getattr(table, field), labels):
            yield lamp(key, shows, ALL_FLOORS if floor is None else 1 << floor, pin, table.active)
    display = wiring.display
    for field, pins, encode in (
        ("binary", display.binary, _binary_codes),
        ("segments", display.segments or [], _segment_codes),
    ):
        codes = encode(labels, len(pins)) if pins else []
        for bit, pin in enumerate(pins):
            floors = sum((code >> bit & 1) << floor for floor, code in enumerate(codes))
            yield lamp(f"display.{field}[{bit + 1}]", Shows.FLOOR, floors, pin, display.active)


def _by_floor(
    key: str, given: list[AnyPin] | AnyPin | None, labels: Sequence[str]
) -> Iterator[tuple[str, int | None, AnyPin]]:
    """Each wired pin of a key, with its own key and, if the key has a pin a floor, its floor."""
    if not isinstance(given, list):
        yield from [(key, None, given)] if given and given.pin != NOT_WIRED else []
        return
    floors = range(key.endswith(".down"), len(labels) - key.endswith(".up"))
    if given and len(given) != len(floors):
        raise BadInput(
            f"wiring.{key} has {counted(len(given), 'pin')}, but needs {len(floors)}: one for each "
            f"floor from {labels[floors[0]]} up to {labels[floors[-1]]}. "
            f'Write "{NOT_WIRED}" for a gap.'
        )
    for place, (floor, pin) in enumerate(zip(floors, given, strict=False), 1):
        if pin.pin != NOT_WIRED:
            yield f"{key}[{place}]", floor, pin


def _switch(
    key: str, senses: Senses, floor: int, pin: InputPin, table: Inputs, claims: Claims
) -> Switch:
    active_high = (pin.active or table.active) == "high"
    pull = pin.pull or table.pull or ("down" if active_high else "up")
    if senses > Senses.OBSTRUCTION:
        via, address = claims.button(key, pin.pin, pull)
    else:
        via, address = Via.PIN, claims.digital(key, pin.pin, pull)
    if via in (Via.MATRIX, Via.LADDER):
        if pin.active == "high":
            raise claims.refusal(key, pin.pin, 'which cannot be active = "high"')
        active_high = False
    return Switch(
        senses, floor, via, address, active_high, pull, pin.debounce_ms or table.debounce_ms
    )


def _binary_codes(labels: Sequence[str], bits: int) -> list[int]:
    """A floor's own number, so that a decoder chip shows its label, or else its place from 0."""
    if all(label.isdecimal() and int(label) < 2**bits for label in labels):
        return list(map(int, labels))
    if len(labels) > 2**bits:
        raise BadInput(f"wiring.display.binary has too few pins to count {len(labels)} floors.")
    return list(range(len(labels)))


def _segment_codes(labels: Sequence[str], bits: int) -> list[int]:
    for label in labels:
        if label.upper() not in _SEGMENTS:
            raise BadInput(
                f'wiring.display.segments cannot show the floor "{label}". '
                f"One digit shows only {' '.join(_SEGMENTS)}."
            )
    lit = [_SEGMENTS[label.upper()] for label in labels]
    return [sum(1 << bit for bit in range(bits) if "abcdefg"[bit] in each) for each in lit]
