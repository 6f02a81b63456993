"""Parts that hang on a board's pins, as their data sheets describe them.

Each takes `on(pin, listener)` to hear of outputs, and holds inputs through the board.
"""


class Matrix:
    """A closed key pulls its column low while its row is driven low."""

    def __init__(self, board, on, rows, columns):
        self._board, self._columns = board, columns
        self._closed, self._low_rows = set(), set()
        for row, pin in enumerate(rows):
            on(pin, lambda level, time_us, row=row: self._row_changed(row, level))

    def set(self, address, level):
        (self._closed.discard if level else self._closed.add)(divmod(address, 8))
        self._pull_columns()

    def _row_changed(self, row, level):
        assert not level, "a row driven high would be shorted to a low one by two keys"
        (self._low_rows.discard if level is None else self._low_rows.add)(row)
        if self._closed:
            self._pull_columns()

    def _pull_columns(self):
        low = {column for row, column in self._closed if row in self._low_rows}
        for column, pin in enumerate(self._columns):
            self._board.hold(pin, False if column in low else None)


class Hc165:
    """A chain that loads while its strobe is low, and shifts towards input 7 on a rising clock."""

    def __init__(self, board, on, chain):
        self._board, self._chain = board, chain
        self._inputs = [True] * 8 * chain.chips
        self._shifting = []
        on(chain.strobe, lambda level, time_us: level is False and self._load())
        on(chain.clock, lambda level, time_us: level and self._shift())

    def set(self, address, level):
        self._inputs[address] = level

    def _load(self):
        chips = reversed(range(self._chain.chips))
        self._shifting = [level for chip in chips for level in self._inputs[8 * chip :][:8]]
        self._shift()

    def _shift(self):
        self._board.hold(self._chain.data, bool(self._shifting and self._shifting.pop()))


class Ladders:
    """A pull-up to 5 V, and each closed key's resistor in parallel to ground."""

    def __init__(self, board, ladders, pin_map):
        self._board = board
        self._ladders = list(zip(ladders, (each.pin for each in pin_map.ladders), strict=True))
        self._closed = set()
        self.set(0, True)

    def set(self, address, level):
        (self._closed.discard if level else self._closed.add)(divmod(address, 8))
        for index, (ladder, pin) in enumerate(self._ladders):
            siemens = sum(1 / max(ladder.ohms[key], 0.1) for at, key in self._closed if at == index)
            self._board.set_volts(pin, 5 / (1 + ladder.pull_up_ohms * siemens))


class Hc595:
    """A chain that shifts towards its far end on a rising clock, and shows that when latched."""

    def __init__(self, on, levels, chain, latched):
        self._levels, self._chain, self._latched = levels, chain, latched
        self._shifting = self.outputs = 0b10110101  # whatever it powers up with
        on(chain.clock, lambda level, time_us: level and self._shift())
        on(chain.strobe, lambda level, time_us: level and self._latch())

    def level(self, address):
        is_enabled = self._chain.enable is None or self._levels.get(self._chain.enable) is False
        return bool(self.outputs >> address & 1) if is_enabled else None

    def _shift(self):
        shifted = self._shifting << 1 | bool(self._levels.get(self._chain.data))
        self._shifting = shifted % 256**self._chain.chips

    def _latch(self):
        self.outputs = self._shifting
        self._latched()


class StepperMotor:
    """`steps` counts up as the car rises. `listener` hears of each step's way and time."""

    def __init__(self, on, is_active, stepper, listener):
        self._is_active, self._stepper, self._listener = is_active, stepper, listener
        self._phase = None
        self.steps = 0
        for line in stepper.coils:
            on(line.pin, self._coil_changed)
        if stepper.step:
            on(stepper.step.pin, self._step_changed)

    def _step_changed(self, level, time_us):
        enable, direction = self._stepper.enable, self._stepper.direction
        if self._is_active(self._stepper.step) and (enable is None or self._is_active(enable)):
            self._turn(1 if self._is_active(direction) else -1, time_us)

    def _coil_changed(self, level, time_us):
        live = [n for n, coil in enumerate(self._stepper.coils) if self._is_active(coil)]
        assert live in ([], [0], [1], [2], [3], [0, 1], [1, 2], [2, 3], [0, 3]), "opposed coils"
        if len(live) == 2:
            before, self._phase = self._phase, 3 if live == [0, 3] else live[0]
            if before not in (None, self._phase):
                self._turn({1: 1, 3: -1}[(self._phase - before) % 4], time_us)

    def _turn(self, way, time_us):
        self.steps += way
        self._listener(way, time_us)


class Lcd:
    """An HD44780 behind a PCF8574. It wakes in 8-bit mode, and reads on ENABLE's falling edge."""

    def __init__(self, board, address):
        board.attach_i2c(address)
        self._board = board
        self._memory = bytearray(b"?" * 128)
        self._outputs = self._address = 0
        self._is_four_bit = self._is_on = False
        self._upper = None

    def rows(self):
        for outputs in self._board.read(stream=1):
            if self._outputs & 4 and not outputs & 4:
                self._take_nibble(self._outputs >> 4, self._outputs & 1)
            self._outputs = outputs
        is_lit = self._is_on and self._outputs & 8
        return [self._memory[start:][:16].decode() if is_lit else "" for start in (0, 0x40)]

    def _take_nibble(self, nibble, is_text):
        if not self._is_four_bit:
            self._take_byte(nibble << 4, is_text)
        elif self._upper is None:
            self._upper = nibble
        else:
            byte, self._upper = self._upper << 4 | nibble, None
            self._take_byte(byte, is_text)

    def _take_byte(self, byte, is_text):
        if is_text:
            self._memory[self._address] = byte
            self._address += 1
        elif byte & 0x80:
            self._address = byte & 0x7F
        elif byte & 0xE0 == 0x20:
            self._is_four_bit = not byte & 0x10
        elif byte & 0xF8 == 0x08:
            self._is_on = bool(byte & 4)
