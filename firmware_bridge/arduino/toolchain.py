"""Compiling and uploading a sketch, with arduino-cli or with Debian's Arduino packages."""

import logging
import re
import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from firmware_bridge.arduino.sketch import NAME
from lift_model.errors import HoistwayError

log = logging.getLogger(__name__)

DEBIAN_HARDWARE = Path("/usr/share/arduino/hardware")
DEBIAN_BUILDER_DATA = Path("/usr/share/arduino-builder")
INSTALL_ADVICE = (
    "Install arduino-cli and run `arduino-cli core install arduino:avr`, or on Debian, Ubuntu or "
    "Raspberry Pi OS run `sudo apt install arduino-builder arduino-core-avr avrdude`."
)
TIMEOUT_S = 300


class Target(NamedTuple):
    """A board and its bootloader, as in the Arduino core's boards.txt."""

    fqbn: str
    chip: str
    protocol: str
    baud: int


# A Nano's bootloader cannot be told from outside, so uploading tries each in turn.
TARGETS = {
    "uno": [Target("arduino:avr:uno", "atmega328p", "arduino", 115_200)],
    "nano": [
        Target("arduino:avr:nano:cpu=atmega328", "atmega328p", "arduino", 115_200),
        Target("arduino:avr:nano:cpu=atmega328old", "atmega328p", "arduino", 57_600),
    ],
    "mega": [Target("arduino:avr:mega:cpu=atmega2560", "atmega2560", "wiring", 115_200)],
}


class Firmware(NamedTuple):
    """`ram_bytes` counts the variables. The stack takes some of the rest."""

    hex_file: Path
    flash_bytes: int
    ram_bytes: int


class ToolFailed(HoistwayError):
    pass


def can_compile() -> bool:
    return bool(shutil.which("arduino-cli")) or _has_debian_toolchain()


def compile_sketch(folder: Path, board: str) -> Firmware:
    """Leave the .hex file beside the sketch's folder."""
    if not can_compile():
        raise HoistwayError(f"There is no Arduino compiler here. {INSTALL_ADVICE}")
    with TemporaryDirectory(prefix="hoistway-") as build:
        said = _compile(folder.resolve(), TARGETS[board][0].fqbn, build)
        hex_file = shutil.copyfile(Path(build, f"{NAME}.ino.hex"), folder.with_suffix(".hex"))
    # Both tools end with the flash and then the RAM that is used, in the user's own language.
    sizes = re.findall(r"(\d+)\D+\(\d+ ?%\)", said)
    flash_bytes, ram_bytes = map(int, sizes[:2] if len(sizes) >= 2 else (0, 0))
    return Firmware(hex_file, flash_bytes, ram_bytes)


def upload(hex_file: Path, board: str, port: str, old_bootloader: bool = False) -> None:
    *others, last = TARGETS[board][-1:] if old_bootloader else TARGETS[board]
    for target in others:
        try:
            _run(_upload_command(hex_file, target, port, "-x", "attempts=2"))
            return
        except ToolFailed:
            log.info("No answer at %d baud. Trying the old bootloader.", target.baud)
    try:
        _run(_upload_command(hex_file, last, port))
    except ToolFailed as failure:
        raise HoistwayError(
            f"{failure}\nCheck that an Arduino {board.title()} is on {port}, and that no other "
            "program, such as a controller or a serial monitor, has the port open."
        ) from None


def _has_debian_toolchain() -> bool:
    return bool(shutil.which("arduino-builder")) and (DEBIAN_HARDWARE / "arduino/avr").is_dir()


def _compile(folder: Path, fqbn: str, build: str) -> str:
    if shutil.which("arduino-cli"):
        try:
            return _run(["arduino-cli", "compile", "-b", fqbn, "--build-path", build, str(folder)])
        except ToolFailed as failure:
            if not _has_debian_toolchain():
                raise ToolFailed(f"{failure}\n{INSTALL_ADVICE}") from None
    return _run(
        [
            *("arduino-builder", "-compile", "-fqbn", fqbn, "-build-path", build),
            *("-hardware", str(DEBIAN_HARDWARE), "-hardware", str(DEBIAN_BUILDER_DATA)),
            *("-tools", str(DEBIAN_BUILDER_DATA)),
            # Debian's core uses this macro, which its avr-gcc defines only for C.
            "-prefs=compiler.cpp.extra_flags=-DDECIMAL_DIG=__DECIMAL_DIG__",
            str(folder / f"{NAME}.ino"),
        ]
    )


def _upload_command(hex_file: Path, target: Target, port: str, *for_avrdude: str) -> list[str]:
    if shutil.which("avrdude"):
        return [
            *("avrdude", "-q", "-p", target.chip, "-c", target.protocol, "-b", str(target.baud)),
            *("-P", port, "-D", "-U", f"flash:w:{hex_file}:i", *for_avrdude),
        ]
    if shutil.which("arduino-cli"):
        return ["arduino-cli", "upload", "-b", target.fqbn, "-p", port, "-i", str(hex_file)]
    raise HoistwayError(f"There is neither avrdude nor arduino-cli here. {INSTALL_ADVICE}")


def _run(command: list[str]) -> str:
    try:
        done = subprocess.run(
            command, capture_output=True, text=True, errors="replace", timeout=TIMEOUT_S
        )
    except subprocess.TimeoutExpired:
        raise ToolFailed(f"{command[0]} did not finish in {TIMEOUT_S} s.") from None
    if done.returncode:
        last_lines = (done.stdout + done.stderr).strip().splitlines()[-12:]
        raise ToolFailed("\n".join([f"{command[0]} failed:", *last_lines]))
    return done.stdout
