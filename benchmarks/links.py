"""Links: lockstep, latency, the lease and kills. With --month, memory and disk over a month.

It needs Mosquitto and a Unix system. The plant runs here and the controller in its own process.
The month takes up to twenty minutes.
"""

import json
import random
import signal
import statistics
import sys
import tempfile
import threading
import time
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import psutil
from msgspec.structs import replace

import hoistway
from hoistway.demand import arrivals_for
from hoistway.realtime import EquipmentRunner
from lift_model.signals import CarButton, CarLamp, Drive
from plant_sim.plant import Plant
from tests.broker import Broker, free_port
from tests.integration.kills import kill_repeatedly
from tests.integration.rigs import Cable, Command, eventually, rig_building, running, save
from tests.integration.test_remote_api import Robot

DAY_MS = 86_400_000
# So tall and slow that the car is under way, and no lamp goes out, for a whole measurement.
TOWER = rig_building({"building.floors": 250, "motion.per_floor_s": 600, "safety.lease_ms": 200})


def show(name, figure, target):
    print(f"{name:<62}{figure:<36}target: {target}", flush=True)


class TimedPlant(Plant):
    """Notes the real time at which its motor goes off and a car lamp lights."""

    def __init__(self, building):
        super().__init__(building)
        self.changed = threading.Event()

    def step(self, now_ms, outputs):
        if any(isinstance(output, CarLamp) and output.lit for output in outputs):
            self._note()
        if any(isinstance(output, Drive) and not output.direction for output in outputs):
            self._note()
        return super().step(now_ms, outputs)

    def halt(self, car):
        super().halt(car)
        self._note()

    def time_ms(self, action):
        self.changed.clear()
        began_s = time.perf_counter()
        action()
        assert self.changed.wait(30)
        return (self._changed_s - began_s) * 1000

    def _note(self):
        if not self.changed.is_set():
            self._changed_s = time.perf_counter()
            self.changed.set()


@contextmanager
def carrier(kind, folder):
    with Broker(folder) if kind == "MQTT" else Cable(folder) as medium:
        yield medium, *([medium.url] * 2 if kind == "MQTT" else medium.ends)


def lockstep(folder):
    with Broker(folder) as broker:
        for name, link, limit in ("serial", "serial", 10), ("MQTT", broker.url, 20):
            began_s = time.perf_counter()
            with Command("run", "erc", "--link", link, "--json") as run:
                assert run.finish() == 0
            took_s = time.perf_counter() - began_s
            show(f"The ERC day in lockstep over {name}", f"{took_s:.1f} s", f"under {limit} s")


def button_to_lamp(kind, folder, kept, flood=False):
    building = TOWER.changed({"cars.count": 4, "safety.lease_ms": 2000})
    with ExitStack() as stack:
        medium, near, far = stack.enter_context(carrier(kind, folder))
        plant = TimedPlant(building)
        runner = stack.enter_context(running(EquipmentRunner(plant, building, [near])))
        options = ["--link", far, "--state", folder / f"{kind}.calls" if kept else "none"]
        options += ["--api", medium.url] if flood else []
        stack.enter_context(Command("control", save(building, folder), *options)).says("link up")
        if flood:
            stack.enter_context(flooding(medium))
        time.sleep(0.5)
        times_ms = []
        for button in [CarButton(car, floor) for floor in range(1, 126) for car in range(4)]:
            times_ms.append(plant.time_ms(lambda button=button: runner.press(button)))
            time.sleep(random.uniform(0.002, 0.008))
    case = ", API flooded" if flood else ", calls kept on disk" if kept else ", --state none"
    p99_ms = statistics.quantiles(times_ms, n=100)[98]
    figure = f"median {statistics.median(times_ms):.2f}, p99 {p99_ms:.2f} ms"
    show(f"Button to lamp over {kind}{case}", figure, "p99 under 5 ms")


