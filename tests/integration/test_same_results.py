"""A run depends on its building, passengers and seed, and on nothing else."""

import random

import pytest

import hoistway
from controller.dispatch import BUILT_IN
from hoistway.demand import arrivals_for
from lift_model.signals import FloorSensor
from tests.random_buildings import random_arrivals, random_building


def outcome(dispatcher, seed, link="memory", is_observed=False, count=30):
    rng = random.Random(seed)
    building = random_building(rng, dispatcher)
    arrivals = arrivals_for(building, random_arrivals(rng, building, count))
    with hoistway.Simulation(building, arrivals, link) as simulation:
        if is_observed:
            simulation.observe(lambda *_: None)
        result = simulation.run()
    return list(result.journeys), [list(runs) for runs in result.runs], result.summary


@pytest.mark.parametrize("seed", range(30))
@pytest.mark.parametrize("dispatcher", BUILT_IN)
def test_holding_back_progress_reports_changes_no_result(dispatcher, seed):
    assert outcome(dispatcher, seed) == outcome(dispatcher, seed, is_observed=True)


@pytest.mark.parametrize("dispatcher", BUILT_IN)
def test_every_dispatcher_gives_the_same_result_over_every_link(dispatcher, broker):
    in_memory = outcome(dispatcher, 1)
    assert outcome(dispatcher, 1, "serial") == in_memory
    assert outcome(dispatcher, 1, broker.url) == in_memory


def test_a_target_that_the_drive_ignores_is_noticed_as_soon_as_when_observed():
    """Here a car is told to stop in the last millisecond before that floor is out of reach."""
    assert outcome("collective", 3, count=60) == outcome(
        "collective", 3, is_observed=True, count=60
    )


def test_passengers_may_be_listed_in_any_order():
    building = hoistway.load("erc")
    late, early = hoistway.Arrival(9000, 0, 1), hoistway.Arrival(0, 2, 1)
    journeys = hoistway.Simulation(building, [late, early]).run().journeys
    assert sorted(zip(journeys["id"], journeys["arrived_ms"], strict=True)) == [(1, 0), (2, 9000)]


@pytest.mark.parametrize(("every_edge", "heard_ms"), [(True, 1070), (False, 14_000)])
def test_an_observer_hears_of_a_passing_sensor_at_once_unless_it_can_wait(every_edge, heard_ms):
    """The car leaves the sensor after 1.07 s, and a run of two floors takes 5 x 2 + 4 s."""
    simulation, heard = hoistway.Simulation(hoistway.load("erc")), {}
    simulation.observe(
        lambda now_ms, inputs, _: heard.update(dict.fromkeys(inputs, now_ms)), every_edge=every_edge
    )
    simulation.press_car(6)
    simulation.run_until(60)
    assert heard[FloorSensor(0, 1, False)] == heard_ms
