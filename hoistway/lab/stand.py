"""One lab lift as its controller sees it: switches to read, and a motor and lamps to set."""

from collections.abc import Callable, Sequence

from firmware_bridge.ttk4145.messages import (
    CAB,
    KIND_OF_DIRECTION,
    SIZE,
    Button,
    Code,
    buttons_of,
    message,
)
from hoistway.lab.hall import Hall
from lift_model.building import Building
from lift_model.signals import (
    DOWN,
    NEVER,
    NO_DIRECTION,
    NO_FLOOR,
    UP,
    CarButton,
    CarLamp,
    Display,
    Door,
    DoorAction,
    DoorReport,
    Drive,
    FloorSensor,
    HallButton,
    Input,
    Key,
    KeySwitch,
    Online,
    Output,
    Push,
)

PRESS_MS = 200
# Nobody presses a button in a controller's first poll, and some crash if that happens.
FIRST_POLL_MS = 100
# The motor and the door are set by two messages, which may come in either order this far apart.
PAIR_MS = 50
# The rest of a message that has not come in this time never will.
PARTIAL_MS = 1000


class Stand:
    """Does no I/O. Its times are real ones, whatever the plant's speed, and signals say car 0."""

    def __init__(self, building: Building, car: int, hall: Hall) -> None:
        self.car = car
        self._floors = building.floors.count
        self._buttons = frozenset(buttons_of(building, car))
        self._hall = hall
        hall.stands.append(self)
        self.outputs: list[Output] = []
        self.listeners: list[Callable[[str], None]] = []  # each is told of malformed messages
        self.has_controller = self.is_polled = False
        self.has_power = True
        self.lit: set[Button] = set()
        self.promised: set[Button] = set()  # the hall lamps that the present controller has lit
        self._released_ms: dict[Button, int] = {}
        self._awake_ms = 0
        self._sensors: list[int] = []
        self._stop = self._obstruction = False
        self._motor = self._wanted_motor = NO_DIRECTION
        self._door = self._wanted_door = False
        self._display = self._shown = Display(0, NO_FLOOR, NO_DIRECTION)
        self._partial = b""
        self._pair_ends_ms = self._partial_ends_ms = NEVER

    @property
    def wake_ms(self) -> int:
        return min(self._pair_ends_ms, self._partial_ends_ms)

    def connect(self, state: Sequence[Input], now_ms: int) -> None:
        self.has_controller, self._sensors, self._stop = True, [], False
        self.sense(now_ms, state)

    def disconnect(self) -> None:
        """As on the simulator, the motor stops and the lamps stay as they are."""
        self._drop_partial()
        self.has_controller = self.is_polled = False
        self.promised.clear()
        self._wanted_motor = NO_DIRECTION
        self._move(0)

    def sense(self, now_ms: int, inputs: Sequence[Input]) -> None:
        for signal in inputs:
            match signal:
                case FloorSensor(_, floor, active):
                    others = [each for each in self._sensors if each != floor]
                    self._sensors = [*others, floor] if active else others
                case HallButton(_, floor, direction, push):
                    self._push(now_ms, (KIND_OF_DIRECTION[direction], floor), push)
                case CarButton(_, floor, push):
                    self._push(now_ms, (CAB, floor), push)
                case KeySwitch(_, Key.STOP, on):
                    self._stop = on
                case DoorReport(_, _, blocked):
                    self._obstruction = blocked
                case Online(_, on):
                    self.has_power = on

    def tap(self, now_ms: int, button: Button) -> None:
        self._released_ms[button] = max(now_ms, self._awake_ms) + PRESS_MS

    def serve(self, now_ms: int, data: bytes) -> bytes:
        """Obey these bytes, and return the answers. At `wake_ms`, call it with none."""
        if now_ms >= self._partial_ends_ms and not data:
            self._drop_partial()
        if data:
            data = self._partial + data
            self._partial = data[len(data) - len(data) % SIZE :]
            self._partial_ends_ms = now_ms + PARTIAL_MS if self._partial else NEVER
        starts = range(0, len(data) - SIZE + 1, SIZE)
        answers = b"".join([self._serve_one(now_ms, data[at : at + SIZE]) for at in starts])
        if now_ms >= self._pair_ends_ms:
            self._move(now_ms)
        self._show()
        return answers

    def _serve_one(self, now_ms: int, sent: bytes) -> bytes:
        code, first, second, _ = sent
        if mistake := self._mistake(*sent):
            self._complain(f"{' '.join(map(str, sent))}: {mistake}")
            # Even a bad read is answered, or the controller would wait for ever.
            return message(Code.READ_BUTTON) if code == Code.READ_BUTTON else b""
        if code == Code.READ_BUTTON:
            return bytes((code, self._is_pressed(now_ms, (first, second)), 0, 0))
        if code == Code.READ_FLOOR:
            return bytes((code, 1, self._sensors[-1], 0) if self._sensors else (code, 0, 0, 0))
        if code >= Code.READ_STOP:
            return bytes((code, self._stop if code == Code.READ_STOP else self._obstruction, 0, 0))
        self._set(now_ms, *sent)
        return b""

    def _is_pressed(self, now_ms: int, button: Button) -> bool:
        if not self.is_polled:
            self.is_polled, self._awake_ms = True, now_ms + FIRST_POLL_MS
            for each, released_ms in self._released_ms.items():
                if now_ms < released_ms < NEVER:
                    self.tap(now_ms, each)
        return self._awake_ms <= now_ms < self._released_ms.get(button, 0)

    def _mistake(self, code: int, first: int, second: int, third: int) -> str | None:
        floor = on = 0
        if code in (Code.READ_BUTTON, Code.BUTTON_LAMP):
            if first > CAB:
                return "the kinds of button are 0, 1 and 2"
            floor, on = second, third if code == Code.BUTTON_LAMP else 0
        elif code == Code.FLOOR_INDICATOR:
            floor = first
        elif code in (Code.DOOR_LAMP, Code.STOP_LAMP):
            on = first
        elif code > Code.READ_OBSTRUCTION:
            return "messages begin with 0 to 9"
        if floor >= self._floors:
            return f"the floors are 0 to {self._floors - 1}"
        return "a lamp is 0 or 1" if on > 1 else None

    def _set(self, now_ms: int, code: int, first: int, second: int, third: int) -> None:
        if code == Code.MOTOR:
            self._wanted_motor = NO_DIRECTION if not first else UP if first < 128 else DOWN
            self._move(now_ms)
        elif code == Code.DOOR_LAMP:
            self._wanted_door = bool(first)
            self._move(now_ms)
        elif code == Code.FLOOR_INDICATOR:
            self._display = Display(0, first, self._display.arrow)
        elif code == Code.BUTTON_LAMP and (first, second) in self._buttons:
            self._light((first, second), bool(third))

    def _move(self, now_ms: int) -> None:
        motor, door = self._wanted_motor, self._wanted_door
        if not (motor and door) or (self._motor and self._door) or now_ms >= self._pair_ends_ms:
            self._pair_ends_ms = NEVER
        else:
            self._pair_ends_ms = min(self._pair_ends_ms, now_ms + PAIR_MS)
            return
        changes: list[Output] = [Drive(0, motor)] if motor != self._motor else []
        if door != self._door:
            action = DoorAction.OPEN if door else DoorAction.CLOSE
            changes.insert(len(changes) if door else 0, Door(0, action))
        self._motor, self._door = motor, door
        self.outputs += changes

    def _light(self, button: Button, is_lit: bool) -> None:
        has_changed = is_lit != (button in self.lit)
        if has_changed:
            self.lit ^= {button}
        if button[0] != CAB:
            (self.promised.add if is_lit else self.promised.discard)(button)
            self.outputs += self._hall.lamp(button)
        elif has_changed:
            self.outputs.append(CarLamp(0, button[1], is_lit))

    def _show(self) -> None:
        """The lift has no arrow, so a trip is taken to last for as long as any lamp is lit."""
        arrow = self._motor or (self._display.arrow if self.lit else NO_DIRECTION)
        self._display = Display(0, self._display.floor, arrow)
        if self._display != self._shown:
            self._shown = self._display
            self.outputs.append(self._display)

    def _push(self, now_ms: int, button: Button, push: Push) -> None:
        if push is not Push.TAPPED:
            self._released_ms[button] = NEVER if push is Push.HELD else 0
        elif button[0] == CAB:
            self.tap(now_ms, button)
        elif self is self._hall.stands[0]:  # every lift is told of it, but it is one press
            self._hall.press(now_ms, button)

    def _drop_partial(self) -> None:
        if self._partial:
            self._complain(f"{' '.join(map(str, self._partial))}: a message has {SIZE} bytes")
        self._partial, self._partial_ends_ms = b"", NEVER

    def _complain(self, complaint: str) -> None:
        for listener in self.listeners:
            listener(complaint)
