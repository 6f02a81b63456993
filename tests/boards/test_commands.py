"""The `hoistway board` commands as real processes, on the wall clock."""

import json
import os
import select
import signal
import subprocess
import sys
import termios
from pathlib import Path

import pytest

from firmware_bridge.arduino.toolchain import DEBIAN_HARDWARE
from firmware_bridge.loopback import pseudo_terminal
from lift_model.wiring.pin_map import Senses, Shows
from tests import needs
from tests.boards.bench import Bench
from tests.boards.bench.arduino import Arduino, firmware
from tests.boards.rigs import rig
from tests.integration.rigs import PATIENCE_S, eventually

PATIENT = "--set=safety.lease_ms=20000"
MOCK_PINS = {"GPIOZERO_PIN_FACTORY": "mock", "GPIOZERO_MOCK_PIN_CLASS": "mockpwmpin"}
BOOTLOADERS = DEBIAN_HARDWARE / "arduino/avr/bootloaders"


@pytest.fixture
def start(tmp_path):
    """Starts `hoistway`. Its `said()` is all that it has written so far, on both streams."""
    started = []

    def start(*arguments, **environment):
        log = tmp_path / f"{len(started)}.log"
        with log.open("w") as out:
            process = subprocess.Popen(
                [sys.executable, "-m", "hoistway", *map(str, arguments)],
                stdin=subprocess.PIPE,
                stdout=out,
                stderr=out,
                text=True,
                env=os.environ | environment,
                cwd=tmp_path,
            )
        process.said = log.read_text
        started.append(process)
        return process

    yield start
    for process in started:
        process.kill()
        process.communicate()


class Cable:
    """An emulated Arduino on a pseudo-terminal."""

    def __init__(self, board, terminal):
        self._board, (self._near, self.port) = board, terminal

    def carry(self):
        self._board.write(self._read(0.002))
        self._board.run(2000)
        os.write(self._near, self._board.read())

    def _read(self, wait_s):
        is_ready = select.select([self._near], [], [], wait_s)[0]
        return os.read(self._near, 4096) if is_ready else b""


class UploadCable(Cable):
    """The chip's time passes only while it answers, so a slow machine cannot time it out."""

    def __init__(self, board, terminal, baud):
        super().__init__(board, terminal)
        self._baud = baud
        self._lost_in_reset = 4  # avrdude's first two greetings, whose answers it would throw away
        board.reset()  # as DTR would, which a pseudo-terminal lacks
        board.run(500_000)

    def carry(self):
        if not (data := self._read(0.02)):
            return
        if termios.tcgetattr(self._near)[5] != self._baud:
            os.write(self._near, b"\xff")
            return
        data, self._lost_in_reset = (
            data[self._lost_in_reset :],
            max(0, self._lost_in_reset - len(data)),
        )
        for place in range(0, len(data), 5):
            self._board.write(data[place : place + 5])
            self._board.run(1000)
        answer = b""
        for _ in range(20):
            self._board.run(2000)
            answer += (more := self._board.read())
            if answer and not more:
                break
        os.write(self._near, answer)


@pytest.fixture
def terminal():
    with pseudo_terminal() as pair:
        yield pair


def test_build_writes_a_sketch_and_its_hex_file(start, tmp_path):
    expected = firmware(rig("uno-dc").wiring.pin_map)
    process = start("board", "build", "uno-dc", "--out", "my sketch", "--json")
    assert process.wait() == 0
    built = json.loads(process.said())
    assert (tmp_path / built["sketch"] / "hoistway.ino").is_file()
    assert (tmp_path / built["hex"]).read_text() == expected.hex_file.read_text()
    assert 500 < built["ram_bytes"] <= 2048 * 3 // 4 < built["flash_bytes"]


def test_with_no_compiler_build_still_writes_the_sketch(start, tmp_path):
    process = start("board", "build", "uno-dc", "--out", ".", PATH="")
    assert process.wait() == 0
    assert "apt install arduino-builder" in process.said()
    assert "FINGERPRINT" in (tmp_path / "hoistway" / "wiring.h").read_text()


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("build erc --out x", 2, "erc has no [wiring]"),
        ("build pi --out x", 2, "hoistway board gpio pi"),
        ("gpio uno-dc", 2, "hoistway board flash uno-dc"),
        ("flash uno-dc", 2, "--port"),
        ("check uno-dc", 0, "--port PORT"),
    ],
)
def test_a_command_that_cannot_go_ahead_says_what_to_do(start, arguments, status, message):
    process = start("board", *arguments.split())
    assert (process.wait(), message in process.said()) == (status, True)


