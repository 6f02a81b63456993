"""Alarms in words that tell a person what to check."""

from lift_model.building import Building
from lift_model.signals import DIRECTION_NAMES, NO_CAR, NO_FLOOR, Alarm, Trouble

LATCHED = frozenset(
    {
        Trouble.RUN_TIMEOUT,
        Trouble.SENSOR_CONFLICT,
        Trouble.SENSOR_ORDER,
        Trouble.NOT_AT_FLOOR,
        Trouble.LIMIT_SWITCH,
        Trouble.DOOR_UNLOCKED,
    }
)
"""Trouble that can hurt someone, and so stops the car until a person resets it."""

# What happened, and what to check.
_WORDS = {
    Trouble.RUN_TIMEOUT: (
        "the motor ran too long without reaching a floor sensor{near}",
        "Check the motor's supply, the rope, the sensors and the times in [motion].",
    ),
    Trouble.SENSOR_CONFLICT: (
        "two floor sensors were on at once{near}",
        "Check for a stuck sensor or a short circuit.",
    ),
    Trouble.SENSOR_ORDER: (
        "a floor sensor came out of order{near}",
        "Check for a dead sensor, swapped sensor wires or a reversed motor.",
    ),
    Trouble.NOT_AT_FLOOR: (
        "the drive is at rest{near}, but that floor's sensor is off",
        "Check the sensor and the brake, and whether the rope slips.",
    ),
    Trouble.LIMIT_SWITCH: (
        "a limit switch tripped{near}",
        "Check the switch, the end floor's sensor and the motor's direction.",
    ),
    Trouble.DOOR_UNLOCKED: (
        "the door unlocked while the car was moving{near}",
        "Check the door lock and its contact.",
    ),
    Trouble.DOOR_WONT_CLOSE: (
        "the door did not close and lock{near}",
        "Check the sill, the door motor and the lock contact.",
    ),
    Trouble.DOOR_WONT_OPEN: (
        "the door did not open{near}",
        "Check the door motor and the door-open switch.",
    ),
    Trouble.DOOR_BLOCKED: ("the doorway stayed blocked{near}", "Clear the doorway."),
    Trouble.OVERLOAD: ("the car is overloaded{near}", "Take some load out."),
    Trouble.STUCK_BUTTON: ("{button} is stuck", "It is ignored until it is released."),
}


def follow(standing: dict[tuple[int, ...], Alarm], alarm: Alarm) -> None:
    """Keep `standing` to the alarms that have begun and not ended."""
    name = alarm.trouble, alarm.car, alarm.floor, alarm.direction
    if alarm.active:
        standing[name] = alarm
    else:
        standing.pop(name, None)


def describe(alarm: Alarm, building: Building) -> str:
    label = None if alarm.floor == NO_FLOOR else building.floors.labels[alarm.floor]
    if alarm.car == NO_CAR:
        place, button = f"Floor {label}", f"the {DIRECTION_NAMES[alarm.direction]} button"
    else:
        place = f"Car {alarm.car + 1}"
        button = "a door button" if label is None else f"the button for floor {label}"
    cause, advice = _WORDS[alarm.trouble]
    cause = cause.format(near="" if label is None else f" near floor {label}", button=button)
    if not alarm.active:
        return f"{place}: cleared ({cause})."
    retries = alarm.trouble is Trouble.RUN_TIMEOUT and building.safety.retry_stalled_after_s
    needs_reset = alarm.trouble in LATCHED and not retries
    return f"{place}: {cause}. {advice}{' Then reset the car.' * needs_reset}"
