"""The JSON API, as a robot sees it through a real broker."""

import json
import threading
from contextlib import ExitStack, closing
from typing import get_args

import pytest
from hypothesis import given
from hypothesis import strategies as st
from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion

from hoistway.realtime import EquipmentRunner
from hoistway.remote_api import beside
from hoistway.remote_api.requests import Desk
from hoistway.remote_api.status import LiftStatus
from hoistway.simulation import Simulation
from lift_model import signals as s
from lift_model.shape import fits
from plant_sim.faults import Fault, FaultKind
from plant_sim.plant import Plant
from tests.broker import free_port
from tests.integration.rigs import PATIENCE_S, Command, eventually, rig_building, running, save

BUILDING = rig_building({"building.floors": ["B", "G", "1", "2"], "cars.home_floor": "G"})


class Robot:
    def __init__(self, broker, user=None, password=None):
        self.sees, self.replies = {}, []
        self.client = client = Client(CallbackAPIVersion.VERSION2)
        client.username_pw_set(user, password)
        subscribed = threading.Event()
        client.on_message = self._read
        client.on_subscribe = lambda *_: subscribed.set()
        client.connect("127.0.0.1", broker.port)
        client.subscribe([(f"hoistway/api/{t}", 0) for t in ("online", "cars/+", "calls", "reply")])
        client.loop_start()
        assert subscribed.wait(PATIENCE_S)

    def _read(self, _client, _data, message):
        topic, document = message.topic.removeprefix("hoistway/api/"), json.loads(message.payload)
        self.sees[topic] = document
        if topic == "reply":
            self.replies.append(document)

    def ask(self, command, **fields):
        number = len(self.replies)
        self.client.publish(f"hoistway/api/request/{command}", json.dumps(fields | {"id": number}))
        return eventually(lambda: [reply for reply in self.replies if reply.get("id") == number])[0]

    def car_is(self, **wanted):
        return wanted.items() <= self.sees.get("cars/1", {}).items()

    def close(self):
        self.client.disconnect()
        self.client.loop_stop()


@pytest.fixture
def robot(broker):
    with closing(Robot(broker)) as robot:
        yield robot


@pytest.fixture
def lift(broker, robot):
    """A simulation, whose time passes only in `until`."""
    simulation = Simulation(BUILDING)

    def until(**wanted):
        eventually(lambda: simulation.run_until(simulation.now_s + 0.02) and robot.car_is(**wanted))

    simulation.until = until
    with beside(simulation, broker.url):
        until(mode="normal")
        yield simulation


def test_a_robot_reserves_a_car_rides_it_and_lets_it_go(lift, robot):
    me = {"car": 1, "client": "r2"}
    assert robot.sees["online"] == {"online": True, "cars": 1, "floors": ["B", "G", "1", "2"]}
    assert robot.ask("reserve", **me, seconds=600)["ok"]
    lift.until(mode="reserved", reserved_by="r2")
    assert "another client" in robot.ask("send", car=1, floor="B")["error"]
    assert "another client" in robot.ask("reserve", car=1, client="c3")["error"]
    robot.ask("call", floor="B", direction="up")
    robot.ask("send", **me, floor=2)
    lift.until(floor="2", moving=False)
    robot.ask("hold_door", **me)
    lift.run_until(lift.now_s + 100)
    lift.until(floor="2", door="open")
    assert robot.sees["calls"]["hall"] == [{"floor": "B", "direction": "up", "zone": 1}]
    robot.ask("release", **me)
    lift.until(floor="B", mode="normal", reserved_by=None)


@pytest.mark.parametrize(
    ("press", "mode"),
    [
        (None, "normal"),
        (s.FireKey(s.Recall.MAIN), "fire_recall"),
        (s.KeySwitch(0, s.Key.STOP, True), "stopped"),
    ],
)
def test_a_reservation_expires_and_yields_to_fire_and_stop(lift, robot, press, mode):
    robot.ask("reserve", car=1, client="r2", seconds=300)
    lift.until(mode="reserved")
    if press:
        lift.press(press)
    else:
        lift.run_until(lift.now_s + 300)
    lift.until(mode=mode, reserved_by=None)
    assert "not reserved" in robot.ask("hold_door", car=1, client="r2")["error"]
    assert robot.ask("reserve", car=1, client="c3")["ok"] == (press is None)


