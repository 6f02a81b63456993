"""Drives, doors, lamps and displays, seen at the pins of both kinds of board."""

from itertools import pairwise

import pytest

from lift_model import signals as s
from lift_model.signals import DOWN, UP, DoorPosition, Drive, DriveReport, Phase
from lift_model.wiring.pin_map import Senses, Shows
from tests.boards.bench import Bench
from tests.boards.bench.measures import running
from tests.boards.rigs import STEPPERS, rig

OPEN, CLOSE = s.Door(0, s.DoorAction.OPEN), s.Door(0, s.DoorAction.CLOSE)


def come_to_rest(bench, *outputs):
    before = len(bench.heard(DriveReport))
    bench.run_until(
        lambda: any(r.phase == Phase.AT_REST for r in bench.heard(DriveReport)[before:]), *outputs
    )
    return bench.heard(DriveReport)[-1].target


def with_home_switch(bench, below_steps):
    """Make the home switch close at this many steps below where the car now is."""
    circuit = bench.circuit
    circuit.on_step = lambda: circuit.set(Senses.HOME, circuit.stepper.steps <= -below_steps)
    circuit.on_step()
    return bench


@pytest.mark.parametrize(("name", "pwm"), [("uno-dc", 6), ("pi-bridge", 23)])
def test_a_bridge_slows_for_the_approach_and_brakes_at_the_sensor(name, pwm):
    bench = running(rig(name), target=1)
    bench.run(1350)
    assert bench.board.duty(pwm) == 1
    bench.run(100)
    assert bench.board.duty(pwm) == pytest.approx(0.6)
    assert bench.heard(DriveReport)[-1] == DriveReport(0, Phase.SLOWING, 1, 1)
    bench.circuit.set(Senses.FLOOR, True, 1)
    bench.run(100)
    assert (bench.motor(), bench.board.duty(pwm)) == (0, pytest.approx(0.6))
    bench.run(200)
    assert bench.board.duty(pwm) == 0


def test_relays_run_on_past_the_sensor():
    bench = running(rig("nano-relays"), target=1)
    entered_us = bench.board.now_us
    bench.circuit.set(Senses.FLOOR, True, 1)
    assert come_to_rest(bench) == 1
    assert bench.circuit.motions[-1][1] - entered_us == pytest.approx(50_000, abs=2500)


@pytest.mark.parametrize("name", ["nano-relays", "pi"])
def test_a_dead_sensor_stops_the_car_at_the_floor_beyond(name):
    bench = running(rig(name), target=1)
    bench.circuit.set(Senses.FLOOR, True, 2)
    assert come_to_rest(bench) == 2


@pytest.mark.parametrize("name", STEPPERS)
def test_a_stepper_homes_and_then_counts_its_way_to_a_floor(name):
    building = rig(name)
    per_m, gap_m = building.wiring.drive.steps_per_m, building.floors.gaps_m[0]
    bench = with_home_switch(Bench(building, None).connect(), below_steps=100)
    assert bench.heard(s.FloorSensor) == []
    assert come_to_rest(bench, Drive(0, DOWN, s.NEXT_SENSOR)) == 0
    bottom = bench.circuit.stepper.steps
    assert bottom == pytest.approx(-100 - 0.002 * per_m, abs=1)
    assert come_to_rest(bench, Drive(0, UP, 2)) == 2
    assert bench.circuit.stepper.steps - bottom == 2 * gap_m * per_m
    sensors = [(sensor.floor, sensor.active) for sensor in bench.heard(s.FloorSensor)]
    assert sensors == [(0, True), (0, False), (1, True), (1, False), (2, True)]
    bench.run(300)
    drive = building.wiring.pin_map.drive
    is_energised = any(map(bench.circuit.is_active, [drive.enable, *drive.coils]))
    assert is_energised == building.wiring.drive.hold


@pytest.mark.parametrize(("name", "steps_s"), [("mega-stepper", 2000), ("pi-stepper", 400)])
def test_a_stepper_flies_the_motion_of_the_building_file(name, steps_s):
    bench = with_home_switch(Bench(rig(name), 0).connect(), below_steps=0)
    come_to_rest(bench, Drive(0, UP, 1))
    times_us = [time_us for _, time_us in bench.circuit.motions]
    flight_s = rig(name).floors.gaps_m[0] / 0.1 + 0.1 / 0.25  # d/v + v/a
    assert (times_us[-1] - times_us[0]) / 1e6 == pytest.approx(flight_s, abs=0.12)
    quickest_us = min(later - time_us for time_us, later in pairwise(times_us[::20])) / 20
    assert 1e6 / quickest_us == pytest.approx(steps_s, rel=0.02)


