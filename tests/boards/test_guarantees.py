"""What a board does by itself, whatever its controller says. Times are on the virtual clock."""

from random import Random

import pytest

from firmware_bridge.frames import Decoder, encode
from firmware_bridge.session import ControllerEnd
from lift_model import signals as s
from lift_model.signals import DOWN, UP, Drive, Phase
from lift_model.wiring.pin_map import Senses
from tests.boards.bench import Bench
from tests.boards.bench.measures import cut_after_silence_ms, cut_after_switch_ms, running
from tests.boards.rigs import MOTORS, STEPPERS, rig

OPEN = s.Door(0, s.DoorAction.OPEN)
HALTED = s.DriveReport(0, Phase.AT_REST, s.NO_FLOOR, s.NO_FLOOR)
ONE_OF_EACH = ["nano-relays", "mega-stepper", "pi", "pi-stepper"]


def moving_lines(pin_map):
    parts = [getattr(pin_map.drive, name, None) for name in ("up", "down", "step", "enable")]
    parts += [*getattr(pin_map.drive, "coils", ()), pin_map.door.open, pin_map.door.close]
    return [line for line in parts if line]


@pytest.mark.parametrize("name", MOTORS + STEPPERS)
def test_outputs_stay_off_from_power_up_until_a_controller_commands_them(name):
    bench = Bench(rig(name), None)
    circuit, seen = bench.circuit, []
    circuit.set(Senses.DOOR_CLOSED, False)
    lines = moving_lines(circuit.pin_map)
    for line in lines:
        circuit.on(line.pin, lambda *_, line=line: seen.append(circuit.is_active(line)))
    bench.exchange(b"", 600)
    bench.connect()
    assert not any(seen)
    assert [circuit.levels[line.pin] for line in lines] == [not x.active_high for x in lines]
    assert not any(map(circuit.is_lit, circuit.pin_map.lamps))
    assert circuit.pin_map.door.servo is None or circuit.servo_us() == 0


@pytest.mark.parametrize("name", MOTORS + STEPPERS)
def test_the_motor_is_off_within_250_ms_of_silence(name):
    assert 100 < cut_after_silence_ms(rig(name), after_ms=7) <= 250


@pytest.mark.parametrize(
    ("name", "senses"),
    [
        ("uno-dc", Senses.FLOOR),
        ("uno-dc", Senses.TOP_LIMIT),
        ("uno-dc", Senses.STOP),
        ("mega-stepper", Senses.TOP_LIMIT),
        ("mega-32-floors", Senses.FLOOR),
        ("pi", Senses.FLOOR),
        ("pi-stepper", Senses.TOP_LIMIT),
    ],
)
def test_the_motor_is_off_within_2_ms_of_a_switch(name, senses):
    for after_us in (3000, 4300):
        assert cut_after_switch_ms(rig(name), senses, after_us) <= 2


@pytest.mark.parametrize("name", ["uno-dc", "pi"])
def test_a_limit_refuses_one_way_and_the_other_waits_out_the_pause(name):
    bench = running(rig(name))
    bench.circuit.set(Senses.TOP_LIMIT, True)
    bench.run(20)
    bench.run(20, Drive(0, UP))
    assert bench.heard(s.DriveReport)[-2:] == [HALTED, HALTED]
    bench.run_until(lambda: bench.motor() == DOWN, Drive(0, DOWN))
    (_, _), (_, cut_us), (_, reversed_us) = bench.circuit.motions
    assert 300_000 <= reversed_us - cut_us < 305_000


@pytest.mark.parametrize("name", ["mega-stepper", "pi-stepper"])
def test_an_unlocked_door_stops_the_car(name):
    bench = running(rig(name))
    bench.circuit.set(Senses.DOOR_CLOSED, False)
    bench.run(60)
    assert (bench.motor(), bench.heard(s.DriveReport)[-1]) == (0, HALTED)


@pytest.mark.parametrize("name", ["nano-relays", "pi"])
def test_the_door_and_the_motor_exclude_each_other(name):
    bench = Bench(rig(name)).ready()
    bench.run(50, OPEN, Drive(0, UP, 1))
    assert (bench.circuit.door_lamp(), bench.circuit.motions) == (True, [])
    bench = running(rig(name))
    bench.run(50, OPEN)
    bench.run(50, Drive(0, s.NO_DIRECTION), OPEN)
    assert (bench.circuit.door_lamp(), bench.motor()) == (False, 0)


@pytest.mark.parametrize("name", ["uno-dc", *ONE_OF_EACH, "uno-breadboard"])
def test_a_bouncing_press_counts_once_and_a_30_ms_press_always_counts(name):
    bench, random = Bench(rig(name)).connect(), Random(3)
    for press in range(12):
        for closed, steady_ms in ((True, 25), (False, 40)):
            for bounce in range(5):  # 5 ms of bouncing, within the 30
                bench.circuit.set(Senses.CAR_BUTTON, closed == (bounce % 2 == 0), press % 4)
                bench.inputs += bench.tick(ms=1)
            bench.run(steady_ms)
        bench.inputs += bench.tick(ms=random.uniform(0, 5))
    pushes = [(button.floor, button.push) for button in bench.heard(s.CarButton)]
    assert pushes == [(n % 4, push) for n in range(12) for push in (s.Push.HELD, s.Push.RELEASED)]


