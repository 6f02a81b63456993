"""`hoistway test` on a user's own files. In four-floors, a run of n floors takes 3n + 1 s."""

import json
from contextlib import suppress
from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hoistway.testing.bench import Need
from hoistway.testing.runner import Outcome, run_scenario
from hoistway.testing.scenario import load_scenarios, read_scenario
from hoistway.testing.virtual_bench import VirtualBench
from hoistway.testing.vocabulary import ACTIONS, CONDITIONS
from lift_model.errors import BadInput

PRESS = '{ do = "press_car", floor = 2 }'


def write(*steps, top="", name="mine.toml"):
    Path(name).write_text(f"{top}\nsteps = [{', '.join(steps)}]\n", encoding="utf-8")
    return name


@pytest.mark.parametrize(("within_s", "status"), [(9, 0), (8.999, 1)])
def test_a_deadline_is_exact(command, within_s, status):
    # 7 s for two floors, and 2 s for the door.
    file = write(PRESS, f'{{ expect = "door_open", floor = 2, within_s = {within_s} }}')
    assert command("test", file).status == status


def test_a_failure_shows_the_step_the_timeline_and_the_state(command):
    ran = command("test", write(PRESS, '{ never = "door_opening", for_s = 20 }'))
    assert "Step 2: Expected no door_opening() for 20 s from 0.000 s, but at 7.000 s" in ran.out
    assert "0.000 s  test        press_car(floor=2)" in ran.out
    assert "0.000 s  controller  car 1 drive up to 2" in ran.out
    assert "Car 1 is at floor 2, door opening" in ran.out


@pytest.mark.parametrize(("for_s", "status"), [(2.999, 0), (3.001, 1)])
def test_keep_fails_as_soon_as_the_condition_ends(command, for_s, status):
    keep = f'{{ keep = "door_open", for_s = {for_s} }}'
    assert command("test", write(PRESS, '{ expect = "door_open" }', keep)).status == status


def test_a_fault_comes_at_its_time_or_on_its_condition(command):
    stall = '{ do = "inject", fault = "motor_stalled", %s }'
    rest = '{ expect = "at_rest", at_s = 1 }', '{ expect = "delivered", after_s = 1 }', PRESS
    fail = '{ expect = "at", floor = 2, within_s = 0 }'
    # After 0.5 m of gathering speed in the first second, it makes 1 m a second.
    timed = command("test", write(PRESS, stall % "at_s = 2", *rest, fail))
    assert "Car 1 is 1.50 m" in timed.out
    on_passing = stall % 'when = { is = "passes", floor = 1 }'
    assert "0.10 m above floor 1" in command("test", write(PRESS, on_passing, *rest, fail)).out


def test_an_action_that_never_comes_fails(command):
    ran = command("test", write('{ do = "reset", when = { is = "moving" } }'))
    assert ran.status == 1
    assert "still waiting for moving()" in ran.out


def test_a_violation_fails_unless_it_is_tolerated(command):
    # A slipping rope, with the sensor sticking just as the car would have reached it.
    steps = (
        '{ do = "inject", fault = "motor_slipping" }',
        '{ do = "press_car", floor = 1 }',
        '{ do = "inject", fault = "sensor_stuck", floor = 1, at_s = 1.5 }',
        '{ expect = "door_open" }',
    )
    assert "Car 1 opened between floors" in command("test", write(*steps)).out
    tolerant = write(*steps, top='tolerate = ["opened_between_floors", "call_dropped"]')
    assert command("test", tolerant).status == 0


def test_a_crash_fails_one_scenario_and_the_rest_still_run(command):
    crashes = "tests.hoistway.testing.faulty_dispatchers:Crashes"
    ran = command("test", "mode-normal", "link-cut", "--dispatcher", crashes)
    assert "crashed with ZeroDivisionError in faulty_dispatchers.py" in ran.out
    assert ran.out.endswith("1 passed, 1 failed.\n")


def test_json_and_junit_tell_the_same_verdicts(command):
    ride = '{ do = "add_passenger", origin = 1, destination = 2 }', '{ expect = "delivered" }'
    write(*ride, name="a.toml")
    write('{ expect = "moving", within_s = 1 }', top=r'name = "<b>&\u0007é"', name="b.toml")
    write(PRESS, top='needs = ["clears_both_ways"]', name="c.toml")
    ran = command("test", ".", "--json", "--junit", "out/junit.xml")
    result = json.loads(ran.out)
    assert (ran.status, result["passed"], result["failed"], result["not_applicable"]) == (1,) * 4
    assert result["scenarios"][0]["waits"]["mean"] == 4 + 2
    suite = ElementTree.parse("out/junit.xml").find("testsuite")
    assert [suite.get(key) for key in ("tests", "failures", "skipped")] == ["3", "1", "1"]
    assert [case.get("name") for case in suite] == ["a", "<b>&\ufffdé", "c"]
    assert "Car 1 is at floor 0" in suite[1].find("failure").text


