"""The panel's stream, what bad pages cost a controller, and the report from small to huge."""

import asyncio
import sys
import tempfile
import threading
import time
from contextlib import ExitStack
from pathlib import Path
from statistics import median, quantiles

import aiohttp
import msgspec

sys.path.insert(0, str(Path(__file__).parents[1]))

import hoistway
from hoistway.demand import arrivals_for
from hoistway.panel import server
from hoistway.panel.playback import Playback
from hoistway.panel.simulated import Simulated
from hoistway.realtime import EquipmentRunner
from hoistway.recording import Recorder, Recording
from hoistway.report.run_page import write_report
from lift_model import signals as s
from plant_sim.ledger import Ledger
from plant_sim.plant import Plant
from tests.broker import free_port
from tests.browser import LAPTOP, address, chromium
from tests.integration.rigs import Command, eventually, rig_building, running, save

TOWER = {
    "building.floors": 60,
    "cars.count": 12,
    "motion.speed_m_s": 6.0,
    "traffic": {"per_hour": 1500.0, "minutes": 120.0, "mix": {"incoming": 1, "outgoing": 1}},
}
BUILDINGS = {"erc": hoistway.load("erc"), "60 floors, 12 cars": hoistway.load("office", TOWER)}

COUNT_DRAWS = """async () => {
  const began = performance.now();
  let draws = 0;
  for (; performance.now() - began < 3000; draws++) await new Promise(requestAnimationFrame);
  return draws / 3;
}"""


def frame_cost(name: str, building: hoistway.Building) -> None:
    scene = Simulated(simulation := hoistway.Simulation(building, arrivals_for(building)))
    spans_s, sizes = [], []
    for _ in range(200):
        simulation.run_until(simulation.now_s + 5)
        began_s = time.perf_counter()
        sizes.append(len(msgspec.json.encode(scene.look())))
        spans_s.append(time.perf_counter() - began_s)
    print(f"A frame, {name}: {1000 * median(spans_s):.2f} ms, {max(sizes):,} bytes (target: 2 ms)")


async def stream(url: str) -> tuple[float, float]:
    """Frames a second, and the lift's seconds a second."""
    async with aiohttp.ClientSession() as client, client.ws_connect(f"{url}live") as socket:
        await socket.receive()
        moments = []
        for _ in range(61):
            await socket.send_json({"do": "next"})
            moments.append((time.monotonic(), (await socket.receive_json())["frame"]["time_ms"]))
    (began_s, first_ms), (ended_s, last_ms) = moments[0], moments[-1]
    return 60 / (ended_s - began_s), (last_ms - first_ms) / 1000 / (ended_s - began_s)


def at_full_speed(name: str, building: hoistway.Building, folder: Path) -> None:
    with Command("panel", save(building, folder), "--port", 0, "--speed", 100) as panel:
        frames, speed = asyncio.run(stream(address(panel)))
        print(f"At 100 times, {name}: {speed:.0f} times, {frames:.0f} frames/s (target: 100, 20)")
        with chromium() as browser:
            page = browser.new_page(viewport=LAPTOP)
            page.goto(address(panel))
            page.wait_for_selector(".display span")
            draws = page.evaluate(COUNT_DRAWS)
    print(f"Chromium with no GPU, {name}: {draws:.0f} draws/s (target: 30)")


async def misbehave(url: str, ready: threading.Event, done: threading.Event) -> None:
    """As many pages as are let in: one floods the server, and the rest ask but never read."""
    async with aiohttp.ClientSession() as client:
        sockets = [await client.ws_connect(f"{url}live") for _ in range(server.MOST_PAGES)]
        for socket in sockets:
            socket._conn.transport.pause_reading()
        for socket in sockets[1:] * 1000:
            await socket.send_json({"do": "next"})
        for _ in range(5000):
            await sockets[0].send_json({"do": "press", "signal": ["Reset", 0]})
        ready.set()
        await asyncio.to_thread(done.wait)
        for socket in sockets:
            socket._conn.transport.abort()


def controller_delay(folder: Path) -> None:
    building, link = rig_building(), f"socket://127.0.0.1:{free_port()}"
    rig, answered = EquipmentRunner(Plant(building), building, [link]), threading.Event()
    rig.observe(lambda _, __, outputs: s.Status in map(type, outputs) and answered.set())

    def answers(what: str) -> None:
        spans_ms = []
        for count in range(400):
            answered.clear()
            began_s = time.perf_counter()
            rig.press(s.KeySwitch(0, s.Key.STOP, count % 2 == 0))
            answered.wait(5)
            spans_ms.append(1000 * (time.perf_counter() - began_s))
            time.sleep(0.007)
        middle, tail = median(spans_ms), quantiles(spans_ms, n=100)[98]
        print(f"Switch to answer, {what}: {middle:.1f} ms, 99% {tail:.1f} ms (target: 99% 20 ms)")

    arguments = (save(building, folder), "--link", link, "--port", 0, "--state", "none")
    with running(rig), Command("panel", *arguments) as panel, ExitStack() as exits:
        eventually(answered.is_set)
        url, ready, done = address(panel), threading.Event(), threading.Event()
        answers("no page")
        threading.Thread(target=lambda: asyncio.run(misbehave(url, ready, done))).start()
        exits.callback(done.set)
        ready.wait(30)
        answers(f"{server.MOST_PAGES} stuck or flooding pages")


def playback(folder: Path) -> None:
    building, path = BUILDINGS["erc"], folder / "day.jsonl"
    simulation = hoistway.Simulation(building, arrivals_for(building))
    with Recorder(simulation.far_end, building, path) as simulation.far_end:
        result = simulation.run()
    began_s = time.perf_counter()
    scene, opened_s = Playback(Recording(path)), time.perf_counter()
    for time_ms in (times_ms := range(result.end_ms, result.start_ms, -400_000)):
        scene.go_to(time_ms)
    seek_ms = 1000 * (time.perf_counter() - opened_s) / len(times_ms)
    print(f"A day's recording: {opened_s - began_s:.2f} s, {seek_ms:.1f} ms a seek (target: 50 ms)")


def repeat(ledger: Ledger, times: int, period_ms: int) -> None:
    rows, shifts = list(ledger), [period_ms * name.endswith("_ms") for name in ledger.columns]
    for turn in range(1, times):
        for row in rows:
            ledger.add([value + turn * shift for value, shift in zip(row, shifts, strict=True)])


def report(name: str, building: hoistway.Building, folder: Path, times: int = 1) -> None:
    """A long run is a short one's logs repeated, since the report reads nothing but those."""
    result = hoistway.simulate(building, dispatcher="collective")
    period_ms = result.end_ms - result.start_ms
    for ledger in (result.journeys, *result.runs):
        repeat(ledger, times, period_ms)
    result.end_ms += (times - 1) * period_ms
    passengers, began_s = result.summary["measured"], time.perf_counter()
    write_report(result, path := folder / "report.html")
    print(
        f"Report, {name}, {passengers:,} passengers: {time.perf_counter() - began_s:.2f} s, "
        f"{path.stat().st_size / 1000:.0f} kB (target: 5 s, 2,000 kB)"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        for name, building in BUILDINGS.items():
            frame_cost(name, building)
            at_full_speed(name, building, folder)
        controller_delay(folder)
        playback(folder)
        report("erc", BUILDINGS["erc"], folder)
        report("60 floors, 12 cars", BUILDINGS["60 floors, 12 cars"], folder, times=340)