@pytest.mark.parametrize(
    ("board", "bootloader", "baud"),
    [
        ("uno", "optiboot/optiboot_atmega328.hex", termios.B115200),
        ("nano", "atmega/ATmegaBOOT_168_atmega328.hex", termios.B57600),
    ],
)
def test_flash_uploads_through_the_real_bootloader(start, terminal, board, bootloader, baud):
    needs.program("avrdude", "avrdude")
    building = rig("uno-breadboard").changed({"wiring.board": board})
    expected = Arduino(board, firmware(building.wiring.pin_map).hex_file).flash(16_000)
    chip = Arduino(board, BOOTLOADERS / bootloader)
    cable = UploadCable(chip, terminal, baud)
    process = start(
        "board", "flash", "uno-breadboard", f"--set=wiring.board={board}", "--port", cable.port
    )
    eventually(lambda: process.poll() is not None, cable.carry)
    assert process.returncode == 0, process.said()
    assert chip.flash(16_000) == expected
    assert ("old bootloader" in process.said()) == (board == "nano")


def test_a_breadboard_calls_a_simulated_car(start, terminal):
    bench = Bench(rig("uno-breadboard"), None)
    cable, circuit = Cable(bench.board, terminal), bench.circuit
    start("control", "uno-breadboard", "--link", cable.port, "--state=none", PATIENT)
    eventually(lambda: circuit.lit(Shows.FLOOR) == [0], cable.carry)
    bench.tap(1)
    eventually(lambda: bench.lamp(1), cable.carry)
    eventually(circuit.door_lamp, cable.carry)
    eventually(lambda: (circuit.lit(Shows.FLOOR), bench.lamp(1)) == ([1], False), cable.carry)


def test_other_firmware_is_refused_with_the_command_that_mends_it(start, terminal):
    cable = Cable(Bench(rig("uno-breadboard")).board, terminal)
    process = start("control", "uno-dc", "--link", cable.port, "--state=none")
    eventually(
        lambda: f"hoistway board flash uno-dc --port {cable.port}" in process.said(), cable.carry
    )


def test_check_shows_a_press_live_and_moves_nothing_when_its_input_ends(start, terminal):
    bench = Bench(rig("uno-dc"))
    cable = Cable(bench.board, terminal)
    process = start("board", "check", "uno-dc", "--port", cable.port, PATIENT)
    eventually(lambda: "by hand" in process.said(), cable.carry)
    bench.circuit.set(Senses.UP_BUTTON, True, 1)
    eventually(lambda: "up button 2 (A1:2): on" in process.said(), cable.carry)
    process.stdin.close()
    eventually(lambda: process.poll() is not None, cable.carry)
    process.stdin = None
    assert (process.returncode, bench.circuit.motions) == (1, [])
    assert "Traceback" not in process.said()


def test_check_starts_a_pis_board_by_itself(start):
    unlit = [f"--set=wiring.{table}=" for table in ("lamps", "display")]
    process = start("board", "check", "pi", PATIENT, *unlit, **MOCK_PINS)
    process.communicate("\nn\n", timeout=PATIENCE_S)
    assert process.returncode == 0
    assert "top limit switch (GPIO24)" in process.said()  # nothing holds a mock pin low
    assert "Not tried: everything that moves" in process.said()


def children(process):
    listed = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
    return [
        int(pid) for pid in listed if b"spawn_main" in Path(f"/proc/{pid}/cmdline").read_bytes()
    ]


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/cmdline").read_bytes() != b""
    except OSError:
        return False


@pytest.mark.skipif(sys.platform != "linux", reason="a Pi runs Linux")
@pytest.mark.parametrize(
    ("victim", "how", "status"),
    [
        ("board", signal.SIGTERM, 0),
        ("board", signal.SIGKILL, -9),
        ("controller", signal.SIGKILL, 1),
    ],
)
def test_gpio_starts_a_controller_and_they_end_together(start, victim, how, status):
    process = start("board", "gpio", "pi", "--state=lift.calls", PATIENT, **MOCK_PINS)
    eventually(lambda: process.said().count("link up") == 2)
    [controller] = children(process)
    os.kill(process.pid if victim == "board" else controller, how)
    assert process.wait(PATIENCE_S) == status
    eventually(lambda: not is_running(controller))
    assert "Traceback" not in process.said()


def test_gpio_serves_a_controller_over_mqtt(start, broker):
    link = f"{broker.url}/pi"
    board = start("board", "gpio", "pi", "--link", link, **MOCK_PINS)
    controller = start("control", "pi", "--link", link, "--state=none", PATIENT)
    eventually(lambda: "link up" in board.said() and "link up" in controller.said())
