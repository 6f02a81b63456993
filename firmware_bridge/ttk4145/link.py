"""Polling a lab lift over TCP, and connecting again whenever it goes."""

import asyncio
import logging
import socket
from collections.abc import Callable, Sequence
from typing import cast

from firmware_bridge.link import RETRY_S, Link, LinkError, loop_ms
from firmware_bridge.ttk4145.lift import MOTOR_OFF, LabLift
from firmware_bridge.ttk4145.messages import acknowledge_now, check_building
from firmware_bridge.urls import LinkUrl
from lift_model.building import Building, CarSpec
from lift_model.signals import Input, Online, Output

POLL_MS = 3
# Polls overlap, so that each carries the acknowledgement that the answers to the last wait for.
MAX_OPEN_POLLS = 4
CONNECT_S = 3.0
# A lift that is serving another client accepts the connection, and then says nothing.
FIRST_ANSWER_MS = 5000

_SILENT = (
    "the lift does not answer. It takes one controller at a time, "
    "and its simulator hangs if building.floors is more than it has"
)

log = logging.getLogger(__name__)


def control_link(address: LinkUrl, building: Building, car: CarSpec) -> Link[Input, Output]:
    check_building(building)
    return LabLink(address, building, car)


class _Connection(asyncio.Protocol):
    """`ended` gives the reason, or the LinkError of a lift that cannot be driven."""

    def __init__(self, lift: LabLift, lease_ms: int, wake: Callable[[], None]) -> None:
        self.lift = lift
        self._lease_ms = lease_ms
        self._wake = wake
        self._loop = asyncio.get_running_loop()
        self._polls = self._silent_ms = 0
        self.ended: asyncio.Future[str | LinkError] = self._loop.create_future()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._transport.write(MOTOR_OFF)
        self._poll()

    def data_received(self, data: bytes) -> None:
        self._silent_ms = 0
        try:
            self.lift.read(loop_ms(self._loop), data)
        except LinkError as error:
            self.end(error)
        if self.lift.heard:
            self._flush()
        elif self._polls > self.lift.answered:
            acknowledge_now(self._transport)

    def connection_lost(self, exc: Exception | None) -> None:
        self.end("the connection was lost")

    def obey(self, outputs: Sequence[Output]) -> None:
        self.lift.obey(loop_ms(self._loop), outputs)
        self._flush()

    def end(self, reason: str | LinkError) -> None:
        self._timer.cancel()
        if not self._transport.is_closing():
            self._transport.write(MOTOR_OFF)
            self._transport.abort()
        if not self.ended.done():
            self.ended.set_result(reason)

    def _flush(self) -> None:
        if not self._transport.is_closing():
            self._transport.write(self.lift.commands())
        if self.lift.heard:
            self._wake()

    def _poll(self) -> None:
        self._timer = self._loop.call_later(POLL_MS / 1000, self._poll)
        # Counted in polls, so that a pause of this process is not blamed on the lift.
        self._silent_ms += POLL_MS
        if self._silent_ms > (self._lease_ms if self.lift.answered else FIRST_ANSWER_MS):
            self.end(_SILENT)
        elif self._polls - self.lift.answered < MAX_OPEN_POLLS:
            self._polls += 1
            self._transport.write(self.lift.poll)


class LabLink:
    speed = 1.0

    def __init__(self, address: LinkUrl, building: Building, car: CarSpec) -> None:
        self.name = str(address)
        self._address = address
        self._building, self._car = building, car
        self._connection: _Connection | None = None
        self._heard: list[Input] = []
        self._is_online = self._was_online = False
        self._told = ""

    async def open(self, wake: Callable[[], None]) -> None:
        self._wake = wake
        try:
            await asyncio.get_running_loop().getaddrinfo(self._address.host, None)
        except socket.gaierror:
            raise LinkError(f"Cannot find the host of {self.name}. Check its name.") from None

    async def run(self) -> None:
        while True:
            reason = await self._drive()
            if isinstance(reason, LinkError) and not self._was_online:
                raise LinkError(f"Cannot drive {self.name}: {reason}.")
            self._tell(str(reason))
            await asyncio.sleep(RETRY_S)

    def receive(self) -> Sequence[Input]:
        heard, self._heard = self._heard, []
        if self._connection and (lift := self._connection.lift).heard:
            heard += lift.heard
            lift.heard.clear()
            self._is_online = self._was_online = True
            self._tell("connected")
        return heard

    def send(self, signals: Sequence[Output]) -> None:
        if self._connection and self._is_online:
            self._connection.obey(signals)

    async def close(self) -> None:
        if self._connection:
            self._connection.end("closed")

    async def _drive(self) -> str | LinkError:
        """Connect, and say why that ended."""
        building, address = self._building, self._address
        lift, lease_ms = LabLift(building, self._car), building.safety.lease_ms
        try:
            async with asyncio.timeout(CONNECT_S):
                _, self._connection = await asyncio.get_running_loop().create_connection(
                    lambda: _Connection(lift, lease_ms, self._wake), address.host, address.port
                )
        except OSError:
            return "nothing listens there yet; waiting"
        reason = await self._connection.ended
        self._connection, self._is_online = None, False
        if lift.answered:
            self._heard += [*lift.heard, Online(0, False)]
            self._wake()
        return reason

    def _tell(self, news: str) -> None:
        if news != self._told:
            self._told = news
            log.info("%s: %s", self.name, news)
