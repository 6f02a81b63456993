"""The tables of `[wiring]` as users write them. `resolve` turns them into a pin map."""

from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import BeforeValidator, Field, PrivateAttr

from lift_model.errors import BadInput
from lift_model.tables import Table

if TYPE_CHECKING:
    from lift_model.building import Building
    from lift_model.wiring.pin_map import PinMap

Level = Literal["low", "high"]
Pull = Literal["up", "down", "none"]
Debounce = Annotated[int, Field(ge=1, le=200)]
Pause = Annotated[float, Field(ge=0, le=30)]
Share = Annotated[float, Field(ge=0.01, le=1)]
Degrees = Annotated[float, Field(ge=0, le=180)]
Ohms = Annotated[float, Field(ge=0, le=10_000_000)]


def _pin_name(given: Any) -> str:
    if isinstance(given, bool) or not isinstance(given, int | str):
        raise BadInput('a pin is a number or a name, such as 7, "A0" or "GPIO17"')
    return str(given).strip().upper()


def _pin_table(given: Any) -> Any:
    return given if isinstance(given, dict) else {"pin": _pin_name(given)}


PinName = Annotated[str, BeforeValidator(_pin_name), Field(max_length=20)]


class OutputPin(Table):
    pin: PinName
    active: Level | None = None


class InputPin(OutputPin):
    pull: Pull | None = None
    debounce_ms: Debounce | None = None


In = Annotated[InputPin, BeforeValidator(_pin_table)]
Out = Annotated[OutputPin, BeforeValidator(_pin_table)]


class Inputs(Table):
    """What a table's inputs are unless a pin says otherwise: a switch to ground."""

    active: Level = "low"
    pull: Pull | None = None
    debounce_ms: Debounce = 10


class Outputs(Table):
    active: Level = "high"


class Buttons(Inputs):
    car: list[In] = []
    up: list[In] = []
    down: list[In] = []
    open: In | None = None
    close: In | None = None
    stop: In | None = None
    reset: In | None = None


class Sensors(Inputs):
    floor: list[In] = []
    home: In | None = None
    top_limit: In | None = None
    bottom_limit: In | None = None
    door_closed: In | None = None
    door_open: In | None = None
    obstruction: In | None = None


class Drive(Outputs):
    type: Literal["h-bridge", "relays", "stepper"]
    up: Out | None = None
    down: Out | None = None
    pwm: PinName | None = None
    speed: Share = 1.0
    approach_speed: Share | None = None
    approach_after_s: Pause = 0.0
    run_on_s: Pause = 0.0
    reverse_pause_s: Annotated[float, Field(ge=0.02, le=30)] = 0.3
    step: Out | None = None
    direction: Out | None = None
    enable: Out | None = None
    coils: Annotated[list[Out], Field(min_length=4, max_length=4)] | None = None
    steps_per_m: Annotated[float, Field(ge=1, le=100_000_000)] | None = None
    run_on_m: Annotated[float, Field(ge=0, le=1)] = 0.0
    hold: bool = True


class Door(Outputs):
    type: Literal["motor", "servo", "lamp", "none"] = "none"
    open: Out | None = None
    close: Out | None = None
    servo: PinName | None = None
    closed_deg: Degrees = 0
    open_deg: Degrees = 90
    lamp: Out | None = None


class Lamps(Outputs):
    car: list[Out] = []
    up: list[Out] = []
    down: list[Out] = []
    fault: Out | None = None


class Display(Outputs):
    floor: list[Out] = []
    binary: Annotated[list[Out], Field(max_length=8)] = []
    segments: Annotated[list[Out], Field(min_length=7, max_length=7)] | None = None
    up: Out | None = None
    down: Out | None = None
    lcd_address: Annotated[int, Field(ge=0x08, le=0x77)] | None = None


class Matrix(Table):
    rows: Annotated[list[PinName], Field(min_length=1, max_length=8)]
    columns: Annotated[list[PinName], Field(min_length=1, max_length=8)]


class ShiftIn(Table):
    load: PinName
    clock: PinName
    data: PinName
    chips: Annotated[int, Field(ge=1, le=8)] = 1


class ShiftOut(Table):
    data: PinName
    clock: PinName
    latch: PinName
    enable: PinName | None = None
    chips: Annotated[int, Field(ge=1, le=8)] = 1


class Ladder(Table):
    pin: PinName
    pull_up_ohms: Annotated[float, Field(ge=100, le=100_000)] = 10_000
    ohms: Annotated[list[Ohms], Field(min_length=1, max_length=8)]


class Wiring(Table):
    board: Literal["uno", "nano", "mega", "pi"]
    buttons: Buttons = Field(default_factory=Buttons)
    sensors: Sensors = Field(default_factory=Sensors)
    drive: Drive | None = None
    door: Door = Field(default_factory=Door)
    lamps: Lamps = Field(default_factory=Lamps)
    display: Display = Field(default_factory=Display)
    matrix: Matrix | None = None
    shift_in: ShiftIn | None = None
    shift_out: ShiftOut | None = None
    ladder: Annotated[list[Ladder], Field(max_length=8)] = []
    heartbeat: PinName | None = None

    _pin_map: "PinMap" = PrivateAttr()

    @property
    def has_drive(self) -> bool:
        return self.drive is not None

    @property
    def counts_steps(self) -> bool:
        """Whether the only real sensor is at the bottom, so that homing may take a whole shaft."""
        return self.drive is not None and self.drive.type == "stepper"

    @property
    def pin_map(self) -> "PinMap":
        return self._pin_map

    def fingerprint(self) -> int:
        """From 1 to 65535. It changes with anything that is compiled into the firmware."""
        return self._pin_map.fingerprint()

    def check(self, building: "Building") -> None:
        """Raise BadInput, naming the key, for whatever does not fit the rest of the building."""
        from lift_model.wiring.resolve import resolve  # which imports these tables

        self._pin_map = resolve(self, building)


class WiringFile(Table):
    """The section under its name, so that an error gives the whole key."""

    wiring: Wiring
