"""The Pi's pins under the real controller, over a socket, on the wall clock."""

from gpiozero import Device
from gpiozero.pins.mock import MockFactory, MockPWMPin

from hoistway.board.companion import local_link
from hoistway.board.pi import serving_pins
from hoistway.realtime import ControlRunner
from tests.boards.rigs import rig
from tests.integration.rigs import eventually, running


def test_the_car_finds_a_floor_answers_a_call_and_stops_when_its_controller_goes(monkeypatch):
    factory = MockFactory(pin_class=MockPWMPin)
    monkeypatch.setattr(Device, "pin_factory", factory)
    wiring = {
        "board": "pi",
        "drive": {"type": "relays", "up": 11, "down": 12},
        "sensors": {"floor": [14, 15, 16, 17]},
        "buttons": {"car": [18, 19, 20, 21]},
    }
    patient = {"safety.lease_ms": 20_000, "safety.run_timeout_s": 600}
    building, link = rig("pi").changed({"wiring": wiring} | patient), local_link()
    up, down = factory.pin(11), factory.pin(12)
    with serving_pins(building, link) as board, running(board):
        with running(ControlRunner(building, [link])):
            eventually(lambda: down.state)
            factory.pin(15).drive_low()
            eventually(lambda: not down.state)
            factory.pin(21).drive_low()
            eventually(lambda: up.state)
        eventually(lambda: not up.state)
