from random import Random

import pytest

import hoistway
from hoistway.studies.comparison import compare
from hoistway.studies.demand_sweep import sweep
from hoistway.studies.findings import findings
from hoistway.studies.intervals import covers, interval
from hoistway.studies.round_trip import rtt
from lift_model.errors import BadInput
from tests.hoistway.studies.known_answer import coverage

QUICKLY = {"runs": 3, "workers": 1}


def sentences(study):
    return " ".join(finding for finding in findings(study) if isinstance(finding, str))


def test_students_interval_by_hand():
    # The mean is 3, its standard error 0.7071, and t for 4 degrees of freedom 2.776.
    assert interval([1, 2, 3, 4, 5]) == pytest.approx(
        {"mean": 3, "low": 1.0368, "high": 4.9632}, abs=1e-4
    )


def test_intervals_cover_a_known_mean_95_times_in_100():
    random = Random(1)
    samples = ([random.gauss(20, 4) for _ in range(5)] for _ in range(4000))
    assert sum(covers(interval(each), 20) for each in samples) / 4000 == pytest.approx(
        0.95, abs=0.01
    )


def test_simulated_differences_cover_a_known_answer_about_95_times_in_100():
    assert 0.91 <= coverage(studies=200) <= 0.985


def test_a_study_is_the_mean_of_the_runs_that_simulate_gives(campus):
    building = campus.changed({"traffic.template": "iso-hotel"})
    study = compare(building, cars=[2, 3], seed=7, **QUICKLY)
    for option in study["options"]:
        lifts = building.changed({"cars.count": option["cars"]})
        waits = [hoistway.simulate(lifts, seed=n).summary["iso_wait_s"]["mean"] for n in (7, 8, 9)]
        assert option["iso_wait_s"]["mean"] == pytest.approx(sum(waits) / 3)


def test_a_real_difference_is_significant_and_none_is_not(campus):
    unused_room = campus.changed({"name": "Roomy", "cars.capacity": 20})
    more_cars = campus.changed({"name": "Four", "cars.count": 4})
    study = compare([campus, unused_room, more_cars], runs=5, workers=1)
    roomy, four = (each["iso_wait_s"] for each in study["differences"])
    assert roomy == {"mean": 0, "low": 0, "high": 0, "significant": False}
    assert four["significant"]
    assert four["high"] < 0
    assert "Roomy: the difference in wait from Campus, 6 floors is not significant" in sentences(
        study
    )


def test_another_building_carries_the_first_ones_passengers_by_label(campus):
    basement = {"building.floors": ["B", 0, 1, 2, 3, 4, 5], "traffic.per_hour": 900}
    study = compare([campus, campus.changed(basement)], **QUICKLY)
    assert study["differences"][0]["total_s"]["mean"] == 0
    with pytest.raises(BadInput, match='passengers is "5", but the floors are'):
        compare([campus, campus.changed({"building.floors": 5})], **QUICKLY)


def test_a_list_of_trips_has_no_interval_but_surveyed_counts_do(campus, tmp_path):
    path = tmp_path / "people.csv"
    path.write_text("time,from,to\n0,0,5\n9,1,0\n")
    study = compare(campus, cars=[1, 2], passengers=path, **QUICKLY)
    change = study["differences"][0]["iso_wait_s"]
    assert (study["seeds"], change["low"], change["significant"]) == ([1], None, False)
    path.write_text("time,from,to,count\n0,0,5,9\n300,3,0,9\n")
    change = compare(campus, cars=[1, 2], passengers=path, **QUICKLY)["differences"][0]["wait_s"]
    assert change["low"] < change["mean"] < change["high"]


def test_a_saturated_design_shows_no_mean_and_no_difference(campus):
    study = compare(campus.changed({"traffic.per_hour": 900}), cars=[1, 4], **QUICKLY)
    assert [option["saturated"] for option in study["options"]] == [True, False]
    assert not study["differences"][0]["iso_wait_s"]["significant"]
    assert findings(study)[0].rows[0] == ["1 car"] + ["saturated"] * 4


def test_a_sweep_finds_the_capacity_that_the_round_trip_predicts(cibse):
    building = cibse.changed(
        {"traffic.template": "iso-office-up-peak", "control.return_home_after_s": 0}
    )
    [curve] = sweep(building, demands=[4], **QUICKLY)["options"]
    calculated = rtt(building, load=10)["hc5_percent"]
    assert curve["handling_capacity_percent"] == pytest.approx(calculated, rel=0.06)
    assert curve["saturated_from_percent"] < 1.05 * curve["handling_capacity_percent"]
    assert curve["points"][0]["demand_percent"] == 4
    assert curve["points"][-1]["saturated"]


def test_an_empty_list_of_passengers_is_not_taken_for_the_buildings_traffic():
    with pytest.raises(BadInput, match="nobody arrived"):
        compare("erc", cars=[1, 2], passengers=[], workers=1)
