"""Where cars go, with times worked out from 5n + 4 s a run and 10 s a stop."""

import pytest

from lift_model.signals import (
    DOWN,
    NO_DIRECTION,
    UP,
    Alarm,
    CarLamp,
    Display,
    Drive,
    DriveReport,
    HallLamp,
    Lantern,
    Park,
    Phase,
)
from tests.watched import Watched


@pytest.mark.parametrize(("plan", "stops"), [("dynamic", [6, 7, 8]), ("locked", [7, 8, 6])])
def test_a_call_ahead_joins_only_a_dynamic_trip(plan, stops):
    lift = Watched({"control.trip_plan": plan})
    lift.press_hall(7, "up")
    lift.press_car(8)
    lift.run_until(lambda: lift.controller.cars[0].floor == 2)
    lift.press_hall(6, "up")
    lift.run_until(200)
    assert lift.stops() == stops


def test_a_riders_own_floor_joins_a_locked_trip():
    lift = Watched({"control.trip_plan": "locked"})
    lift.press_car(8)
    lift.run_until(3)
    lift.press_car(6)
    lift.run_until(200)
    assert lift.stops() == [6, 8]


@pytest.mark.parametrize("floors", [1, 2, 3, 4])
def test_a_run_of_n_floors_takes_5n_plus_4_seconds(floors):
    lift = Watched()
    lift.press_car(4 + floors)
    lift.run_until(60)
    assert lift.times(DriveReport, phase=Phase.AT_REST) == [0, 5 * floors + 4]


def test_a_stop_takes_ten_seconds():
    lift = Watched()
    lift.press_car(5)
    lift.press_car(6)
    lift.run_until(60)
    assert (lift.starts(), lift.openings()) == ([0, 19], [9, 28])


@pytest.mark.parametrize(("pressed_s", "stops"), [(9.999, [6, 8]), (10.0, [8, 6])])
def test_a_car_stops_for_a_call_until_the_moment_that_it_would_have_to_brake(pressed_s, stops):
    lift = Watched()  # a run to floor 6 would take 14 s, the last 4 of them braking
    lift.press_car(8)
    lift.run_until(pressed_s)
    lift.press_hall(6, "up")
    lift.run_until(200)
    assert lift.stops() == stops


def test_a_call_the_other_way_waits_for_the_return():
    lift = Watched()
    lift.press_car(8)
    lift.press_hall(6, "down")
    lift.run_until(200)
    assert lift.stops() == [8, 6]


def test_an_idle_car_sets_off_for_its_oldest_call_and_serves_others_in_passing():
    lift = Watched({"cars.home_floor": 5})
    lift.press_hall(8, "down")
    lift.run_until(0.5)
    lift.press_hall(4, "up")
    lift.press_hall(7, "up")
    lift.run_until(200)
    assert lift.stops() == [7, 8, 4]


def test_each_call_goes_to_the_nearest_suitable_car():
    lift = Watched({"cars.count": 3, "car.2.home_floor": 6, "car.3.home_floor": 8})
    lift.press_car(3, car=2)
    lift.run_until(1)
    lift.press_hall(7, "down")  # as near to car 2, but that is going away
    lift.press_hall(5, "down")  # as near to car 1, but car 2 is about to pass
    lift.run_until(200)
    assert [lift.stops(car) for car in range(3)] == [[], [5, 3], [7]]


def test_a_full_car_passes_hall_calls():
    lift = Watched({"cars.capacity": 2})
    lift.add_passenger(4, 8, size=2)
    lift.run_until(11)
    lift.press_hall(6, "up")
    lift.run_until(200)
    assert lift.stops() == [8, 6]


def test_a_dormant_car_goes_home_and_stays_shut():
    lift = Watched({"control.return_home_after_s": 30})
    lift.press_car(6)
    lift.run_until(200)
    assert (lift.starts(), lift.stops(), lift.openings()) == ([0, 14 + 10 + 30], [6, 4], [14])


def test_a_call_takes_over_from_parking():
    lift = Watched()
    lift.press(Park(0, 5))
    lift.run_until(2)
    lift.press_hall(3, "up")
    lift.run_until(200)
    assert lift.stops() == [5, 3]


def test_lamps_displays_and_lanterns_follow_the_car():
    lift = Watched()
    lift.add_passenger(6, 5)
    lift.run_until(200)
    assert [(t, lamp.lit) for t, lamp in lift.sent(HallLamp)] == [(0, True), (14, False)]
    assert [(t, lamp.lit) for t, lamp in lift.sent(CarLamp)] == [(17, True), (33, False)]
    assert [(t, each.direction) for t, each in lift.sent(Lantern)] == [(14, DOWN), (21, 0)]
    assert [(shown.floor + 3, shown.arrow) for _, shown in lift.sent(Display)] == [
        *[(4, NO_DIRECTION), (4, UP), (5, UP), (6, UP)],
        *[(6, DOWN), (5, DOWN), (5, NO_DIRECTION)],
    ]


@pytest.mark.parametrize(
    ("position_m", "directions", "found"), [(8.5, [DOWN], 5), (-0.3, [DOWN, UP], 3)]
)
def test_a_car_between_floors_creeps_down_to_one_and_reverses_at_the_limit(
    position_m, directions, found
):
    lift = Watched()
    lift.plant.cars[0].motor.place(position_m)
    lift.run_until(100)
    assert [drive.direction for _, drive in lift.sent(Drive) if drive.direction] == directions
    assert (lift.stops(), lift.openings(), lift.sent(Alarm)) == ([found], [], [])
    assert lift.plant.monitors.violations == []


def test_an_express_car_runs_through_floors_that_it_does_not_serve():
    lift = Watched({"cars.count": 2, "car.1.floors": ["3..6"], "car.2.floors": [4, 7, 8]})
    lift.add_passenger(4, 8)
    lift.add_passenger(4, 6)
    assert list(lift.run().journeys["car"]) == [0, 1]
    assert (lift.stops(0), lift.stops(1)) == ([6], [8])


def test_a_bed_that_does_not_fit_the_nearest_car_gets_a_larger_one():
    lift = Watched({"cars.count": 2, "car.1.capacity": 2, "car.2.home_floor": 8})
    lift.add_passenger(4, 6, size=6)
    assert list(lift.run().journeys["car"]) == [1]
