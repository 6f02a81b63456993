"""The API's own thread and connection, so that no request or slow broker delays a control step."""

import asyncio
import json
import logging
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from time import monotonic
from typing import Protocol

from aiomqtt import Will

from firmware_bridge.link import RETRY_S, LinkError, loop_for_links
from firmware_bridge.mqtt import Connection
from firmware_bridge.urls import LinkUrl, parse_url
from hoistway.remote_api.requests import Desk
from hoistway.remote_api.status import Document, LiftStatus
from lift_model.building import Building
from lift_model.errors import BadInput
from lift_model.signals import Input, Output

REQUESTS_PER_S = 20
BURST = 50
MAX_UNPRESSED = 1000
PUBLISH_EVERY_S = 0.02

_OFFLINE = b'{"online": false}'

log = logging.getLogger(__name__)


class Lift(Protocol):
    """A `Simulation` or a `ControlRunner`."""

    @property
    def building(self) -> Building: ...

    @property
    def now_ms(self) -> int: ...

    def observe(
        self, observer: Callable[[int, Sequence[Input], Sequence[Output]], None], /
    ) -> object: ...

    def press(self, signal: Input, /) -> object: ...


@contextmanager
def beside(lift: Lift, url: str) -> Iterator[None]:
    """Serve the API while the block runs. Enter it before the lift's first step."""
    if not (parsed := parse_url(url)).is_mqtt:
        raise BadInput(f'--api needs a broker, such as mqtt://localhost:1883, not "{url}".')
    service = _Service(lift, parsed)
    thread = threading.Thread(target=service.run, name="remote-api", daemon=True)
    thread.start()
    try:
        service.started.result()
        lift.observe(service.observe)
        log.info("The API is ready on %s, under %s/api", parsed, parsed.prefix)
        yield
    finally:
        service.stopping.set()
        thread.join()


class _Allowance:
    """A token bucket."""

    def __init__(self, per_s: float, burst: int) -> None:
        self._per_s, self._burst = per_s, burst
        self._left, self._at_s = float(burst), monotonic()

    def take(self) -> bool:
        now_s = monotonic()
        self._left = min(self._burst, self._left + (now_s - self._at_s) * self._per_s)
        self._at_s = now_s
        allowed = self._left >= 1
        self._left -= allowed
        return allowed


class _Service:
    """Only the two queues cross between threads."""

    def __init__(self, lift: Lift, url: LinkUrl) -> None:
        self.started: Future[None] = Future()
        self.stopping = threading.Event()
        self._lift = lift
        self._url = url
        self._root = f"{url.prefix}/api"
        will = Will(f"{self._root}/online", _OFFLINE, retain=True)
        self._connection = Connection(url, f"{self._root}/request/+", will)
        self._status = LiftStatus(lift.building)
        self._desk = Desk(self._status)
        self._seen: deque[tuple[int, list[Input], list[Output]]] = deque()
        self._to_press: deque[Input] = deque(maxlen=MAX_UNPRESSED)
        # A runner may be pressed from any thread, but a simulation only between its steps.
        self._press = lift.press if hasattr(lift, "wake") else self._to_press.append
        self._shown: dict[str, Document] = {}
        self._requests = _Allowance(REQUESTS_PER_S, BURST)
        self._complaints = _Allowance(1, 1)

    def observe(self, now_ms: int, inputs: Sequence[Input], outputs: Sequence[Output]) -> None:
        if (inputs or outputs) and not self.stopping.is_set():
            self._seen.append((now_ms, list(inputs), list(outputs)))
        while self._to_press:
            self._lift.press(self._to_press.popleft())

    def run(self) -> None:
        with asyncio.Runner(loop_factory=loop_for_links) as own:
            try:
                own.run(self._connect())
            except Exception as error:
                self.started.set_exception(error)
                return
            self.started.set_result(None)
            try:
                own.run(self._serve())
            finally:
                self.stopping.set()

    async def _connect(self) -> None:
        await self._connection.connect(self._answer)
        self._shown.clear()
        self._show_changes()
        labels = self._lift.building.floors.labels
        self._show("online", {"online": True, "cars": len(self._status.cars), "floors": labels})

    async def _serve(self) -> None:
        reconnecting = asyncio.create_task(self._stay_connected())
        while not self.stopping.is_set() and not reconnecting.done():
            await asyncio.sleep(PUBLISH_EVERY_S)
            if self._seen:
                self._show_changes()
        reconnecting.cancel()
        self._connection.publish(f"{self._root}/online", _OFFLINE, retain=True)
        await self._connection.close()

    async def _stay_connected(self) -> None:
        while True:
            await self._connection.lost()
            log.warning("%s: the API lost its broker; trying again", self._url)
            await self._connection.close()
            while not self.stopping.is_set():
                await asyncio.sleep(RETRY_S)
                with suppress(LinkError):
                    await self._connect()
                    log.info("%s: the API is back", self._url)
                    break
            else:
                return

    def _answer(self, topic: str, payload: bytes) -> None:
        if self._requests.take():
            self._show_changes()
            signal, reply = self._desk.take(self._lift.now_ms, topic.rpartition("/")[2], payload)
            if signal:
                self._press(signal)
        elif self._complaints.take():
            reply = {
                "ok": False,
                "error": f"Too many requests; send at most {REQUESTS_PER_S} a second.",
            }
        else:
            return
        self._connection.publish(f"{self._root}/reply", json.dumps(reply).encode())

    def _show_changes(self) -> None:
        for _ in range(len(self._seen)):
            self._status.read(*self._seen.popleft())
        for topic, document in self._status.documents().items():
            self._show(topic, document)

    def _show(self, topic: str, document: Document) -> None:
        if self._shown.get(topic) != document:
            self._shown[topic] = document
            payload = json.dumps(document).encode()
            self._connection.publish(f"{self._root}/{topic}", payload, retain=True)
