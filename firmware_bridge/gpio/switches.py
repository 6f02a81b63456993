"""Reading and debouncing a Pi's inputs: on pins, on a key matrix and on 74HC165s."""

from collections.abc import Iterator

from firmware_bridge.gpio.pins import Pins
from lift_model.wiring.pin_map import Line, PinMap, Switch, Via

SCAN_BUTTONS_MS = 5


class Switches:
    """`active` has those that count as active, in the order that they became so."""

    def __init__(self, pin_map: PinMap, pins: Pins) -> None:
        self.active: dict[Switch, None] = {}
        self._sensors = [each for each in pin_map.switches if not each.is_button]
        self._all = pin_map.switches
        self._pins = {
            each.address: pins.input(each.address, each.pull)
            for each in pin_map.switches
            if each.via == Via.PIN
        }
        self._rows = [pins.input(row, "none") for row in pin_map.matrix_rows]
        self._columns = [pins.input(column, "up") for column in pin_map.matrix_columns]
        self._chips = 0
        if chain := pin_map.shift_in:
            self._chips, self._data = chain.chips, pins.input(chain.data, "none")
            self._clock, self._load = (
                pins.output(chain.clock),
                pins.output(Line(chain.strobe, False)),
            )
        self._levels: dict[tuple[Via, int], bool] = {}
        self._changed_ms: dict[Switch, int] = {}
        self._buttons_due_ms = 0

    def read_at_once(self) -> list[Switch]:
        """Take the switches as they stand, with no debouncing, and return the active ones."""
        self._sample_buttons()
        self.active = dict.fromkeys(filter(self._reads_active, self._all))
        return list(self.active)

    def scan(self, now_ms: int) -> Iterator[tuple[Switch, bool]]:
        """The changes that count by now."""
        with_buttons = now_ms >= self._buttons_due_ms
        if with_buttons:
            self._buttons_due_ms = now_ms + SCAN_BUTTONS_MS
            self._sample_buttons()
        for switch in self._all if with_buttons else self._sensors:
            active = self._reads_active(switch)
            if active == (switch in self.active):
                if self._changed_ms:
                    self._changed_ms.pop(switch, None)
            elif self._has_lasted(now_ms, switch, active):
                del self._changed_ms[switch]
                if active:
                    self.active[switch] = None
                else:
                    del self.active[switch]
                yield switch, active

    def _has_lasted(self, now_ms: int, switch: Switch, active: bool) -> bool:
        """A switch that stops the motor counts at its second sample; only its release waits."""
        lasted_ms = now_ms - self._changed_ms.setdefault(switch, now_ms)
        return lasted_ms >= (1 if active and switch.is_urgent else switch.debounce_ms)

    def _reads_active(self, switch: Switch) -> bool:
        if switch.via == Via.PIN:
            return bool(self._pins[switch.address].state) == switch.active_high
        return self._levels[switch.via, switch.address] == switch.active_high

    def _sample_buttons(self) -> None:
        for place, row in enumerate(self._rows):
            row.output_with_state(False)
            for offset, column in enumerate(self._columns):
                self._levels[Via.MATRIX, 8 * place + offset] = bool(column.state)
            row.function = "input"  # never high: two keys would short two rows
        if self._chips:
            self._load.pulse()
        for count in range(8 * self._chips):
            self._levels[Via.SHIFT, count ^ 7] = bool(self._data.state)  # input 7 comes first
            self._clock.pulse()
