"""docs/protocol.md says what the code does."""

import re
from pathlib import Path
from random import Random

from firmware_bridge.frames import INPUTS, OUTPUTS
from firmware_bridge.rig import Rig
from firmware_bridge.session import ControllerEnd, EquipmentEnd
from lift_model import signals as s

PAGE = (Path(__file__).parents[2] / "docs/protocol.md").read_text(encoding="utf-8")


class Always(Random):
    def __init__(self, number):
        self.randint = lambda low, high: number


def test_the_tables_list_every_signal_with_its_fields():
    rows = re.findall(r"^\| `([A-Z]{2})` \| (\w+) \| ([\w ]+) \|", PAGE, re.MULTILINE)
    assert rows == [
        (code, kind.__name__, " ".join(kind.__struct_fields__))
        for code, kind in (INPUTS | OUTPUTS).items()
    ]


def test_the_example_is_what_the_two_ends_say():
    state = [
        s.FloorSensor(0, 0, True),
        s.DoorReport(0, s.DoorPosition.LOCKED, False),
        s.DriveReport(0, s.Phase.AT_REST, 0, 0),
    ]
    halts, said = [], []
    rig = EquipmentEnd(Rig(1, 4, buffer=63), lambda: state, lambda: halts.append(1), Always(4711))
    controller = ControllerEnd(Rig(1, 4), 200, Always(52018))

    def say(now_ms, end, signals=(), lost=False):
        data = end.send(now_ms, signals)
        said.extend(
            (str(now_ms), "<>"[end is controller], line)
            for line in filter(None, data.decode().splitlines())
        )
        if lost:
            data = b"".join(data.splitlines(keepends=True)[:-1])
        return (rig if end is controller else controller).receive(now_ms, data)

    say(0, rig)
    say(0, controller)
    assert say(0, rig) == [s.Online(0, True), *state]
    say(0, controller, [s.Door(0, s.DoorAction.CLOSE), s.Display(0, 0, 0)])
    say(0, rig)
    say(30, rig, [s.CarButton(0, 2)])
    command = [s.Drive(0, s.UP, 2), s.CarLamp(0, 2, True)]
    say(30, controller, command, lost=True)
    assert say(controller.wake_ms, controller) == command
    say(55, rig)
    say(controller.wake_ms, controller)
    say(80, rig)
    assert (rig.wake_ms, halts) == (280, [])
    rig.receive(280)
    say(280, rig)

    assert halts == [1]
    assert said == re.findall(r"^ *(\d+) ([<>]) (.*\*[0-9A-F]{4})", PAGE, re.MULTILINE)
