import pytest

from hoistway import Arrival, Simulation
from tests.controller.dispatch.lifts import building, run


@pytest.mark.parametrize(("rider_floor", "car", "opened_s"), [(None, 0, 15), (1, 1, 25)])
def test_the_call_goes_to_the_soonest_car_and_not_to_the_nearest(rider_floor, car, opened_s):
    """Car 1 is two floors away and car 2 is four, but a rider may take car 1 off first."""
    lift = Simulation(building("eta", **{"car.1.home_floor": 3, "car.2.home_floor": 9}))
    if rider_floor is not None:
        lift.press_car(rider_floor)
    lift.add_passenger(5, 6, at_s=1)
    journeys = lift.run().journeys
    assert (journeys["car"][0], journeys["opened_ms"][0]) == (car, opened_s * 1000)


def test_a_crowd_behind_one_lamp_gets_every_car():
    tower = building("eta", cars=3, **{"cars.home_floor": 5})
    cars = run(tower, [Arrival(0, 0, 1)] * 120).summary["cars"]
    assert min(car["riders"] for car in cars) >= 32


def test_free_cars_stay_where_they_are_in_light_traffic():
    assert run(building("eta"), [Arrival(0, 0, 7)]).summary["floors_travelled"] == 7
