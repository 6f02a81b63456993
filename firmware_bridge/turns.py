"""Blocking carriers with both ends in this process: a virtual clock waits for each turn."""

import os
import secrets
import select
import socket
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import Any, NamedTuple, cast

from firmware_bridge import broker_access
from firmware_bridge.link import LinkError
from firmware_bridge.loopback import LOOPBACK, pseudo_terminal
from firmware_bridge.urls import LinkUrl

TIMEOUT_S = 30


class Carrier(NamedTuple):
    """Each sends one line from one end, and returns what came out at the other."""

    inwards: Callable[[bytes], bytes]
    outwards: Callable[[bytes], bytes]


@contextmanager
def over_serial() -> Iterator[Carrier]:
    import serial

    from firmware_bridge.serial_port import BAUD

    if sys.platform == "win32":
        with over_socket() as carrier:
            yield carrier
        return
    with (
        pseudo_terminal() as (plant, name),
        serial.Serial(name, BAUD, timeout=TIMEOUT_S) as port,
    ):
        yield _between(port, lambda data: os.write(plant, data), lambda n: os.read(plant, n))


@contextmanager
def over_socket() -> Iterator[Carrier]:
    import serial

    with socket.create_server((LOOPBACK, 0)) as server:
        url = f"socket://{LOOPBACK}:{server.getsockname()[1]}"
        with serial.serial_for_url(url, timeout=TIMEOUT_S) as port, server.accept()[0] as plant:
            plant.setsockopt(*broker_access.NO_DELAY)
            yield _between(port, plant.sendall, plant.recv)


def _between(port: Any, write: Callable[[bytes], object], read: Callable[[int], bytes]) -> Carrier:
    def inwards(line: bytes) -> bytes:
        write(line)
        return bytes(port.read(len(line)))

    def outwards(line: bytes) -> bytes:
        port.write(line)
        arrived = b""
        while len(arrived) < len(line) and (part := read(len(line))):
            arrived += part
        return arrived

    return Carrier(inwards, outwards)


@contextmanager
def over_mqtt(url: LinkUrl) -> Iterator[Carrier]:
    # Topics of its own, so that it disturbs neither a real rig nor another run.
    topic = f"{url.prefix}/run/{secrets.token_hex(4)}"
    with (
        closing(_Client(url, hears=f"{topic}/out")) as plant,
        closing(_Client(url, hears=f"{topic}/in")) as controller,
    ):
        yield Carrier(
            lambda line: plant.tell(controller, line), lambda line: controller.tell(plant, line)
        )


class _Client:
    """On paho, which aiomqtt wraps: with nothing to do meanwhile, an event loop only adds delay."""

    def __init__(self, url: LinkUrl, hears: str) -> None:
        from paho.mqtt.client import Client, MQTTv5
        from paho.mqtt.enums import CallbackAPIVersion

        self._url = url
        self._hears = hears
        self._events: list[Any] = []
        self._paho = paho = Client(CallbackAPIVersion.VERSION2, protocol=MQTTv5)
        paho.on_connect = lambda _c, _u, _flags, reason, _p: self._events.append(reason)
        paho.on_subscribe = lambda _c, _u, _mid, reasons, _p: self._events.append(reasons[0])
        paho.on_message = lambda _c, _u, message: self._events.append(message.payload)
        if url.user:
            paho.username_pw_set(url.user, broker_access.password(url))
        if context := broker_access.tls_context(url):
            paho.tls_set_context(context)
        self._connect()

    def tell(self, other: "_Client", line: bytes) -> bytes:
        try:
            self._stay_connected()
            other._stay_connected()
            self._paho.publish(other._hears, line)
            self._spoke_s = time.monotonic()
            return bytes(other._next_event(TIMEOUT_S))
        except OSError as error:
            raise LinkError(
                f"Lost the broker at {self._url}: {error}. "
                f"Check that it runs, and that its ACL allows {self._url.prefix}/run/#."
            ) from None

    def close(self) -> None:
        self._paho.disconnect()

    def _stay_connected(self) -> None:
        """A paced run can be silent for longer than the broker waits."""
        if time.monotonic() - self._spoke_s > broker_access.KEEPALIVE_S:
            self._connect()

    def _connect(self) -> None:
        try:
            self._paho.connect(self._url.host, self._url.port, broker_access.KEEPALIVE_S)
            self._socket = cast(Any, self._paho.socket())
            self._socket.setsockopt(*broker_access.NO_DELAY)
            self._expect_success()
            self._paho.subscribe(self._hears)
            self._expect_success()
        except OSError as error:
            raise broker_access.cannot_connect(self._url, error) from None
        self._spoke_s = time.monotonic()

    def _expect_success(self) -> None:
        if (reason := self._next_event(broker_access.TIMEOUT_S)).is_failure:
            raise ConnectionError(str(reason))

    def _next_event(self, timeout_s: float) -> Any:
        while not self._events:
            # TLS may hold bytes that it has already taken from the socket.
            pending = self._url.scheme == "mqtts" and self._socket.pending()
            if not pending and not select.select([self._socket], [], [], timeout_s)[0]:
                raise TimeoutError(f"no answer for {timeout_s} s")
            if self._paho.loop_read() and not self._events:
                raise ConnectionError("it closed the connection")
        return self._events.pop(0)
