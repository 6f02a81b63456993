"""Handing out a board's pins: each to one key of the file, and only for a job that it can do."""

import re

from lift_model.errors import BadInput
from lift_model.wiring.boards import BOARDS
from lift_model.wiring.pin_map import Line, Via
from lift_model.wiring.sections import OutputPin, Wiring


class Claims:
    """Keys are given without the leading `wiring.`. `wires` maps each pin's name to its key."""

    def __init__(self, wiring: Wiring) -> None:
        self.board = BOARDS[wiring.board]
        self.wires: dict[str, str] = {}
        self._wiring = wiring

    def refusal(self, key: str, name: str, why: str) -> BadInput:
        return BadInput(f"wiring.{key} is {self._full_name(name)}, {why}.")

    def number(self, key: str, name: str) -> int:
        """The number of a pin of the board itself."""
        pin = self.board.names.get(self._full_name(name))
        if pin is None and re.fullmatch(r"R\dC\d|(IN|OUT)\d+|\w+:\d+", name):
            raise self.refusal(key, name, "but it needs a pin of the board itself")
        if pin is None:
            first, last = self.board.name(2), self.board.name(max(self.board.names.values()))
            why = f"which the {self.board.title} does not have. Its pins run from {first} to {last}"
            raise self.refusal(key, name, why)
        if pin in self.board.reserved:
            raise self.refusal(key, name, f"which {self.board.reserved[pin]}")
        return pin

    def digital(self, key: str, name: str, pull: str | None = None) -> int:
        """Claim a pin as an output, or as an input with this pull."""
        pin = self.number(key, name)
        if pin in self.board.analogue_only:
            raise self.refusal(key, name, "which can only read a resistor ladder")
        if pull == "down" and self.board.is_arduino:
            why = 'but an Arduino has no pull-down. Fit a resistor and set pull = "none"'
            raise self.refusal(key, name, why)
        if pull == "down" and pin in self.board.fixed_pull_up:
            raise self.refusal(key, name, "whose fixed pull-up defeats a pull-down")
        if pull == "up" and pin in self.board.no_pull_up:
            raise self.refusal(key, name, "whose LED defeats the pull-up")
        return self.take(key, pin)

    def analogue(self, key: str, name: str) -> int:
        if (pin := self.number(key, name)) not in self.board.analogue:
            raise self.refusal(key, name, f"which is no analogue input on the {self.board.title}")
        return self.take(key, pin)

    def pwm(self, key: str, name: str) -> int:
        taken = self.board.servo_timer_pwm if self._wiring.door.servo else ()
        free = ", ".join(self.board.name(pin) for pin in self.board.pwm if pin not in (*taken, 13))
        if (pin := self.number(key, name)) in taken:
            raise self.refusal(key, name, f"whose timer the door's servo needs. Use one of {free}")
        if pin not in self.board.pwm:
            raise self.refusal(key, name, f"which has no PWM. Use one of {free}")
        return self.motor(key, OutputPin(pin=name), "high").pin

    def motor(self, key: str, given: OutputPin, active: str) -> Line:
        """Claim an output that makes something move, and so must stay off during a reset."""
        line = Line(self.digital(key, given.pin), (given.active or active) == "high")
        if line.pin in self.board.live_at_boot and (line.active_high or self.board.is_arduino):
            why = f"which {self.board.live_at_boot[line.pin]}, so it must not drive a motor"
            raise self.refusal(key, given.pin, why)
        return line

    def button(self, key: str, name: str, pull: str) -> tuple[Via, int]:
        if place := re.fullmatch(r"R(\d)C(\d)", name):
            return Via.MATRIX, self._matrix_key(key, name, int(place[1]), int(place[2]))
        if place := re.fullmatch(r"(\w+):(\d+)", name):
            return Via.LADDER, self._ladder_key(key, name, place[1], int(place[2]))
        if place := re.fullmatch(r"IN(\d+)", name):
            return Via.SHIFT, self._register_bit(key, "IN", int(place[1]), "shift_in")
        return Via.PIN, self.digital(key, name, pull)

    def lamp(self, key: str, name: str) -> tuple[Via, int]:
        if place := re.fullmatch(r"OUT(\d+)", name):
            return Via.SHIFT, self._register_bit(key, "OUT", int(place[1]), "shift_out")
        return Via.PIN, self.digital(key, name)

    def take(self, key: str, pin: int) -> int:
        self._take_name(key, self.board.name(pin))
        return pin

    def _take_name(self, key: str, name: str) -> None:
        if name in self.wires:
            raise BadInput(f"{name} is used twice: by wiring.{self.wires[name]} and wiring.{key}.")
        self.wires[name] = key

    def _matrix_key(self, key: str, name: str, row: int, column: int) -> int:
        if (matrix := self._wiring.matrix) is None:
            raise self.refusal(key, name, "but there is no [wiring.matrix]")
        rows, columns = len(matrix.rows), len(matrix.columns)
        if not (1 <= row <= rows and 1 <= column <= columns):
            raise self.refusal(key, name, f"but the matrix runs from R1C1 to R{rows}C{columns}")
        self._take_name(key, f"R{row}C{column}")
        return 8 * (row - 1) + column - 1

    def _ladder_key(self, key: str, name: str, pin: str, place: int) -> int:
        ladders = [ladder.pin for ladder in self._wiring.ladder]
        if pin not in ladders:
            raise self.refusal(key, name, f"but no [[wiring.ladder]] is on {pin}")
        if not 1 <= place <= (keys := len(self._wiring.ladder[ladders.index(pin)].ohms)):
            raise self.refusal(key, name, f"but that ladder runs from {pin}:1 to {pin}:{keys}")
        self._take_name(key, f"{pin}:{place}")
        return 8 * ladders.index(pin) + place - 1

    def _register_bit(self, key: str, prefix: str, bit: int, table: str) -> int:
        name, register = f"{prefix}{bit}", getattr(self._wiring, table)
        if register is None:
            raise self.refusal(key, name, f"but there is no [wiring.{table}]")
        if bit >= 8 * register.chips:
            last = f"{prefix}{8 * register.chips - 1}"
            raise self.refusal(key, name, f"but with chips = {register.chips} the last is {last}")
        self._take_name(key, name)
        return bit

    def _full_name(self, name: str) -> str:
        return f"{self.board.prefix}{int(name)}" if name.isdecimal() else name or '""'
