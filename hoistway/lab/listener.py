"""The TCP port of one simulated lab lift. It serves one client at a time; others wait."""

import asyncio
import logging
from collections.abc import Callable, Sequence
from typing import cast

from firmware_bridge.link import EquipmentPort, Link, listen, loop_ms
from firmware_bridge.ttk4145.messages import acknowledge_now
from firmware_bridge.urls import LinkUrl
from hoistway.lab.plant import LabPlant
from hoistway.lab.stand import Stand
from lift_model.building import CarSpec
from lift_model.signals import NEVER, Input, Output

MAX_CLIENTS = 8
MAX_COMPLAINTS = 20
# A client that floods gets this many bytes at a turn, so that it cannot hold up the other lifts.
READ_BYTES = 4096

log = logging.getLogger(__name__)


def plant_link(address: LinkUrl, car: CarSpec, port: EquipmentPort) -> Link[Output, Input]:
    plant = port.equipment
    assert isinstance(plant, LabPlant), "no other plant has stands"
    return Listener(address, plant.stands[car.index], port)


class _Client(asyncio.BufferedProtocol):
    def __init__(self, listener: "Listener") -> None:
        self._listener = listener
        self._buffer = bytearray(READ_BYTES)

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)
        self.transport.pause_reading()
        self._listener.queue(self)

    def get_buffer(self, sizehint: int) -> bytearray:
        return self._buffer

    def buffer_updated(self, nbytes: int) -> None:
        self._listener.serve(bytes(self._buffer[:nbytes]))

    def pause_writing(self) -> None:
        log.warning("%s: the controller does not take its answers", self._listener.name)
        self.transport.abort()

    def connection_lost(self, exc: Exception | None) -> None:
        self._listener.lose(self)


class Listener:
    speed = 1.0

    def __init__(self, address: LinkUrl, stand: Stand, port: EquipmentPort) -> None:
        self.name = str(address)
        self._address = address
        self._stand = stand
        self._port = port
        self._server: asyncio.Server | None = None
        self._client: _Client | None = None
        self._waiting: list[_Client] = []
        self._timer: asyncio.TimerHandle | None = None
        self._complaints: set[str] = set()
        stand.listeners.append(self._log)

    async def open(self, wake: Callable[[], None]) -> None:
        self._wake = wake
        self._loop = asyncio.get_running_loop()
        self._server = await listen(self._address, lambda: _Client(self))

    async def run(self) -> None:
        await asyncio.Event().wait()

    def receive(self) -> Sequence[Output]:
        outputs, self._stand.outputs = self._stand.outputs, []
        return outputs

    def send(self, signals: Sequence[Input]) -> None:
        self._stand.sense(loop_ms(self._loop), signals)
        if not self._stand.has_power:
            self._turn_away()

    async def close(self) -> None:
        if self._server:
            self._server.close()
        self._server = None
        self._turn_away()

    def queue(self, client: _Client) -> None:
        if len(self._waiting) >= MAX_CLIENTS or not (self._stand.has_power and self._server):
            client.transport.abort()
            return
        self._waiting.append(client)
        if self._client:
            log.warning("%s: another controller is waiting for this lift", self.name)
        self._admit()

    def serve(self, data: bytes = b"") -> None:
        stand = self._stand
        answers = stand.serve(loop_ms(self._loop), data)
        if self._client:
            self._client.transport.write(answers)
            if not answers:
                acknowledge_now(self._client.transport)
        if stand.outputs:
            self._wake()
        if self._timer:
            self._timer.cancel()
        if stand.wake_ms != NEVER:
            self._timer = self._loop.call_at(stand.wake_ms / 1000, self.serve)

    def lose(self, client: _Client) -> None:
        if client in self._waiting:
            self._waiting.remove(client)
        elif client is self._client:
            self._stand.disconnect()
            if self._server:
                log.info("%s: the controller has gone", self.name)
            self._wake()
            # After the step that was just asked for, which stops the car where it is by now.
            self._loop.call_soon(self._free)

    def _free(self) -> None:
        self._client = None
        self._port.halt()
        self._admit()

    def _admit(self) -> None:
        if self._waiting and not self._client:
            self._client = self._waiting.pop(0)
            self._stand.connect(self._port.state(), loop_ms(self._loop))
            self._port.connected()
            self._client.transport.resume_reading()
            log.info("%s: a controller has connected", self.name)

    def _turn_away(self) -> None:
        waiting, self._waiting = self._waiting, []
        for client in filter(None, [self._client, *waiting]):
            client.transport.abort()

    def _log(self, complaint: str) -> None:
        if complaint not in self._complaints and len(self._complaints) < MAX_COMPLAINTS:
            self._complaints.add(complaint)
            log.warning("%s: malformed message, %s", self.name, complaint)
