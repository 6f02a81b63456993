"""Writing the sketch for one rig, as a folder that the Arduino IDE opens."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from lift_model.errors import BadInput
from lift_model.wiring.pin_map import (
    Line,
    Motor,
    PinMap,
    Senses,
    ShiftRegister,
    Shows,
    Stepper,
    Via,
)
from lift_model.wiring.resolve import LCD_LABEL_WIDTH

NAME = "hoistway"
SOURCE = Path(__file__).parent / NAME
NO_PIN = "NO_PIN"
_NO_MOTOR = Motor(Line(255), Line(255), None, 0, 0, None, 0, 0)


def write_sketch(pin_map: PinMap, out: Path) -> Path:
    """Return the sketch's folder inside `out`. The IDE wants it named as its .ino file is."""
    folder = out / NAME
    try:
        if folder.is_dir() and any(folder.iterdir()) and not (folder / f"{NAME}.ino").exists():
            raise BadInput(f"{folder} holds something other than a sketch. Choose another --out.")
        folder.mkdir(parents=True, exist_ok=True)
        for source in SOURCE.iterdir():
            (folder / source.name).write_bytes(source.read_bytes())
        (folder / "wiring.h").write_text(wiring_header(pin_map), encoding="ascii")
    except OSError as error:
        raise BadInput(f"Cannot write the sketch to {folder}: {error.strerror}.") from None
    return folder


def wiring_header(pin_map: PinMap) -> str:
    """Only numbers go into it, so nothing in a user's file can become code."""
    parts = [_preamble, _switches, _lamps, _door]
    parts.append(_stepper if isinstance(pin_map.drive, Stepper) else _motor)
    return "\n\n".join("\n".join(part(pin_map)) for part in parts) + "\n"


def _preamble(pin_map: PinMap) -> Iterator[str]:
    chip = "__AVR_ATmega2560__" if pin_map.board == "mega" else "__AVR_ATmega328P__"
    yield "// Written by `hoistway board build`. Change the building file and build again: the"
    yield "// controller refuses firmware whose fingerprint is not that of its [wiring]."
    yield '#pragma once\n\n#include "types.h"\n'
    yield f"#ifndef {chip}"
    yield f'#error "This wiring is for the Arduino {pin_map.board.title()}. Select that board."'
    yield "#endif\n"
    yield f"#define HAS_STEPPER {int(isinstance(pin_map.drive, Stepper))}"
    yield f"#define HAS_SERVO {int(pin_map.door.servo is not None)}\n"
    for kind in (Via, Senses, Shows):
        names = "".join(f"  {kind.__name__.upper()}_{member.name},\n" for member in kind)
        yield f"enum : uint8_t {{\n{names}}};"
    yield _constants("uint16_t", FINGERPRINT=pin_map.fingerprint())
    yield _constants("int8_t", FLOOR_COUNT=len(pin_map.labels))
    yield _constants("bool", HAS_DRIVE=pin_map.drive is not None, IS_NANO=pin_map.board == "nano")


def _switches(pin_map: PinMap) -> Iterator[str]:
    yield _constants("uint8_t", SENSOR_COUNT=sum(not each.is_button for each in pin_map.switches))
    yield _table(
        "Switch",
        "SWITCH_COUNT",
        "SWITCHES",
        [
            (
                *(f"SENSES_{each.senses.name}", each.floor, f"VIA_{each.via.name}", each.address),
                *(each.active_high, each.pull == "up", each.debounce_ms),
            )
            for each in pin_map.switches
        ],
    )
    ladders = [(x.pin, len(x.readings), x.tolerance, x.readings) for x in pin_map.ladders]
    yield _table("Ladder", "LADDER_COUNT", "LADDERS", ladders)
    for name, pins in (("ROW", pin_map.matrix_rows), ("COLUMN", pin_map.matrix_columns)):
        yield _constants("uint8_t", **{f"MATRIX_{name}_COUNT": len(pins)})
        yield _constants("uint8_t", **{f"MATRIX_{name}S[]": pins or (None,)})
    yield _constants("ShiftRegister", SHIFT_IN=_register(pin_map.shift_in))


