"""The route estimate, against times worked out from 5n + 4 s a run and 10 s a stop."""

import pytest

import hoistway
from controller.dispatch.demand import Demand
from controller.dispatch.readings import Readings
from controller.dispatch.route import END, CarState, estimate, landing_index, stop_index
from lift_model.signals import DOWN, UP
from tests.controller.dispatch.lifts import FLOORS, building


def bank_with(car, car_calls=(), hall_calls=()):
    tower = building("eta", cars=1)
    bank = Readings(tower, tower.zones[0]).bank
    bank.cars[0] = car = car._replace(capacity=4.0, car_calls=len(car_calls))
    for floor in car_calls:
        bank.leaving[0][stop_index(FLOORS, car, floor, car.direction)] = 1
    for call in hall_calls:
        bank.owner[landing_index(FLOORS, *call)] = 0
    # Everyone is bound for the end of the shaft.
    bank.bound_beyond[:] = [1.0] * (2 * FLOORS)
    bank.mean_goal[:] = [FLOORS - 1.0] * FLOORS + [0.0] * FLOORS
    return bank


def arrival_s(bank, floor, direction):
    return estimate(bank, 0, 0.0, landing_index(FLOORS, floor, direction)).finish_s


def test_a_stop_is_the_doors_the_dwell_and_the_braking():
    assert bank_with(CarState()).timing.stop_s == pytest.approx(3 + 4 + 3 + 4)


@pytest.mark.parametrize(
    ("call", "expected_s"),
    [
        ((4, UP), 14),  # on the way
        ((6, UP), 24),  # where it stops anyway
        ((6, DOWN), 24),  # where it turns
        ((8, DOWN), 24 + 10 + 14),  # beyond that
        ((3, DOWN), 24 + 10 + 19),  # on the way back
        ((1, UP), 24 + 10 + 29),  # behind it
    ],
)
def test_a_car_sweeps_through_its_stops_before_it_turns(call, expected_s):
    bank = bank_with(CarState(floor=2, reach=2, load=1.0), [6], [call])
    assert arrival_s(bank, *call) == pytest.approx(expected_s)


def test_a_moving_car_has_to_stop_before_it_can_come_back():
    car = CarState(floor=0, leave_s=-12.0, reach=3, is_moving=True)
    assert arrival_s(bank_with(car, hall_calls=[(2, UP)]), 2, UP) == pytest.approx(19 - 12 + 9)


def test_whoever_is_picked_up_is_taken_where_people_usually_go():
    bank = bank_with(CarState(floor=5, reach=5, direction=DOWN), [], [(4, DOWN), (2, UP)])
    assert arrival_s(bank, 2, UP) == pytest.approx(9 + 10 + 24 + 10 + 14)


def test_a_crowd_grows_while_it_waits_and_those_who_do_not_fit_are_counted():
    bank = bank_with(CarState(floor=0, load=3.0), [9], [(2, UP)])
    assert estimate(bank, 0, 0.0, END).left_behind == 0
    bank.rate[2] = 1 / 7  # two more in the 14 s, each counting 1 + 14 / 140
    assert estimate(bank, 0, 0.0, END).left_behind == pytest.approx(2 * 1.1)


def test_the_demand_follows_a_change_of_pattern_and_of_pace():
    tower = hoistway.load("office")
    demand, now_s = Demand(tower, tower.zones[0]), 0.0
    for floor, direction, goal, gap_s in [(0, UP, 5, 2.0), (7, DOWN, 0, 10.0)]:
        for _ in range(1000):
            now_s += gap_s
            demand.count_origin(now_s, floor, direction)
            demand.count_goal(goal, direction)
            demand.forget_a_little()
        landing = landing_index(tower.floors.count, floor, direction)
        assert demand.shares()[landing] > 0.95
        assert demand.goals_beyond()[1][landing] == pytest.approx(goal, abs=0.2)
        assert demand.rate == pytest.approx(1 / gap_s, rel=0.06)