def test_a_car_that_goes_offline_in_mid_run_is_no_longer_said_to_be_moving(lift, robot):
    lift.press(s.CarButton(0, 3))
    lift.run_until(lift.now_s + 1)
    eventually(lambda: robot.car_is(moving=True))
    lift.plant.inject(Fault(FaultKind.POWER_LOSS))
    lift.until(mode="offline")
    assert robot.car_is(moving=False)


def test_a_flood_is_dropped_and_the_api_goes_on(lift, robot):
    robot.client.publish("hoistway/api/request/call", b"x" * 5_000_000)
    for _ in range(900):
        robot.client.publish("hoistway/api/request/call", b"{")
    eventually(lambda: any("Too many" in reply["error"] for reply in robot.replies))

    def is_served():
        robot.client.publish("hoistway/api/request/send", b'{"car": 1, "floor": "2"}')
        return lift.run_until(lift.now_s + 1) and robot.car_is(floor="2")

    eventually(is_served)
    assert sum("JSON" in reply.get("error", "") for reply in robot.replies) < 450


def test_a_retained_request_is_ignored_and_the_api_survives_its_broker(broker):
    simulation = Simulation(BUILDING)
    with closing(Robot(broker)) as robot:
        request = b'{"car": 1, "floor": "2"}'
        robot.client.publish("hoistway/api/request/send", request, 1, True).wait_for_publish()
        with beside(simulation, broker.url):
            assert robot.ask("reset", car=1)["ok"]
            assert len(robot.replies) == 1
            broker.stop()
            with closing(Robot(broker.start())) as again:
                eventually(
                    lambda: again.sees.get("online", {}).get("online") and again.car_is(car=1)
                )


@pytest.mark.parametrize("ending", ["kill", "terminate"])
def test_it_runs_beside_a_link_and_is_seen_to_go_offline(broker, robot, tmp_path, ending):
    url, plant = f"socket://127.0.0.1:{free_port()}", Plant(BUILDING)
    options = "--link", url, "--state", "none", "--api", broker.url
    with ExitStack() as stack:
        stack.enter_context(running(EquipmentRunner(plant, BUILDING, [url], 50)))
        control = stack.enter_context(Command("control", save(BUILDING, tmp_path), *options))
        eventually(lambda: robot.car_is(mode="normal", floor="G", door="closed"))
        assert robot.ask("call", floor=2, destination="g")["ok"]
        eventually(lambda: robot.car_is(floor="2"))
        getattr(control.process, ending)()
        eventually(lambda: robot.sees["online"] == {"online": False})


def take(command, payload, building=BUILDING):
    return Desk(LiftStatus(building)).take(0, command, payload)


@pytest.mark.parametrize(
    ("command", "payload", "error"),
    [
        ("drive", b"{}", "no such command"),
        ("call", b"[]", "one JSON object"),
        ("call", b"[" * 1000, "one JSON object"),
        ("call", b" " * 2000, "at most 1024 bytes"),
        ("call", b'{"flor": 1}', 'Did you mean "floor"'),
        ("call", b'{"floor": 9, "direction": "up"}', "the floors are B, G, 1, 2"),
        ("call", b'{"floor": 2, "direction": "up"}', "No car goes that way"),
        ("call", b'{"floor": 2}', "either a direction or a destination"),
        ("send", b'{"car": 0, "floor": 1}', "the cars are 1 to 1"),
        ("reserve", b'{"car": 1, "client": "a", "seconds": 1e9}', "600"),
    ],
)
def test_a_bad_request_is_refused_with_the_reason(command, payload, error):
    signal, reply = take(command, payload)
    assert (signal, reply["ok"]) == (None, False)
    assert error in reply["error"]


def test_at_a_keypad_the_reply_has_the_ticket():
    building = BUILDING.changed({"control.keypads": True})
    signal, reply = take("call", b'{"floor": "G", "destination": 2}', building)
    assert signal == s.Keypad(0, 1, 3, reply["ticket"])


KEYS = st.sampled_from(["id", "car", "floor", "direction", "destination", "zone", "client", "on"])
VALUES = st.sampled_from([1, "G", "up", None, [], {}]) | st.integers() | st.floats() | st.text()


@given(
    st.sampled_from(["call", "send", "reserve", "hold_door", "release", "reset"]),
    st.binary() | st.dictionaries(KEYS, VALUES, max_size=3).map(lambda d: json.dumps(d).encode()),
)
def test_any_bytes_get_a_reply_and_at_most_an_input_that_fits(command, payload):
    signal, reply = take(command, payload)
    assert json.loads(json.dumps(reply))["ok"] == (signal is not None)
    assert signal is None or (isinstance(signal, get_args(s.Input)) and fits(signal, BUILDING))