def _lamps(pin_map: PinMap) -> Iterator[str]:
    rows = [
        (f"SHOWS_{x.shows.name}", f"{x.floors:#x}", f"VIA_{x.via.name}", x.address, x.active_high)
        for x in pin_map.lamps
    ]
    yield _table("Lamp", "LAMP_COUNT", "LAMPS", rows)
    yield _constants("ShiftRegister", SHIFT_OUT=_register(pin_map.shift_out))
    yield _constants("uint8_t", LCD_ADDRESS=pin_map.lcd_address or 0)
    labels = [tuple(label.encode()) for label in pin_map.labels] if pin_map.lcd_address else [()]
    yield f"const char LABELS[][{LCD_LABEL_WIDTH + 1}] PROGMEM = {_value(labels)};"


def _door(pin_map: PinMap) -> Iterator[str]:
    door = pin_map.door
    yield _constants("Line", DOOR_OPEN=_line(door.open), DOOR_CLOSE=_line(door.close))
    yield _constants("uint8_t", SERVO_PIN=door.servo)
    yield _constants("int16_t", SERVO_CLOSED_US=door.closed_us, SERVO_OPEN_US=door.open_us)
    yield _constants(
        "uint16_t",
        DOOR_OPEN_MS=door.open_ms,
        DOOR_CLOSE_MS=door.close_ms,
        DOOR_PAUSE_MS=door.pause_ms,
    )
    yield _constants(
        "bool",
        DOOR_IS_MECHANICAL=door.is_mechanical,
        HAS_OPEN_SWITCH=pin_map.has(Senses.DOOR_OPEN),
        HAS_CLOSED_SWITCH=pin_map.has(Senses.DOOR_CLOSED),
    )


def _motor(pin_map: PinMap) -> Iterator[str]:
    motor = pin_map.drive if isinstance(pin_map.drive, Motor) else _NO_MOTOR
    yield _constants("Line", MOTOR_UP=_line(motor.up), MOTOR_DOWN=_line(motor.down))
    yield _constants(
        "uint8_t",
        MOTOR_PWM=motor.pwm,
        MOTOR_DUTY=round(255 * motor.duty),
        APPROACH_DUTY=round(255 * motor.approach_duty),
    )
    yield _constants("bool", HAS_APPROACH=motor.approach_after_ms is not None)
    yield _constants(
        "uint16_t",
        APPROACH_AFTER_MS=motor.approach_after_ms or 0,
        RUN_ON_MS=motor.run_on_ms,
        REVERSE_PAUSE_MS=motor.reverse_pause_ms,
    )


def _stepper(pin_map: PinMap) -> Iterator[str]:
    stepper = pin_map.drive
    assert isinstance(stepper, Stepper)
    yield _constants(
        "Line",
        STEPPER_STEP=_line(stepper.step),
        STEPPER_DIRECTION=_line(stepper.direction),
        STEPPER_ENABLE=_line(stepper.enable),
    )
    yield _constants("Line", **{"COILS[]": [_line(c) for c in stepper.coils or [None] * 4]})
    yield _constants("bool", HAS_COILS=bool(stepper.coils), HOLD=stepper.hold)
    yield f"const int32_t FLOOR_STEPS[] PROGMEM = {_value(stepper.floor_steps)};"
    yield _constants(
        "int32_t",
        HOME_STEPS=stepper.home_steps,
        ZONE_STEPS=stepper.zone_steps,
        ACCELERATION=stepper.acceleration_steps_s2,
    )
    yield _constants(
        "uint16_t",
        UP_STEPS_S=stepper.up_steps_s,
        DOWN_STEPS_S=stepper.down_steps_s,
        START_STEPS_S=stepper.start_steps_s,
        REVERSE_PAUSE_MS=stepper.reverse_pause_ms,
    )


def _line(line: Line | None) -> tuple[int | None, bool]:
    return (line.pin, line.active_high) if line else (None, True)


def _register(chain: ShiftRegister | None) -> tuple[int | None, ...]:
    if chain is None:
        return (None, None, None, None, 0)
    return (chain.data, chain.clock, chain.strobe, chain.enable, chain.chips)


def _constants(kind: str, **values: object) -> str:
    return "\n".join(f"constexpr {kind} {name} = {_value(v)};" for name, v in values.items())


def _table(kind: str, count: str, name: str, rows: Sequence[Sequence[object]]) -> str:
    body = "".join(f"    {_value(row)},\n" for row in rows or [()])  # C++ has no empty arrays
    return (
        f"constexpr uint8_t {count} = {len(rows)};\nconst {kind} {name}[] PROGMEM = {{\n{body}}};"
    )


def _value(value: object) -> str:
    if isinstance(value, tuple | list):
        return f"{{{', '.join(map(_value, value))}}}"
    if isinstance(value, bool):
        return str(value).lower()
    return NO_PIN if value is None else str(value)
