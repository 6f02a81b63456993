"""`hoistway control` and `hoistway plant` as real processes, and what can befall them."""

import json
import signal
import socket
from contextlib import ExitStack
from types import SimpleNamespace

import pytest
from paho.mqtt import subscribe

from hoistway.realtime import ControlRunner, EquipmentRunner
from hoistway.recording import Recording, Replay
from lift_model.signals import NEVER, UP, Mode, Status
from plant_sim.arrival import Arrival
from plant_sim.faults import Fault, FaultKind
from plant_sim.monitors import Rule
from plant_sim.plant import Plant
from tests.broker import free_port
from tests.integration.kills import kill_repeatedly
from tests.integration.rigs import Cable, Command, eventually, rig_building, running, save


@pytest.fixture
def start(tmp_path):
    with ExitStack() as stack:

        def start(command, link, *more, building=None):
            path = save(building or rig_building(), tmp_path)
            env = {"XDG_STATE_HOME": str(tmp_path / "state"), "HOME": str(tmp_path)}
            return stack.enter_context(Command(command, path, "--link", link, *more, env=env))

        yield start


@pytest.fixture(params=["serial", "mqtt"])
def link(request, tmp_path):
    if request.param == "mqtt":
        broker = request.getfixturevalue("broker")
        yield SimpleNamespace(plant=broker.url, control=broker.url, medium=broker)
    else:
        with Cable(tmp_path) as cable:
            yield SimpleNamespace(plant=cable.ends[0], control=cable.ends[1], medium=cable)


@pytest.fixture
def passengers(tmp_path):
    path = tmp_path / "people.csv"
    path.write_text("time,origin,destination\n08:00:00,0,4\n08:00:02,5,1\n08:00:05,2,3\n")
    return path


@pytest.mark.parametrize("first", ["plant", "control"])
def test_two_processes_carry_passengers_whichever_starts_first(start, link, passengers, first):
    arguments = {
        "plant": (link.plant, "--passengers", passengers, "--speed", 100, "--json"),
        "control": (link.control,),
    }
    started = {first: start(first, *arguments.pop(first)).says("is ready")}
    [(second, its_arguments)] = arguments.items()
    started[second] = start(second, *its_arguments)

    assert started["plant"].finish() == 0
    summary = json.loads(started["plant"].output)
    assert (summary["served"], summary["violations"]) == (3, 0)
    started["control"].process.terminate()
    assert started["control"].finish() == 0


@pytest.mark.parametrize("speed", ["0", "0.0001", "nan", "inf"])
def test_a_speed_that_no_clock_can_keep_is_refused(start, speed):
    plant = start("plant", f"socket://127.0.0.1:{free_port()}", "--speed", speed)
    assert plant.says(f"--speed is {speed}, but").finish() == 2


def test_a_plant_stopped_before_everyone_is_delivered_fails(start, passengers):
    plant = start("plant", f"socket://127.0.0.1:{free_port()}", "--passengers", passengers)
    plant.says("is ready").process.terminate()
    assert plant.finish() == 1


def test_a_plant_names_the_calls_that_its_controller_ignores(start, passengers):
    url = f"socket://127.0.0.1:{free_port()}"
    deaf = SimpleNamespace(wake_ms=NEVER, step=lambda now_ms, inputs: ())
    with running(ControlRunner(rig_building(), [url], control=deaf)):
        plant = start("plant", url, "--passengers", passengers, "--speed", 1e9, "--json")
        assert plant.says("floor 5 down (1 waiting)").finish() == 1
    summary = json.loads(plant.output)
    assert (summary["arrived"], summary["served"], summary.get("dispatcher")) == (3, 0, None)


def test_service_resumes_after_each_mishap(start, link):
    building = rig_building({"building.floors": 80, "safety.lease_ms": 500})
    plant = Plant(building, [Arrival(0, 0, 79)])
    motor = plant.cars[0].motor

    def stops_then_resumes(mishap, repair):
        eventually(lambda: motor.direction == UP and motor.target == 79)
        mishap()
        eventually(lambda: not motor.direction)
        assert not plant.finished
        repair()

    with running(EquipmentRunner(plant, building, [link.plant], speed=40)):
        frozen = start("control", link.control, building=building)
        tell = frozen.process.send_signal
        stops_then_resumes(lambda: tell(signal.SIGSTOP), lambda: tell(signal.SIGCONT))
        stops_then_resumes(link.medium.stop, link.medium.start)
        if broker := getattr(link.medium, "process", None):
            tell = broker.send_signal
            stops_then_resumes(lambda: tell(signal.SIGSTOP), lambda: tell(signal.SIGCONT))
        stops_then_resumes(
            frozen.process.kill, lambda: start("control", link.control, building=building)
        )
        eventually(lambda: plant.finished)
    assert plant.monitors.violations == []
    assert "Traceback" not in frozen.log


