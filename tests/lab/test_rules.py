"""The course's scenarios tell right controllers from wrong ones, rule by rule."""

from itertools import count

import pytest

import hoistway
from hoistway.testing.bench import Need
from hoistway.testing.lift import Lift
from hoistway.testing.runner import Outcome, run_scenario
from hoistway.testing.scenario import load_scenarios
from lift_model.signals import NO_FLOOR
from plant_sim.monitors import Rule
from tests.lab.student import Student
from tests.lab.virtual import Ours, Students, VirtualLab
from tests.verdicts import check_passed

SCENARIOS = {each.source.removeprefix("ttk4145/"): each for each in load_scenarios(["ttk4145"])}
GROUP = (Need.CLEARS_ONE_WAY, Need.SEVERAL_CARS)


def ours(building):
    return VirtualLab(building, Ours(building), GROUP)


def students(flaw, folder, can=(Need.CLEARS_ONE_WAY,)):
    runs = count()

    def make_bench(building):
        run = next(runs)
        each = Students(lambda send, car: Student(send, folder / f"{run}-{car}", flaw))
        return VirtualLab(building, each, can)

    return make_bench


def failures(make_bench):
    verdicts = {name: run_scenario(each, make_bench) for name, each in SCENARIOS.items()}
    return {name: each for name, each in verdicts.items() if each.outcome is Outcome.FAILED}


@pytest.mark.parametrize("name", sorted(SCENARIOS.keys() - {"clears-both"}))
def test_our_controller_keeps_each_rule(name):
    check_passed(run_scenario(SCENARIOS[name], ours))


@pytest.mark.parametrize(
    ("flaw", "broken", "why"),
    [
        ("none", [], ""),
        ("ignores-obstruction", ["obstruction"], "door_open() to hold for 8 s"),
        ("drops-calls", ["every-call"], "put out a lamp without answering"),
        ("overruns-the-top", ["end-floors"], "into the buffer at floor 3"),
        ("clears-both", ["clears-one"], "hall_lamp"),
        ("forgets-in-a-crash", ["crash-car-call", "crash-hall-call"], "put out a lamp"),
    ],
)
def test_a_flawed_controller_fails_exactly_the_rule_that_it_breaks(flaw, broken, why, tmp_path):
    failed = failures(students(flaw, tmp_path))
    assert sorted(failed) == broken
    assert all(why in verdict.reason and verdict.timeline for verdict in failed.values())


def test_a_door_that_is_open_for_two_seconds_fails(tmp_path):
    verdict = run_scenario(SCENARIOS["door-time"], students("hurries-the-door", tmp_path))
    assert "door_open() to hold for 2.7 s" in verdict.reason


@pytest.mark.parametrize(("flaw", "broken"), [("clears-both", []), ("none", ["clears-both"])])
def test_where_a_course_clears_both_calls_the_verdicts_swap(flaw, broken, tmp_path):
    assert sorted(failures(students(flaw, tmp_path, [Need.CLEARS_BOTH_WAYS]))) == broken


def test_lifts_that_do_not_share_their_hall_calls_are_found_out(tmp_path):
    verdict = run_scenario(SCENARIOS["group-lamps"], students("none", tmp_path, GROUP))
    assert verdict.kind == Rule.LAMPS_DISAGREE.name.lower()


def test_a_message_that_would_hang_the_simulator_fails_and_is_quoted(tmp_path):
    verdict = run_scenario(SCENARIOS["door-time"], students("counts-from-one", tmp_path))
    assert "2 2 4 0: the floors are 0 to 3" in verdict.reason


@pytest.mark.parametrize("place", [0, 0.09, 0.11, 0.5, 1, 1.5, 2.89, 2.91, 3])
@pytest.mark.parametrize("floor", [0, 3])
def test_our_controller_starts_from_anywhere_with_a_call_waiting(place, floor):
    with Lift(ours(hoistway.load("ttk4145")), start=[place]) as lift:
        lift.press_car(floor)
        lift.run_until(lift.door_open(floor), within_s=11)


def test_our_controller_turns_back_from_below_the_lowest_sensor():
    bench = ours(hoistway.load("ttk4145"))
    motor = bench.plant.cars[0].motor
    motor.place(motor.shaft.buffers_m[-1])
    assert motor.floor == NO_FLOOR
    with Lift(bench) as lift:
        lift.press_car(1)
        lift.run_until(lift.door_open(1), within_s=10)


def test_an_obstructed_door_stays_open_through_a_crash():
    with Lift(ours(hoistway.load("ttk4145"))) as lift:
        lift.press_car(0)
        lift.run_until(lift.door_open(0))
        lift.inject("door_obstructed")
        lift.press_car(2)
        lift.wait(1)
        lift.restart_controller()
        lift.keep(lift.door_open(0), for_s=10)
        lift.clear("door_obstructed")
        lift.run_until(lift.door_open(2), within_s=10)


def test_the_door_does_not_blink_when_a_rider_turns_the_car_round():
    with Lift(ours(hoistway.load("ttk4145"))) as lift:
        lift.press_hall(2, "up")
        lift.press_hall(2, "down")
        lift.run_until(lift.door_open(2))
        lift.press_car(0)
        lift.keep(lift.door_open(2), for_s=5.9)
        lift.run_until(lift.moving("down"), within_s=0.3)
        assert lift.stops == [2]


def test_a_crowd_is_carried_though_the_door_closes_on_slow_people():
    building = hoistway.load("ttk4145", {"cars.count": 2, "cars.capacity": 3})
    with Lift(ours(building)) as lift:
        for person in range(24):
            origin = person % 4
            lift.add_passenger(origin, (origin + 1 + person % 3) % 4, at_s=person, transfer_s=2)
        lift.run_until_idle(within_s=400)
    assert lift.result.summary["served"] == 24
