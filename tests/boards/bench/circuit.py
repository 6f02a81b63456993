"""Everything that a building's `[wiring]` puts on the board's pins."""

from collections import defaultdict

from lift_model.wiring.pin_map import Motor, Senses, Shows, Stepper, Via
from tests.boards.bench.parts import Hc165, Hc595, Ladders, Lcd, Matrix, StepperMotor

# A stepper counts as running for this long after a step: longer than its slowest steps are apart.
STEP_GAP_US = 30_000


class Circuit:
    """`motions` has each change of the motor's way, or each step, with its time in microseconds."""

    def __init__(self, wiring, board):
        self.pin_map = pin_map = wiring.pin_map
        self.levels, self.motions, self.faults = {}, [], []
        self.lamps_changed = True
        self.on_step = lambda: None
        self._board = board
        self._listeners = defaultdict(list)
        self._switches = {(each.senses, each.floor): each for each in pin_map.switches}
        self._pulse_us = self._rose_us = 0
        board.changed = self._changed
        self._connect_inputs(wiring)
        self._connect_outputs()
        for senses, floor in self._switches:
            self.set(senses, False, floor)

    def set(self, senses, active, floor=0):
        """Work a switch, if the rig has it. An open contact leaves its pin to the pull."""
        if switch := self._switches.get((senses, floor)):
            level = active == switch.active_high
            if switch.via != Via.PIN:
                self._groups[switch.via].set(switch.address, level)
            else:
                is_open = switch.pull == ("up" if level else "down")
                self._board.hold(switch.address, None if is_open else level)

    def is_active(self, line):
        return line is not None and self.levels.get(line.pin) == line.active_high

    def is_lit(self, lamp):
        read = self.levels.get if lamp.via == Via.PIN else self._shift_out.level
        return read(lamp.address) == lamp.active_high

    def lit(self, shows):
        """The places, within the file's list for this kind of lamp, of those that are lit."""
        lamps = [lamp for lamp in self.pin_map.lamps if lamp.shows == shows]
        return [place for place, lamp in enumerate(lamps) if self.is_lit(lamp)]

    def motor(self):
        drive = self.pin_map.drive
        if isinstance(drive, Stepper):
            way, time_us = self.motions[-1] if self.motions else (0, 0)
            return way if self._board.now_us - time_us < STEP_GAP_US else 0
        way = self._way(drive.up, drive.down) if drive else 0
        return way if not way or drive.pwm is None or self._board.duty(drive.pwm) else 0

    def door_motor(self):
        return self._way(self.pin_map.door.open, self.pin_map.door.close)

    def door_lamp(self):
        return bool(self.lit(Shows.DOOR))

    def servo_us(self):
        if self.pin_map.board == "pi":
            return round(self._board.duty(self.pin_map.door.servo) * 20_000)
        return round(self._pulse_us)

    def place_car(self, floor):
        """Set the switches as for a car at this floor, or between two, with its door closed."""
        for each in range(len(self.pin_map.labels)):
            self.set(Senses.FLOOR, each == floor, each)
        self.set(Senses.HOME, floor == 0)
        self.set(Senses.DOOR_CLOSED, True)

    def _connect_inputs(self, wiring):
        board, on, pin_map = self._board, self.on, self.pin_map
        self._groups = {
            Via.MATRIX: Matrix(board, on, pin_map.matrix_rows, pin_map.matrix_columns),
            Via.SHIFT: pin_map.shift_in and Hc165(board, on, pin_map.shift_in),
            Via.LADDER: Ladders(board, wiring.ladder, pin_map),
        }

    def _connect_outputs(self):
        on, pin_map, drive = self.on, self.pin_map, self.pin_map.drive
        if pin_map.shift_out:
            self._shift_out = Hc595(on, self.levels, pin_map.shift_out, self._lamp_changed)
        for lamp in pin_map.lamps:
            on(lamp.address if lamp.via == Via.PIN else None, self._lamp_changed)
        if isinstance(drive, Stepper):
            self.stepper = StepperMotor(on, self.is_active, drive, self._stepped)
        for line in (drive.up, drive.down) if isinstance(drive, Motor) else ():
            on(line.pin, self._bridge_changed)
        for line in filter(None, (pin_map.door.open, pin_map.door.close)):
            on(line.pin, lambda level, time_us: self.door_motor())
        on(pin_map.door.servo, self._servo_changed)
        self.lcd = pin_map.lcd_address and Lcd(self._board, pin_map.lcd_address)

    def on(self, pin, listener):
        self._listeners[pin].append(listener)

    def _changed(self, pin, level, time_us):
        self.levels[pin] = level
        try:
            for listener in self._listeners[pin]:
                listener(level, time_us)
        except Exception as fault:  # ctypes would only print it
            self.faults.append(fault)

    def _way(self, forwards, backwards):
        assert not (self.is_active(forwards) and self.is_active(backwards)), "driven both ways"
        return self.is_active(forwards) - self.is_active(backwards)

    def _bridge_changed(self, level, time_us):
        way = self._way(self.pin_map.drive.up, self.pin_map.drive.down)
        if way != (self.motions[-1][0] if self.motions else 0):
            self.motions.append((way, time_us))

    def _stepped(self, way, time_us):
        self.motions.append((way, time_us))
        self.on_step()

    def _lamp_changed(self, level=None, time_us=None):
        self.lamps_changed = True

    def _servo_changed(self, level, time_us):
        if level:
            self._rose_us = time_us
        elif self._rose_us:
            self._pulse_us = time_us - self._rose_us
