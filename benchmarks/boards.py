"""The firmware's reaction times and memory on an emulated chip, and the Pi board's processor time.

Reaction times are in the chip's own clock cycles, so they are the same on every machine.
"""

import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

sys.path.insert(0, str(Path(__file__).parents[1]))

from gpiozero.pins.mock import MockFactory, MockPWMPin

from firmware_bridge.gpio import GpioBoard
from hoistway.board.firmware import build
from lift_model.signals import UP, Drive
from lift_model.wiring.pin_map import Senses
from tests.boards.bench.arduino import firmware
from tests.boards.bench.measures import cut_after_silence_ms, cut_after_switch_ms
from tests.boards.rigs import rig
from tests.boards.test_delivery import PEOPLE, deliver

UNO_RAM = 2048


def show(what: str, figure: str, target: str) -> None:
    print(f"{what:<62} {figure:>12}   target: {target}", flush=True)


def reactions() -> None:
    for name in ("uno-dc", "mega-stepper"):
        worst_ms = max(cut_after_silence_ms(rig(name), after_ms) for after_ms in range(0, 50, 3))
        show(f"{name}: motor off after the host goes silent, worst", f"{worst_ms:.0f} ms", "250")
    for name, senses, switch in [
        ("uno-dc", Senses.FLOOR, "target's sensor"),
        ("uno-dc", Senses.TOP_LIMIT, "limit switch"),
        ("mega-stepper", Senses.TOP_LIMIT, "limit switch"),
        ("mega-32-floors", Senses.FLOOR, "target's sensor"),
        ("mega-32-floors", Senses.TOP_LIMIT, "limit switch"),
    ]:
        delays_us = range(2000, 8000, 110)
        worst_ms = max(cut_after_switch_ms(rig(name), senses, delay) for delay in delays_us)
        show(f"{name}: motor off after the {switch}, worst", f"{worst_ms:.2f} ms", "2")


def memory() -> None:
    _, bench = deliver(rig("uno-dc"), PEOPLE)
    built = firmware(rig("uno-dc").wiring.pin_map)
    show("uno-dc: flash", f"{built.flash_bytes:,} B", "32,256")
    show("uno-dc: RAM free of variables", f"{1 - built.ram_bytes / UNO_RAM:.0%}", "25%")
    untouched = bench.board.untouched_ram() / UNO_RAM
    show("uno-dc: RAM never touched while carrying passengers", f"{untouched:.0%}", "25%")


def build_time() -> None:
    with TemporaryDirectory() as out:
        began_s = time.perf_counter()
        build(rig("uno-dc"), Path(out))
        show("uno-dc: board build", f"{time.perf_counter() - began_s:.1f} s", "none")


def pi_load() -> None:
    factory = MockFactory(pin_class=MockPWMPin)
    board = GpioBoard(rig("pi").wiring.pin_map, factory)
    factory.pin(24).drive_low()  # the top limit switch is normally closed
    for what, outputs, start_ms in (("at rest", [], 0), ("moving", [Drive(0, UP)], 5000)):
        began_s = time.process_time()
        for now_ms in range(start_ms, start_ms + 5000):
            board.step(now_ms, outputs if now_ms == start_ms else ())
        share = (time.process_time() - began_s) / 5
        assert factory.pin(5).state == (not outputs)  # the relay is active low
        show(f"pi: share of a core {what}, on mock pins", f"{share:.1%}", "none")


if __name__ == "__main__":
    for part in (reactions, memory, build_time, pi_load):
        part()
