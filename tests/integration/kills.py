"""Kill a controller again and again while people press buttons."""

import multiprocessing
import random
import threading
import time

from hoistway.realtime import EquipmentRunner, controlling
from lift_model.signals import DOWN, UP, CarButton, CarLamp, HallButton, HallLamp
from plant_sim.plant import Plant
from tests.broker import free_port
from tests.integration.rigs import eventually, rig_building, running

# A killed controller's rig accepts no other until its lease has run out, so keep that short.
BUILDING = rig_building({"building.floors": 12, "cars.count": 2, "safety.lease_ms": 200})


def _control(url, state):
    with controlling(BUILDING, [url], state) as runner:
        runner.run()


class _Lamps:
    def __init__(self):
        self.lit, self.lightings = set(), 0
        self.just_lit = threading.Event()

    def __call__(self, now_ms, inputs, outputs):
        for lamp in outputs:
            if isinstance(lamp, HallLamp | CarLamp):
                button = (getattr(lamp, "car", None), lamp.floor, getattr(lamp, "direction", 0))
                if lamp.lit and button not in self.lit:
                    self.lightings += 1
                    self.just_lit.set()
                (self.lit.add if lamp.lit else self.lit.discard)(button)


def kill_repeatedly(kills, state, seed=1):
    """The plant's violations, the calls lit, and how many lamps were on at a kill, in all."""
    rng, url, lamps = random.Random(seed), f"socket://127.0.0.1:{free_port()}", _Lamps()
    plant = EquipmentRunner(Plant(BUILDING), BUILDING, [url], speed=200)
    plant.observe(lamps)
    processes = multiprocessing.get_context("forkserver")  # imports once, so restarts are quick
    processes.set_forkserver_preload([__name__])
    at_stake = 0
    with running(plant):
        for number in range(kills + 1):
            controller = processes.Process(target=_control, args=(url, state))
            controller.start()
            try:
                if number < kills:
                    _press_until_a_random_moment(plant, lamps, rng)
                else:
                    eventually(lambda: plant.connected and not lamps.lit)
                    settled_ms = plant.now_ms + 1000  # the monitor gives a lamp some grace
                    eventually(lambda ms=settled_ms: plant.equipment.clock.now_ms > ms)
            finally:
                controller.kill()
                controller.join()
            at_stake += len(lamps.lit)
            eventually(lambda: not plant.connected)
    return plant.equipment.monitors.violations, lamps.lightings, at_stake


def _press_until_a_random_moment(plant, lamps, rng):
    if rng.random() < 0.15:
        return time.sleep(rng.uniform(0, 0.1))  # while it is starting, and opening its file
    eventually(lambda: plant.connected)
    time.sleep(rng.uniform(0, 0.15))
    lamps.just_lit.clear()
    for _ in range(3):
        hall = HallButton(0, rng.randint(1, 10), rng.choice([UP, DOWN]))
        plant.press(rng.choice([hall, CarButton(rng.randrange(2), rng.randrange(12))]))
    lamps.just_lit.wait(rng.choice([0.001, 0.003, 0.5]))  # mid-save, or as a lamp lights
    return None
