"""The `lift` fixture, as a user's own project gets it."""

import subprocess
import sys

import pytest

from hoistway.testing.lift import Failure
from lift_model.errors import BadInput

EXAMPLE = """
def test_a_call_ahead_joins_a_dynamic_trip(lift):
    lift.press_car(8)
    lift.press_hall(7, "up")
    lift.run_until(lift.passes(5))
    lift.press_hall(6, "up")
    lift.run_until_idle()
    assert lift.stops == [6, 7, 8]
"""


@pytest.fixture
def project(pytester, monkeypatch):
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")

    def run(source, *options):
        pytester.makepyfile(source)
        return pytester.runpytest("-p", "hoistway.testing.plugin", *options)

    return run


@pytest.mark.parametrize("link", ["memory", "serial", "mqtt"])
def test_one_option_moves_the_example_to_another_link(project, link, request):
    link = request.getfixturevalue("broker").url if link == "mqtt" else link
    project(EXAMPLE, f"--lift-link={link}").assert_outcomes(passed=1)


def test_a_link_that_does_not_exist_is_named(project):
    ran = project(EXAMPLE, "--lift-link=pigeon")
    ran.assert_outcomes(errors=1)
    ran.stdout.fnmatch_lines(['*link is memory, serial or mqtt://HOST:PORT, not "pigeon"*'])


def test_a_failed_assertion_comes_with_the_timeline(project):
    ran = project(EXAMPLE.replace("[6, 7, 8]", "[7, 8]"))
    ran.assert_outcomes(failed=1)
    ran.stdout.fnmatch_lines(["*Lift timeline*", "*controller  car 1 drive up to 6"])


def test_what_is_left_undone_fails_the_test_itself(project):
    project("def test_it(lift): lift.when(lift.moving(), lift.reset)").assert_outcomes(failed=1)


def test_a_misspelt_marker_key_is_named(project):
    ran = project("import pytest\n@pytest.mark.lift(car=2)\ndef test_it(lift): pass")
    ran.assert_outcomes(errors=1)
    ran.stdout.fnmatch_lines(['*The lift marker has no "car". Did you mean "cars"?*'])


def test_another_building_is_one_option(project):
    source = "def test_it(lift): assert len(lift.building.cars) == 6"
    project(source, "--lift-building=office").assert_outcomes(passed=1)


def test_the_plugin_imports_nothing_of_ours_until_it_is_used():
    code = "import sys, hoistway.testing.plugin; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"pydantic", "msgspec", "lift_model", "controller"} & set(modules)


@pytest.mark.lift(set={"control.trip_plan": "locked"})
def test_a_call_ahead_waits_for_the_end_of_a_locked_trip(lift):
    lift.press_car(8)
    lift.run_until(lift.passes(5))
    lift.press_hall(6, "up")
    lift.run_until_idle()
    assert lift.stops == [8, 6]


@pytest.mark.parametrize("again", range(2))
def test_each_test_starts_afresh(lift, again):
    assert (lift.now_s, lift.stops) == (0, [])
    assert lift.at(4)
    assert not lift.moving()
    lift.add_passenger(4, 6)
    lift.run_until(lift.delivered())
    # Open 3, dwell 4, close 3, two floors 14, open 3 and step out 1.2.
    assert lift.now_s == 28.2
    assert lift.result.summary["wait_s"]["mean"] == 3


@pytest.mark.lift("four-floors", cars=2, start=[3, 0])
def test_the_marker_places_the_cars(lift):
    lift.press_hall(2, "down")
    lift.run_until_idle()
    assert (lift.stops_of(1), lift.stops_of(2)) == ([2], [])


def test_a_wait_that_never_ends_fails_with_its_deadline(lift):
    with pytest.raises(Failure, match=r"Expected passes\(floor=5\) within 120 s"):
        lift.run_until(lift.passes(5))
    assert lift.now_s == 120


def test_arguments_are_checked_as_in_a_file(lift):
    with pytest.raises(BadInput, match='press_door: button is "shut"'):
        lift.press_door("shut")


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda lift: lift.run_until(lift.stops == [8]), "lambda"),
        (lambda lift: lift.keep(lift.stops == [], for_s=5), "lambda"),
        (lambda lift: lift.never(lift.stops == [8], for_s=5), "lambda"),
        (lambda lift: lift.when(lift.stops == [8], lift.reset), "lambda"),
        (lambda lift: lift.run_until("idle"), "lambda"),
        (lambda lift: lift.run_until(lift.stops), "lambda"),
        (lambda lift: lift.when(lift.moving(), lift.reset()), "lambda: lift.reset"),
        (lambda lift: lift.run_until(float("nan")), "finite"),
        (lambda lift: lift.run_until(lift.moving(), within_s=float("inf")), "finite"),
    ],
)
def test_a_wait_that_could_test_nothing_is_refused(lift, mistake, message):
    with pytest.raises(BadInput, match=message):
        mistake(lift)


def test_a_function_that_was_never_to_hold_fails_in_plain_words(lift):
    with pytest.raises(AssertionError, match="Expected the condition not to hold for 5 s from"):
        lift.never(lambda: lift.stops == [], for_s=5)


def test_a_press_made_while_the_controller_is_dead_is_served(lift):
    lift.kill_controller()
    lift.wait(1)
    lift.press_car(6)
    lift.never(lift.moving(), for_s=10)
    lift.restart_controller()
    lift.run_until_idle()
    assert lift.stops == [6]
