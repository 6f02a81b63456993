"""The bundled scenarios, and those that the fuzzer once found."""

from functools import partial
from pathlib import Path

import pytest

from controller.dispatch import BUILT_IN
from hoistway.buildings import bundled, load
from hoistway.testing.runner import Outcome, run_scenario
from hoistway.testing.scenario import load_scenarios
from hoistway.testing.virtual_bench import VirtualBench
from lift_model.signals import Mode
from plant_sim.faults import FaultKind
from tests.verdicts import check_passed

BUNDLED = load_scenarios(["bundled"])
FOUND = load_scenarios([str(Path(__file__).parent / "found")])


def not_passed(scenarios, *how):
    verdicts = (run_scenario(scenario, *how) for scenario in scenarios)
    return {each.source: each.reason for each in verdicts if each.outcome is not Outcome.PASSED}


@pytest.mark.parametrize("scenario", BUNDLED + FOUND, ids=lambda each: Path(each.source).stem)
def test_it_passes(scenario):
    check_passed(run_scenario(scenario))


@pytest.mark.parametrize("dispatcher", sorted(BUILT_IN.keys() - {"collective", "destination"}))
def test_modes_and_faults_are_handled_under_any_dispatcher(dispatcher):
    scenarios = load_scenarios(["bundled"], {"control.dispatcher": dispatcher})
    chosen = [each for each in scenarios if each.source.startswith(("fault", "link", "mode-fire"))]
    assert not_passed(chosen) == {}


def test_they_pass_over_a_pseudo_terminal():
    assert not_passed(BUNDLED, partial(VirtualBench, link="serial")) == {}


def test_they_pass_over_a_broker(broker):
    assert not_passed(BUNDLED[::4], partial(VirtualBench, link=broker.url)) == {}


@pytest.mark.parametrize("name", bundled())
def test_they_pass_or_do_not_apply_in_every_bundled_building(name):
    reasons = not_passed(BUNDLED, VirtualBench, load(name))
    assert len(reasons) <= 5
    assert [each for each in reasons.values() if not each.startswith("It does not fit")] == []


def test_there_is_one_for_each_mode_and_each_fault():
    names = {scenario.source.replace("-", "_"): scenario for scenario in BUNDLED}
    for kind in FaultKind:
        assert kind in names[f"fault_{kind}"].needs
    assert {f"mode_{mode.name.lower()}" for mode in Mode} <= names.keys()
