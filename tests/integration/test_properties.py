"""Any building and any traffic: everyone is delivered, and nothing unsafe happens on the way."""

import random

import pytest

from controller.dispatch import BUILT_IN
from hoistway import Simulation
from hoistway.demand import arrivals_for
from lift_model.signals import Alarm
from tests.random_buildings import random_arrivals, random_building


def check_seed(dispatcher, seed):
    rng = random.Random(seed)
    building = random_building(rng, dispatcher)
    arrivals = arrivals_for(building, random_arrivals(rng, building, 60))
    simulation, alarms = Simulation(building, arrivals), []
    simulation.observe(lambda _, __, outputs: alarms.extend(o for o in outputs if type(o) is Alarm))

    result = simulation.run()

    assert (result.violations, alarms, simulation.controller.gate.refusals) == ([], [], 0)
    assert sorted(result.journeys["id"]) == list(range(1, 61))
    for number, origin, destination, _, car, *times_ms in result.journeys:
        arrival = arrivals[number - 1]
        assert (origin, destination, times_ms[0]) == (
            arrival.origin,
            arrival.destination,
            arrival.time_ms,
        )
        assert times_ms == sorted(times_ms)
        flight_s = building.cars[car].run_s(origin, destination)
        assert times_ms[3] - times_ms[2] >= flight_s * 1000 - 1
    for spec, car in zip(building.cars, result.summary["cars"], strict=True):
        assert car["peak_load"] * 1000 <= spec.capacity
        for profile in ("general_states_s", "custom_states_s"):
            assert sum(car[profile].values()) == pytest.approx(result.summary["duration_s"])


@pytest.mark.parametrize("seed", range(40))
@pytest.mark.parametrize("dispatcher", BUILT_IN)
def test_everyone_is_delivered_with_no_violation(dispatcher, seed):
    check_seed(dispatcher, seed)
