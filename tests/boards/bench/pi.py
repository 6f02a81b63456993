"""The Pi board and its end of a link, on gpiozero's mock pins and a virtual clock."""

from random import Random

from gpiozero.pins.mock import MockFactory, MockPWMPin

from firmware_bridge.gpio import GpioBoard
from firmware_bridge.rig import Rig
from firmware_bridge.session import EquipmentEnd


class WiredPin(MockPWMPin):
    """A mock pin that something outside can hold and watch, and that keeps no history."""

    held = None

    def _get_state(self):
        is_held = self._function == "input" and self.held is not None
        return self.held if is_held else self._state

    def _change_state(self, value):
        self._state = value
        self.factory.tell(self)

    def _set_function(self, value):
        super()._set_function(value)
        if value == "input":
            self.factory.tell(self)


class WiredFactory(MockFactory):
    def __init__(self, changed):
        super().__init__(pin_class=WiredPin)
        self._changed = changed
        self._told = {}

    def tell(self, pin):
        level = bool(pin._state) if pin._function == "output" else None
        if level != self._told.get(pin):
            self._told[pin] = level
            self._changed(int(pin.info.name.removeprefix("GPIO")), level)


class Pi:
    """It has the methods of `Arduino` that are not about the chip."""

    def __init__(self, pin_map):
        self.factory = WiredFactory(lambda pin, level: self.changed(pin, level, self.now_us))
        self._pins = [self.factory.pin(number) for number in range(28)]
        self._pin_map = pin_map
        self._received = self._sent = b""
        self.now_us = 0
        self.changed = lambda pin, level, time_us: None

    def power_up(self):
        self.board = GpioBoard(self._pin_map, self.factory)
        rig = Rig(1, len(self._pin_map.labels), self._pin_map.fingerprint())
        self._end = EquipmentEnd(rig, self.board.state, self.board.halt, Random(2))

    def run(self, us):
        first_ms, end_us = self.now_us // 1000 + 1, self.now_us + us
        for now_ms in range(first_ms, end_us // 1000 + 1):
            self.now_us = now_ms * 1000
            if self._received or now_ms >= min(self._end.wake_ms, self.board.wake_ms):
                outputs, self._received = self._end.receive(now_ms, self._received), b""
                self._sent += self._end.send(now_ms, self.board.step(now_ms, outputs))
        self.now_us = end_us

    def write(self, data):
        self._received += data

    def read(self):
        sent, self._sent = self._sent, b""
        return sent

    def hold(self, pin, level):
        self._pins[pin].held = level

    def duty(self, pin):
        return self._pins[pin].state
