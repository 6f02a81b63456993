"""The wall-clock runners, on threads of this process."""

import os
import time
from contextlib import ExitStack
from random import Random

import pytest
from paho.mqtt import publish, subscribe

import hoistway
from firmware_bridge.frames import decode, encode
from firmware_bridge.loopback import pseudo_terminal
from hoistway.realtime import ControlRunner, EquipmentRunner
from hoistway.realtime.routes import Share
from lift_model import signals as s
from lift_model.errors import BadInput, HoistwayError
from plant_sim.arrival import Arrival
from plant_sim.faults import Fault, FaultKind
from plant_sim.plant import Plant
from tests.broker import free_port
from tests.integration.rigs import Cable, eventually, outputs_of, rig_building, running

ONE_CAR = rig_building()


def socket_url():
    return f"socket://127.0.0.1:{free_port()}"


class Buttons:
    """A board with no drive."""

    wake_ms = s.NEVER

    def step(self, now_ms, outputs):
        return ()

    def state(self):
        return ()

    def halt(self, car):
        pass


def test_with_a_link_a_car_losing_one_takes_out_only_its_car():
    urls, two_cars = [socket_url(), socket_url()], rig_building({"cars.count": 2})
    boards = [EquipmentRunner(Plant(ONE_CAR), ONE_CAR, [url], speed=50) for url in urls]
    first, second = (outputs_of(board) for board in boards)
    with running(ControlRunner(two_cars, urls)) as control, running(boards[1]):
        with running(boards[0]):
            eventually(lambda: all(car.mode is s.Mode.NORMAL for car in control.controller.cars))
            boards[1].press(s.CarButton(0, 3))
            eventually(lambda: s.Door(0, s.DoorAction.OPEN) in second)
            boards[0].press(s.HallButton(0, 5, s.DOWN))
            eventually(
                lambda: all(s.HallLamp(0, 5, s.DOWN, True) in seen for seen in (first, second))
            )
            assert s.CarLamp(0, 3, True) not in first
        eventually(lambda: control.controller.cars[0].mode is s.Mode.OFFLINE)
        boards[1].press(s.HallButton(0, 0, s.UP))
        eventually(lambda: s.Lantern(0, 0, s.UP) in second)


def test_a_plant_can_serve_a_link_a_car():
    urls, building = [socket_url(), socket_url()], rig_building({"cars.count": 2})
    plant = Plant(building, [Arrival(n * 3000, n % 6, (n + 3) % 6) for n in range(10)])
    with (
        running(EquipmentRunner(plant, building, urls, 100)),
        running(ControlRunner(building, urls)),
    ):
        eventually(lambda: plant.finished)
    assert plant.monitors.violations == []


def test_a_cars_own_link_counts_its_zone_as_0_and_cannot_speak_for_another_car():
    building = rig_building({"cars.count": 2, "car.2.floors": ["0", "3..5"]})
    share = Share(building, [building.cars[1]])
    assert share.from_link(s.HallButton(0, 3, s.UP)) == s.HallButton(1, 3, s.UP)
    assert share.from_link(s.CarButton(0, 3)) == s.CarButton(1, 3)
    assert [share.from_link(s.CarButton(*place)) for place in [(1, 3), (0, 2)]] == [None, None]
    lamps = [s.HallLamp(zone, 3 + zone, s.UP, True) for zone in (0, 1)]
    assert share.to_link([*lamps, s.Drive(0, s.UP), s.Drive(1, s.DOWN)]) == [
        s.HallLamp(0, 4, s.UP, True),
        s.Drive(0, s.DOWN),
    ]


def test_links_must_number_one_or_the_cars():
    with pytest.raises(BadInput, match=r"cars\.count=2"):
        ControlRunner(rig_building({"cars.count": 3}), [socket_url(), socket_url()])


def test_a_rig_with_no_drive_gets_a_simulated_shaft():
    building, url = hoistway.load("uno-breadboard"), socket_url()
    board = EquipmentRunner(Buttons(), building, [url], 20, building.wiring.fingerprint())
    seen = outputs_of(board)
    with running(board), running(ControlRunner(building, [url])):
        board.press(s.CarButton(0, 2))
        eventually(lambda: s.Door(0, s.DoorAction.OPEN) in seen)
        assert [output.floor for output in seen if isinstance(output, s.Display)][-1] == 2
        eventually(lambda: seen.count(s.CarLamp(0, 2, False)) == 2)


def test_a_board_with_other_wiring_is_refused_with_the_cure(tmp_path):
    building = hoistway.load("uno-breadboard")
    other = building.wiring.fingerprint() % 65535 + 1
    with (
        Cable(tmp_path) as cable,
        running(EquipmentRunner(Buttons(), building, [cable.ends[0]], fingerprint=other)),
        pytest.raises(HoistwayError, match="hoistway board flash uno-breadboard"),
    ):
        ControlRunner(building, [cable.ends[1]]).run()


def test_an_alarm_is_logged_once_in_words_and_a_reset_clears_it(caplog):
    url, plant = socket_url(), Plant(ONE_CAR, [Arrival(0, 3, 0)])
    plant.inject(stall := Fault(FaultKind.MOTOR_STALLED))
    with running(ControlRunner(ONE_CAR, [url])) as control:
        with running(EquipmentRunner(plant, ONE_CAR, [url], 100)):
            eventually(lambda: "ran too long" in caplog.text)
        plant.clear(stall)
        again = EquipmentRunner(plant, ONE_CAR, [url], 100, start_ms=plant.clock.now_ms)
        seen = outputs_of(again)
        with running(again):
            eventually(lambda: s.Status(0, s.Mode.FAULT) in seen)
            # Once by the controller, and once by each of the two plant runners.
            assert caplog.text.count("Car 1: the motor ran too long") == 3
            control.press(s.Reset(0))
            eventually(lambda: plant.finished)


