import json
import tomllib
from dataclasses import replace
from pathlib import Path

import pytest

from controller.dispatch import BUILT_IN
from hoistway.testing.fuzz.case import NEED_A_WIRE, Venue, draw
from hoistway.testing.runner import perform
from hoistway.testing.scenario import read_scenario
from hoistway.testing.virtual_bench import VirtualBench
from hoistway.testing.vocabulary import ACTIONS
from lift_model.building import Building
from lift_model.signals import Door, DoorAction, DoorPosition, Mode
from plant_sim.faults import FaultKind

FORGETFUL = "tests.hoistway.testing.faulty_dispatchers:ForgetsTheTop"
SEEDS = range(1, 501)


@pytest.mark.parametrize("first", range(5))
def test_no_seed_breaks_a_rule_or_loses_a_call(first):
    failures = {seed: draw(seed).run() for seed in SEEDS[first::5]}
    assert {seed: failure.reason for seed, failure in failures.items() if failure} == {}


def test_those_seeds_try_everything():
    cases = [draw(seed) for seed in SEEDS]
    steps = [step for case in cases for step in case.tables()["steps"]]
    assert {step.get("do") for step in steps} >= ACTIONS.keys()
    assert {step.get("fault") for step in steps} >= set(FaultKind)
    assert {step.get("key") for step in steps} >= {"stop", "independent", "out_of_service"}
    assert {key for step in steps for key in step} >= ACTIONS["spoil_link"].keys.model_fields.keys()
    buildings = [Building(case.building) for case in cases]
    assert {each.control.dispatcher for each in buildings} == BUILT_IN.keys()
    assert sum(len(each.zones) > 1 for each in buildings) > 50
    assert sum(len({car.capacity for car in each.cars}) > 1 for each in buildings) > 50


def test_a_recalled_car_opens_only_at_its_fire_floor():
    cases = [case for case in map(draw, SEEDS) if "'fire_recall'" in repr(case.steps)]
    openings = []
    for case in cases:
        # Without a wire, the plant hears each output while the controller still has that state.
        steps = [step for step in case.steps if step["do"] not in NEED_A_WIRE]
        scenario = read_scenario(replace(case, steps=steps).tables(), "drawn")
        bench = VirtualBench(scenario.building, wire=False)

        def watch(now_ms, inputs, outputs, bench=bench):
            for car in bench.control.controller.cars:
                is_locked = car.sensed.door is DoorPosition.LOCKED and not car.sensed.overloaded
                opens = Door(car.index, DoorAction.OPEN) in outputs and is_locked
                if opens and car.mode is Mode.FIRE_RECALL:
                    openings.append(car.floor == car.errand.floor)

        bench.observe(watch)
        perform(scenario, bench)
    assert len(openings) > 100
    assert all(openings)


def test_a_saved_seed_is_the_same_scenario():
    for case in map(draw, SEEDS[:40]):
        assert tomllib.loads(case.as_toml()) == case.tables() == draw(case.seed).tables()


def test_a_failure_prints_its_seed_and_saves_a_shrunk_scenario(command):
    ran = command("fuzz", "four-floors", "--seeds", 10, "--dispatcher", FORGETFUL, "--json")
    failure = json.loads(ran.out)["failures"][0]
    assert (ran.status, failure["scenario"]) == (1, f"fuzz-{failure['seeds'][0]}.toml")
    saved = tomllib.loads(Path(failure["scenario"]).read_text())
    [step] = [step for step in saved["steps"] if "at_s" in step]
    assert step.get("origin", step.get("floor")) == 3
    assert command("test", failure["scenario"]).status == 1
    again = command("fuzz", "four-floors", "--seed", failure["seeds"][0], "--seeds", 1)
    assert (again.status, again.out) == (0, "1 of 1 seeds passed.\n")


def test_several_processes_find_the_same_seeds(command):
    arguments = "fuzz", "four-floors", "--seeds", 12, "--dispatcher", FORGETFUL, "--workers"
    alone = command(*arguments, 1)
    assert "more failed in the same way" in alone.out
    assert command(*arguments, 2) == alone


@pytest.mark.parametrize("building", ["erc", "office", "uno-dc", "mega-stepper", "ttk4145"])
def test_the_bundled_buildings_pass(command, building):
    assert command("fuzz", building, "--seeds", 10).out == "10 of 10 seeds passed.\n"


def test_random_buildings_take_the_keys_that_are_set():
    venue = Venue(None, {"cars.count": 1, "building.floors": 3, "doors.nudge": False})
    buildings = [Building(draw(seed, venue).building) for seed in SEEDS[:30]]
    assert {(len(b.cars), b.floors.count, b.doors.nudge) for b in buildings} == {(1, 3, False)}


@pytest.mark.parametrize("labels", [[1, 2, 3], ["B1", "G", 1, 2, 3]])
def test_random_buildings_take_floors_by_their_labels(labels):
    venue = Venue(None, {"building.floors": labels})
    drawn = {Building(draw(seed, venue).building).floors.labels for seed in SEEDS[:30]}
    assert drawn == {tuple(map(str, labels))}
