import re
import subprocess
import sys
from pathlib import Path

import pytest

import hoistway
from firmware_bridge.arduino.sketch import wiring_header
from hoistway.board.wires import wiring_table
from hoistway.cli.options import load_building
from lift_model.errors import BadInput
from lift_model.wiring.pin_map import Line, Senses, Switch, Via
from tests.boards.rigs import rig

BUNDLED = ["uno-breadboard", "uno-dc", "mega-stepper", "pi"]
ACTIVE_HIGH = {"pin": 10, "active": "high"}


def test_names_become_the_boards_own_numbers():
    pin_map = rig("uno-dc").wiring.pin_map
    assert (pin_map.drive.up, pin_map.drive.down, pin_map.drive.pwm) == (Line(7), Line(8), 6)
    assert Switch(Senses.TOP_LIMIT, 0, Via.PIN, 16, True, "up", 10) in pin_map.switches
    assert Switch(Senses.DOWN_BUTTON, 1, Via.LADDER, 8 + 3, False, "up", 10) in pin_map.switches
    assert pin_map.ladders[0].readings == (0, 184, 327, 512, 703, 844)  # 1023 R / (R + 10,000)
    mega = rig("mega-stepper").wiring.pin_map
    assert Switch(Senses.CAR_BUTTON, 4, Via.MATRIX, 8 * 3, False, "up", 10) in mega.switches
    assert mega.drive.floor_steps == (0, 3000, 6000, 9000, 12_000)


def test_a_building_with_no_wiring_does_not_pay_for_importing_it():
    code = "import hoistway, sys; hoistway.load('erc'); exit('lift_model.wiring' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_a_gap_in_a_list_is_left_unwired():
    building = rig("uno-breadboard").changed({"wiring.buttons.car": [2, "-", "-", 5]})
    assert [(each.floor, each.address) for each in building.wiring.pin_map.switches] == [
        (0, 2),
        (3, 5),
    ]


def test_the_fingerprint_follows_the_firmware_and_not_the_spelling():
    def fingerprint(name, settings):
        return rig(name).changed(settings).wiring.fingerprint()

    same = {"wiring.drive.up": 7, "wiring.drive.down": " d8", "motion.per_floor_s": 3, "name": "x"}
    assert fingerprint("uno-dc", same | {"wiring.drive.speed": 1}) == fingerprint("uno-dc", {})
    for name, key, value in [
        ("uno-dc", "wiring.drive.run_on_s", 0.1),
        ("uno-dc", "wiring.buttons.debounce_ms", 11),
        ("uno-dc", "doors.open_s", 2),
        ("uno-dc", "building.floors", ["G", 1, 2, 3]),
        ("mega-stepper", "motion.speed_m_s", 0.11),
    ]:
        assert fingerprint(name, {key: value}) != fingerprint(name, {})


def test_a_label_stays_text_in_the_sketch():
    building = rig("uno-dc").changed({"building.floors": ['"};f(', "*/\\", 3, 4]})
    assert "{{34, 125, 59, 102, 40}, {42, 47, 92}, {51}, {52}}" in wiring_header(
        building.wiring.pin_map
    )


