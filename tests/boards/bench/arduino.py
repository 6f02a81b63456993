"""The compiled sketch on libsimavr's emulation of its chip, at 16 MHz on a virtual clock."""

import atexit
import ctypes
import shutil
import subprocess
from functools import cache
from pathlib import Path
from tempfile import mkdtemp

import pytest

from firmware_bridge.arduino.sketch import write_sketch
from firmware_bridge.arduino.toolchain import compile_sketch
from tests import needs

CYCLES_A_US = 16
BYTES_A_MS = 10  # at 115200 baud

# Each Arduino pin's port and bit, from the boards' schematics, and where PINx is in the data sheet.
_UNO_PINS = "D0 D1 D2 D3 D4 D5 D6 D7 B0 B1 B2 B3 B4 B5 C0 C1 C2 C3 C4 C5"
_MEGA_PINS = (
    "E0 E1 E4 E5 G5 E3 H3 H4 H5 H6 B4 B5 B6 B7 J1 J0 H1 H0 D3 D2 D1 D0 A0 A1 A2 A3 A4 A5 A6 A7 "
    "C7 C6 C5 C4 C3 C2 C1 C0 D7 G2 G1 G0 L7 L6 L5 L4 L3 L2 L1 L0 B3 B2 B1 B0 "
    "F0 F1 F2 F3 F4 F5 F6 F7 K0 K1 K2 K3 K4 K5 K6 K7"
)
_PORTS = {
    "A": 0x20, "B": 0x23, "C": 0x26, "D": 0x29, "E": 0x2C, "F": 0x2F, "G": 0x32,
    "H": 0x100, "J": 0x103, "K": 0x106, "L": 0x109,
}  # fmt: skip
_UNO_PWM = {6: (0x44, 0x80, 0x47), 3: (0xB0, 0x20, 0xB4)}  # TCCRnA, its COM bit and OCRnx
_CHANGED = ctypes.CFUNCTYPE(None, ctypes.c_int, ctypes.c_int, ctypes.c_int, ctypes.c_uint64)
_PAINT = 0xA5

_built = {}


@cache
def _scratch():
    atexit.register(shutil.rmtree, folder := Path(mkdtemp(prefix="hoistway-tests-")))
    return folder


@cache
def _shim():
    headers = Path("/usr/include/simavr")
    if not headers.is_dir():
        pytest.skip("libsimavr is not installed: apt-get install libsimavr-dev libelf-dev")
    source, library = Path(__file__).with_name("simavr_shim.c"), _scratch() / "shim.so"
    compiler = [needs.program("gcc", "gcc"), "-O2", "-shared", "-fPIC", f"-I{headers}"]
    subprocess.run([*compiler, source, "-o", library, "-lsimavr"], check=True)
    shim = ctypes.CDLL(library)
    shim.chip_new.restype = ctypes.c_void_p
    shim.chip_ram.restype = shim.chip_flash.restype = ctypes.POINTER(ctypes.c_uint8)
    shim.chip_run.argtypes = [ctypes.c_void_p, ctypes.c_uint64]
    return shim


def firmware(pin_map):
    """Built as `hoistway board build` does, once for each pin map."""
    needs.program("arduino-builder", "arduino-builder arduino-core-avr")
    if (key := repr(pin_map)) not in _built:
        folder = write_sketch(pin_map, _scratch() / str(len(_built)))
        _built[key] = compile_sketch(folder, pin_map.board)
    return _built[key]


class Arduino:
    """`changed(pin, level, time_us)` hears of each output. A level of None is not driven."""

    def __init__(self, board, hex_file):
        is_mega = board == "mega"
        places = (_MEGA_PINS if is_mega else _UNO_PINS).split()
        ports = sorted({place[0] for place in places})
        self._places = [(ports.index(port), 1 << int(bit)) for port, bit in places]
        self._pins = {place: pin for pin, place in enumerate(self._places)}
        self._first_analogue = 54 if is_mega else 14
        self._ram_range = slice(0x200, 0x2200) if is_mega else slice(0x100, 0x900)
        self._told = [(0, 0)] * len(ports)
        self._held = [[0, 0] for _ in ports]
        self._callback = _CHANGED(self._port_changed)
        self._shim = shim = _shim()
        addresses = (ctypes.c_int * len(ports))(*(_PORTS[port] for port in ports))
        model = b"atmega2560" if is_mega else b"atmega328p"
        self._chip = ctypes.c_void_p(shim.chip_new(model, addresses, len(ports), self._callback))
        self._ram = shim.chip_ram(self._chip)
        for address in range(self._ram_range.start, self._ram_range.stop):
            self._ram[address] = _PAINT
        self._buffer = ctypes.create_string_buffer(4096)
        self._unsent = bytearray()
        self.now_us = 0
        self.changed = lambda pin, level, time_us: None
        shim.chip_load(self._chip, bytes(hex_file))

    def power_up(self):
        pass

    def run(self, us):
        end_us = self.now_us + us
        while self.now_us < end_us:
            next_ms_us = self.now_us // 1000 * 1000 + 1000
            if self._unsent and self.now_us % 1000 == 0:
                data, self._unsent[:BYTES_A_MS] = bytes(self._unsent[:BYTES_A_MS]), b""
                self._shim.chip_receive(self._chip, data, len(data))
            self.now_us = min(end_us, next_ms_us) if self._unsent else end_us
            assert not self._shim.chip_run(self._chip, self.now_us * CYCLES_A_US), "it crashed"

    def write(self, data):
        self._unsent += data

    def read(self, stream=0):
        count = self._shim.chip_take(self._chip, stream, self._buffer)
        return self._buffer[:count] if count else b""

    def hold(self, pin, level):
        """Hold an input high or low from outside, or with None let it go."""
        port, mask = self._places[pin]
        held = self._held[port]
        held[0] = held[0] & ~mask | (0 if level is None else mask)
        held[1] = held[1] & ~mask | (mask if level else 0)
        self._shim.chip_hold(self._chip, port, *held)

    def set_volts(self, pin, volts):
        self._shim.chip_set_millivolts(self._chip, pin - self._first_analogue, round(volts * 1000))

    def duty(self, pin):
        control, connected, compare = _UNO_PWM[pin]
        if self._ram[control] & connected:
            return self._ram[compare] / 255
        port, mask = self._places[pin]
        return float(bool(self._told[port][0] & mask))

    def attach_i2c(self, address):
        self._shim.chip_attach_i2c(self._chip, address)

    def reset(self):
        self._shim.chip_reset(self._chip)

    def hang(self, interrupts_on):
        self._shim.chip_hang(self._chip, interrupts_on)

    @property
    def restarts(self):
        return self._shim.chip_restarts(self._chip)

    def flash(self, size):
        return bytes(self._shim.chip_flash(self._chip)[:size])

    def untouched_ram(self):
        """The bytes between the variables and the deepest that the stack has been."""
        painted = "".join("#" if byte == _PAINT else " " for byte in self._ram[self._ram_range])
        return max(map(len, painted.split()))

    def _port_changed(self, port, levels, outputs, cycle):
        old_levels, old_outputs = self._told[port]
        self._told[port] = levels, outputs
        differing = levels ^ old_levels | outputs ^ old_outputs
        while differing:
            differing ^= (mask := differing & -differing)
            level = bool(levels & mask) if outputs & mask else None
            self.changed(self._pins[port, mask], level, cycle / CYCLES_A_US)