def test_a_latched_fault_outlives_the_controller_until_someone_resets_it(start, tmp_path):
    url, plant = f"socket://127.0.0.1:{free_port()}", Plant(rig_building(), [Arrival(0, 3, 0)])
    runner, seen = EquipmentRunner(plant, rig_building(), [url], speed=50), []
    runner.observe(lambda now_ms, inputs, outputs: seen.extend(outputs))
    plant.inject(stall := Fault(FaultKind.MOTOR_STALLED))

    def first_mode(*options):
        """Of a new controller, which then has a minute of the lift's time before it is killed."""
        eventually(lambda: not runner.connected)
        seen.clear()
        control = start("control", url, *options)
        in_service = {Status(0, Mode.NORMAL), Status(0, Mode.FAULT)}
        status = eventually(lambda: next((each for each in seen if each in in_service), None))
        until_ms = runner.now_ms + 60_000
        eventually(lambda: runner.now_ms > until_ms)
        control.process.kill()
        return status.mode

    with running(runner):
        assert first_mode() is Mode.NORMAL
        plant.clear(stall)
        assert first_mode("--record", tmp_path / "run") is Mode.FAULT
        assert plant.cars[0].motor.position_m() == 0
        assert first_mode("--reset") is Mode.NORMAL
        assert first_mode() is Mode.NORMAL
    assert plant.finished
    replay = Replay(Recording(tmp_path / "run"))
    assert list(replay) and replay.difference is None


def test_the_controller_outlasts_a_frozen_plant_and_a_killed_one(start, broker, passengers):
    control = start("control", broker.url)
    plant = start("plant", broker.url, "--passengers", passengers)
    control.says("link up")
    plant.process.send_signal(signal.SIGSTOP)
    control.says("link down")
    plant.process.send_signal(signal.SIGCONT)
    eventually(lambda: control.log.count("link up") == 2)
    plant.process.kill()
    assert start("plant", broker.url, "--passengers", passengers, "--speed", 100).finish() == 0


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_the_motor_long_before_the_lease_would(start, link, number):
    building = rig_building({"safety.lease_ms": 60_000, "motion.per_floor_s": 100})
    plant = Plant(building, [Arrival(0, 5, 0)])
    with running(EquipmentRunner(plant, building, [link.plant])) as runner:
        control = start("control", link.control, building=building)
        eventually(lambda: plant.cars[0].motor.direction)
        control.process.send_signal(number)
        assert control.finish() == 0
        eventually(lambda: not plant.cars[0].motor.direction)
        assert runner.now_ms < 30_000


def test_a_second_controller_gets_neither_the_file_nor_the_rig(start, link):
    with running(EquipmentRunner(Plant(rig_building()), rig_building(), [link.plant])):
        first = start("control", link.control).says("link up")
        assert start("control", link.control).says("Another controller is using").finish() == 1
        second = start("control", link.control, "--state", "none")
        if link.control.startswith("mqtt"):
            second.says("another controller is driving this rig")
            first.process.terminate()
            second.says("link up")
        else:
            assert second.says("it is in use").finish() == 1


@pytest.mark.parametrize("state", [(), ("--state", "none")])
def test_a_second_controller_leaves_the_first_ones_recording_alone(start, tmp_path, state):
    url, path = f"socket://127.0.0.1:{free_port()}", tmp_path / "run.jsonl"
    first = start("control", url, "--record", path).says("is ready")
    second = start("control", url, "--record", path, *state)
    eventually(lambda: "Another" in second.log or "is ready" in second.log)
    assert list(tmp_path.glob("run*")) == [path]
    assert second.finish() == 1
    first.process.kill()
    first.finish()
    start("control", url, "--record", path).says("Kept the earlier recording")


def test_a_refused_controller_does_not_tell_the_api_that_the_lift_is_offline(start, broker):
    start("control", broker.url, "--api", broker.url).says("The controller of Rig is ready")
    assert start("control", broker.url, "--api", broker.url).finish() == 1
    online = subscribe.simple("hoistway/api/online", hostname="127.0.0.1", port=broker.port)
    assert json.loads(online.payload)["online"]


def test_what_is_missing_or_different_at_the_start_is_an_error_with_advice(start, tmp_path):
    port = free_port()
    assert start("control", tmp_path / "ttyNONE").says("no such port").finish() == 1
    assert start("plant", f"mqtt://127.0.0.1:{port}").says(f"mosquitto -p {port}").finish() == 1
    url = f"socket://127.0.0.1:{port}"
    with socket.create_server(("127.0.0.1", port)):
        assert start("plant", url).says("Choose a free port").finish() == 1
    with running(EquipmentRunner(Plant(rig_building()), rig_building(), [url])):
        assert start("control", url, "--cars", 2).says("it has 1 car and 6 floors").finish() == 1


def test_kills_at_random_moments_lose_no_lit_call(tmp_path):
    violations, _, lit_at_a_kill = kill_repeatedly(8, str(tmp_path / "calls"))
    assert violations == []
    assert lit_at_a_kill > 0


def test_with_no_file_the_same_kills_do_lose_calls():
    violations, _, _ = kill_repeatedly(3, "none")
    assert Rule.CALL_DROPPED in {violation.rule for violation in violations}