@pytest.mark.parametrize(
    ("name", "key", "value", "message"),
    [
        (
            "uno-dc",
            "buttons.stop",
            7,
            "D7 is used twice: by wiring.drive.up and wiring.buttons.stop",
        ),
        ("uno-dc", "buttons.stop", 18, "A4 is used twice: by wiring.display.lcd_address (SDA) and"),
        ("uno-dc", "lamps.fault", "OUT00", "OUT0 is used twice"),
        ("uno-dc", "buttons.stop", 22, "wiring.buttons.stop is D22, which the Uno does not have"),
        ("uno-dc", "buttons.stop", "", 'wiring.buttons.stop is "", which the Uno does not have'),
        ("uno-dc", "buttons.stop", 1, "is D1, which carries the serial link"),
        ("uno-dc", "buttons.stop", 2.5, "wiring.buttons.stop: a pin is a number or a name"),
        ("uno-dc", "buttons.stop", "A0:7", "is A0:7, but it needs a pin of the board itself"),
        ("uno-dc", "buttons.stop", ACTIVE_HIGH, "an Arduino has no pull-down"),
        ("uno-dc", "buttons.open", "A0:7", "that ladder runs from A0:1 to A0:6"),
        ("uno-dc", "buttons.open", "A2:1", "no [[wiring.ladder]] is on A2"),
        ("uno-dc", "buttons.open", "R1C1", "there is no [wiring.matrix]"),
        (
            "uno-dc",
            "buttons.up",
            [10],
            "has 1 pin, but needs 3: one for each floor from 1 up to 3",
        ),
        ("uno-dc", "lamps.fault", "OUT16", "with chips = 2 the last is OUT15"),
        ("uno-dc", "drive.pwm", 4, "wiring.drive.pwm is D4, which has no PWM. Use one of D3, D5,"),
        ("uno-dc", "drive.pwm", 10, "whose timer the door's servo needs"),
        ("uno-dc", "drive.pwm", None, "approach_speed needs wiring.drive.pwm"),
        ("uno-dc", "drive.up", 13, "which the bootloader blinks at every reset"),
        ("uno-dc", "drive.up", "OUT11", "needs a pin of the board itself"),
        ("uno-dc", "drive.down", None, 'wiring.drive.down is missing: type "h-bridge" needs it'),
        ("uno-dc", "drive.type", "relays", 'means nothing to a drive of type "relays"'),
        ("uno-dc", "drive", None, "needs a [wiring.drive]"),
        ("uno-dc", "sensors.floor", [2, 3, "-", 5], "needs a switch at every floor"),
        ("uno-dc", "sensors.flor", [2], 'unknown key wiring.sensors.flor. Did you mean "floor"?'),
        ("uno-dc", "ladder", [{"pin": 10, "ohms": [0]}], "is D10, which is no analogue input"),
        ("uno-dc", "ladder", [{"pin": "A0", "ohms": [0, 220]}], "key 1 and key 2 read only 22"),
        ("uno-dc", "heartbeat", 10, "is for a Raspberry Pi"),
        ("nano-relays", "buttons.stop", "A6", "is A6, which can only read a resistor ladder"),
        ("mega-stepper", "buttons.open", "R5C1", "the matrix runs from R1C1 to R4C4"),
        ("mega-stepper", "sensors.home", None, "A stepper counts steps from wiring.sensors.home"),
        ("mega-stepper", "drive.steps_per_m", 400_000, "make 40,000 steps a second"),
        ("mega-stepper", "drive.run_on_m", 0.01, "under half of building.sensor_length_m"),
        ("pi", "buttons.stop", 40, "is GPIO40, which the Raspberry Pi does not have"),
        ("pi", "buttons.stop", {"pin": 2, "active": "high"}, "whose fixed pull-up"),
        ("pi", "drive.active", "high", "is GPIO5, which is pulled high while the Pi boots"),
        ("pi", "ladder", [{"pin": 4, "ohms": [0]}], "no analogue input on the Raspberry Pi"),
        ("pi", "display.lcd_address", 0x27, "needs an Arduino"),
        ("pi", "display.binary", ["OUT12"], "too few pins to count 4 floors"),
    ],
)
def test_a_mistake_is_named(name, key, value, message):
    with pytest.raises(BadInput, match=re.escape(message)):
        rig(name).changed({f"wiring.{key}": value})


@pytest.mark.parametrize(
    ("name", "floors", "message"),
    [
        ("mega-stepper", ["B1", "G", 1, 2, 3], 'segments cannot show the floor "B1"'),
        ("uno-dc", ["Café", 1, 2, 3], 'The LCD cannot show the floor "Café"'),
        ("uno-breadboard", 33, "A board serves 32 floors at most"),
    ],
)
def test_floors_that_a_board_cannot_show_or_serve_are_refused(name, floors, message):
    with pytest.raises(BadInput, match=message):
        rig(name).changed({"building.floors": floors})


@pytest.mark.parametrize(
    ("setting", "gap_s"),
    [
        ("wiring.drive.approach_after_s=1.7", None),
        ("wiring.drive.approach_after_s=1.9", "1.8"),  # 0.18 m between sensors, at 0.1 m/s
        ("motion.down.per_floor_s=1.5", "1.35"),
        ("building.floor_height_m=[0.2, 0.1, 0.3]", "0.8"),
    ],
)
def test_a_car_that_would_reach_its_floor_before_it_slows_is_pointed_out(setting, gap_s, capsys):
    load_building("uno-dc", [setting])
    told = capsys.readouterr().err
    assert f"to the next in {gap_s} s" in told if gap_s else not told


@pytest.mark.parametrize("name", BUNDLED)
def test_the_docs_have_each_bundled_rigs_table(name):
    rows = wiring_table(hoistway.load(name).wiring.pin_map)
    page = (Path(__file__).parents[2] / "docs" / "rigs.md").read_text(encoding="utf-8")
    assert "".join(f"| {part} | {pins} |\n" for part, pins in rows) in page
