from collections import Counter

import pytest

from hoistway import Arrival, Simulation
from lift_model.signals import NO_CAR, Keypad, KeypadAnswer, Online
from tests.controller.dispatch.lifts import FAST, building, mean_wait_s, run, traffic


def answers_of(lift):
    answers = []
    lift.observe(
        lambda _, __, outputs: answers.extend(
            each for each in outputs if type(each) is KeypadAnswer and each.car != NO_CAR
        )
    )
    return answers


def test_people_for_the_same_floor_share_a_car():
    journeys = run(building("destination"), [Arrival(0, 0, to) for to in (3, 9) * 4]).journeys
    pairs = set(zip(journeys["destination"], journeys["car"], strict=True))
    assert pairs in ({(3, 0), (9, 1)}, {(3, 1), (9, 0)})


@pytest.mark.parametrize("dispatcher", ["eta", "forecast", "destination"])
def test_each_person_is_told_one_car_which_has_room_for_them(dispatcher):
    tower = building(dispatcher, 3, **FAST, **{"control.keypads": True})
    lift = Simulation(tower, traffic(200, 2, 1, 0))
    answers = answers_of(lift)
    journeys = lift.run().journeys
    assert set(Counter(answer.ticket for answer in answers).values()) == {1}
    told = {answer.ticket: answer.car for answer in answers}
    assert told == dict(zip(journeys["id"], journeys["car"], strict=True))


def test_a_restored_request_keeps_its_car_until_that_car_is_lost():
    lift = Simulation(building("destination", **{"car.2.home_floor": 9}))
    lift.run_until(1)
    answers = answers_of(lift)
    lift.press(Keypad(0, 1, 4, 77, 1))
    lift.run_until(2)
    assert [answer.car for answer in answers] == [1]
    lift.press(Online(1, False))
    lift.run_until(3)
    assert [answer.car for answer in answers] == [1, 0]


def test_it_carries_an_up_peak_that_hall_buttons_cannot():
    rush = run(building("eta", 4, **FAST), traffic(400, 0.1, 1, 0)).summary
    arrivals = traffic(600, rush["duration_s"] / 400 / 1.15, 1, 0)
    assert mean_wait_s(building("destination", 4, **FAST), arrivals) < 40
    assert mean_wait_s(building("eta", 4, **FAST), arrivals) > 80
