"""Everything that passes between a controller and its equipment.

Cars, zones and floors are indexes from 0. Time is integer milliseconds. Every field is an integer,
so a signal fits a short frame. Outputs say what should be true, so repeating one is harmless.
"""

from collections.abc import Sequence
from enum import IntEnum
from typing import Protocol

from msgspec import Struct

UP, DOWN, NO_DIRECTION = 1, -1, 0
DIRECTION_NAMES = {UP: "up", DOWN: "down", NO_DIRECTION: "none"}

NO_CAR = -1
NO_FLOOR = -1
NEXT_SENSOR = -2
"""A drive target: creep to the next floor sensor, or stay if already within one."""

NEVER = 2**62
"""The wake time of something that waits only for signals."""

LOAD_UNIT = 1000
"""Loads and sizes count thousandths of one unit of `size`, so that sums are exact."""


class Push(IntEnum):
    """What happened to a button. `TAPPED` is a press and its release in one signal."""

    RELEASED = 0
    TAPPED = 1
    HELD = 2


class Key(IntEnum):
    STOP = 0
    INDEPENDENT = 1
    OUT_OF_SERVICE = 2


class Recall(IntEnum):
    OFF = 0
    MAIN = 1
    ALTERNATE = 2


class Phase(IntEnum):
    AT_REST = 0
    ACCELERATING = 1
    AT_SPEED = 2
    SLOWING = 3


class DoorPosition(IntEnum):
    LOCKED = 0
    AJAR = 1
    OPEN = 2


class DoorAction(IntEnum):
    CLOSE = 0
    OPEN = 1
    NUDGE = 2


class Mode(IntEnum):
    NORMAL = 0
    RESERVED = 1
    INDEPENDENT = 2
    OUT_OF_SERVICE = 3
    FIRE_RECALL = 4
    FAULT = 5
    STOPPED = 6
    OFFLINE = 7


class Trouble(IntEnum):
    """What an `Alarm` is about. `lift_model.alarms` puts each into words."""

    RUN_TIMEOUT = 0
    SENSOR_CONFLICT = 1
    SENSOR_ORDER = 2
    NOT_AT_FLOOR = 3
    LIMIT_SWITCH = 4
    DOOR_UNLOCKED = 5
    DOOR_WONT_CLOSE = 6
    DOOR_WONT_OPEN = 7
    DOOR_BLOCKED = 8
    OVERLOAD = 9
    STUCK_BUTTON = 10


class Signal(Struct, frozen=True, gc=False, tag=True, array_like=True):
    """An immutable value that compares by type and fields."""


# To the controller, from the equipment.


class HallButton(Signal, frozen=True):
    zone: int
    floor: int
    direction: int
    push: Push = Push.TAPPED


class Keypad(Signal, frozen=True):
    """A destination keyed in at a landing. `car` is set only to restore an earlier answer."""

    zone: int
    floor: int
    destination: int
    ticket: int
    car: int = NO_CAR


class CarButton(Signal, frozen=True):
    car: int
    floor: int
    push: Push = Push.TAPPED


class DoorButton(Signal, frozen=True):
    car: int
    action: DoorAction
    push: Push = Push.TAPPED


class KeySwitch(Signal, frozen=True):
    car: int
    key: Key
    on: bool


class FireKey(Signal, frozen=True):
    recall: Recall


class FloorSensor(Signal, frozen=True):
    car: int
    floor: int
    active: bool


class LimitSwitch(Signal, frozen=True):
    """`end` is UP for the top switch and DOWN for the bottom one."""

    car: int
    end: int
    active: bool


class DriveReport(Signal, frozen=True):
    """Sent on reaching speed, starting to slow, coming to rest, and whenever `reach` moves on.

    `target` is the floor that the drive is going to or has stopped at, or NO_FLOOR if it was
    halted or has none. `reach` is the nearest floor that it can still stop at, or NO_FLOOR if it
    cannot tell.
    """

    car: int
    phase: Phase
    target: int
    reach: int


class DoorReport(Signal, frozen=True):
    car: int
    position: DoorPosition
    blocked: bool


class Load(Signal, frozen=True):
    """In thousandths; see LOAD_UNIT. A car with no load sensor never sends it."""

    car: int
    load: int


class Online(Signal, frozen=True):
    """A car's equipment came or went, through its link or its power.

    Going offline makes the controller forget all that the car reported. Coming online makes it
    repeat its outputs, and is followed by the equipment's whole state: whatever is active or held,
    the door report, and last of all the drive report.
    """

    car: int
    on: bool


# To the controller, from people and programs. None of these can command a motor.


class Reset(Signal, frozen=True):
    """Clear a car's latched faults."""

    car: int


class Latch(Signal, frozen=True):
    """Restore a fault that was still latched when the last controller ended."""

    car: int
    trouble: Trouble
    floor: int


class Reserve(Signal, frozen=True):
    """Take a car out of the group for this long, or renew that. Zero releases it."""

    car: int
    for_ms: int


class HoldDoor(Signal, frozen=True):
    """Keep a reserved car's door open at its floor."""

    car: int
    on: bool


class Park(Signal, frozen=True):
    """Send a free car to wait at a floor. Any call takes precedence."""

    car: int
    floor: int


# From the controller.


class Drive(Signal, frozen=True):
    """Run in `direction` and stop at `target`. NO_DIRECTION means stop now.

    A target of NO_FLOOR is a plain motor command: run until told otherwise. The drive ignores a
    target that is not ahead or that it can no longer stop at, and any new one once it is slowing.
    """

    car: int
    direction: int
    target: int = NO_FLOOR


class Door(Signal, frozen=True):
    car: int
    action: DoorAction


class HallLamp(Signal, frozen=True):
    zone: int
    floor: int
    direction: int
    lit: bool


class CarLamp(Signal, frozen=True):
    car: int
    floor: int
    lit: bool


class KeypadAnswer(Signal, frozen=True):
    """The car to take. Like a lamp it stands until withdrawn, by an answer of NO_CAR."""

    zone: int
    floor: int
    destination: int
    ticket: int
    car: int


class Display(Signal, frozen=True):
    """The floor and arrow shown in the car and over its landing doors."""

    car: int
    floor: int
    arrow: int


class Lantern(Signal, frozen=True):
    """The direction that an open car offers at its landing. NO_DIRECTION is dark."""

    car: int
    floor: int
    direction: int


class Status(Signal, frozen=True):
    """`parking` is true while the car moves with no call to serve."""

    car: int
    mode: Mode
    parking: bool = False


class Alarm(Signal, frozen=True):
    """Trouble began or ended. A hall button's alarm has NO_CAR and the button's direction."""

    trouble: Trouble
    car: int
    floor: int
    direction: int
    active: bool


EquipmentInput = (
    HallButton
    | Keypad
    | CarButton
    | DoorButton
    | KeySwitch
    | FireKey
    | FloorSensor
    | LimitSwitch
    | DriveReport
    | DoorReport
    | Load
    | Online
)
Input = EquipmentInput | Reset | Latch | Reserve | HoldDoor | Park
Output = Drive | Door | HallLamp | CarLamp | KeypadAnswer | Display | Lantern | Status | Alarm


class ControlStep(Protocol):
    """A controller as its equipment sees it. A link or a recorder wraps one and is one."""

    @property
    def wake_ms(self) -> int:
        """When to step again if no input arrives first."""

    def step(self, now_ms: int, inputs: Sequence[Input]) -> Sequence[Output]: ...
