"""Both ends of a session, over a misbehaving wire on the virtual clock."""

import re
from random import Random
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from firmware_bridge.faulty import FaultyLink, WireFaults
from firmware_bridge.frames import encode
from firmware_bridge.rig import Rig
from firmware_bridge.session import ControllerEnd, EquipmentEnd
from lift_model import signals as s

STATE = s.DriveReport(0, s.Phase.AT_REST, 0, 0)


class Loop:
    """Equipment that records, and a controller that answers each load with a display."""

    wake_ms = s.NEVER

    def __init__(self, seed=0, lease_ms=200):
        self.now_ms, self.steps = 0, 0
        self.inputs, self.outputs, self.halts = [], [], []
        building = SimpleNamespace(
            cars=[0], floors=SimpleNamespace(count=4), safety=SimpleNamespace(lease_ms=lease_ms)
        )
        self.link = FaultyLink(self, self, building, seed)
        self.run(0)

    def step(self, now_ms, inputs):
        self.inputs += inputs
        return [s.Display(0, signal.load, 0) for signal in inputs if isinstance(signal, s.Load)]

    def state(self):
        return [STATE]

    def halt(self, car):
        self.halts.append(self.now_ms)

    def run(self, for_ms, *inputs):
        until_ms = self.now_ms + for_ms
        self.outputs += self.link.step(self.now_ms, inputs)
        while self.link.wake_ms <= until_ms:
            self.now_ms, self.steps = max(self.now_ms, self.link.wake_ms), self.steps + 1
            self.outputs += self.link.step(self.now_ms, ())
        self.now_ms = until_ms


@pytest.mark.parametrize("seed", range(10))
def test_signals_arrive_once_and_in_order_over_a_bad_wire(seed):
    loop = Loop(seed, lease_ms=10_000)
    loop.link.faults = WireFaults(delay_ms=3, jitter_ms=150, drop=0.2, duplicate=0.3, corrupt=0.2)
    loads = [s.Load(0, number) for number in range(400)]
    for load in loads:
        loop.run(200, load)
    loop.run(20_000)
    assert loop.inputs == [s.Online(0, True), STATE, *loads]
    assert [display.floor for display in loop.outputs] == list(range(400))
    assert loop.halts == []


def test_a_cut_wire_halts_within_the_lease_and_a_mended_one_resumes():
    loop = Loop()
    loop.run(3_600_000)
    loop.link.faults = WireFaults(cut=True)
    loop.run(1000, s.HallButton(0, 1, s.UP), s.Load(0, 5))
    loop.run(1000, s.CarButton(0, 2, s.Push.HELD), s.CarButton(0, 2, s.Push.RELEASED))
    [halted_ms] = loop.halts
    assert 3_600_150 <= halted_ms <= 3_600_200
    loop.link.faults = WireFaults()
    loop.run(250)
    taps = [s.HallButton(0, 1, s.UP), s.CarButton(0, 2)]
    assert loop.inputs[2:] == [s.Online(0, False), s.Online(0, True), STATE, *taps]


def test_a_wire_slower_than_the_lease_never_carries_a_command():
    loop = Loop()
    loop.link.faults = WireFaults(delay_ms=250)
    for _ in range(100):
        loop.run(100, s.Load(0, 1))
    assert loop.outputs == []
    assert loop.halts


def test_a_perfect_wire_costs_no_steps_and_no_time():
    loop = Loop()
    loop.run(86_400_000)
    loop.run(0, s.Load(0, 1))
    assert (loop.outputs, loop.halts) == ([s.Display(0, 1, 0)], [])
    assert loop.steps < 5


@pytest.mark.parametrize("seed", range(30))
def test_the_link_comes_back_after_any_storm(seed):
    loop, random = Loop(seed), Random(seed)
    for _ in range(20):
        loop.link.faults = WireFaults(
            jitter_ms=random.choice([0, 50, 600]), drop=random.random(), duplicate=random.random()
        )
        loop.run(random.randint(1, 700), s.Load(0, 1))
    loop.link.faults = WireFaults()
    loop.run(2000)
    loop.run(0, s.Load(0, 3))
    assert loop.outputs[-1] == s.Display(0, 3, 0)


@pytest.mark.parametrize(
    ("numbers", "refusal"),
    [
        ([2, 1], "protocol version 2"),
        ([1, 1, 2, 4, 0, 1000, 63], "it has 2 cars and 4 floors, but this link should have 1 car"),
        ([1, 1, 1, 4, 8, 1000, 63], "different [wiring] than this building has. Flash it."),
        ([1, 1, 1, 4, 7, 0, 63], "out of range"),
    ],
)
def test_another_rig_is_refused_with_the_reason(numbers, refusal):
    end = ControllerEnd(Rig(1, 4, fingerprint=7), 200, cure="Flash it.")
    end.receive(0, encode("rig", numbers))
    assert refusal in end.refusal
    assert end.send(0) == b""


def test_a_command_that_waited_in_a_buffer_past_the_lease_is_stale():
    equipment = EquipmentEnd(Rig(1, 4), list, lambda: None)
    controller = ControllerEnd(Rig(1, 4), 200)
    for _ in range(2):
        controller.receive(0, equipment.send(0))
        equipment.receive(0, controller.send(0))
    controller.receive(0, equipment.send(0))
    command = controller.send(0, [s.Drive(0, s.UP, 2)])
    assert b"MO 0 1 2" in command
    assert equipment.receive(200, command) == []


def test_a_fast_plant_is_answered_only_together_with_the_reaction():
    equipment = EquipmentEnd(Rig(1, 4, speed=100_000), list, lambda: None)
    controller = ControllerEnd(Rig(1, 4), 200)
    for _ in range(3):
        controller.receive(0, equipment.send(0))
        equipment.receive(0, controller.send(0))
    beat = controller.send(5)
    assert b"out" in beat
    controller.receive(5, equipment.send(5, [s.DoorReport(0, s.DoorPosition.AJAR, True)]))
    assert controller.send(5, [s.Door(0, s.DoorAction.OPEN)]) == b""
    assert controller.send(10) == b"\n" + beat
    equipment.receive(10, beat)
    controller.receive(10, equipment.send(10))
    assert re.search(rb"ok .*\nout .*;DO 0 1", controller.send(10))


WORDS = st.sampled_from(["rig", "go", "in", "out", "ok", "bye"])
NUMBERS = st.lists(st.sampled_from([-1, 0, 1, 4, 63, 200, 1000, 2**62]), max_size=8)


@given(st.lists(st.tuples(WORDS, NUMBERS), max_size=30))
def test_no_well_formed_line_from_a_stranger_moves_anything(lines):
    equipment = EquipmentEnd(Rig(1, 4), list, pytest.fail, Random(0))
    controller = ControllerEnd(Rig(1, 4), 200, Random(0))
    for now_ms, (word, numbers) in enumerate(lines):
        for end in equipment, controller:
            assert end.receive(now_ms, encode(word, numbers, [b"MO 0 1 2", b"CB 0 1 1"])) == []
            end.send(now_ms)
