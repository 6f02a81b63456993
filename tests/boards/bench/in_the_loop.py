"""A board between the plant and the controller: pins on one side, its serial link on the other."""

from lift_model import signals as s
from lift_model.wiring.pin_map import Senses, Shows, Stepper
from tests.boards.bench.bench import Bench

TICK_MS = 2
PRESS_MS = 40
_HALL = {s.UP: (Senses.UP_BUTTON, Shows.UP_CALL), s.DOWN: (Senses.DOWN_BUTTON, Shows.DOWN_CALL)}
_DOOR_BUTTONS = {s.DoorAction.OPEN: Senses.OPEN_BUTTON, s.DoorAction.CLOSE: Senses.CLOSE_BUTTON}
# No rig has a lamp for these, so people see them as if on the controller's own screen.
_SEEN_DIRECTLY = s.Lantern | s.Status | s.Alarm | s.Display


def as_simulated(building):
    """A stepper's simulated car is made to chase its steps, so it needs a quicker motor."""
    chasing = {"motion": {"speed_m_s": 0.15, "accelerate_s": 0}, "wiring": None}
    return building.changed(chasing if building.wiring.counts_steps else {})


class BoardInTheLoop:
    """A ControlStep for `Simulation.far_end`. The plant's car follows the pins and nothing else."""

    def __init__(self, building, plant, controller, wired_as=None):
        self.bench = bench = Bench(building, None, wired_as)
        self._circuit = bench.circuit
        self._controller = controller
        self._motor = plant.cars[0].motor
        self._start_m = self._motor.position_m()
        self._releases = {}
        self._shown = {}
        self._unsent = []
        self._is_nudging = False
        self._servo_us = building.wiring.pin_map.door.closed_us
        self._drive = building.wiring.drive
        self._counts_steps = isinstance(bench.circuit.pin_map.drive, Stepper)
        if self._counts_steps:
            self._circuit.on_step = self._work_home_switch
            self._work_home_switch()
        for signal in plant.state():
            self._work_switch(signal)
        bench.exchange(b"", 30)  # for the switches to be read
        bench.connect()
        self._lead_ms = bench.now_ms - plant.start_ms
        self.wake_ms = plant.start_ms

    def step(self, now_ms, inputs):
        bench = self.bench
        if (behind_ms := now_ms + self._lead_ms - bench.now_ms) > 0:
            bench.inputs += bench.tick(self._unsent, behind_ms)
            self._unsent = []
        self._release_buttons()
        for signal in inputs:
            self._work_switch(signal)
        outputs = ()
        if bench.inputs or self._controller.wake_ms <= now_ms:
            heard, bench.inputs = bench.inputs, []
            outputs = list(self._controller.step(now_ms, heard))
            self._unsent += outputs
            for door in (output for output in outputs if isinstance(output, s.Door)):
                self._is_nudging = door.action == s.DoorAction.NUDGE
        self.wake_ms = now_ms + TICK_MS
        seen = [output for output in outputs if isinstance(output, _SEEN_DIRECTLY)]
        return [*self._changed([*self._machinery(), *self._lamps()]), *seen]

    def _work_switch(self, signal):
        switch = self._circuit.set
        match signal:
            case s.FloorSensor(_, floor, active):
                switch(Senses.FLOOR, active, floor)
            case s.LimitSwitch(_, end, active):
                switch(Senses.TOP_LIMIT if end == s.UP else Senses.BOTTOM_LIMIT, active)
            case s.DoorReport(_, position, blocked):
                switch(Senses.DOOR_CLOSED, position == s.DoorPosition.LOCKED)
                switch(Senses.DOOR_OPEN, position == s.DoorPosition.OPEN)
                switch(Senses.OBSTRUCTION, blocked)
            case s.KeySwitch(_, s.Key.STOP, on):
                switch(Senses.STOP, on)
            case s.HallButton(_, floor, direction, push):
                self._push(_HALL[direction][0], floor, push)
            case s.CarButton(_, floor, push):
                self._push(Senses.CAR_BUTTON, floor, push)
            case s.DoorButton(_, action, push):
                self._push(_DOOR_BUTTONS[action], 0, push)
            case s.Reserve() | s.HoldDoor() | s.Park():  # these come from programs, not pins
                self.bench.inputs.append(signal)
            case s.Reset():
                self._push(Senses.RESET_BUTTON, 0, s.Push.TAPPED)

    def _push(self, senses, floor, push):
        self._circuit.set(senses, push != s.Push.RELEASED, floor)
        self._releases.pop((senses, floor), None)
        if push == s.Push.TAPPED:
            self._releases[senses, floor] = self.bench.now_ms + PRESS_MS

    def _release_buttons(self):
        for (senses, floor), release_ms in list(self._releases.items()):
            if release_ms <= self.bench.now_ms:
                self._push(senses, floor, s.Push.RELEASED)

    def _stepped_m(self):
        return self._start_m + self._circuit.stepper.steps / self._drive.steps_per_m

    def _work_home_switch(self):
        self._circuit.set(Senses.HOME, self._stepped_m() <= self._drive.run_on_m + 1e-9)

    def _machinery(self):
        circuit, door = self._circuit, self._circuit.pin_map.door
        if self._counts_steps:
            behind_m = self._stepped_m() - self._motor.position_m()
            yield "drive", s.Drive(0, (behind_m > 0.0004) - (behind_m < -0.0004))
        else:
            yield "drive", s.Drive(0, circuit.motor())
        if door.servo is None:
            opening = circuit.door_motor() if door.open else 1 if circuit.door_lamp() else -1
        elif (pulse_us := circuit.servo_us()) and abs(pulse_us - self._servo_us) > 15:
            opening = (pulse_us - self._servo_us) * (door.open_us - door.closed_us)
            self._servo_us = pulse_us
        else:
            opening = 0
        if opening:
            # At the pins a nudge is any other closing. The plant tells them apart by name.
            closing = s.DoorAction.NUDGE if self._is_nudging else s.DoorAction.CLOSE
            yield "door", s.Door(0, s.DoorAction.OPEN if opening > 0 else closing)

    def _lamps(self):
        circuit = self._circuit
        if not circuit.lamps_changed:
            return
        circuit.lamps_changed = False
        for lamp in circuit.pin_map.lamps:
            floor, lit = lamp.floors.bit_length() - 1, circuit.is_lit(lamp)
            if lamp.shows == Shows.CAR_CALL:
                yield lamp, s.CarLamp(0, floor, lit)
            for direction, (_, shows) in _HALL.items():
                if lamp.shows == shows:
                    yield lamp, s.HallLamp(0, floor, direction, lit)

    def _changed(self, named_outputs):
        changed = [output for name, output in named_outputs if self._shown.get(name) != output]
        self._shown.update(named_outputs)
        return changed
