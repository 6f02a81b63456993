"""Wires that are a stream of bytes: a serial port, and either end of a TCP socket."""

import asyncio
import errno
import select
import socket
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import cast

from serial.tools.list_ports import comports
from serial_asyncio_fast import SerialTransport, create_serial_connection

from firmware_bridge.frames import MAX_LINE
from firmware_bridge.link import LinkError, PeerAbsent, listen
from firmware_bridge.urls import LinkUrl

BAUD = 115_200
CONNECT_S = 3.0
CLOSE_S = 0.5
MAX_PEERS = 8


class _Stream(asyncio.Protocol):
    def __init__(self, received: Callable[[bytes], None]) -> None:
        self._received = received
        self._transport: asyncio.Transport | None = None
        self.gone = asyncio.Event()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)

    def data_received(self, data: bytes) -> None:
        self._received(data)

    def connection_lost(self, exc: Exception | None) -> None:
        self._transport = None
        self.gone.set()

    def write(self, data: bytes) -> None:
        if self._transport and _has_room(self._transport):
            self._transport.write(data)

    async def close(self) -> None:
        if self._transport:
            self._transport.close()
            with suppress(TimeoutError):
                async with asyncio.timeout(CLOSE_S):
                    await self.gone.wait()
        if self._transport:
            self._transport.abort()


def _has_room(transport: asyncio.Transport) -> bool:
    if transport.is_closing() or transport.get_write_buffer_size() > MAX_LINE:
        return False
    if sys.platform != "win32" and isinstance(transport, SerialTransport) and transport.serial:
        # pyserial spins for ever on a full port, even when told not to block.
        return bool(select.select([], [transport.serial], [], 0)[1])
    return True


class _OneStream:
    def __init__(self, url: LinkUrl) -> None:
        self._url = url
        self._stream = _Stream(lambda data: None)

    async def lost(self) -> None:
        await self._stream.gone.wait()

    def write(self, data: bytes) -> None:
        self._stream.write(data)

    async def close(self) -> None:
        await self._stream.close()


class SerialWire(_OneStream):
    async def connect(self, received: Callable[[bytes], None]) -> None:
        self._stream = stream = _Stream(received)
        loop, port = asyncio.get_running_loop(), self._url.text
        try:
            await create_serial_connection(loop, lambda: stream, port, BAUD, exclusive=True)
        except (OSError, ValueError) as error:
            raise LinkError(f"Cannot open {port}: {_port_advice(error)}") from None


def _port_advice(error: Exception) -> str:
    # On Windows pyserial gives no error number, only the text of the exception that it caught.
    number, text = getattr(error, "errno", None), str(error)
    if number == errno.ENOENT or "FileNotFoundError" in text:
        ports = ", ".join(sorted(port.device for port in comports())) or "none"
        return f"there is no such port. Check the cable and the name; ports found: {ports}."
    if number == errno.EACCES:
        return "permission denied. Add yourself to the dialout group and log in again."
    if number in (errno.EAGAIN, errno.EBUSY) or "PermissionError" in text:
        return "it is in use. Close the other controller, or the serial monitor."
    return f"{text}. Check that it is a serial port."


class SocketWire(_OneStream):
    async def connect(self, received: Callable[[bytes], None]) -> None:
        self._stream = stream = _Stream(received)
        loop, url = asyncio.get_running_loop(), self._url
        try:
            async with asyncio.timeout(CONNECT_S):
                await loop.create_connection(lambda: stream, url.host, url.port)
        except OSError as error:
            if isinstance(error, socket.gaierror):
                raise LinkError(f"Cannot find the host of {url}. Check its name.") from None
            raise PeerAbsent("nothing listens there yet; waiting") from None


class ListeningWire:
    """Like a topic on a broker, it joins all who connect. The session picks one to obey."""

    def __init__(self, url: LinkUrl) -> None:
        self._url = url
        self._peers: list[_Stream] = []
        self._server: asyncio.Server | None = None

    async def connect(self, received: Callable[[bytes], None]) -> None:
        self._server = await listen(self._url, lambda: self._accept(received))

    async def lost(self) -> None:
        await asyncio.Event().wait()  # peers come and go, but the listener stays

    def write(self, data: bytes) -> None:
        for peer in self._peers:
            peer.write(data)

    async def close(self) -> None:
        if self._server:
            self._server.close()
        await asyncio.gather(*(peer.close() for peer in self._peers))

    def _accept(self, received: Callable[[bytes], None]) -> asyncio.Protocol:
        self._peers = [peer for peer in self._peers if not peer.gone.is_set()]
        if len(self._peers) >= MAX_PEERS:
            return _TurnedAway()
        self._peers.append(_Stream(received))
        return self._peers[-1]


class _TurnedAway(asyncio.Protocol):
    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        transport.close()
