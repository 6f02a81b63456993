"""A Pi's lamps and floor displays, on pins or on 74HC595s."""

from firmware_bridge.gpio.pins import Pins
from lift_model.signals import DOWN, UP, CarLamp, Display, HallLamp, Mode, Output, Status
from lift_model.wiring.pin_map import ALL_FLOORS, Lamp, Line, PinMap, Shows, Via


class Lamps:
    def __init__(self, pin_map: PinMap, pins: Pins) -> None:
        self._shown = dict.fromkeys(Shows, 0)  # the floors where each holds
        self._is_stale = True
        self._on_pins = {
            lamp: pins.output(Line(lamp.address, lamp.active_high))
            for lamp in pin_map.lamps
            if lamp.via == Via.PIN
        }
        self._shifted = {lamp.address: lamp for lamp in pin_map.lamps if lamp.via == Via.SHIFT}
        self._chain = chain = pin_map.shift_out
        enable = pins.output(Line(chain.enable, False) if chain and chain.enable else None)
        if chain:
            self._data, self._clock = pins.output(chain.data), pins.output(chain.clock)
            self._latch = pins.output(chain.strobe)
        self.refresh()
        enable.set(True)  # only now: a 74HC595 powers up with random outputs

    def obey(self, output: Output) -> None:
        match output:
            case CarLamp(floor=floor, lit=lit):
                self._show_call(Shows.CAR_CALL, floor, lit)
            case HallLamp(floor=floor, direction=direction, lit=lit):
                self._show_call(Shows.UP_CALL if direction == UP else Shows.DOWN_CALL, floor, lit)
            case Display(floor=floor, arrow=arrow):
                self._show(Shows.FLOOR, 1 << floor if floor >= 0 else 0)
                self.show_if(Shows.UP_ARROW, arrow == UP)
                self.show_if(Shows.DOWN_ARROW, arrow == DOWN)
            case Status(mode=mode):
                self.show_if(Shows.FAULT, mode == Mode.FAULT)

    def show_if(self, what: Shows, holds: bool) -> None:
        self._show(what, ALL_FLOORS if holds else 0)

    def put_out(self) -> None:
        for what in Shows:
            self._show(what, 0)
        self.refresh()

    def refresh(self) -> None:
        if not self._is_stale:
            return
        self._is_stale = False
        for lamp, output in self._on_pins.items():
            output.set(self._is_lit(lamp))
        if self._chain:
            for address in reversed(range(8 * self._chain.chips)):
                shifted = self._shifted.get(address)
                self._data.set(shifted is not None and self._is_lit(shifted) == shifted.active_high)
                self._clock.pulse()
            self._latch.pulse()

    def _is_lit(self, lamp: Lamp) -> bool:
        return bool(self._shown[lamp.shows] & lamp.floors)

    def _show_call(self, what: Shows, floor: int, lit: bool) -> None:
        self._show(what, self._shown[what] & ~(1 << floor) | lit << floor)

    def _show(self, what: Shows, floors: int) -> None:
        self._is_stale |= floors != self._shown[what]
        self._shown[what] = floors
