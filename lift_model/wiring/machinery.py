"""From `[wiring.drive]` and `[wiring.door]` to the pin map's drive and door operator."""

from typing import TYPE_CHECKING

from lift_model.errors import BadInput
from lift_model.signals import DOWN, UP
from lift_model.timers import to_ms
from lift_model.wiring.claims import Claims
from lift_model.wiring.pin_map import DoorOperator, Line, Motor, Stepper
from lift_model.wiring.sections import Door, Drive, OutputPin

if TYPE_CHECKING:
    from lift_model.building import Building

# For each type, the keys that it needs, and the others that it takes.
_DRIVE_KEYS = {
    "h-bridge": ("up down", "pwm speed approach_speed approach_after_s run_on_s reverse_pause_s"),
    "relays": ("up down", "run_on_s reverse_pause_s"),
    "stepper": ("steps_per_m step direction", "enable run_on_m hold reverse_pause_s"),
    "four-wire stepper": ("steps_per_m coils", "run_on_m hold reverse_pause_s"),
}
_DOOR_KEYS = {
    "motor": ("open close", ""),
    "servo": ("servo", "closed_deg open_deg"),
    "lamp": ("lamp", ""),
    "none": ("", ""),
}
# The pulses that Arduino's Servo library sends for 0 and 180 degrees, which users' angles assume.
SERVO_US = (544, 2400)
# The sketch times steps with 16 bits at 2 MHz.
MIN_STEPS_S = 40
MAX_STEPS = 2**30
MAX_DOOR_S = 30
# Time for a door's motor to stop, or for its servo to catch up with the pulses.
DOOR_PAUSE_MS = 100


def resolve_drive(drive: Drive, claims: Claims, building: "Building") -> Motor | Stepper:
    kind = "four-wire stepper" if drive.type == "stepper" and drive.coils else drive.type
    _check_keys("drive", drive, kind, *_DRIVE_KEYS[kind])
    return _stepper(drive, claims, building) if drive.type == "stepper" else _motor(drive, claims)


def resolve_door(door: Door, claims: Claims, building: "Building") -> DoorOperator:
    _check_keys("door", door, door.type, *_DOOR_KEYS[door.type])
    if max(building.doors.open_s, building.doors.close_s) > MAX_DOOR_S:
        raise BadInput(f"On a board, doors.open_s and doors.close_s are {MAX_DOOR_S} at most.")
    low_us, high_us = SERVO_US
    return DoorOperator(
        open_ms=to_ms(building.doors.open_s),
        close_ms=to_ms(building.doors.close_s),
        open=claims.motor("door.open", door.open, door.active) if door.open else None,
        close=claims.motor("door.close", door.close, door.active) if door.close else None,
        pause_ms=DOOR_PAUSE_MS,
        servo=None if door.servo is None else _servo_pin(door.servo, claims),
        closed_us=round(low_us + (high_us - low_us) * door.closed_deg / 180),
        open_us=round(low_us + (high_us - low_us) * door.open_deg / 180),
    )


def late_approach(drive: Drive, building: "Building") -> str | None:
    """What to say if the car is due at a sensor before it would slow for it.

    It is no error, as `[motion]` may be a guess, and a slow car can do without slowing.
    """
    floors = building.floors
    fastest_m_s = max(way.speed_m_s for car in building.cars for way in car.drive.values())
    gap_s = (min(floors.gaps_m) - floors.sensor_length_m) / fastest_m_s
    if drive.approach_after_s < gap_s:
        return None
    return (
        f"wiring.drive.approach_after_s is {drive.approach_after_s:g}, but by [motion] the car "
        f"can get from one floor's sensor to the next in {gap_s:.3g} s. It then arrives at full "
        "power, and may overshoot. Lower approach_after_s, or correct [motion]."
    )


def _servo_pin(name: str, claims: Claims) -> int:
    return claims.motor("door.servo", OutputPin(pin=name), "high").pin


