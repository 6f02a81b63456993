from itertools import pairwise
from statistics import fmean

import pytest

import hoistway
from hoistway.studies.round_trip import rtt
from lift_model.errors import BadInput
from lift_model.signals import UP

UNEQUAL = {"building.floor_height_m": [9.0] + [3.0, 5.0] * 6 + [3.0]}
STRAIGHT_BACK = {"control.return_home_after_s": 0}
EXPRESS = {"car.1-5.floors": [0, "8..14"]}


def test_the_cibse_example_to_six_figures(cibse):
    study = rtt(cibse, load=8.064)
    published = {
        "flight_s": 6.290858,
        "stops": 6.298226,
        "highest_floor": 12.907602,
        "rtt_s": 131.72259,
        "interval_s": 26.3445,
    }
    assert {key: study[key] for key in published} == pytest.approx(published, rel=1e-6)
    assert study["hc5"] == pytest.approx(91.829, abs=0.0005)
    assert study["method"] == "classical"


def test_the_detailed_form_is_the_formula_when_every_run_reaches_full_speed(campus):
    study = rtt(campus.changed({"doors.dwell_s": 0}), load=7)
    assert study["detailed_rtt_s"] == pytest.approx(study["rtt_s"])


def test_two_people_and_two_unequal_floors_by_hand(campus):
    layout = {"floors": 3, "floor_height_m": [10, 4], "population": {"1": 30, "2": 10}}
    doors = {"open_s": 1, "close_s": 1, "dwell_s": 3, "transfer_s": 2}
    motion = {"speed_m_s": 1, "accelerate_s": 0}
    study = rtt(campus.changed({"building": layout, "doors": doors, "motion": motion}), load=2)
    # Both to 1: 20 s running and two stops of 6 s. Both to 2: 28 s. One to each: stops of 6, 5, 5.
    assert study["rtt_s"] == pytest.approx(9 / 16 * 32 + 1 / 16 * 40 + 6 / 16 * 44)
    assert study["departures_from_formula"] == ["unequal floor heights", "unequal populations"]


@pytest.mark.parametrize(
    ("settings", "key"),
    [
        ({}, "rtt_s"),
        (UNEQUAL, "rtt_s"),
        (EXPRESS | {"building.population": {str(floor): 100 for floor in range(8, 15)}}, "rtt_s"),
        ({"building.population": {"2": 300, "3": 50, "9": 100, "14": 200}}, "rtt_s"),
        ({"doors.dwell_s": 4, "motion.speed_m_s": 6}, "detailed_rtt_s"),
    ],
    ids=["classical", "unequal floors", "express zone", "unequal populations", "fast, long dwell"],
)
def test_a_saturated_up_peak_takes_the_calculated_round_trip(cibse, settings, key):
    up_peak = {"traffic": {"per_hour": 3000, "minutes": 30, "mix": {"incoming": 1}}}
    building = cibse.changed(settings | up_peak | STRAIGHT_BACK)
    result = hoistway.simulate(building)
    round_trips_ms = []
    for car in range(5):
        loaded = [trip for trip in result.trips(car) if trip.direction == UP][1:-1]
        assert {trip.riders for trip in loaded} == {10}
        round_trips_ms += [b.started_ms - a.started_ms for a, b in pairwise(loaded)]
    assert result.summary["saturated"]
    assert fmean(round_trips_ms) / 1000 == pytest.approx(rtt(building, load=10)[key], rel=0.05)


def test_a_second_entrance_by_hand(campus):
    layout = {"floors": 3, "floor_height_m": 5, "entrances": [0, 1]}
    doors = {"open_s": 1, "close_s": 1, "dwell_s": 0, "transfer_s": 1}
    building = campus.changed({"building": layout, "doors": doors, "motion": {"per_floor_s": 5}})
    # Both from 0: 20 s running, two stops of 4 s. Both from 1: 10 s. One from each: 3 + 3 + 4 s.
    assert rtt(building, load=2)["rtt_s"] == pytest.approx(28 / 4 + 18 / 4 + 30 / 2)


def test_a_zone_is_calculated_with_its_own_cars_and_floors(cibse):
    zoned = cibse.changed({"car.1-2.floors": ["0..7"], "car.3-5.floors": [0, "7..14"]})
    low, high = rtt(zoned, zone=1), rtt(zoned, zone=2)
    assert (low["cars"], low["floors_served"], low["method"]) == (2, 7, "classical")
    assert (high["cars"], high["floors_served"], high["method"]) == (3, 7, "detailed")
    assert low["load"] == 8


@pytest.mark.parametrize(
    ("settings", "load", "message"),
    [
        ({"building.entrances": [2]}, None, "floor 0 is below an entrance"),
        ({"car.2.capacity": 20}, None, "the cars differ"),
        ({"car.2.floors": ["0..5"]}, None, "--zone, 1 is cars 1, 3, 4, 5; 2 is cars 2"),
        ({"cars.capacity": 1000}, None, "probably kilograms"),
        ({}, 11, "from 1 to 10 passengers"),
        ({}, float("nan"), "from 1 to 10 passengers"),
    ],
)
def test_what_cannot_be_calculated_is_refused(cibse, settings, load, message):
    with pytest.raises(BadInput, match=message):
        rtt(cibse.changed(settings), load)


def test_the_refusal_of_a_floor_below_the_entrance_gives_both_ways_out():
    with pytest.raises(BadInput) as refusal:
        rtt("erc")
    assert "give it no people in building.population" in str(refusal.value)
    assert "hoistway compare erc --template iso-office-up-peak --sweep" in str(refusal.value)
    assert rtt(hoistway.load("erc", {"building.population.3": 0}))["floors_served"] == 4
