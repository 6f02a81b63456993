"""Signals as lines of text, the same on a serial port and on MQTT. See docs/protocol.md."""

import re
from binascii import crc_hqx
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any, NamedTuple

from msgspec.structs import astuple, fields

from lift_model import signals as s
from lift_model.signals import Signal

MAX_LINE = 1024
"""Bytes, with the line feed. No end sends a longer line, and none has to keep one."""

FRESH_START = b"\n"
"""Goes before a line that follows a silence or a loss, to part it from any noise."""

INPUTS: dict[str, type[Signal]] = {
    "HB": s.HallButton,
    "KP": s.Keypad,
    "CB": s.CarButton,
    "DB": s.DoorButton,
    "KS": s.KeySwitch,
    "FK": s.FireKey,
    "FS": s.FloorSensor,
    "LS": s.LimitSwitch,
    "MR": s.DriveReport,
    "DR": s.DoorReport,
    "LD": s.Load,
    "ON": s.Online,
    "RS": s.Reset,
    "LT": s.Latch,
    "RV": s.Reserve,
    "HD": s.HoldDoor,
    "PK": s.Park,
}
OUTPUTS: dict[str, type[Signal]] = {
    "MO": s.Drive,
    "DO": s.Door,
    "HL": s.HallLamp,
    "CL": s.CarLamp,
    "KA": s.KeypadAnswer,
    "DI": s.Display,
    "LA": s.Lantern,
    "ST": s.Status,
    "AL": s.Alarm,
}

_KINDS = INPUTS | OUTPUTS
_FORMATS = {kind: code.encode() + b" %d" * len(fields(kind)) for code, kind in _KINDS.items()}
_READERS: dict[str, list[Callable[[int], Any]]] = {
    code: [{0: False, 1: True}.__getitem__ if f.type is bool else f.type for f in fields(kind)]
    for code, kind in _KINDS.items()
}
_ITEM = re.compile(rb"[A-Za-z]{2,8}(?: -?[0-9]{1,19}){0,12}")


class Frame(NamedTuple):
    """One intact line. `unread` holds the items that are no signal of this version."""

    word: str
    numbers: tuple[int, ...]
    signals: tuple[Signal, ...] = ()
    unread: tuple[bytes, ...] = ()


def encode_signal(signal: Signal) -> bytes:
    return _FORMATS[type(signal)] % astuple(signal)


def encode(word: str, numbers: Iterable[int], items: Iterable[bytes] = ()) -> bytes:
    """A whole line, from its heading and the signals as `encode_signal` gives them."""
    body = b";".join([" ".join([word, *map(str, numbers)]).encode(), *items])
    return body + _checksum(body) + b"\n"


def decode(line: bytes) -> Frame | None:
    """The frame in a line without its line feed, or None if it is damaged."""
    line = line.removesuffix(b"\r")
    body = line[:-5]
    if line[-5:] != _checksum(body):
        return None
    heading, *items = body.split(b";")
    if not _ITEM.fullmatch(heading):
        return None
    signals, unread = [], []
    for item in items:
        if (signal := decode_signal(item)) is None:
            unread.append(item)
        else:
            signals.append(signal)
    return Frame(*_split(heading), tuple(signals), tuple(unread))


class Decoder:
    """Finds the frames in a stream of bytes, however it is cut up, keeping one line at most."""

    def __init__(self) -> None:
        self.damaged = 0
        self._partial = b""

    def feed(self, data: bytes) -> list[Frame]:
        *lines, partial = (self._partial + data).split(b"\n")
        self._partial = partial[:MAX_LINE]  # enough to know that the line is too long
        frames = []
        for line in lines:
            if len(line) < MAX_LINE and (frame := decode(line)):
                frames.append(frame)
            elif line.strip():
                self.damaged += 1
        return frames


def _checksum(body: bytes) -> bytes:
    return b"*%04X" % crc_hqx(body, 0xFFFF)


def _split(item: bytes) -> tuple[str, tuple[int, ...]]:
    word, *numbers = item.split(b" ")
    return word.decode(), tuple(map(int, numbers))


@lru_cache(maxsize=2048)
def decode_signal(item: bytes) -> Signal | None:
    if not _ITEM.fullmatch(item):
        return None
    code, numbers = _split(item)
    try:
        return _KINDS[code](*(read(n) for read, n in zip(_READERS[code], numbers, strict=True)))
    except (KeyError, ValueError):
        return None
