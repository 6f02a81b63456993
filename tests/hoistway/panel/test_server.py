"""Who is let in, what they may ask for, and that no page can hold up the lift."""

import asyncio
from contextlib import asynccontextmanager

import aiohttp
import pytest

from hoistway.panel import server
from hoistway.panel.access import Access
from hoistway.panel.simulated import Simulated
from hoistway.simulation import Simulation
from lift_model.errors import BadInput, HoistwayError
from tests.integration.rigs import Command, rig_building

TOKEN = "a-long-enough-token"


@asynccontextmanager
async def panel(access=None, settings=None):
    scene = Simulated(Simulation(rig_building(settings)))
    async with server.listening(scene, 0, access or Access()) as url:
        jar = aiohttp.CookieJar(unsafe=True)
        async with aiohttp.ClientSession(url.partition("?")[0], cookie_jar=jar) as client:
            yield client


async def joined(client):
    socket = await client.ws_connect("/live")
    assert "layout" in await socket.receive_json()
    return socket


async def frame(socket):
    await socket.send_json({"do": "next"})
    return (await socket.receive_json())["frame"]


@pytest.mark.parametrize("path", ["/", "/live"])
@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Host": "other.example"},
        {"Host": "localhost.other.example:80", "Origin": "http://localhost.other.example:80"},
    ],
)
async def test_a_foreign_origin_or_host_is_refused(path, headers):
    async with panel() as client, client.get(path, headers=headers) as response:
        assert response.status == 403


@pytest.mark.parametrize("host", ["localhost:9000", "[::1]:9000", "127.0.0.1"])
async def test_any_name_for_loopback_is_served_and_never_in_a_frame(host):
    headers = {"Host": host, "Origin": f"http://{host}"}
    async with panel() as client, client.get("/", headers=headers) as response:
        assert response.status == 200
        assert "frame-ancestors 'none'" in response.headers["Content-Security-Policy"]


async def test_with_a_token_nothing_is_served_without_it():
    async with panel(Access(token=TOKEN)) as client:
        for path in ["/", "/live", "/main.js", "/?token=wrong", "/?token=é"]:
            assert (await client.get(path)).status == 401
        assert (await client.get(f"/?token={TOKEN}")).status == 200
        assert (await frame(await joined(client)))["time_ms"] >= 0
        assert (await client.get("/", headers={"Origin": "http://other.example"})).status == 403


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "192.0.2.7", "lift.example"])
def test_any_address_but_loopback_has_a_new_token(host):
    first, second = (Access(host).url(80).partition("?token=")[2] for _ in range(2))
    assert len(first) >= 16
    assert first != second


@pytest.mark.parametrize("token", ["", "short", "long enough but with spaces"])
def test_a_weak_token_is_refused(token):
    with pytest.raises(BadInput, match="at least 16 characters"):
        Access("0.0.0.0", token)


async def test_a_port_in_use_is_named():
    scene = Simulated(Simulation(rig_building()))
    async with server.listening(scene, 0, Access()) as url:
        port = int(url.split(":")[2].strip("/"))
        with pytest.raises(HoistwayError, match=f"port {port}: Address already in use"):
            await server.serve(scene, port, Access())


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("{", "not a command"),
        ('{"do": "press", "signal": ["Drive", 0, 1, 5]}', "not a command"),
        ('{"do": "press", "signal": ["FloorSensor", 0, 3, true]}', "not a command"),
        ('{"do": "press", "signal": ["HallButton", 0, 5, 1, 1]}', "no such car, floor or button"),
        ('{"do": "press", "signal": ["CarButton", -1, 2, 2]}', "no such car, floor or button"),
        ('{"do": "speed", "speed": 101}', "<= 100"),
        ('{"do": "arrive", "origin": 0, "destination": 6}', "from 0 to 5"),
        ('{"do": "inject", "fault": {"kind": "sensor_dead"}, "on": true}', "needs a floor"),
        ('{"do": "inject", "fault": {"kind": "overload", "car": 1}, "on": true}', "no such car"),
        ('{"do": "seek", "time_ms": 0}', "cannot be done from here"),
    ],
)
async def test_a_bad_command_is_refused_with_its_cause_and_changes_nothing(command, cause):
    async with panel() as client:
        socket = await joined(client)
        await socket.send_str(command)
        assert cause in (await socket.receive_json())["refusal"]
        seen = await frame(socket)
        assert (seen["requests"], seen["faults"], seen["speed"]) == ([], [], 1)


async def test_a_door_held_from_a_page_is_let_go_when_that_page_goes():
    async with panel() as client:
        holder, watcher = await joined(client), await joined(client)
        await holder.send_json({"do": "press", "signal": ["DoorButton", 0, 1, 2]})
        assert (await frame(holder))["cars"][0]["is_held_open"]
        await holder.close()
        async with asyncio.timeout(20):
            while (await frame(watcher))["cars"][0]["is_held_open"]:
                pass


async def test_a_page_that_stops_reading_holds_up_neither_another_nor_the_exit(monkeypatch):
    # Frames so large that a few of them fill the socket's buffers.
    look = Simulated.look
    monkeypatch.setattr(Simulated, "look", lambda scene: look(scene) | {"ballast": "x" * 2**20})
    async with asyncio.timeout(60), panel() as client:
        stuck, lively = await joined(client), await joined(client)
        stuck._conn.transport.pause_reading()
        for _ in range(100):
            await stuck.send_json({"do": "next"})
        times_ms = [(await frame(lively))["time_ms"] for _ in range(25)]
        assert times_ms == sorted(set(times_ms))


async def test_the_number_of_pages_is_limited(monkeypatch):
    monkeypatch.setattr(server, "MOST_PAGES", 1)
    async with panel() as client:
        first = await joined(client)
        with pytest.raises(aiohttp.WSServerHandshakeError, match="503"):
            await joined(client)
        assert await frame(first)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "Give a building"),
        (["erc", "--speed", "0"], "--speed is 0"),
        (["erc", "--link", "COM3", "--paused"], "--link does not go with --paused"),
        (["erc", "--play", "run.jsonl"], "--play does not go with BUILDING"),
    ],
)
def test_options_that_make_no_sense_are_refused(arguments, message):
    with Command("panel", *arguments) as command:
        assert command.finish() == 2
        assert message in command.log
