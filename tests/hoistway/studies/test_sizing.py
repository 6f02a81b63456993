from itertools import product

import pytest

import hoistway
from hoistway.studies.candidates import Lifts, usual_capacities, usual_speeds
from hoistway.studies.findings import findings
from hoistway.studies.sizing import size
from lift_model.errors import BadInput
from lift_model.signals import DOWN, UP

SMALL = {"building.floors": 9, "building.population": 25, "traffic.template": "iso-office-up-peak"}
CHOICES = {"capacities": [3, 5, 10], "speeds": [0.5, 1.0, 2.5], "runs": 2, "workers": 1}


def lifts(design):
    return Lifts(design["cars"], design["capacity"], design["speed_m_s"])


def test_the_answer_is_the_first_to_pass_when_everything_is_tried(cibse):
    building = cibse.changed(SMALL)

    def passes(candidate):
        runs = [
            hoistway.simulate(candidate.installed_in(building), dispatcher="eta", seed=n)
            for n in (1, 2)
        ]
        return sum(run.summary["iso_wait_s"]["mean"] for run in runs) / 2 <= 30

    everything = map(Lifts._make, product([1, 2, 3, 4], CHOICES["capacities"], CHOICES["speeds"]))
    study = size(building, **CHOICES)
    chosen = lifts(study["chosen"])
    assert chosen == next(filter(passes, everything))
    assert lifts(study["runners_up"][0]) == (chosen.cars - 1, 10, 2.5)
    for runner_up in study["runners_up"]:
        assert lifts(runner_up) < chosen
        assert runner_up["why_not"].startswith(("mean wait", "saturated"))


def test_it_assumes_eta_and_says_so_unless_told_otherwise(cibse):
    assumed = size(cibse.changed(SMALL), **CHOICES)
    told = size(cibse.changed(SMALL), dispatcher="collective", **CHOICES)
    assert findings(assumed)[-1].startswith("This assumes the eta dispatcher")
    assert findings(told)[-1] == "This is for the collective dispatcher."


def test_bco_also_limits_the_time_to_destination(cibse):
    # Cars wait at the entrance, where most people come, but the mean ride of 17 m takes 117 s.
    building = cibse.changed(SMALL | {"control.return_home_after_s": 0})
    slow = CHOICES | {"capacities": [10], "speeds": [0.15], "max_cars": 12}
    study = size(building, template="bco-up-peak", demand=3, **slow)
    assert study["chosen"] is None
    [best] = study["runners_up"]
    assert best["cars"] == 12
    assert best["why_not"].startswith("mean time to destination")


def test_a_new_speed_keeps_the_acceleration_of_a_timed_motion(campus):
    car = Lifts(3, 8, 2.0).installed_in(campus.changed({"motion.down.per_floor_s": 7})).cars[2]
    # 3.5 m in 5 s is 0.7 m/s, gathered in twice the 2 s that it adds to a run.
    assert (car.drive[UP].speed_m_s, car.drive[UP].acceleration_m_s2) == (2, pytest.approx(0.175))
    assert car.drive[DOWN].speed_m_s == 2


def test_the_usual_choices_suit_the_building(cibse):
    kinds = {"person": {"share": 9, "size": 75}, "bed": {"share": 1, "size": 700}}
    in_kilograms = cibse.changed({"cars.capacity": 1000, "traffic.kinds": kinds})
    assert usual_capacities(in_kilograms) == [700, 750, 975, 1275, 1575]
    # At 0.8 m/s², 4 m/s takes 20 m to gain and lose, and 5 m/s over half of the 54 m.
    assert usual_speeds(cibse)[-1] == 4


@pytest.mark.parametrize(
    ("settings", "options", "message"),
    [
        ({}, {"template": "down-peak"}, "sets no criteria"),
        ({"building.population": None}, {}, "needs building.population"),
        ({"car.1.capacity": 20}, {}, "one group of like cars"),
        ({}, {"dispatcher": "etta"}, "etta"),
        ({}, {"capacities": [630, 1000]}, "probably kilograms"),
        ({}, {"runs": 1}, "needs from 2"),
    ],
)
def test_what_cannot_be_sized_is_refused(cibse, settings, options, message):
    with pytest.raises(BadInput, match=message):
        size(cibse.changed(settings), **options)
