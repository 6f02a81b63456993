import random
import subprocess
import sys

import pytest

from hoistway import Arrival, Simulation
from hoistway.demand import arrivals_for
from lift_model.signals import DoorAction, DoorButton
from tests.controller.dispatch.lifts import FAST, NoLoadSensor, building, mean_wait_s, run, traffic
from tests.random_buildings import random_arrivals, random_building


def test_no_car_moves_before_anything_is_known():
    lift = Simulation(building("forecast", cars=3))
    lift.run_until(600)
    assert [car.floor for car in lift.controller.cars] == [0, 0, 0]


@pytest.mark.parametrize("has_load_sensor", [True, False])
def test_a_free_car_learns_to_wait_where_people_come(has_load_sensor):
    lift = Simulation(building("forecast", cars=1), [Arrival(n * 200_000, 7, 2) for n in range(30)])
    if not has_load_sensor:
        lift.far_end = NoLoadSensor(lift.controller)
    journeys = lift.run().journeys
    waits_ms = [o - a for a, o in zip(journeys["arrived_ms"], journeys["opened_ms"], strict=True)]
    assert (waits_ms[1], waits_ms[-10:]) == (29_000, [0] * 10)


def test_a_set_return_home_outranks_what_it_has_learned():
    tower = building("forecast", cars=1, **{"control.return_home_after_s": 5})
    journeys = run(tower, [Arrival(n * 200_000, 7, 2) for n in range(30)]).journeys
    assert journeys["opened_ms"][-1] - journeys["arrived_ms"][-1] == 39_000


@pytest.mark.parametrize(
    ("gap_s", "incoming", "outgoing"), [(12, 0.85, 0.1), (5, 0.4, 0.4), (5, 0.1, 0.85)]
)
def test_people_wait_less_than_under_eta(gap_s, incoming, outgoing):
    arrivals = traffic(1200, gap_s, incoming, outgoing)
    ours, eta = (mean_wait_s(building(name, 3, **FAST), arrivals) for name in ("forecast", "eta"))
    assert ours < 0.9 * eta


def test_kilograms_give_the_same_journeys_as_a_head_count():
    people = run(building("forecast", 3, **FAST), traffic(200, 5, 0.4, 0.4))
    tower = building("forecast", 3, **FAST, **{"cars.capacity": 8 * 80})
    kilograms = run(tower, traffic(200, 5, 0.4, 0.4, size=80_000))
    assert list(kilograms.journeys) == list(people.journeys)


def test_a_long_run_needs_no_numba():
    code = (
        "import sys; sys.modules['numba'] = None; import hoistway;"
        "from controller.group import Controller; Controller(hoistway.load('office')).prepare();"
        "assert hoistway.simulate('office', [hoistway.Arrival(0, 0, 5)]).passed"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def last_rider_at_a_busy_lobby():
    """Someone has just stepped into one car at the end of a rush, while the other is far away."""
    tower = building("forecast", **{"cars.capacity": 20})
    lift = Simulation(tower, [Arrival(n * 8000, 0, 1 + n % 3) for n in range(60)])
    lift.run()
    lift.run_until(lift.now_s + 40)
    lift.press_car(9, car=2)
    lift.run_until(lift.now_s + 1)
    rider = lift.add_passenger(0, 1)
    assert lift.run_until(lambda: rider.car == 0)
    return lift


def time_to_close_s(lift):
    began_s = lift.now_s
    assert lift.run_until(lambda: lift.controller.cars[0].door.state == "closing")
    return lift.now_s - began_s


def test_a_car_waits_for_more_at_a_busy_lobby_but_not_for_long():
    assert time_to_close_s(last_rider_at_a_busy_lobby()) == pytest.approx(4 + 30)


def test_the_door_close_button_ends_that_wait():
    lift = last_rider_at_a_busy_lobby()
    lift.run_until(lift.now_s + 10)
    lift.press(DoorButton(0, DoorAction.CLOSE))
    assert time_to_close_s(lift) == 0


@pytest.mark.parametrize("seed", range(25))
def test_compiling_changes_no_journey(seed):
    pytest.importorskip("numba")
    rng = random.Random(seed)
    tower = random_building(rng, "forecast")
    arrivals = arrivals_for(tower, random_arrivals(rng, tower, 40))
    plain, compiled = Simulation(tower), Simulation(tower)
    for zone in compiled.controller.zones:
        zone.dispatcher.compile()
    for lift in (plain, compiled):
        for arrival in arrivals:
            lift.plant.add_passenger(arrival)
    assert list(compiled.run().journeys) == list(plain.run().journeys)


@pytest.mark.parametrize(("passengers", "is_loaded"), [(100, False), (10_000, True), (None, True)])
def test_numba_is_loaded_beforehand_and_only_where_it_pays(passengers, is_loaded):
    pytest.importorskip("numba")
    code = (
        "import sys, hoistway; from controller.group import Controller;"
        f"Controller(hoistway.load('office')).prepare({passengers}); print('numba' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == f"{is_loaded}\n"


def test_two_cars_do_not_trade_the_same_calls_for_ever():
    """Two slow cars near a crowded floor 81 would each turn back for the other's far call."""
    rng = random.Random(133)
    tower = random_building(rng, "forecast")
    assert Simulation(tower, random_arrivals(rng, tower, 60)).run().summary["served"] == 60
