"""What a wall-clock runner needs of a link, and the link that speaks our own frames."""

import asyncio
import logging
from collections.abc import Callable, Sequence
from typing import Any, Generic, Protocol, TypeVar

from firmware_bridge.session import End, Heard, Said
from firmware_bridge.urls import LinkUrl
from lift_model.errors import HoistwayError
from lift_model.signals import NEVER, Input, Signal

RETRY_S = 0.25

Heard_co = TypeVar("Heard_co", bound=Signal, covariant=True)
Said_contra = TypeVar("Said_contra", bound=Signal, contravariant=True)

log = logging.getLogger(__name__)


class LinkError(HoistwayError):
    """A port, socket or broker cannot be opened. The message says what to try."""


class PeerAbsent(LinkError):
    """Nothing listens there yet, which is no error: the two ends may start in either order."""


class Link(Protocol[Heard_co, Said_contra]):
    """Either end of a link. Its cars count from 0, whichever cars of the building they are."""

    @property
    def name(self) -> str: ...

    @property
    def speed(self) -> float:
        """How fast the equipment's clock runs, against real time."""

    async def open(self, wake: Callable[[], None]) -> None:
        """Connect or listen, or raise HoistwayError. From now on `wake` asks for a step."""

    async def run(self) -> None:
        """Read, and reconnect after a loss, until cancelled."""

    def receive(self) -> Sequence[Heard_co]:
        """What has arrived. Every step starts with this."""

    def send(self, signals: Sequence[Said_contra]) -> None:
        """Every completed step ends with this, even with nothing to say. It never blocks."""

    async def close(self) -> None:
        """Stop the motor, then disconnect."""


class EquipmentPort(Protocol):
    """The equipment behind one link, as that link sees it."""

    @property
    def equipment(self) -> object:
        """All of it, for links that have something in common."""

    def state(self) -> Sequence[Input]: ...

    def connected(self) -> None:
        """A controller has come."""

    def halt(self) -> None:
        """The controller has gone."""


class Wire(Protocol):
    """Carries bytes. Like a cable it may lose them, so writing never waits or fails."""

    async def connect(self, received: Callable[[bytes], None]) -> None:
        """Raises LinkError."""

    async def lost(self) -> None:
        """Returns when the connection has gone."""

    def write(self, data: bytes) -> None: ...

    async def close(self) -> None: ...


class FramedLink(Generic[Heard, Said]):
    """One end of a session, on a wire and on the event loop's clock."""

    def __init__(self, name: str, wire: Wire, end: End[Heard, Said]) -> None:
        self.name = name
        self._wire = wire
        self._end = end
        self._arrived = b""
        self._connected = self._cut = False
        self._timer: asyncio.TimerHandle | None = None
        self._told = ""

    @property
    def speed(self) -> float:
        return self._end.speed

    @property
    def told_ms(self) -> int | None:
        return self._end.told_ms

    @property
    def awaits_answer(self) -> bool:
        """To a signal, that is, and not to a mere beat."""
        return self._end.channel is not None and self._end.channel.has_undelivered

    async def open(self, wake: Callable[[], None]) -> None:
        self._wake = wake
        self._loop = asyncio.get_running_loop()
        try:
            await self._connect()
        except PeerAbsent as absent:
            self._tell(str(absent))

    async def run(self) -> None:
        while True:
            if self._connected:
                await self._wire.lost()
                self._connected, self._cut = False, True
                self._wake()
                await self._wire.close()
            await asyncio.sleep(RETRY_S)
            try:
                await self._connect()
            except LinkError as error:
                self._tell(str(error))

    def receive(self) -> Sequence[Heard]:
        arrived, self._arrived = self._arrived, b""
        if self._cut:
            self._cut, arrived = False, b""
            self._end.end("the connection was lost")
        heard = self._end.receive(loop_ms(self._loop), arrived)
        if self._end.refusal:
            self._refuse(self._end.refusal)
        return heard

    def send(self, signals: Sequence[Said]) -> None:
        if data := self._end.send(loop_ms(self._loop), signals):
            self._wire.write(data)
        if self._timer:
            self._timer.cancel()
        if (wake_ms := self._end.wake_ms) != NEVER:
            self._timer = self._loop.call_at(wake_ms / 1000, self._wake)
        while self._end.news:
            self._tell(self._end.news.popleft())

    async def close(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._wire.write(self._end.leave())
        await self._wire.close()

    async def _connect(self) -> None:
        await self._wire.connect(self._received)
        self._connected = True
        self._tell("open; waiting for the other end")

    def _received(self, data: bytes) -> None:
        self._arrived += data
        self._wake()

    def _refuse(self, refusal: str) -> None:
        """At the start, exit, which frees the port for the cure. Later, keep other cars going."""
        if not self._end.sessions:
            raise LinkError(f"Cannot drive the rig on {self.name}: {refusal}")
        self._tell(f"refused: {refusal}")

    def _tell(self, news: str) -> None:
        if news != self._told:
            self._told = news
            log.info("%s: %s", self.name, news)


def loop_ms(loop: asyncio.AbstractEventLoop) -> int:
    return int(loop.time() * 1000)


async def listen(url: LinkUrl, accept: Callable[[], asyncio.BaseProtocol]) -> asyncio.Server:
    try:
        return await asyncio.get_running_loop().create_server(accept, url.host, url.port)
    except OSError as error:
        raise LinkError(
            f"Cannot listen on {url}: {error.strerror}. "
            "Choose a free port, and an address of this machine."
        ) from None


def loop_for_links() -> asyncio.AbstractEventLoop:
    loop = asyncio.SelectorEventLoop()  # aiomqtt cannot use the one that Windows would choose
    loop.set_exception_handler(_hide_lost_connections)
    return loop


def _hide_lost_connections(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    """The libraries report a pulled cable with a traceback; the link reports it in words."""
    error = context.get("exception")
    if not (isinstance(error, OSError) or type(error).__module__.startswith("aiomqtt")):
        loop.default_exception_handler(context)