@contextmanager
def flooding(broker):
    """About 2,000 requests a second, a hundred times the limit."""
    done = threading.Event()

    def flood():
        with closing(Robot(broker)) as robot:
            while not done.wait(0.0005):
                robot.client.publish("hoistway/api/request/call", json.dumps({"floor": -1}))

    thread = threading.Thread(target=flood)
    thread.start()
    yield
    done.set()
    thread.join()


def motor_off(kind, folder, trials=4):
    with ExitStack() as stack:
        medium, near, far = stack.enter_context(carrier(kind, folder))
        plant, arguments = TimedPlant(TOWER), (save(TOWER, folder), "--link", far)
        runner = stack.enter_context(running(EquipmentRunner(plant, TOWER, [near])))
        controllers = []

        def start():
            state = "--state", folder / f"lease-{kind}.calls"
            controllers.append(stack.enter_context(Command("control", *arguments, *state)).process)

        def tell(process, number):
            return lambda: process().send_signal(number)

        def freezing(process):
            return tell(process, signal.SIGSTOP), tell(process, signal.SIGCONT)

        mishaps = {
            "controller killed": (tell(lambda: controllers[-1], signal.SIGKILL), start),
            "controller frozen": freezing(lambda: controllers[-1]),
            "link cut": (medium.stop, medium.start),
        } | ({"broker frozen": freezing(lambda: medium.process)} if kind == "MQTT" else {})
        start()
        runner.press(CarButton(0, 249))
        for name, (mishap, repair) in mishaps.items():
            times_ms = []
            for _ in range(trials):
                eventually(lambda: plant.cars[0].motor.direction)  # so service resumed unaided
                time.sleep(random.uniform(0.1, 0.15))
                times_ms.append(plant.time_ms(mishap))
                repair()
            figure = f"worst of {trials}: {max(times_ms):.0f} ms"
            show(f"Motor off over {kind}, {name}", figure, "within 250 ms")
        eventually(lambda: plant.cars[0].motor.direction)


def kills(folder):
    violations, lit, at_stake = kill_repeatedly(100, str(folder / "kills.calls"))
    name = f"100 kills ({lit} calls lit; {at_stake} lamps on at a kill)"
    show(name, f"{len(violations)} lost", "0")


def month(folder):
    building, url = hoistway.load("erc"), f"socket://127.0.0.1:{free_port()}"
    arrivals = [
        replace(arrival, time_ms=arrival.time_ms + day * DAY_MS)
        for day in range(30)
        for arrival in arrivals_for(building, seed=day)
    ]
    plant, state = Plant(building, arrivals), folder / "month" / "calls"
    runner = EquipmentRunner(plant, building, [url], 10_000, start_ms=plant.start_ms)
    with running(runner), Command("control", "erc", "--link", url, "--state", state) as control:
        samples = []
        for day in (3, 30):
            while plant.world.delivered < len(arrivals) * day // 30:
                assert control.process.poll() is None and "reset" not in control.log, control.log
                time.sleep(0.5)
            memory = psutil.Process(control.process.pid).memory_info().rss
            samples.append((memory, sum(file.stat().st_size for file in state.parent.iterdir())))
    for name, (early, late) in zip(("Memory", "Disk"), zip(*samples, strict=True), strict=True):
        figure = f"{early / 1e6:.2f} and {late / 1e6:.2f} MB"
        show(f"{name} of control after 3 and 30 days ({len(arrivals):,} rides)", figure, "flat")
    show("Violations in that month", str(len(plant.monitors.violations)), "0")
    for violation in plant.monitors.violations:
        print(violation.describe(building))


def main(folder):
    if "--month" in sys.argv:
        return month(folder)
    lockstep(folder)
    for kind in ("serial", "MQTT"):
        for kept in (False, True):
            button_to_lamp(kind, folder, kept)
    button_to_lamp("MQTT", folder, kept=False, flood=True)
    for kind in ("serial", "MQTT"):
        motor_off(kind, folder)
    return kills(folder)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