def test_more_presses_at_once_than_the_queue_holds_are_all_delivered():
    bench = Bench(rig("mega-32-floors")).connect()
    for held in (True, False, True):
        for floor in range(32):
            bench.circuit.set(Senses.CAR_BUTTON, held, floor)
            bench.circuit.set(Senses.UP_BUTTON, held, floor)
        bench.exchange(b"", 30)
    bench.run(1000)
    assert bench.end.up
    assert {button.floor for button in bench.heard(s.CarButton) if button.push} == {*range(32)}
    assert {button.floor for button in bench.heard(s.HallButton) if button.push} == {*range(31)}


def test_a_spike_on_a_sensor_does_not_stop_the_car():
    bench = running(rig("uno-dc"), target=1)
    for _ in range(20):
        bench.circuit.set(Senses.FLOOR, True, 1)
        bench.inputs += bench.tick(ms=0.2)
        bench.circuit.set(Senses.FLOOR, False, 1)
        bench.inputs += bench.tick(ms=1.7)
    assert bench.motor() == UP


@pytest.mark.parametrize("name", ["uno-dc", "pi"])
def test_a_press_with_no_controller_is_kept_for_the_next(name):
    bench = Bench(rig(name))
    bench.exchange(b"", 50)
    bench.circuit.set(Senses.DOWN_BUTTON, True, 2)
    bench.exchange(b"", 30)
    bench.circuit.set(Senses.DOWN_BUTTON, False, 2)
    bench.exchange(b"", 400)
    assert bench.connect().heard(s.HallButton) == [s.HallButton(0, 2, DOWN, s.Push.TAPPED)]


@pytest.mark.parametrize("name", ["uno-dc", "mega-stepper", "pi"])
def test_line_noise_moves_nothing(name):
    bench, random = Bench(rig(name)).ready(), Random(4)
    channel = bench.end.channel
    for _ in range(150):
        line = bytearray(encode("out", [channel.run, random.randrange(100)], [b"MO 0 1 2"]))
        line[random.randrange(len(line) - 1)] ^= 1 << random.randrange(8)
        bench.board.write(random.randbytes(random.randrange(70)) + b"\n" + line)
        bench.run(15)
    assert (bench.circuit.motions, bench.end.up) == ([], True)


def test_intact_lines_of_nonsense_move_nothing():
    bench = Bench(rig("uno-dc")).ready()
    bench.run_until(lambda: bench.end.channel.idle)
    challenge = Decoder().feed(bench.exchange(bench.end.leave(), 100))[-1].numbers[1]
    bench.exchange(encode("go", [7, challenge, 60_000]), 10)
    nonsense = [
        *(b"MO 1 1 2", b"MO 0 257 2", b"MO 0 1 4", b"MO 0 1 258", b"MO 0 1 4294967298"),
        *(b"MO 0 1", b"MO 0 1 2 0", b"MO 0 1 2x", b"MO 0 1 -", b"MOO 0 1 2", b";;", b"MO 0 1 -3"),
    ]
    for number, item in enumerate([*nonsense, b"MO 0 1 2"]):
        assert bench.circuit.motions == []
        assert encode("ok", [7, number]) in bench.exchange(encode("out", [7, number], [item]), 15)
    assert bench.motor() == UP


def test_firmware_from_another_wiring_is_refused():
    bench = Bench(rig("uno-dc"))
    rewired = rig("uno-dc").changed({"wiring.drive.up": "D8", "wiring.drive.down": "D7"})
    bench.end = ControllerEnd(bench.rig._replace(fingerprint=rewired.wiring.fingerprint()), 200)
    bench.run(600)
    assert not bench.end.up
    assert "different [wiring]" in bench.end.refusal


@pytest.mark.parametrize("name", ["uno-dc", "nano-relays", "mega-stepper"])
def test_no_motor_pin_is_driven_during_a_reset(name):
    bench = running(rig(name))
    circuit, lines = bench.circuit, moving_lines(bench.circuit.pin_map)
    bench.board.reset()
    assert {circuit.levels[line.pin] for line in lines} == {None}
    seen = []
    for line in lines:
        circuit.on(line.pin, lambda *_, line=line: seen.append(circuit.is_active(line)))
    bench.run(600)  # the controller carries on, and joins the board again
    assert (bench.end.sessions, seen) == (2, [False] * len(lines))


# libsimavr lacks the reset that follows an unserved watchdog interrupt, which a Nano would need.
@pytest.mark.parametrize(
    ("name", "interrupts_on"),
    [("uno-dc", True), ("uno-dc", False), ("mega-stepper", True), ("nano-relays", True)],
)
def test_the_watchdog_stops_a_crashed_sketch_and_restarts_it(name, interrupts_on):
    bench = running(rig(name))
    hung_us = bench.board.now_us
    bench.board.hang(interrupts_on)
    bench.run(700)
    assert bench.circuit.motions[-1][1] - hung_us < 70_000
    assert (bench.motor(), bench.board.restarts, bench.end.sessions) == (0, 1, 2)
    bench.run(1000, s.Door(0, s.DoorAction.CLOSE))
    bench.run_until(lambda: bench.motor() == DOWN, Drive(0, DOWN))


def test_the_pi_toggles_its_heartbeat_and_leaves_everything_off_when_closed():
    bench, beats = running(rig("pi")), []
    bench.circuit.on(21, lambda level, time_us: beats.append(level))
    bench.run(200, s.CarLamp(0, 1, True))
    assert len(beats) == 10
    bench.board.board.close()
    assert (bench.circuit.levels[5], bench.circuit.levels[6], bench.lamp(1)) == (True, True, False)
