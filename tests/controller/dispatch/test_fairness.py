"""Nobody waits for a rush to end, and no call waits for a car that cannot come."""

import pytest

from hoistway import Arrival, Simulation
from lift_model.signals import FireKey, Recall
from plant_sim.faults import Fault, FaultKind
from tests.controller.dispatch.lifts import FAST, NoLoadSensor, building

pytestmark = pytest.mark.parametrize("dispatcher", ["eta", "forecast", "destination"])


@pytest.mark.parametrize("has_load_sensor", [True, False])
@pytest.mark.parametrize("cars", [1, 3])
def test_a_low_floor_is_served_while_a_higher_one_could_fill_every_car(
    dispatcher, cars, has_load_sensor
):
    rush = [Arrival(n * 3000 // cars, 9, 0) for n in range(300 * cars)]
    lift = Simulation(building(dispatcher, cars, **FAST), rush)
    if not has_load_sensor:
        lift.far_end = NoLoadSensor(lift.controller)
    lift.run_until(200)
    person = lift.add_passenger(1, 0)
    assert lift.run_until(lambda: person.car >= 0, timeout_s=450)
    assert lift.plant.world.delivered < len(rush) / 2


def test_another_car_comes_when_the_chosen_one_is_held_open(dispatcher):
    lift = Simulation(building(dispatcher, **{"car.2.home_floor": 9}))
    lift.run_until(1)
    lift.plant.inject(Fault(FaultKind.OVERLOAD, 0))
    person = lift.add_passenger(1, 2)
    assert lift.run_until(lambda: person.car == 1, timeout_s=180)


def test_calls_cancelled_by_a_fire_recall_are_forgotten(dispatcher):
    lift = Simulation(building(dispatcher))
    lift.press_hall(9, "down")
    lift.run_until(2)
    lift.press(FireKey(Recall.MAIN))
    lift.run_until(100)
    lift.press(FireKey(Recall.OFF))
    lift.run_until(120)
    lift.add_passenger(2, 3)
    assert lift.run().summary["floors_travelled"] == 1 + 1 + 3
