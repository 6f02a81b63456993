"""Each signal in a few words, with floors by their labels and cars counted from 1."""

from enum import Enum

from lift_model import signals as s
from lift_model.alarms import describe
from lift_model.building import Building

# A field in braces is replaced by its value in words.
_PHRASES: dict[type, str] = {
    s.HallButton: "{zone}hall button {floor} {direction} {push}",
    s.Keypad: "{zone}keypad at {floor}: to {destination}, ticket {ticket}",
    s.CarButton: "{car} button {floor} {push}",
    s.DoorButton: "{car} door-{action} button {push}",
    s.KeySwitch: "{car} {key} key {on}",
    s.FireKey: "fire key {recall}",
    s.FloorSensor: "{car} sensor {floor} {active}",
    s.LimitSwitch: "{car} {end} limit {active}",
    s.DriveReport: "{car} drive {phase}, floor {target}",
    s.DoorReport: "{car} door {position}{blocked}",
    s.Load: "{car} load {load}",
    s.Online: "{car} link and power {on}",
    s.Reset: "{car} reset",
    s.Latch: "{car} still has its {trouble} fault",
    s.Reserve: "{car} reserved for {for_ms} ms",
    s.HoldDoor: "{car} door hold {on}",
    s.Park: "{car} to park at {floor}",
    s.Drive: "{car} drive {direction} to {target}",
    s.Door: "{car} door: {action}",
    s.HallLamp: "{zone}hall lamp {floor} {direction} {lit}",
    s.CarLamp: "{car} lamp {floor} {lit}",
    s.KeypadAnswer: "{zone}keypad at {floor}: ticket {ticket} takes {car}",
    s.Display: "{car} display {floor}, arrow {arrow}",
    s.Lantern: "{car} lantern {direction} at {floor}",
    s.Status: "{car} mode {mode}{parking}",
}
_NOT_FLOORS = {s.NO_FLOOR: "none", s.NEXT_SENSOR: "the next sensor"}


def say(signal: s.Input | s.Output, building: Building) -> str:
    if isinstance(signal, s.Alarm):
        return describe(signal, building)
    phrase = _PHRASES[type(signal)]
    if isinstance(signal, s.Drive) and (not signal.direction or signal.target == s.NO_FLOOR):
        phrase = "{car} drive {direction}" if signal.direction else "{car} drive off"
    fields = {
        name: _say(name, getattr(signal, name), building) for name in signal.__struct_fields__
    }
    return phrase.format_map(fields)


def _say(field: str, value: int, building: Building) -> str:
    if isinstance(value, Enum):
        return value.name.lower().replace("_", " ")
    match field:
        case "car":
            return "no car" if value == s.NO_CAR else f"car {value + 1}"
        case "zone":
            return f"zone {value + 1} " if len(building.zones) > 1 else ""
        case "floor" | "destination" | "target":
            return _NOT_FLOORS.get(value) or building.floors.labels[value]
        case "direction" | "end" | "arrow":
            return s.DIRECTION_NAMES[value]
        case "on" | "active" | "lit":
            return "on" if value else "off"
        case "blocked" | "parking":
            return f", {field}" if value else ""
        case "load":
            return f"{value / s.LOAD_UNIT:g}"
    return str(value)