def _check_keys(name: str, table: Drive | Door, kind: str, needs: str, takes: str) -> None:
    given = table.model_fields_set - {"type", "active"}
    if idle := sorted(given - {*needs.split(), *takes.split()}):
        raise BadInput(f'wiring.{name}.{idle[0]} means nothing to a {name} of type "{kind}".')
    if missing := [key for key in needs.split() if key not in given]:
        raise BadInput(f'wiring.{name}.{missing[0]} is missing: type "{kind}" needs it.')


def _motor(drive: Drive, claims: Claims) -> Motor:
    assert drive.up and drive.down
    for key in ("speed", "approach_speed"):
        if key in drive.model_fields_set and drive.pwm is None:
            raise BadInput(f"wiring.drive.{key} needs wiring.drive.pwm, the bridge's enable pin.")
    if "approach_after_s" in drive.model_fields_set and drive.approach_speed is None:
        raise BadInput("wiring.drive.approach_after_s needs wiring.drive.approach_speed.")
    if (drive.approach_speed or 0) > drive.speed:
        raise BadInput("wiring.drive.approach_speed is more than wiring.drive.speed.")
    return Motor(
        up=claims.motor("drive.up", drive.up, drive.active),
        down=claims.motor("drive.down", drive.down, drive.active),
        pwm=None if drive.pwm is None else claims.pwm("drive.pwm", drive.pwm),
        duty=float(drive.speed),
        approach_duty=float(drive.approach_speed or drive.speed),
        approach_after_ms=to_ms(drive.approach_after_s) if drive.approach_speed else None,
        run_on_ms=to_ms(drive.run_on_s),
        reverse_pause_ms=to_ms(drive.reverse_pause_s),
    )


def _stepper(drive: Drive, claims: Claims, building: "Building") -> Stepper:
    def line(key: str, given: OutputPin | None, active: str = drive.active) -> Line | None:
        return claims.motor(f"drive.{key}", given, active) if given else None

    assert drive.steps_per_m
    per_m, floors, motion = drive.steps_per_m, building.floors, building.cars[0].drive
    if floors.levels_m[-1] * per_m > MAX_STEPS:
        raise BadInput(f"wiring.drive.steps_per_m makes the shaft over {MAX_STEPS:,} steps tall.")
    if min(floors.gaps_m) * per_m < 16:
        raise BadInput("wiring.drive.steps_per_m leaves fewer than 16 steps between two floors.")
    if drive.run_on_m >= floors.sensor_length_m / 2:
        raise BadInput(
            f"wiring.drive.run_on_m must be under half of building.sensor_length_m, "
            f"which is {floors.sensor_length_m:g}."
        )
    up, down = (_step_rate(motion[way].speed_m_s * per_m, claims) for way in (UP, DOWN))
    gentlest = min(min(way.acceleration_m_s2, way.deceleration_m_s2) for way in motion.values())
    # No stepper starts at full speed, so an instant start still takes a twentieth of a second.
    acceleration = max(1, round(min(gentlest * per_m, 20 * max(up, down))))
    return Stepper(
        step=line("step", drive.step),
        direction=line("direction", drive.direction),
        enable=line("enable", drive.enable, "low"),
        coils=tuple(
            claims.motor(f"drive.coils[{n}]", coil, drive.active)
            for n, coil in enumerate(drive.coils or (), 1)
        ),
        floor_steps=tuple(round(level_m * per_m) for level_m in floors.levels_m),
        home_steps=round(drive.run_on_m * per_m),
        zone_steps=int(floors.sensor_length_m / 2 * per_m),
        up_steps_s=up,
        down_steps_s=down,
        start_steps_s=min(up, down, max(MIN_STEPS_S, round((2 * acceleration) ** 0.5))),
        acceleration_steps_s2=acceleration,
        reverse_pause_ms=to_ms(drive.reverse_pause_s),
        hold=drive.hold,
    )


def _step_rate(steps_s: float, claims: Claims) -> int:
    if not MIN_STEPS_S <= round(steps_s) <= claims.board.max_steps_s:
        raise BadInput(
            f"The speed in [motion] and wiring.drive.steps_per_m make {steps_s:,.0f} steps a "
            f"second, but the {claims.board.title} can make from {MIN_STEPS_S} to "
            f"{claims.board.max_steps_s:,}. Change the speed or the driver's microstepping."
        )
    return round(steps_s)
