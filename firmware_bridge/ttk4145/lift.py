"""One connection to a lab lift: polls and their answers in, signals out, and the reverse."""

from collections.abc import Sequence

from firmware_bridge.link import LinkError
from firmware_bridge.stand_ins import BareCar, SensorDrive, TimedDoor
from firmware_bridge.ttk4145.messages import (
    CAB,
    KIND_OF_DIRECTION,
    SIZE,
    Button,
    Code,
    buttons_of,
    message,
    press_of,
)
from lift_model.building import Building, CarSpec
from lift_model.signals import (
    DOWN,
    NEVER,
    NEXT_SENSOR,
    NO_FLOOR,
    CarLamp,
    Display,
    Door,
    DoorAction,
    Drive,
    FloorSensor,
    HallLamp,
    Input,
    Key,
    KeySwitch,
    LimitSwitch,
    Online,
    Output,
    Push,
)
from lift_model.timers import to_ms

MOTOR_OFF = message(Code.MOTOR)
_SWITCHES = (Code.READ_FLOOR, Code.READ_STOP, Code.READ_OBSTRUCTION)


class LabLift:
    """Does no I/O. Send it `poll`, give `read` the answers, and send what `commands` returns."""

    def __init__(self, building: Building, car: CarSpec) -> None:
        self._floors = building.floors.count
        self._buttons = buttons_of(building, car.index)
        self._car = BareCar(SensorDrive(0, self._floors), TimedDoor(0))
        # The floor comes first: of a burst of answers, only the first is never held back.
        reads = [*map(message, _SWITCHES), *(message(Code.READ_BUTTON, *b) for b in self._buttons)]
        self.poll = b"".join(reads)
        self.answered = 0
        self.heard: list[Input] = []
        self._partial = self._last_answer = b""
        self._floor, self._is_stopped = NO_FLOOR, False
        self._held: set[Button] = set()
        self._lamps: list[bytes] = []
        self._sent: dict[Code, int] = {Code.MOTOR: 0}
        slowest_s = max(car.run_s(floor + 1, floor) for floor in range(self._floors - 1))
        self._search_ms = to_ms(2 * slowest_s)
        self._search_ends_ms = NEVER
        self._is_below_shaft = False

    def read(self, now_ms: int, data: bytes) -> None:
        """Raises LinkError if this is no lab lift, or not the building's."""
        self._partial += data
        size = len(self.poll)
        while len(self._partial) >= size:
            answer, self._partial = self._partial[:size], self._partial[size:]
            if answer != self._last_answer:
                self._read_answer(now_ms, answer)
                self._last_answer = answer
            self.answered += 1
        if now_ms >= self._search_ends_ms:
            self._suppose_below_shaft(now_ms, True)

    def obey(self, now_ms: int, outputs: Sequence[Output]) -> None:
        for output in outputs:
            match output:
                case Drive() | Door():
                    self.heard += self._car.step(now_ms, (), [output])
                    if isinstance(output, Drive):
                        self._time_search(now_ms, output)
                case HallLamp(_, floor, direction, lit):
                    self._light((KIND_OF_DIRECTION[direction], floor), lit)
                case CarLamp(_, floor, lit):
                    self._light((CAB, floor), lit)
                case Display(_, floor) if 0 <= floor < self._floors:
                    self._lamps.append(message(Code.FLOOR_INDICATOR, floor))

    def commands(self) -> bytes:
        """Whatever has changed, in an order that never has the door open with the motor on."""
        if not self.answered:
            return b""
        motor, door = self._car.drive.motor, self._car.door.lamp
        wanted = [(Code.MOTOR, motor), (Code.STOP_LAMP, self._is_stopped)]
        # Told that the door has shut, the controller may reopen it at once. That must not blink.
        if door or motor or not self.heard:
            wanted.insert(0 if motor else 1, (Code.DOOR_LAMP, door))
        changes = [message(code, value) for code, value in wanted if self._sent.get(code) != value]
        self._sent.update(wanted)
        lamps, self._lamps = self._lamps, []
        return b"".join(changes + lamps)

    def _light(self, button: Button, lit: bool) -> None:
        if button in self._buttons:
            self._lamps.append(message(Code.BUTTON_LAMP, *button, lit))

    def _read_answer(self, now_ms: int, answer: bytes) -> None:
        if answer[::SIZE] != self.poll[::SIZE]:
            raise LinkError("its answers are not those of a TTK4145 lift")
        at_floor, stop, blocked, *pressed = map(bool, answer[1::SIZE])
        sensed = self._sense_floor(answer[2] if at_floor else NO_FLOOR)
        if stop != self._is_stopped:
            self._is_stopped = stop
            sensed.append(KeySwitch(0, Key.STOP, stop))
        self._car.door.blocked = blocked
        reports = self._car.step(now_ms, sensed)
        presses = self._sense_buttons(pressed)
        if self.answered:
            self.heard += reports + presses
            return
        if blocked and at_floor:
            # The lamp cannot be read back, and the last controller may have left the door open.
            self._car.step(now_ms, (), [Door(0, DoorAction.OPEN), Door(0, DoorAction.CLOSE)])
        self.heard += [Online(0, True), *presses, *self._car.state()]

    def _sense_floor(self, floor: int) -> list[Input]:
        if floor >= self._floors:
            raise LinkError(
                f"the car is at floor {floor}, counting from 0, but the building has only "
                f"{self._floors}. Add --set building.floors=N"
            )
        before, self._floor = self._floor, floor
        if floor == before:
            return []
        self._search_ends_ms = NEVER
        edges = ((before, False), (floor, True))
        return [FloorSensor(0, each, active) for each, active in edges if each != NO_FLOOR]

    def _sense_buttons(self, pressed: list[bool]) -> list[Input]:
        held = {button for button, is_on in zip(self._buttons, pressed, strict=True) if is_on}
        changed, self._held = sorted(held ^ self._held), held
        return [press_of(each, Push.HELD if each in held else Push.RELEASED) for each in changed]

    def _time_search(self, now_ms: int, drive: Drive) -> None:
        is_searching = drive.target == NEXT_SENSOR and self._car.drive.motor == DOWN
        self._search_ends_ms = now_ms + self._search_ms if is_searching else NEVER
        if self._is_below_shaft and self._car.drive.motor:
            self._suppose_below_shaft(now_ms, False)

    def _suppose_below_shaft(self, now_ms: int, is_below: bool) -> None:
        """The protocol has no limit switches, so a long search downwards stands for the lower."""
        self._is_below_shaft, self._search_ends_ms = is_below, NEVER
        self.heard += self._car.step(now_ms, [LimitSwitch(0, DOWN, is_below)])