@pytest.mark.parametrize("name", ["mega-stepper", "pi-stepper"])
def test_a_stepper_ignores_a_target_that_it_cannot_brake_for(name):
    bench = with_home_switch(Bench(rig(name), 0).connect(), below_steps=0)
    bench.run_until(lambda: bench.heard(DriveReport)[-1].reach == 2, Drive(0, UP, 3))
    assert s.FloorSensor(0, 1, True) not in bench.inputs  # braking takes 20 mm, the zone is 10
    bench.run(30, Drive(0, UP, 1))
    assert bench.heard(DriveReport)[-1].target == 3
    assert come_to_rest(bench, Drive(0, UP, 2)) == 2


@pytest.mark.parametrize("name", ["mega-stepper", "pi-stepper"])
def test_lost_steps_are_made_good_at_the_home_switch(name):
    bench = with_home_switch(Bench(rig(name), 0).connect(), below_steps=0)
    come_to_rest(bench, Drive(0, UP, 1))
    bench.circuit.stepper.steps -= 25
    assert come_to_rest(bench, Drive(0, DOWN, 0)) == 0
    run_on_steps = 0.002 * rig(name).wiring.drive.steps_per_m
    assert bench.circuit.stepper.steps == pytest.approx(-run_on_steps, abs=1)


@pytest.mark.parametrize("name", ["mega-stepper", "pi-stepper"])
def test_a_home_switch_worked_by_hand_does_not_home_the_car(name):
    bench = Bench(rig(name), None).connect()
    bench.press(Senses.HOME)
    assert bench.heard(s.FloorSensor) == [s.FloorSensor(0, 0, True), s.FloorSensor(0, 0, False)]
    bench.run_until(lambda: bench.motor() == DOWN, Drive(0, DOWN, s.NEXT_SENSOR))


def test_a_stepper_counts_past_16_bits():
    building = rig("mega-stepper").changed(
        {"building.floors": 2, "building.floor_height_m": 0.85, "wiring.drive.steps_per_m": 80_000}
        | dict.fromkeys(("wiring.buttons", "wiring.lamps", "wiring.matrix"))
    )
    bench = with_home_switch(Bench(building, None).connect(), below_steps=10)
    come_to_rest(bench, Drive(0, DOWN, s.NEXT_SENSOR))
    bottom = bench.circuit.stepper.steps
    assert come_to_rest(bench, Drive(0, UP, 1)) == 1
    assert bench.circuit.stepper.steps - bottom == 68_000


@pytest.mark.parametrize("name", ["uno-dc", "pi-bridge"])
def test_a_servo_sweeps_between_its_angles(name):
    closed_us, open_us = 544 + 1856 * 10 / 180, 544 + 1856 * 100 / 180
    bench = Bench(rig(name)).connect()
    bench.run(60, CLOSE)
    assert bench.circuit.servo_us() == pytest.approx(closed_us, abs=12)
    bench = Bench(rig(name)).ready()
    pulses_us = []
    for outputs in [[OPEN]] + [[]] * (round(rig(name).doors.open_s * 500) + 15):
        bench.run(1, *outputs)
        pulses_us.append(bench.circuit.servo_us())
    assert max(pulse - following for pulse, following in pairwise(pulses_us)) < 10  # no jitter
    assert bench.circuit.servo_us() == pytest.approx((closed_us + open_us) / 2, abs=45)
    bench.run_until(lambda: bench.heard(s.DoorReport)[-1].position == DoorPosition.OPEN)
    bench.run(40)
    assert bench.circuit.servo_us() == pytest.approx(open_us, abs=12)


@pytest.mark.parametrize("name", ["mega-stepper", "pi-stepper"])
def test_a_door_motor_runs_to_its_switches_and_yields_to_an_obstruction(name):
    bench = Bench(rig(name)).ready()
    circuit = bench.circuit
    bench.run(20, OPEN)
    circuit.set(Senses.DOOR_CLOSED, False)
    assert circuit.door_motor() == 1
    circuit.set(Senses.DOOR_OPEN, True)
    bench.run(30)
    bench.run(50, CLOSE)
    assert circuit.door_motor() == 0  # it pauses before reversing
    bench.run(50)
    assert circuit.door_motor() == -1
    circuit.set(Senses.DOOR_OPEN, False)
    circuit.set(Senses.OBSTRUCTION, True)
    bench.run(30)
    assert circuit.door_motor() == 0
    assert bench.heard(s.DoorReport)[-1] == s.DoorReport(0, DoorPosition.AJAR, True)
    bench.run(20, s.Door(0, s.DoorAction.NUDGE))
    assert circuit.door_motor() == -1
    bench.run(2 * round(rig(name).doors.close_s * 1000) + 1000)
    assert circuit.door_motor() == 0  # it is jammed


