"""Passwords, TLS, and the ACL of docs/links.md, on a real Mosquitto."""

import re
import subprocess
from contextlib import ExitStack, closing
from pathlib import Path

import pytest
import trustme
from paho.mqtt import publish

from firmware_bridge.broker_access import CA_FILE, PASSWORD, PASSWORD_FILE
from firmware_bridge.frames import encode
from hoistway import simulate
from hoistway.realtime import ControlRunner, EquipmentRunner
from lift_model.errors import BadInput, HoistwayError
from plant_sim.arrival import Arrival
from plant_sim.plant import Plant
from tests import needs
from tests.broker import Broker, free_port
from tests.integration.rigs import Command, eventually, rig_building, running, save
from tests.integration.test_remote_api import Robot

PAGE = Path(__file__).parents[2] / "docs/links.md"
BUILDING = rig_building()
USERS = ("controller", "rig", "robot", "tester")


@pytest.fixture
def broker(tmp_path):
    """Each password is the user's name and "-secret". It has a plain port and a TLS one."""
    passwords, acl, authority = tmp_path / "passwords", tmp_path / "acl", trustme.CA()
    passwords.write_text("".join(f"{user}:{user}-secret\n" for user in USERS))
    subprocess.run([needs.program("mosquitto_passwd", "mosquitto"), "-U", passwords], check=True)
    acl.write_text(re.search(r"```text\n(# hoistway.acl.*?)```", PAGE.read_text(), re.DOTALL)[1])
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    identity, tls_port = tmp_path / "broker.pem", free_port()
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(identity)
    settings = (
        f"allow_anonymous false\npassword_file {passwords}\nacl_file {acl}\n"
        f"listener {tls_port} 127.0.0.1\ncertfile {identity}\nkeyfile {identity}"
    )
    with Broker(tmp_path, settings) as broker:
        broker.tls_url = lambda user, host="127.0.0.1": f"mqtts://{user}@{host}:{tls_port}"
        yield broker


@pytest.fixture
def trusted(monkeypatch, tmp_path):
    monkeypatch.setenv(CA_FILE, str(tmp_path / "ca.pem"))


def test_the_documented_acl_runs_a_rig_over_tls_and_keeps_a_robot_to_the_api(
    broker, trusted, tmp_path, monkeypatch
):
    monkeypatch.setenv(PASSWORD, "rig-secret")
    plant = Plant(BUILDING)
    rig = EquipmentRunner(plant, BUILDING, [broker.tls_url("rig")], 50)
    (secret := tmp_path / "secret").write_bytes(b"\xef\xbb\xbfcontroller-secret\r\n")
    url = broker.tls_url("controller")
    arguments = save(BUILDING, tmp_path), "--link", url, "--api", url, "--state", "none"
    with ExitStack() as stack:
        stack.enter_context(running(rig))
        robot = stack.enter_context(closing(Robot(broker, "robot", "robot-secret")))

        def seize_the_rig(user):
            end = rig._routes[0].link._end
            go = encode("go", [7, end._challenge, 100]) + encode("out", [7, 0], [b"CL 0 1 1"])
            auth = {"username": user, "password": f"{user}-secret"}
            publish.single("hoistway/out", go, 1, hostname="127.0.0.1", port=broker.port, auth=auth)
            return end

        end = seize_the_rig("robot")
        control = stack.enter_context(Command("control", *arguments, env={PASSWORD_FILE: secret}))
        eventually(lambda: robot.car_is(mode="normal"))
        assert end.sessions == 1
        robot.client.publish("hoistway/api/request/reset", b'{"car": 1}')
        assert robot.ask("call", floor=3, direction="up")["ok"]
        assert [reply["command"] for reply in robot.replies] == ["call"]
        eventually(lambda: robot.car_is(floor="3"))
        control.process.terminate()
        assert control.finish() == 0
        assert "secret" not in control.log.replace(str(tmp_path), "")

        eventually(lambda: not end.up)
        seize_the_rig("controller")  # so it was the ACL that stopped the robot
        eventually(lambda: end.sessions == 2)


def test_a_simulation_runs_over_tls(broker, trusted, monkeypatch):
    monkeypatch.setenv(PASSWORD, "tester-secret")
    result = simulate(BUILDING, [Arrival(0, 0, 3)], link=broker.tls_url("tester"))
    assert result.summary["served"] == 1


@pytest.fixture(params=["control", "run"])
def connect(request):
    if request.param == "control":
        return lambda url: ControlRunner(BUILDING, [url]).run()
    return lambda url: simulate(BUILDING, [Arrival(0, 0, 3)], link=url)


def test_a_wrong_or_missing_password_is_refused_with_advice(broker, trusted, connect, monkeypatch):
    monkeypatch.setenv(PASSWORD, "hunter2")
    for url in (broker.url, broker.tls_url("controller")):
        with pytest.raises(HoistwayError, match=PASSWORD_FILE) as caught:
            connect(url)
        assert "hunter2" not in str(caught.value)


def test_a_broker_is_refused_unless_its_issuer_is_trusted(broker, connect):
    with pytest.raises(HoistwayError, match=f"certificate verify failed.*{CA_FILE}"):
        connect(broker.tls_url("controller"))


def test_a_broker_is_refused_under_another_name(broker, trusted, connect):
    with pytest.raises(HoistwayError, match="not valid for 'localhost'"):
        connect(broker.tls_url("controller", "localhost"))


@pytest.mark.parametrize("variable", [CA_FILE, PASSWORD_FILE])
def test_a_missing_file_is_named(variable, connect, monkeypatch):
    monkeypatch.setenv(variable, "no-such-file")
    with pytest.raises(BadInput, match="no-such-file"):
        connect(f"mqtts://me@127.0.0.1:{free_port()}")
