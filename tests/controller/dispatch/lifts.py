"""A ten-floor building with round numbers, and traffic for it."""

import random

from hoistway import Arrival, Building, Simulation
from lift_model.signals import Load

FLOORS = 10
FAST = {"motion": {"speed_m_s": 2.5, "acceleration_m_s2": 1.0}}


def building(dispatcher, cars=2, **settings):
    """A run of n floors takes 5n + 4 s, the doors 3 s each way, and the dwell 4 s."""
    tables = {
        "building": {"floors": FLOORS},
        "cars": {"count": cars, "capacity": 8},
        "motion": {"per_floor_s": 5, "accelerate_s": 2},
        "doors": {"open_s": 3, "close_s": 3, "dwell_s": 4, "transfer_s": 1},
        "control": {"dispatcher": dispatcher},
    }
    return Building(tables).changed(settings)


def traffic(count, gap_s, incoming, outgoing, size=1000):
    rng, time_s, arrivals = random.Random(1), 0.0, []
    for _ in range(count):
        time_s += rng.expovariate(1 / gap_s)
        one, other = rng.sample(range(1, FLOORS), 2)
        weights = [incoming, outgoing, 1 - incoming - outgoing]
        [ends] = rng.choices([(0, one), (one, 0), (one, other)], weights)
        arrivals.append(Arrival(round(time_s * 1000), *ends, size))
    return arrivals


def run(tower, arrivals):
    result = Simulation(tower, arrivals).run()
    assert result.passed
    return result


def mean_wait_s(tower, arrivals):
    return run(tower, arrivals).summary["iso_wait_s"]["mean"]


class NoLoadSensor:
    def __init__(self, controller):
        self._controller = controller

    @property
    def wake_ms(self):
        return self._controller.wake_ms

    def step(self, now_ms, inputs):
        return self._controller.step(now_ms, [each for each in inputs if type(each) is not Load])