@pytest.mark.parametrize("name", ["mega-stepper", "pi-stepper"])
def test_a_door_told_to_open_holds_the_car_though_its_switch_is_still_made(name):
    bench = Bench(rig(name)).ready()
    bench.run(100, OPEN, Drive(0, UP, 1))
    assert (bench.heard(s.DoorReport)[-1].position, bench.circuit.motions) == (
        DoorPosition.LOCKED,
        [],
    )


@pytest.mark.parametrize("name", ["mega-stepper", "pi-stepper"])
def test_a_door_motor_stops_with_the_lease(name):
    bench = Bench(rig(name)).ready()
    bench.run(20, OPEN)
    assert bench.circuit.door_motor() == 1
    bench.exchange(b"", 250)
    assert bench.circuit.door_motor() == 0


@pytest.mark.parametrize("name", ["uno-dc", "nano-relays", "mega-stepper", "pi", "pi-bridge"])
def test_every_call_button_is_heard_as_itself(name):
    bench, top = Bench(rig(name)).connect(), rig(name).floors.count - 1
    expected = []
    for floor in range(top + 1):
        bench.press(Senses.CAR_BUTTON, floor)
        expected.append(s.CarButton(0, floor, s.Push.HELD))
        for senses, way, lacking in ((Senses.UP_BUTTON, UP, top), (Senses.DOWN_BUTTON, DOWN, 0)):
            bench.press(senses, floor)
            expected += [s.HallButton(0, floor, way, s.Push.HELD)] * (floor != lacking)
    assert [each for each in bench.heard(s.CarButton | s.HallButton) if each.push] == expected


@pytest.mark.parametrize("name", ["uno-dc", "mega-stepper", "pi"])
def test_the_other_buttons_and_the_fault_lamp(name):
    bench = Bench(rig(name)).connect()
    bench.inputs.clear()
    for senses in (Senses.OPEN_BUTTON, Senses.STOP, Senses.RESET_BUTTON):
        bench.press(senses)
    assert bench.inputs == [
        *(s.DoorButton(0, s.DoorAction.OPEN, push) for push in (s.Push.HELD, s.Push.RELEASED)),
        *(s.KeySwitch(0, s.Key.STOP, on) for on in (True, False)),
        s.Reset(0),
    ]
    bench.run(30, s.Status(0, s.Mode.FAULT))
    assert bench.circuit.lit(Shows.FAULT) == [0]


@pytest.mark.parametrize(
    ("name", "lit"),
    [
        ("uno-breadboard", [2]),  # a lamp a floor
        ("nano-relays", [0, 1]),  # the label 3 in binary
        ("pi", [0, 1]),
        ("mega-stepper", [0, 1, 3, 4, 6]),  # the label 2 in segments a, b, d, e and g
    ],
)
def test_the_floor_display_shows_the_third_floor(name, lit):
    bench = Bench(rig(name)).connect()
    bench.run(40, s.Display(0, 1, UP), s.Display(0, 2, UP))
    assert bench.circuit.lit(Shows.FLOOR) == lit


def test_the_lcd_shows_the_floor_the_arrow_and_the_mode():
    bench = Bench(rig("uno-dc"))
    bench.exchange(b"", 700)
    assert bench.circuit.lcd.rows() == ["Hoistway        ", "No controller   "]
    bench.connect().run(300, s.Display(0, 2, DOWN), s.Status(0, s.Mode.FIRE_RECALL))
    assert bench.circuit.lcd.rows() == ["Floor 3        v", "Fire recall     "]


def test_a_missing_lcd_delays_nothing_and_is_found_when_plugged_in():
    bench = Bench(rig("uno-dc"))
    bench.board.attach_i2c(0x3F)
    bench.connect().run(300, s.Display(0, 0, UP), s.CarLamp(0, 1, True))
    assert (bench.lamp(1), bench.circuit.lcd.rows()) == (True, ["", ""])
    bench.board.attach_i2c(0x27)
    bench.run(700)
    assert bench.circuit.lcd.rows() == ["Floor 1        ^", " " * 16]
