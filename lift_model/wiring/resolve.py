"""Checking a `[wiring]` against its board and its building, and making its pin map."""

from itertools import pairwise
from typing import TYPE_CHECKING

from lift_model.errors import BadInput
from lift_model.wiring import sections
from lift_model.wiring.claims import Claims
from lift_model.wiring.fixtures import NOT_WIRED, resolve_lamps, resolve_switches
from lift_model.wiring.machinery import resolve_door, resolve_drive
from lift_model.wiring.pin_map import MAX_FLOORS, Ladder, PinMap, ShiftRegister
from lift_model.wiring.sections import Wiring

if TYPE_CHECKING:
    from lift_model.building import Building

FULL_SCALE = 1023
# Two 5% resistors can move a reading by about 25 counts.
MIN_LADDER_GAP = 50
LCD_LABEL_WIDTH = 8


def resolve(wiring: Wiring, building: "Building") -> PinMap:
    labels, claims, matrix = building.floors.labels, Claims(wiring), wiring.matrix
    if len(labels) > MAX_FLOORS:
        raise BadInput(f"A board serves {MAX_FLOORS} floors at most, and there are {len(labels)}.")
    _check_position_sensing(wiring)
    return PinMap(
        board=wiring.board,
        labels=labels,
        lcd_address=_lcd_address(wiring, claims, labels),
        drive=resolve_drive(wiring.drive, claims, building) if wiring.drive else None,
        door=resolve_door(wiring.door, claims, building),
        matrix_rows=_pins("matrix.rows", matrix.rows if matrix else [], claims),
        matrix_columns=_pins("matrix.columns", matrix.columns if matrix else [], claims, "up"),
        shift_in=_shift_in(wiring.shift_in, claims) if wiring.shift_in else None,
        shift_out=_shift_out(wiring.shift_out, claims) if wiring.shift_out else None,
        ladders=tuple(
            _ladder(f"ladder[{n}]", ladder, claims) for n, ladder in enumerate(wiring.ladder, 1)
        ),
        switches=tuple(resolve_switches(wiring, claims, labels)),
        lamps=tuple(resolve_lamps(wiring, claims, labels)),
        heartbeat=_heartbeat(wiring, claims),
        wires=claims.wires,
    )


def _check_position_sensing(wiring: Wiring) -> None:
    sensors, drive = wiring.sensors, wiring.drive
    if drive is None:
        if given := sorted(sensors.model_fields_set - sections.Inputs.model_fields.keys()):
            raise BadInput(
                f"wiring.sensors.{given[0]} needs a [wiring.drive]: without one the car is "
                "simulated, and so are its sensors."
            )
    elif drive.type == "stepper":
        if sensors.floor or sensors.home is None or sensors.home.pin == NOT_WIRED:
            raise BadInput(
                "A stepper counts steps from wiring.sensors.home, a switch at the bottom floor. "
                "Give that, and no wiring.sensors.floor."
            )
    elif sensors.home or not sensors.floor or any(pin.pin == NOT_WIRED for pin in sensors.floor):
        raise BadInput(
            f'A drive of type "{drive.type}" needs a switch at every floor in '
            "wiring.sensors.floor, and no wiring.sensors.home."
        )


def _pins(key: str, names: list[str], claims: Claims, pull: str | None = None) -> tuple[int, ...]:
    return tuple(claims.digital(f"{key}[{n}]", name, pull) for n, name in enumerate(names, 1))


def _shift_in(table: sections.ShiftIn, claims: Claims) -> ShiftRegister:
    return ShiftRegister(
        data=claims.digital("shift_in.data", table.data, "none"),
        clock=claims.digital("shift_in.clock", table.clock),
        strobe=claims.digital("shift_in.load", table.load),
        chips=table.chips,
    )


def _shift_out(table: sections.ShiftOut, claims: Claims) -> ShiftRegister:
    return ShiftRegister(
        data=claims.digital("shift_out.data", table.data),
        clock=claims.digital("shift_out.clock", table.clock),
        strobe=claims.digital("shift_out.latch", table.latch),
        chips=table.chips,
        enable=None if table.enable is None else claims.digital("shift_out.enable", table.enable),
    )


def _ladder(key: str, table: sections.Ladder, claims: Claims) -> Ladder:
    pin = claims.analogue(f"{key}.pin", table.pin)
    readings = [round(FULL_SCALE * ohms / (ohms + table.pull_up_ohms)) for ohms in table.ohms]
    names = [f"key {n}" for n in range(1, len(readings) + 1)]
    levels = sorted(zip([*readings, FULL_SCALE], [*names, "no key"], strict=True))
    gap, one, other = min((high - low, a, b) for (low, a), (high, b) in pairwise(levels))
    if gap < MIN_LADDER_GAP:
        raise BadInput(
            f"wiring.{key}.ohms: {one} and {other} read only {gap} counts of {FULL_SCALE} apart, "
            f"and {MIN_LADDER_GAP} are needed to tell them apart."
        )
    return Ladder(pin, tuple(readings), (gap - 1) // 2)


def _lcd_address(wiring: Wiring, claims: Claims, labels: tuple[str, ...]) -> int | None:
    if wiring.display.lcd_address is None:
        return None
    if not claims.board.is_arduino:
        raise BadInput("wiring.display.lcd_address needs an Arduino.")
    for label in labels:
        if len(label) > LCD_LABEL_WIDTH or not (label.isascii() and label.isprintable()):
            raise BadInput(
                f'The LCD cannot show the floor "{label}": it has room for {LCD_LABEL_WIDTH} '
                "ASCII characters."
            )
    for line, pin in zip(("SDA", "SCL"), claims.board.i2c, strict=True):
        claims.take(f"display.lcd_address ({line})", pin)
    return wiring.display.lcd_address


def _heartbeat(wiring: Wiring, claims: Claims) -> int | None:
    if wiring.heartbeat is None:
        return None
    if claims.board.is_arduino:
        raise BadInput("wiring.heartbeat is for a Raspberry Pi. An Arduino has its own watchdog.")
    return claims.digital("heartbeat", wiring.heartbeat)
