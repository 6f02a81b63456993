"""A building's wiring in words: what is on each pin."""

import re
from collections import defaultdict

from lift_model.building import Building
from lift_model.errors import BadInput
from lift_model.wiring.pin_map import PinMap

_PARTS = {
    "drive.up": "motor up",
    "drive.down": "motor down",
    "drive.pwm": "motor speed (bridge enable)",
    "drive.step": "stepper step",
    "drive.direction": "stepper direction",
    "drive.enable": "stepper enable",
    "drive.coils": "stepper coils",
    "door.open": "door motor open",
    "door.close": "door motor close",
    "door.servo": "door servo",
    "door.lamp": "door lamp",
    "sensors.floor": "floor sensor",
    "sensors.home": "home switch",
    "sensors.top_limit": "top limit switch",
    "sensors.bottom_limit": "bottom limit switch",
    "sensors.door_closed": "door-closed switch",
    "sensors.door_open": "door-open switch",
    "sensors.obstruction": "obstruction sensor",
    "buttons.open": "door-open button",
    "buttons.close": "door-close button",
    "buttons.stop": "stop switch",
    "display.floor": "position lamp",
    "display.binary": "display bits, lowest first",
    "display.segments": "display segments a to g",
    "display.lcd_address (SDA)": "LCD SDA",
    "display.lcd_address (SCL)": "LCD SCL",
    "ladder.pin": "resistor ladder",
}
_TABLES = {
    "buttons": "{} button",
    "lamps": "{} lamp",
    "display": "{} arrow",
    "matrix": "matrix {}",
    "shift_in": "74HC165 {}",
    "shift_out": "74HC595 {}",
}
_BY_FLOOR = re.compile(r"((?:buttons|lamps)\.\w+|\w+\.floor)\[(\d+)\]")


def pin_map_of(building: Building) -> PinMap:
    if building.wiring is None:
        raise BadInput(
            f"{building.source} has no [wiring]. To start from a bundled rig, run "
            "`hoistway init` with uno-breadboard, uno-dc, mega-stepper or pi."
        )
    return building.wiring.pin_map


def with_one_car(building: Building) -> Building:
    """The building as one board knows it: on its own link, every car is car 0."""
    return building.changed({"cars.count": 1, "car": None})


def key_at(key: str, floor: int) -> str:
    """The key of one floor's pin in a list. Lists of down buttons and lamps start a floor up."""
    return f"{key}[{floor + 1 - key.endswith('.down')}]"


def describe(pin_map: PinMap, key: str) -> str | None:
    """Such as "up button 2 (D5)", or None if nothing is wired to this key."""
    pins = [pin for pin, its_key in pin_map.wires.items() if its_key == key]
    label = _floor_label(pin_map, key)
    return f"{_part(key)}{f' {label}' if label else ''} ({pins[0]})" if pins else None


def wiring_table(pin_map: PinMap) -> list[tuple[str, str]]:
    """Each part and its pins. A list has one row, which names its floors."""
    keys_by_part: dict[str, dict[str, str]] = defaultdict(dict)
    for pin, key in pin_map.wires.items():
        keys_by_part[_part(key)][pin] = key
    rows = []
    for part, keys in keys_by_part.items():
        labels = list(filter(None, (_floor_label(pin_map, key) for key in keys.values())))
        name = f"{part}s for {', '.join(labels)}" if labels else part
        rows.append((name[0].upper() + name[1:], ", ".join(keys)))
    return rows


def _part(key: str) -> str:
    plain = re.sub(r"\[\d+\]", "", key)
    table, _, field = plain.partition(".")
    return _PARTS.get(plain) or _TABLES.get(table, table).format(field)


def _floor_label(pin_map: PinMap, key: str) -> str | None:
    listed = _BY_FLOOR.fullmatch(key)
    return pin_map.labels[int(listed[2]) - 1 + listed[1].endswith(".down")] if listed else None
