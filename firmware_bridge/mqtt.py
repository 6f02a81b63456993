"""A connection to an MQTT broker, and the wire that it makes."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import AsyncExitStack, suppress

from aiomqtt import Client, MqttError, ProtocolVersion, Will

from firmware_bridge import broker_access
from firmware_bridge.urls import LinkUrl

MAX_QUEUED = 1000
CLOSE_S = 0.5

# We report a lost broker ourselves, once, and a flood must not become a flood of warnings.
_QUIET = logging.Logger("aiomqtt", logging.CRITICAL + 1)


class Connection:
    """Subscribes to one topic filter. It can be connected again after a loss."""

    def __init__(self, url: LinkUrl, hears: str, will: Will | None = None) -> None:
        self._url = url
        self._hears = hears
        self._will = will
        self._password = broker_access.password(url)
        self._tls = broker_access.tls_context(url)
        self._stack = AsyncExitStack()
        self._outbox: asyncio.Queue[tuple[str, bytes, bool] | None] = asyncio.Queue()
        self._tasks: list[asyncio.Task[None]] = []

    async def connect(self, received: Callable[[str, bytes], None]) -> None:
        try:
            client = await self._stack.enter_async_context(self._new_client())
            [granted] = await client.subscribe(self._hears)
            if granted != 0:
                raise MqttError(f"subscribing to {self._hears}: {granted}")
        except MqttError as error:
            await self.close()
            raise broker_access.cannot_connect(self._url, error) from None
        self._outbox = asyncio.Queue()
        self._tasks = [
            asyncio.create_task(self._write(client)),
            asyncio.create_task(self._read(client, received)),
        ]

    async def lost(self) -> None:
        await asyncio.wait(self._tasks, return_when=asyncio.FIRST_COMPLETED)
        for task in self._tasks:
            if task.done():
                task.result()  # a lost broker ends a task quietly, so this raises only for a bug

    def publish(self, topic: str, payload: bytes, retain: bool = False) -> None:
        if self._tasks and self._outbox.qsize() < MAX_QUEUED:
            self._outbox.put_nowait((topic, payload, retain))

    async def close(self) -> None:
        """Send what is queued first, but wait only a moment for a broker that has frozen."""
        tasks, self._tasks = self._tasks, []
        if tasks:
            self._outbox.put_nowait(None)
            await asyncio.wait(tasks[:1], timeout=CLOSE_S)
        for task in tasks:
            task.cancel()
        with suppress(MqttError, TimeoutError):
            async with asyncio.timeout(CLOSE_S):
                await self._stack.aclose()

    def _new_client(self) -> Client:
        return Client(
            self._url.host,
            self._url.port,
            username=self._url.user,
            password=self._password,
            tls_context=self._tls,
            will=self._will,
            protocol=ProtocolVersion.V5,
            properties=broker_access.small_packets_only(),
            keepalive=broker_access.KEEPALIVE_S,
            timeout=broker_access.TIMEOUT_S,
            socket_options=[broker_access.NO_DELAY],
            max_queued_incoming_messages=MAX_QUEUED,
            logger=_QUIET,
        )

    async def _write(self, client: Client) -> None:
        outbox = self._outbox
        with suppress(MqttError):
            while message := await outbox.get():
                topic, payload, retain = message
                await client.publish(topic, payload, retain=retain)

    async def _read(self, client: Client, received: Callable[[str, bytes], None]) -> None:
        with suppress(MqttError):
            async for message in client.messages:
                if not message.retain:  # a retained message may be of any age
                    received(message.topic.value, message.payload)


class MqttWire:
    """`hears` and `says` are the topics under the URL's prefix."""

    def __init__(self, url: LinkUrl, hears: str, says: str) -> None:
        self._connection = Connection(url, f"{url.prefix}/{hears}")
        self._topic = f"{url.prefix}/{says}"

    async def connect(self, received: Callable[[bytes], None]) -> None:
        # A message ends a line, so a stray one cannot spoil the next.
        await self._connection.connect(lambda _, payload: received(payload + b"\n"))

    async def lost(self) -> None:
        await self._connection.lost()

    def write(self, data: bytes) -> None:
        if data:
            self._connection.publish(self._topic, data)

    async def close(self) -> None:
        await self._connection.close()
