"""A board, its circuit, and the controller's end of its link, all on one virtual clock."""

from random import Random

from firmware_bridge.faulty import PERFECT, FaultyWire
from firmware_bridge.rig import Rig
from firmware_bridge.session import ControllerEnd
from lift_model.signals import Door, DoorAction, DoorPosition, DoorReport, DriveReport, Online
from lift_model.wiring.pin_map import Senses, Shows
from tests.boards.bench.arduino import Arduino, firmware
from tests.boards.bench.circuit import Circuit
from tests.boards.bench.pi import Pi


class Bench:
    """It is also the bench that the link contract asks for. `floor` None is between two.

    `wired_as` is a building that says how the parts are really wired, if the file has it wrong.
    """

    def __init__(self, building, floor=0, wired_as=None):
        self.building = building
        pin_map = building.wiring.pin_map
        is_pi = pin_map.board == "pi"
        self.board = Pi(pin_map) if is_pi else Arduino(pin_map.board, firmware(pin_map).hex_file)
        self.circuit = Circuit((wired_as or building).wiring, self.board)
        self.circuit.place_car(floor)
        self.board.power_up()
        self.rig = Rig(1, building.floors.count, pin_map.fingerprint())
        if not is_pi:
            self.rig = self.rig._replace(buffer=63)
        self.end = ControllerEnd(self.rig, building.safety.lease_ms, Random(1))
        self.inputs = []
        self.wire_faults, self._partial = PERFECT, b""
        self._outwards, self._inwards = FaultyWire(Random(2)), FaultyWire(Random(3))

    @property
    def now_ms(self):
        return self.board.now_us // 1000

    def exchange(self, data, ms):
        self.board.write(data)
        self.board.run(round(ms * 1000))
        assert not self.circuit.faults
        return self.board.read()

    def tick(self, outputs=(), ms=1):
        """Be a live controller for a moment, and return what the board reports."""
        sent = self._spoiled(self._outwards, self.end.send(self.now_ms, outputs))
        arrived = self._spoiled(self._inwards, self._whole_lines(self.exchange(sent, ms)))
        return self.end.receive(self.now_ms, arrived)

    def _whole_lines(self, data):
        lines, newline, self._partial = (self._partial + data).rpartition(b"\n")
        return lines + newline

    def _spoiled(self, wire, data):
        if data:
            wire.write(self.now_ms, data, self.wire_faults)
        return wire.read(self.now_ms)

    def run(self, ms, *outputs):
        for _ in range(ms):
            self.inputs += self.tick(outputs)
            outputs = ()

    def run_until(self, condition, *outputs):
        deadline_ms = self.now_ms + 30_000
        self.run(1, *outputs)
        while not condition():
            assert self.now_ms < deadline_ms, f"it never happened; heard {self.inputs[-6:]}"
            self.run(1)

    def connect(self):
        self.inputs.clear()
        last = DriveReport if self.building.wiring.has_drive else Online
        self.run_until(lambda: self.heard(last) and self.end.up)
        self.run(20)
        return self

    def ready(self):
        """Connect and close the door: a timed one does not count as locked before that."""
        self.connect().run_until(
            lambda: self.heard(DoorReport)[-1].position == DoorPosition.LOCKED,
            Door(0, DoorAction.CLOSE),
        )
        return self

    def heard(self, kind):
        return [signal for signal in self.inputs if isinstance(signal, kind)]

    def press(self, senses, floor=0, ms=30):
        self.circuit.set(senses, True, floor)
        self.run(ms)
        self.circuit.set(senses, False, floor)
        self.run(30)

    def tap(self, floor):
        self.circuit.set(Senses.CAR_BUTTON, True, floor)
        self.board.run(30_000)
        self.circuit.set(Senses.CAR_BUTTON, False, floor)

    def motor(self):
        return self.circuit.motor()

    def lamp(self, floor):
        return floor in self.circuit.lit(Shows.CAR_CALL)