def test_a_hiccup_of_a_fast_plant_is_not_taken_for_a_stalled_motor():
    building, url = rig_building({"safety.lease_ms": 30_000}), socket_url()
    plant = Plant(building, [Arrival(0, 5, 0)])
    runner, control = EquipmentRunner(plant, building, [url], 200), ControlRunner(building, [url])
    runner.observe(
        lambda now_ms, inputs, outputs: s.Drive(0, s.UP, 5) in outputs and time.sleep(0.5)
    )
    seen = outputs_of(control)
    with running(runner), running(control):
        eventually(lambda: plant.finished or s.Status(0, s.Mode.FAULT) in seen)
    assert plant.finished


def test_a_fast_plant_waits_for_a_controller_that_hiccups():
    building, url = rig_building({"safety.lease_ms": 30_000}), socket_url()
    plant = Plant(building, [Arrival(0, 5, 0)])
    control, plant_ms = ControlRunner(building, [url]), []

    def hiccup(now_ms, inputs, outputs):
        if s.Drive(0, s.UP, 5) in outputs and not plant_ms:
            eventually(lambda: plant.cars[0].motor.position_m() > 0.1)
            plant_ms.append(plant.clock.now_ms)
            time.sleep(0.5)  # 100 s of the plant's
            plant_ms.append(plant.clock.now_ms)

    control.observe(hiccup)
    with running(EquipmentRunner(plant, building, [url], 200)), running(control):
        eventually(lambda: plant.finished)
    assert plant_ms[1] - plant_ms[0] <= 100


def test_a_control_step_that_fails_stops_the_motor_and_is_raised():
    building, url = rig_building({"safety.lease_ms": 60_000}), socket_url()
    plant = Plant(building, [Arrival(0, 5, 0)])
    control = ControlRunner(building, [url])
    control.observe(lambda now_ms, inputs, outputs: s.FloorSensor(0, 0, False) in inputs and 1 / 0)
    with running(EquipmentRunner(plant, building, [url], 2)):
        with pytest.raises(ZeroDivisionError):
            control.run()
        eventually(lambda: not plant.cars[0].motor.direction)
        assert 0 < plant.cars[0].motor.position_m() < building.floors.levels_m[5]


def test_noise_and_signals_out_of_range_do_not_stop_the_service(tmp_path, caplog):
    plant, random = Plant(ONE_CAR, [Arrival(0, 5, 0), Arrival(0, 1, 4)]), Random(1)
    with ExitStack() as stack:
        cable = stack.enter_context(Cable(tmp_path))
        taps = [stack.enter_context(open(end, "wb", 0, opener=_no_tty)) for end in cable.ends]
        runner = stack.enter_context(running(EquipmentRunner(plant, ONE_CAR, cable.ends[:1], 50)))
        stack.enter_context(running(ControlRunner(ONE_CAR, cable.ends[1:])))
        runner.press(s.FloorSensor(0, 99, True))
        while not plant.finished:
            random.choice(taps).write(random.randbytes(20))
            time.sleep(0.05)
            assert runner.now_ms < 3_000_000
    assert plant.monitors.violations == []
    assert "ignored FloorSensor(car=0, floor=99" in caplog.text


def _no_tty(path, flags):
    return os.open(path, flags | os.O_NOCTTY)


def test_a_port_that_nobody_reads_does_not_hang_the_runner():
    with ExitStack() as stack:
        _, name = stack.enter_context(pseudo_terminal())
        tap = stack.enter_context(open(name, "wb", 0, opener=_no_tty))
        os.set_blocking(tap.fileno(), False)
        runner = EquipmentRunner(Buttons(), ONE_CAR, [name], wait_for_controller=False)
        seen = []
        runner.observe(lambda now_ms, inputs, outputs: seen.extend(inputs))
        stack.enter_context(running(runner))
        until_ms = runner.now_ms + 600  # past its next announcement
        while runner.now_ms < until_ms:
            tap.write(b"x" * 4096)
            tap.write(b"x")
        runner.press(s.Reset(0))
        eventually(lambda: seen)


def test_a_retained_command_moves_nothing_even_with_the_right_challenge(broker):
    building = rig_building({"motion.per_floor_s": 100})
    plant, at = Plant(building), {"hostname": "127.0.0.1", "port": broker.port}
    runner = EquipmentRunner(plant, building, [broker.url])
    challenge = runner._routes[0].link._end._challenge
    command = encode("go", [7, challenge, 60_000]) + encode("out", [7, 0], [b"MO 0 1 3"])
    publish.single("hoistway/out", command, qos=1, retain=True, **at)
    with running(runner):
        announced = subscribe.simple("hoistway/in", msg_count=2, **at)
        assert [decode(message.payload.strip()).word for message in announced] == ["rig", "rig"]
        assert not plant.cars[0].motor.direction
        publish.single("hoistway/out", command, **at)
        eventually(lambda: plant.cars[0].motor.direction)
