"""Building and flashing an Arduino's firmware, and finding its port."""

import logging
from pathlib import Path
from tempfile import TemporaryDirectory

from firmware_bridge.arduino import toolchain
from firmware_bridge.arduino.sketch import write_sketch
from hoistway.board.wires import pin_map_of
from lift_model.building import Building
from lift_model.errors import BadInput, HoistwayError
from lift_model.wiring.pin_map import PinMap

# The makers of Arduinos, and of the USB chips on their clones.
_USB_VENDORS = {
    0x2341: "Arduino",
    0x2A03: "Arduino",
    0x1A86: "CH340",
    0x0403: "FTDI",
    0x10C4: "CP210x",
}

log = logging.getLogger(__name__)


def build(building: Building, out: Path) -> dict[str, str | int | None]:
    """Write the sketch, and compile it if there is a compiler. Returns what `--json` prints."""
    pin_map = _arduino_pin_map(building)
    folder = write_sketch(pin_map, out)
    built: dict[str, str | int | None] = {"sketch": str(folder), "hex": None}
    if not toolchain.can_compile():
        log.warning("There is no Arduino compiler here. %s", toolchain.INSTALL_ADVICE)
        return built
    hex_file, flash_bytes, ram_bytes = toolchain.compile_sketch(folder, pin_map.board)
    return built | {"hex": str(hex_file), "flash_bytes": flash_bytes, "ram_bytes": ram_bytes}


def flash(building: Building, port: str | None, old_bootloader: bool = False) -> None:
    pin_map = _arduino_pin_map(building)
    if port is None:
        raise BadInput(f"Say which board to flash with --port.\n{ports_in_words()}")
    if port.startswith("/") and not Path(port).exists():
        raise HoistwayError(f"There is no port {port}.\n{ports_in_words()}")
    with TemporaryDirectory(prefix="hoistway-") as out:
        log.info("Compiling for the %s.", pin_map.board.title())
        firmware = toolchain.compile_sketch(write_sketch(pin_map, Path(out)), pin_map.board)
        log.info("Uploading to %s.", port)
        toolchain.upload(firmware.hex_file, pin_map.board, port, old_bootloader)


def likely_ports() -> dict[str, str]:
    """Each USB serial port and what it seems to be, with the likeliest first."""
    from serial.tools.list_ports import comports

    usb = sorted(
        (port for port in comports() if port.vid is not None),
        key=lambda port: (port.vid not in _USB_VENDORS, port.device),
    )
    return {
        port.device: f"{port.description}, by {_USB_VENDORS.get(port.vid or 0, 'another maker')}"
        for port in usb
    }


def ports_in_words() -> str:
    if not (ports := likely_ports()):
        return "No USB serial port was found. Plug the board in, with a cable that carries data."
    return "\n".join(["Likely ports:", *(f"  {port}  {what}" for port, what in ports.items())])


def _arduino_pin_map(building: Building) -> PinMap:
    if (pin_map := pin_map_of(building)).board == "pi":
        raise BadInput(
            f"A Raspberry Pi needs no firmware. Run: hoistway board gpio {building.source}"
        )
    return pin_map
