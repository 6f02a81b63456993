"""A checked `[wiring]` in numbers: all that a board needs to know of its building."""

from enum import IntEnum
from zlib import crc32

from msgspec import Struct, json

MAX_FLOORS = 32
"""A board keeps a bit for each floor."""

ALL_FLOORS = 2**MAX_FLOORS - 1


class Via(IntEnum):
    """How a switch or a lamp reaches the board. Off a plain pin, its address is 8 x group + place:
    the row and column of a matrix, the chip and bit of a register, the ladder and its key."""

    PIN = 0
    MATRIX = 1
    SHIFT = 2
    LADDER = 3


class Senses(IntEnum):
    """What a switch means. Up to STOP they act at once; after OBSTRUCTION they are buttons."""

    FLOOR = 0
    HOME = 1
    TOP_LIMIT = 2
    BOTTOM_LIMIT = 3
    STOP = 4
    DOOR_CLOSED = 5
    DOOR_OPEN = 6
    OBSTRUCTION = 7
    CAR_BUTTON = 8
    UP_BUTTON = 9
    DOWN_BUTTON = 10
    OPEN_BUTTON = 11
    CLOSE_BUTTON = 12
    RESET_BUTTON = 13


class Shows(IntEnum):
    CAR_CALL = 0
    UP_CALL = 1
    DOWN_CALL = 2
    FLOOR = 3
    UP_ARROW = 4
    DOWN_ARROW = 5
    DOOR = 6
    FAULT = 7


class Switch(Struct, frozen=True):
    senses: Senses
    floor: int
    via: Via
    address: int
    active_high: bool
    pull: str
    debounce_ms: int

    @property
    def is_urgent(self) -> bool:
        return self.senses <= Senses.STOP

    @property
    def is_button(self) -> bool:
        return self.senses > Senses.OBSTRUCTION


class Lamp(Struct, frozen=True):
    """Lit while what it shows is true of any of its `floors`, a mask. A segment has several."""

    shows: Shows
    floors: int
    via: Via
    address: int
    active_high: bool


class Line(Struct, frozen=True):
    """An output on a pin of the board itself."""

    pin: int
    active_high: bool = True


class Motor(Struct, frozen=True):
    up: Line
    down: Line
    pwm: int | None
    duty: float
    approach_duty: float
    approach_after_ms: int | None
    run_on_ms: int
    reverse_pause_ms: int


class Stepper(Struct, frozen=True):
    """Positions are in steps above the bottom floor. The home switch makes at `home_steps`."""

    step: Line | None
    direction: Line | None
    enable: Line | None
    coils: tuple[Line, ...]
    floor_steps: tuple[int, ...]
    home_steps: int
    zone_steps: int
    """The car counts as at a floor within this many steps of it."""
    up_steps_s: int
    down_steps_s: int
    start_steps_s: int
    acceleration_steps_s2: int
    reverse_pause_ms: int
    hold: bool


class DoorOperator(Struct, frozen=True):
    open_ms: int
    close_ms: int
    pause_ms: int
    open: Line | None = None
    close: Line | None = None
    servo: int | None = None
    closed_us: int = 0
    open_us: int = 0

    @property
    def is_mechanical(self) -> bool:
        """Whether it could have been left open."""
        return self.open is not None or self.servo is not None


class ShiftRegister(Struct, frozen=True):
    """`strobe` loads a 74HC165 and latches a 74HC595."""

    data: int
    clock: int
    strobe: int
    chips: int
    enable: int | None = None


class Ladder(Struct, frozen=True):
    """`readings` are what the 10-bit converter gives for each key, give or take `tolerance`."""

    pin: int
    readings: tuple[int, ...]
    tolerance: int


class PinMap(Struct, frozen=True):
    """`switches` has the sensors before the buttons. `wires` says what is on each pin, by name."""

    board: str
    labels: tuple[str, ...]
    switches: tuple[Switch, ...]
    lamps: tuple[Lamp, ...]
    drive: Motor | Stepper | None
    door: DoorOperator
    matrix_rows: tuple[int, ...]
    matrix_columns: tuple[int, ...]
    shift_in: ShiftRegister | None
    shift_out: ShiftRegister | None
    ladders: tuple[Ladder, ...]
    lcd_address: int | None
    heartbeat: int | None
    wires: dict[str, str]

    def has(self, senses: Senses) -> bool:
        return any(switch.senses == senses for switch in self.switches)

    def fingerprint(self) -> int:
        return crc32(json.encode(self)) % 65_535 + 1
