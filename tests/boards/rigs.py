"""The rigs under test: the bundled ones, and others that cover each board's remaining parts."""

import tomllib
from functools import cache

import hoistway

# A Nano with the Pi's parts: relays, a lamp for the door, and both kinds of shift register.
_NANO_RELAYS = """
board = "nano"
drive = { type = "relays", up = 7, down = 8, active = "low", run_on_s = 0.05 }
door = { type = "lamp", lamp = 13 }
shift_in = { load = 9, clock = 10, data = 11, chips = 2 }
shift_out = { data = "A0", clock = "A1", latch = "A2", enable = "A3", chips = 2 }
ladder = [{ pin = "A7", ohms = [0, 10_000] }]
display = { binary = ["OUT12", "OUT13", "OUT14"] }
[sensors]
floor = [2, 3, 4, 5]
top_limit = 6
bottom_limit = 12
obstruction = "A4"
[buttons]
car = ["IN0", "IN1", "IN2", "IN3"]
up = ["IN4", "IN5", "IN6"]
down = ["IN7", "IN8", "IN9"]
open = "A7:1"
close = "A7:2"
stop = "A5"
[lamps]
car = ["OUT0", "OUT1", "OUT2", "OUT3"]
up = ["OUT4", "OUT5", "OUT6"]
down = ["OUT7", "OUT8", "OUT9"]
"""
# A Pi with the Arduinos' parts. Each of these rigs adds its own drive and door.
_PI_PANEL = """
board = "pi"
matrix = { rows = [2, 3, 4, 5], columns = [6, 7, 8, 14] }
shift_out = { data = 9, clock = 10, latch = 11, chips = 2 }
[buttons]
car = ["R1C1", "R1C2", "R1C3", "R1C4"]
up = ["R2C1", "R2C2", "R2C3"]
down = ["R3C1", "R3C2", "R3C3"]
stop = 12
[lamps]
car = ["OUT0", "OUT1", "OUT2", "OUT3"]
up = ["OUT4", "OUT5", "OUT6"]
down = ["OUT7", "OUT8", "OUT9"]
"""
_PI_BRIDGE = """
door = { type = "servo", servo = 13, closed_deg = 10, open_deg = 100 }
sensors = { floor = [15, 16, 17, 18], top_limit = 19, bottom_limit = 20 }
drive = { type = "h-bridge", up = 21, down = 22, pwm = 23, approach_speed = 0.6, approach_after_s = 1.4 }
"""  # noqa: E501
_PI_STEPPER = """
door = { type = "motor", open = 13, close = 15 }
sensors = { home = 16, top_limit = 17, door_closed = 18, door_open = 19, obstruction = 20 }
drive = { type = "stepper", step = 21, direction = 22, enable = 23, steps_per_m = 4000, run_on_m = 0.002 }
"""  # noqa: E501
# Every kind of switch, on the same pin numbers of a Mega or a Pi, for the bundled scenarios.
_EVERY_SWITCH = """
drive = { type = "relays", up = 9, down = 10 }
door = { type = "motor", open = 11, close = 12 }
shift_in = { load = 2, clock = 3, data = 4, chips = 2 }
shift_out = { data = 5, clock = 6, latch = 7, chips = 2 }
[sensors]
floor = [14, 15, 16, 17]
top_limit = 18
bottom_limit = 19
door_closed = 22
door_open = 23
obstruction = 24
[buttons]
car = ["IN0", "IN1", "IN2", "IN3"]
up = ["IN4", "IN5", "IN6"]
down = ["IN7", "IN8", "IN9"]
open = "IN10"
close = "IN11"
reset = "IN12"
stop = 25
[lamps]
car = ["OUT0", "OUT1", "OUT2", "OUT3"]
up = ["OUT4", "OUT5", "OUT6"]
down = ["OUT7", "OUT8", "OUT9"]
"""
_STEPPER_MOTION = {"speed_m_s": 0.1, "acceleration_m_s2": 0.25}


def _four_wires(coils):
    drive = {"type": "stepper", "coils": coils, "steps_per_m": 4000, "run_on_m": 0.002}
    return {"wiring.drive": drive | {"hold": False}}


def _tallest(floors):
    """A Mega with a sensor at every floor, and the longest chains of shift registers."""
    inputs = [f"IN{n}" for n in range(64)]
    outputs = [f"OUT{n}" for n in range(64)]
    wiring = {
        "board": "mega",
        "drive": {"type": "relays", "up": 2, "down": 3},
        "sensors": {"floor": list(range(22, 22 + floors)), "top_limit": 4},
        "shift_in": {"load": 5, "clock": 6, "data": 7, "chips": 8},
        "shift_out": {"data": 8, "clock": 9, "latch": 10, "chips": 8},
        "buttons": {"car": inputs[:floors], "up": inputs[32:][: floors - 1]},
        "lamps": {"car": outputs[:floors], "up": outputs[32:][: floors - 1]},
    }
    return {"building.floors": floors, "wiring": wiring}


_PI_STEPPER_SETTINGS = {"wiring": tomllib.loads(_PI_STEPPER + _PI_PANEL), "motion": _STEPPER_MOTION}
_RIGS = {
    "uno-breadboard": ("uno-breadboard", {}),
    "uno-dc": ("uno-dc", {}),
    "nano-relays": ("pi", {"wiring": tomllib.loads(_NANO_RELAYS)}),
    "mega-stepper": ("mega-stepper", {}),
    "mega-four-wire": ("mega-stepper", _four_wires([8, 9, 10, 11])),
    "mega-32-floors": ("pi", _tallest(32)),
    "pi": ("pi", {}),
    "pi-bridge": ("pi", {"wiring": tomllib.loads(_PI_BRIDGE + _PI_PANEL)}),
    "pi-stepper": ("pi", _PI_STEPPER_SETTINGS),
    "pi-four-wire": ("pi-stepper", _four_wires([21, 22, 23, 24])),
}
MOTORS = ["uno-dc", "nano-relays", "pi", "pi-bridge"]
STEPPERS = ["mega-stepper", "mega-four-wire", "pi-stepper", "pi-four-wire"]


def with_every_switch(building, board):
    wiring = tomllib.loads(_EVERY_SWITCH) | {"board": board}
    if board != "pi":  # an emulated 74HC165 is slow, and a Mega has the pins
        del wiring["shift_in"]
        buttons = {"car": [26, 27, 28, 29], "up": [30, 31, 32], "down": [33, 34, 35]}
        wiring["buttons"] |= buttons | {"open": 36, "close": 37, "reset": 38}
    return building.changed({"wiring": wiring})


@cache
def rig(name):
    base, settings = _RIGS[name]
    return (hoistway.load(base) if base in (name, "pi") else rig(base)).changed(settings)
