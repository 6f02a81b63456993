"""A controller behind a real link, on the virtual clock: every link gives the same result."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import TypeVar, cast

from firmware_bridge import turns
from firmware_bridge.frames import MAX_LINE, decode, encode, encode_signal
from firmware_bridge.link import LinkError
from firmware_bridge.urls import parse_url
from lift_model.building import Building
from lift_model.errors import BadInput
from lift_model.signals import NEVER, ControlStep, Input, Output, Signal

Carried = TypeVar("Carried", bound=Signal)

_ROOM = MAX_LINE - len(encode("wake", [99, -NEVER]))


@contextmanager
def carry(link: str, building: Building, controller: ControlStep) -> Iterator[ControlStep]:
    """`link` is "serial" or a broker's URL."""
    with _open(link) as carrier:
        yield _Lockstep(link, carrier, controller)


def _open(link: str) -> AbstractContextManager[turns.Carrier]:
    if link == "serial":
        return turns.over_serial()
    if "://" in link and (url := parse_url(link)).is_mqtt:
        return turns.over_mqtt(url)
    raise BadInput(
        f'A simulation\'s link is memory, serial or mqtt://HOST:PORT, not "{link}". '
        "To drive a rig, use hoistway control."
    )


class _Lockstep:
    """Each side acts on what came out of the link, never on what went in."""

    def __init__(self, link: str, carrier: turns.Carrier, controller: ControlStep) -> None:
        self._link = link
        self._carrier = carrier
        self._controller = controller
        self._number = 0
        self.wake_ms = controller.wake_ms

    def step(self, now_ms: int, inputs: Sequence[Input]) -> Sequence[Output]:
        now_ms, inputs = self._turn(self._carrier.inwards, "now", now_ms, inputs)
        outputs = self._controller.step(now_ms, inputs)
        wake_ms = self._controller.wake_ms
        self.wake_ms, outputs = self._turn(self._carrier.outwards, "wake", wake_ms, outputs)
        return outputs

    def _turn(
        self, send: Callable[[bytes], bytes], word: str, time_ms: int, signals: Sequence[Carried]
    ) -> tuple[int, list[Carried]]:
        arrived: list[Signal] = []
        lines = _fill_lines(signals)
        for items in lines:
            self._number = number = (self._number + 1) % 100
            name, numbers = (word, [number, time_ms]) if items is lines[-1] else ("more", [number])
            frame = decode(send(encode(name, numbers, items)).removesuffix(b"\n"))
            if frame is None or frame.unread or frame.numbers[:1] != (number,):
                raise LinkError(f"{self._link} damaged or lost a line, so the run cannot go on.")
            arrived += frame.signals
            carried_ms = frame.numbers[-1]
        return carried_ms, cast(list[Carried], arrived)


def _fill_lines(signals: Sequence[Signal]) -> list[list[bytes]]:
    lines: list[list[bytes]] = [[]]
    room = _ROOM
    for item in map(encode_signal, signals):
        if len(item) >= room:
            lines.append([])
            room = _ROOM
        lines[-1].append(item)
        room -= len(item) + 1
    return lines
