import random
from math import inf, nan
from statistics import mean

import pytest
from msgspec.structs import astuple

from controller.dispatch import BUILT_IN
from hoistway import BadInput, Simulation
from hoistway.bank import Bank
from lift_model.signals import Key, KeySwitch
from tests.hoistway.bank.tower import tower


def test_the_requests_are_listed_oldest_first_with_the_car_that_pulled_each():
    bank = Bank(tower())
    bank.add_traveler(0, 7)
    bank.add_traveler(5, 2, at_s=1)
    bank.add_traveler(4, 6, at_s=11)
    bank.advance_to(12)
    assert [astuple(request) for request in bank.requests()] == [
        (1, "5", 20, "down", 1, None, None),
        (3, "7", 28, "up", 1, 1, None),
        (11, "4", 16, "up", 1, None, 1),
    ]
    bank.simulation.run()
    assert bank.requests() == []


def test_an_idle_listener_sends_the_car_home_and_that_counts_as_idle_moving():
    bank, idle = Bank(tower()), []
    bank.on("idle", lambda event: bank.park(event.car, 1))
    bank.on("idle", lambda event: idle.append((event.time_s, event.floor)))
    bank.add_traveler(2, 5)
    bank.advance_to(200)

    [car] = bank.simulation.run().summary["cars"]
    assert idle == [(53, "5"), (77, "1")]
    assert car["custom_states_s"]["idle_moving"] == 24
    assert car["custom_states_s"]["moving"] == 14 + 19
    assert car["general_states_s"]["travel_empty"] == 14 + 24


@pytest.mark.parametrize("dispatcher", BUILT_IN)
def test_a_listener_outranks_any_dispatchers_parking(dispatcher):
    bank = Bank(tower(control__dispatcher=dispatcher))
    bank.on("idle", lambda event: bank.park(event.car, 8))
    for minute in range(0, 30, 3):
        bank.add_traveler(0, 4, at_s=60 * minute)
    bank.advance_to(3600)
    assert bank.simulation.plant.cars[0].motor.floor == 8


def test_a_call_behind_a_parking_car_turns_it_round():
    bank = Bank(tower())
    bank.park(1, 9)
    bank.add_traveler(0, 1, at_s=8)
    bank.simulation.run()
    assert list(bank.simulation.plant.cars[0].logbook.runs["to"]) == [2, 0, 1]


def test_a_car_cannot_be_parked_where_it_does_not_go():
    bank = Bank(tower(car={"1": {"floors": ["0..4"]}}))
    with pytest.raises(BadInput, match="Car 1 does not serve floor 7"):
        bank.park(1, 7)


def test_stepping_by_next_step_reaches_the_moment_of_continuing_and_then_rests():
    bank, told = Bank(tower()), []
    assert bank.next_step_s == inf
    traveler = bank.add_traveler(2, 5, at_s=100, on_continue=lambda _: told.append(bank.now_s))
    while not told:
        bank.advance_to(bank.next_step_s)
    assert (told, bank.now_s, traveler.continued_s) == ([147], 147, 147)
    bank.advance_to(153)
    assert bank.next_step_s == inf


@pytest.mark.parametrize("make", [tower, lambda: Simulation(tower())])
def test_a_lone_journey_takes_the_expected_time(make):
    bank = Bank(make())
    assert bank.expected_time_s(2, 5) == pytest.approx(47)
    assert bank.expected_time_s(0, 1) == pytest.approx(3 + 4 + 3 + 9 + 3 + 1)
    assert bank.expected_time_s(3, 3) == 0


def test_the_expected_time_counts_the_stops_of_others_and_a_queue():
    bank = Bank(tower())
    bank.add_traveler(0, 1)
    assert bank.expected_time_s(0, 2) == pytest.approx(10 + 9 + 10 + 9 + 4)
    for _ in range(3):
        bank.add_traveler(0, 1)
    round_trip_s = 10 + 9 + 10 + 9
    assert bank.expected_time_s(0, 2) == pytest.approx(round_trip_s + 10 + 14 + 4)


def test_a_journey_that_no_car_can_make_costs_infinity():
    bank = Bank(tower(car={"1": {"floors": ["0..4"]}}))
    assert (bank.expected_time_s(0, 7), bank.expected_time_s(0, 4, size=5)) == (inf, inf)
    assert bank.expected_time_s(0, 4) < inf
    bank.simulation.press(KeySwitch(0, Key.OUT_OF_SERVICE, True))
    bank.advance_to(1)
    assert bank.expected_time_s(0, 4) == inf


@pytest.mark.parametrize("gap_s", [120, 25, 15])
def test_the_expected_time_is_right_on_average_in_light_and_heavy_traffic(gap_s):
    bank, rng, expected, journeys = Bank(tower(cars=3)), random.Random(1), [], []
    for _ in range(300):
        bank.advance_to(bank.now_s + rng.expovariate(1 / gap_s))
        floors = rng.sample(range(10), 2)
        expected.append(bank.expected_time_s(*floors))
        journeys.append((bank.now_s, bank.add_traveler(*floors)))
    bank.simulation.run()
    taken = [traveler.continued_s - began_s for began_s, traveler in journeys]
    assert mean(expected) == pytest.approx(mean(taken), rel=0.15)


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda bank: bank.advance_to(5), "already 10"),
        (lambda bank: bank.advance_to(inf), "finite"),
        (lambda bank: bank.add_traveler(0, 1, at_s=5), "already 10"),
        (lambda bank: bank.add_traveler(0, 1, size=nan), "finite"),
        (lambda bank: bank.add_traveler(0, 1, size=9), "fits no car"),
        (lambda bank: bank.add_traveler(1, 1), "both 1"),
        (lambda bank: bank.add_traveler("roof", 1), 'origin is "roof"'),
        (lambda bank: bank.add_traveler(0, 1, on_continue=3), "should be a function"),
        (lambda bank: bank.expected_time_s(0, 10), 'destination is "10"'),
        (lambda bank: Bank("erc"), "hoistway.load"),
    ],
)
def test_a_mistake_is_refused_and_leaves_nothing_behind(mistake, message):
    bank = Bank(tower())
    bank.advance_to(10)
    with pytest.raises(BadInput, match=message):
        mistake(bank)
    assert (bank.simulation.plant.crowd.expected, bank.simulation.plant.world.journalling) == (0, 0)


def test_a_listener_cannot_advance_the_clock():
    bank = Bank(tower())
    bank.add_traveler(0, 1, on_continue=lambda _: bank.advance_to(500))
    with pytest.raises(BadInput, match="listener cannot advance"):
        bank.advance_to(100)
