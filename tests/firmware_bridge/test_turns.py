import pytest

from firmware_bridge import broker_access, turns
from hoistway.lockstep import carry
from lift_model.errors import BadInput, HoistwayError
from lift_model.signals import NEVER
from tests.broker import free_port
from tests.firmware_bridge.samples import EVERY_INPUT, EVERY_OUTPUT


class Scripted:
    wake_ms = NEVER

    def step(self, now_ms, inputs):
        self.heard = now_ms, inputs
        self.wake_ms = now_ms + 5
        return EVERY_OUTPUT * (len(inputs) // len(EVERY_INPUT))


@pytest.fixture(params=["serial", "mqtt"])
def link(request):
    return request.getfixturevalue("broker").url if request.param == "mqtt" else "serial"


@pytest.mark.parametrize("times", [0, 1, 500])
def test_a_turn_of_any_length_carries_every_kind_of_signal(link, times):
    controller = Scripted()
    with carry(link, None, controller) as far_end:
        assert far_end.wake_ms == NEVER
        assert far_end.step(25_200_000, EVERY_INPUT * times) == EVERY_OUTPUT * times
        assert controller.heard == (25_200_000, EVERY_INPUT * times)
        assert far_end.wake_ms == 25_200_005


def test_the_socket_that_windows_uses_for_serial_carries_lines():
    with turns.over_socket() as carrier:
        assert [carrier.inwards(b"up\n"), carrier.outwards(b"down\n")] == [b"up\n", b"down\n"]


def test_a_run_that_pauses_for_longer_than_the_broker_waits_goes_on(broker, monkeypatch):
    with carry(broker.url, None, Scripted()) as far_end:
        broker.stop()
        broker.start()
        now_s = turns.time.monotonic
        monkeypatch.setattr(
            turns.time, "monotonic", lambda: now_s() + 2 * broker_access.KEEPALIVE_S
        )
        assert far_end.step(0, EVERY_INPUT) == EVERY_OUTPUT


def test_a_broker_that_dies_ends_the_run_with_a_message(broker):
    with carry(broker.url, None, Scripted()) as far_end:
        broker.stop()
        with pytest.raises(HoistwayError, match="Lost the broker"):
            far_end.step(0, EVERY_INPUT)


def test_a_missing_broker_says_how_to_start_one():
    port = free_port()
    with pytest.raises(HoistwayError, match=f"mosquitto -p {port}") as caught:
        carry(f"mqtt://127.0.0.1:{port}", None, Scripted()).__enter__()
    assert caught.value.exit_status == 1


def test_a_device_is_no_link_for_a_simulation():
    with pytest.raises(BadInput, match="hoistway control"):
        carry("/dev/ttyACM0", None, Scripted()).__enter__()
