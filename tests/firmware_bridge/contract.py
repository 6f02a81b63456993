"""What docs/protocol.md asks of any equipment, on any carrier.

Subclass `EquipmentContract` with a `bench` fixture: a car at rest at floor 0 with its door closed,
under at least two more floors. The bench has:

    rig                  the Rig that it should announce
    exchange(data, ms)   write these bytes, let the time pass, and return what it sent
    tap(floor)           press a car button briefly
    motor()              UP, DOWN or 0
    lamp(floor)          whether that car lamp is lit
    lease_ms             optional: longer than 200 on a wall clock, where the machine may stall

A floor must take longer to reach than one and a half leases.
"""

from random import Random

import pytest

from firmware_bridge.frames import Decoder, encode, encode_signal
from firmware_bridge.session import ControllerEnd
from lift_model import signals as s

GO_UP = s.Drive(0, s.UP, 2)


class Host:
    """The controller's end, on the bench's time."""

    def __init__(self, bench):
        self.bench = bench
        self.lease_ms = getattr(bench, "lease_ms", 200)
        self.end = ControllerEnd(bench.rig, self.lease_ms, Random(1))
        self.now_ms = 0
        self.inputs, self.frames, self.written = [], [], []
        self._decoder = Decoder()

    def raw(self, data, ms=5, listen=True):
        arrived = self.bench.exchange(data, ms)
        self.now_ms += ms
        self.frames += self._decoder.feed(arrived)
        if listen:
            self.inputs += self.end.receive(self.now_ms, arrived)

    def tick(self, *outputs):
        self.written.append(self.end.send(self.now_ms, outputs))
        self.raw(self.written[-1])

    def until(self, condition):
        deadline_ms = self.now_ms + 10_000
        while not condition():
            assert self.now_ms < deadline_ms, f"it never happened; heard {self.frames[-5:]}"
            self.tick()

    def connect(self):
        self.inputs.clear()
        self.until(lambda: any(isinstance(signal, s.DriveReport) for signal in self.inputs))
        self.settle()

    def settle(self):
        self.until(lambda: self.end.channel.idle)

    def drive(self):
        self.tick(GO_UP)
        self.until(lambda: self.bench.motor() == s.UP and self.end.channel.idle)

    def next_line(self, *outputs):
        """The line that would carry these, unsent."""
        self.settle()
        return self.end.send(self.now_ms, outputs).splitlines(keepends=True)[-1]

    def keep_writing(self, data, leases):
        for _ in range(round(leases * 10)):
            self.raw(data, self.lease_ms // 10, listen=False)


class EquipmentContract:
    @pytest.fixture
    def host(self, bench):
        host = Host(bench)
        host.connect()
        return host

    def test_it_announces_itself_with_the_motor_off(self, bench):
        host = Host(bench)
        host.until(lambda: host.frames)
        word, (version, _challenge, *rig), *_ = host.frames[0]
        assert (word, version, rig, bench.motor()) == ("rig", 1, list(bench.rig), 0)

    def test_a_session_opens_with_the_whole_state_and_the_drive_last(self, host):
        assert s.FloorSensor(0, 0, True) in host.inputs
        assert s.DoorReport(0, s.DoorPosition.LOCKED, False) in host.inputs
        assert (type(host.inputs[-1]), host.inputs[-1].phase) == (s.DriveReport, s.Phase.AT_REST)

    def test_many_outputs_are_obeyed_in_order_within_its_buffer(self, host, bench):
        lamps = [s.CarLamp(0, floor, lit) for lit in (False, True) * 20 for floor in (1, 2)]
        host.tick(*lamps, s.CarLamp(0, 2, False))
        host.settle()
        host.until(lambda: bench.lamp(1) and not bench.lamp(2))
        assert max(map(len, host.written)) <= bench.rig.buffer
        assert host.end.sessions == 1

    def test_line_numbers_wrap_around(self, host, bench):
        for count in range(105):
            host.tick(s.CarLamp(0, 1, count == 104))
            host.settle()
        host.until(lambda: bench.lamp(1))
        assert host.end.sessions == 1

    def test_a_tap_whose_line_was_lost_arrives_once(self, host, bench):
        bench.tap(2)
        host.raw(b"", host.lease_ms // 4, listen=False)

        def presses():
            return [i.floor for i in host.inputs if isinstance(i, s.CarButton) and i.push]

        host.until(presses)
        later_ms = host.now_ms + host.lease_ms // 2
        host.until(lambda: host.now_ms > later_ms)
        assert presses() == [2]

    def test_beats_keep_the_motor_running(self, host, bench):
        host.drive()
        later_ms = host.now_ms + host.lease_ms * 1.2
        host.until(lambda: host.now_ms > later_ms)
        assert (bench.motor(), host.end.sessions) == (s.UP, 1)

    def test_silence_stops_the_motor(self, host, bench):
        host.drive()
        host.keep_writing(b"", leases=1.2)
        assert bench.motor() == 0

    def test_repeats_answers_and_noise_do_not_renew_the_lease(self, host, bench):
        host.drive()
        repeat = next(data for data in reversed(host.written) if b"out" in data)
        answer = encode("ok", [host.end.channel.run, 0])
        for data in (repeat, answer, Random(1).randbytes(30) + b"\n") * 4:
            host.keep_writing(data, leases=0.1)
        assert bench.motor() == 0

    def test_bye_stops_the_motor_without_waiting_for_the_lease(self, host, bench):
        host.drive()
        host.raw(host.end.leave(), host.lease_ms // 2)
        assert bench.motor() == 0

    def test_a_replayed_session_moves_nothing_but_a_new_one_does(self, host, bench):
        host.drive()
        host.raw(host.end.leave(), host.lease_ms // 2)
        for data in filter(None, host.written):
            host.raw(data, listen=False)
            assert bench.motor() == 0
        host.connect()
        assert bench.motor() == 0
        host.drive()

    def test_a_damaged_line_moves_nothing_and_its_repeat_does(self, host, bench):
        line = host.next_line(GO_UP)
        host.raw(line.replace(b"MO 0 1 2", b"MO 0 1 1"), host.lease_ms // 8)
        assert bench.motor() == 0
        host.until(lambda: bench.motor() == s.UP)

    def test_a_line_out_of_turn_moves_nothing(self, host, bench):
        [frame] = Decoder().feed(host.next_line(s.CarLamp(0, 1, True)))
        run, number = frame.numbers
        for skipped in (1, -1, -2):
            host.raw(encode("out", [run, (number + skipped) % 100], [encode_signal(GO_UP)]))
        host.until(lambda: bench.lamp(1))
        assert bench.motor() == 0

    def test_a_second_controller_is_ignored(self, host, bench):
        challenge = next(frame.numbers[1] for frame in host.frames if frame.word == "rig")
        for guess in (challenge, challenge + 1):
            host.raw(encode("go", [77, guess, host.lease_ms]))
            host.raw(encode("out", [77, 0], [encode_signal(GO_UP)]))
            host.tick()
        host.raw(encode("bye", [77]))
        host.tick(s.CarLamp(0, 1, True))
        host.until(lambda: bench.lamp(1))
        assert (bench.motor(), host.end.sessions) == (0, 1)

    def test_unknown_signals_and_overlong_lines_are_passed_over(self, host, bench):
        [frame] = Decoder().feed(host.next_line(s.CarLamp(0, 2, True)))
        for _ in range(3):
            host.raw(b"x" * 50)
        host.raw(b"\n" + encode("out", frame.numbers, [b"ZZ 1", b"CL 0 999 1", b"CL 0 1 1"]))
        host.until(lambda: bench.lamp(1))
