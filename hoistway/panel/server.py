"""The page's files, and the WebSocket that carries frames one way and commands the other.

A page asks for each frame when it has drawn the last. So nothing queues up for a slow one, and
however many there are, a frame is made only once.
"""

import asyncio
import logging
import os
import signal
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import asynccontextmanager, suppress
from importlib.resources import files
from time import monotonic
from typing import Any

import msgspec
from aiohttp import WSMsgType, web
from msgspec.structs import replace

from hoistway.panel.access import Access
from hoistway.panel.commands import Command, Next, Press, read_command
from hoistway.panel.linked import scene_of
from hoistway.panel.scene import Scene
from hoistway.realtime import ControlRunner, EquipmentRunner
from lift_model.errors import BadInput, HoistwayError
from lift_model.signals import CarButton, DoorButton, HallButton, Push

FRAME_S = 0.05
MOST_PAGES = 32
MOST_COMMAND_BYTES = 1024
# Each page's commands are this far apart, so that a flood of them cannot crowd out a control step.
COMMAND_S = 0.005
HEARTBEAT_S = 10

CONTENT_TYPES = {
    "html": "text/html",
    "css": "text/css",
    "js": "text/javascript",
    "svg": "image/svg+xml",
}
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}

Button = HallButton | CarButton | DoorButton

log = logging.getLogger(__name__)


class _Site:
    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        # Read now, so that no request ever waits for a disk.
        static = [*files("hoistway.panel").joinpath("static").iterdir()]
        static.append(files("hoistway.report") / "templates" / "theme.css")
        self._files = {each.name: each.read_bytes() for each in static}
        self._next_frame: asyncio.Task[str] | None = None
        self._pages: dict[int, web.Request] = {}

    async def file(self, request: web.Request) -> web.Response:
        name = request.match_info.get("name", "index.html")
        if name not in self._files:
            raise web.HTTPNotFound
        kind = CONTENT_TYPES.get(name.rpartition(".")[2])
        return web.Response(body=self._files[name], content_type=kind, headers=HEADERS)

    async def live(self, request: web.Request) -> web.WebSocketResponse:
        if len(self._pages) >= MOST_PAGES:
            raise web.HTTPServiceUnavailable(text=f"{MOST_PAGES} pages are open already.")
        socket = web.WebSocketResponse(
            heartbeat=HEARTBEAT_S, compress=False, max_msg_size=MOST_COMMAND_BYTES
        )
        held: set[Button] = set()
        self._pages[id(request)] = request
        try:
            with suppress(ConnectionError):
                await socket.prepare(request)
                await self._converse(socket, held)
        finally:
            del self._pages[id(request)]
            for button in held:
                self._scene.obey(Press(button))
        return socket

    async def hang_up(self, _: web.Application) -> None:
        """A polite close would wait for a stuck page."""
        for request in self._pages.values():
            if request.transport is not None:
                request.transport.abort()

    async def _converse(self, socket: web.WebSocketResponse, held: set[Button]) -> None:
        await socket.send_str(_encode(layout=self._scene.layout()))
        async for message in socket:
            if message.type is WSMsgType.ERROR:
                return
            try:
                command = read_command(message.data)
                if isinstance(command, Next):
                    await socket.send_str(await self._frame())
                    continue
                self._scene.obey(command)
                _note_held(held, command)
            except BadInput as error:
                await socket.send_str(_encode(refusal=str(error)))
            await asyncio.sleep(COMMAND_S)

    async def _frame(self) -> str:
        async def make() -> str:
            await asyncio.sleep(FRAME_S - monotonic() % FRAME_S)
            return _encode(frame=await self._scene.frame(), made_ms=round(1000 * monotonic()))

        if self._next_frame is None or self._next_frame.done():
            self._next_frame = asyncio.create_task(make())
        return await asyncio.shield(self._next_frame)


def _note_held(held: set[Button], command: Command) -> None:
    """Keep the releases that are due if the page goes away."""
    if isinstance(command, Press) and isinstance(button := command.signal, Button):
        release = replace(button, push=Push.RELEASED)
        (held.add if button.push is Push.HELD else held.discard)(release)


def _encode(**message: object) -> str:
    return msgspec.json.encode(message).decode()


@asynccontextmanager
async def listening(scene: Scene, port: int, access: Access) -> AsyncIterator[str]:
    """Yields the page's address. Port 0 takes any that is free."""
    site, app = _Site(scene), web.Application(middlewares=[access.admit])
    app.add_routes(
        [web.get("/", site.file), web.get("/live", site.live), web.get("/{name}", site.file)]
    )
    app.on_shutdown.append(site.hang_up)
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, access.host, port).start()
        except OSError as error:
            cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error
            raise HoistwayError(
                f"Cannot serve the panel on {access.host}, port {port}: {cause}. Choose another."
            ) from None
        yield access.url(runner.addresses[0][1])
    finally:
        await runner.cleanup()


async def serve(
    scene: Scene, port: int, access: Access, when_ready: Callable[[str], object] | None = None
) -> None:
    """Until cancelled. `when_ready` is given the page's address."""
    async with listening(scene, port, access) as url:
        log.info("The panel is at %s", url)
        if when_ready is not None:
            when_ready(url)
        await scene.run()


def beside(
    runner: ControlRunner | EquipmentRunner,
    port: int,
    access: Access | None = None,
    when_ready: Callable[[str], object] | None = None,
) -> Coroutine[Any, Any, None]:
    """For `runner.run`. It begins to watch at once, so that it misses no signal."""
    return serve(scene_of(runner), port, access or Access(), when_ready)


def run(serving: Coroutine[Any, Any, None]) -> None:
    """Run `serve` by itself, until Ctrl-C or SIGTERM."""
    with asyncio.Runner() as runner, suppress(asyncio.CancelledError):
        loop = runner.get_loop()
        task = loop.create_task(serving)
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(task.cancel))
        loop.run_until_complete(task)