def test_testing_nothing_is_not_a_pass(command):
    ran = command("test", write(PRESS, top='needs = ["clears_both_ways"]'))
    assert (ran.status, ran.err) == (1, "No scenario could run here, so nothing was tested.\n")


def test_a_building_is_found_beside_its_scenario(command):
    Path("lifts").mkdir()
    Path("lifts/shop.toml").write_text('building.floors = ["G", "M"]\nmotion.per_floor_s = 3')
    steps = '{ do = "press_car", floor = "m" }', '{ expect = "at", floor = "M", within_s = 3 }'
    write(*steps, top='building = "shop.toml"', name="lifts/up.toml")
    assert command("test", "lifts").out.endswith("1 passed.\n")
    ran = command("test", "mode-normal", "--building", "lifts/shop.toml")
    assert "it needs 4 floors, and there are 2" in ran.out


def test_needs_come_from_the_steps():
    [scenario] = load_scenarios(["mode-fault"])
    assert scenario.needs == {Need.SEVERAL_CARS, Need.ANY_START, Need.STATUS, "motor_stalled"}
    [scenario] = load_scenarios(["link-cut"])
    verdict = run_scenario(scenario, lambda building: VirtualBench(building, wire=False))
    assert verdict.outcome is Outcome.NOT_APPLICABLE
    assert verdict.reason == "This bench lacks link_faults."


def test_twice_notices_runs_that_differ():
    [scenario] = load_scenarios(["pitfall-runs-differ"])
    dwells = iter([3.0, 3.001])

    def drifting(building):
        return VirtualBench(building.changed({"doors.dwell_s": next(dwells)}))

    assert run_scenario(scenario, drifting).reason == "A second run differed from the first."


@pytest.mark.parametrize(
    ("top", "step", "message"),
    [
        (
            "",
            '{ do = "pres_car", floor = 2 }',
            'step 2: do is "pres_car". Did you mean "press_car"',
        ),
        ("", '{ do = "press_car", flor = 2 }', 'press_car has no key flor. Did you mean "floor"?'),
        ("", '{ do = "press_car" }', "step 2: floor is missing."),
        ("", '{ do = "press_car", floor = 9 }', 'is "9", but the floors are 0, 1, 2, 3.'),
        ("", '{ do = "press_hall", floor = 3, direction = "up" }', "Floor 3 has no up button."),
        ("", '{ expect = "moving", car = 2 }', "car is 2, but there is only car 1."),
        ("", '{ expect = "moving", within_s = -1 }', "within_s is -1, but it should be greater"),
        ("", '{ keep = "moving" }', "for_s is missing."),
        ("", "{ floor = 2 }", "a step has exactly one of do, expect, keep, never."),
        ("", '{ do = "inject", fault = "sensor_dead" }', "sensor_dead needs a floor."),
        ("", '{ do = "inject", fault = "jammed" }', 'Did you mean "door_jammed"?'),
        ("", '{ do = "reset", when = { floor = 1 } }', "step 2, when: is is missing."),
        ("", '{ do = "spoil_link", drop = 10 }', "drop is 10, but it should be less than"),
        ("", '{ do = "add_passenger", origin = 0, destination = 1, size = 1e308 }', "size is 1e"),
        ("format = 2", PRESS, "has format 2, and this release reads up to 1."),
        ("start = [4]", PRESS, "start needs a place for each car, from 0 to 3."),
        ("set.doors.dwel_s = 1", PRESS, 'unknown key doors.dwel_s. Did you mean "dwell_s"?'),
        ('needs = ["lamp"]', PRESS, 'Did you mean "lamps"?'),
    ],
)
def test_a_mistake_is_named_before_anything_runs(command, top, step, message):
    ran = command("test", "mode-normal", write(PRESS, step, top=top))
    assert (ran.status, ran.out) == (2, "")
    assert ran.err.startswith("mine.toml")
    assert message in ran.err


VALUES = st.sampled_from(
    [-1, 0, 1, 2, 10**30, 0.5, 1e308, float("nan"), True, "", "up", "stop", "sensor_dead", [1], {}]
)


@given(st.data())
def test_any_step_runs_or_is_refused_in_words(data):
    verb = data.draw(st.sampled_from(["do", "expect"]))
    word = data.draw(st.sampled_from(list((ACTIONS if verb == "do" else CONDITIONS).values())))
    keys = data.draw(
        st.fixed_dictionaries({}, optional=dict.fromkeys(word.keys.model_fields, VALUES))
    )
    with suppress(BadInput):
        scenario = read_scenario({"steps": [{verb: word.name, **keys}]}, "drawn")
        assert scenario.needs is not None
        assert "crashed" not in run_scenario(scenario).reason
