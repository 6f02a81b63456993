"""Each rule of the gate refuses something that no other rule does."""

import ast
import inspect

import pytest

import hoistway
from controller import gate
from controller.context import Sensed
from lift_model.signals import (
    DOWN,
    NO_DIRECTION,
    NO_FLOOR,
    UP,
    Door,
    DoorAction,
    DoorPosition,
    Drive,
    HallButton,
    HallLamp,
    Phase,
)
from tests.watched import Watched

EXPRESS = hoistway.load("erc", {"car.1.floors": [3, 4, 5, 8], "traffic": None}).cars[0]
RUN, STOP, OPEN = Drive(0, UP, 5), Drive(0, NO_DIRECTION), Door(0, DoorAction.OPEN)

# What the car reports, what was let through before, and what must then be refused.
UNSAFE = {
    "running unlocked": ({"door": DoorPosition.AJAR}, [], RUN),
    "running while told to open": ({}, [OPEN], RUN),
    "running with stop pressed": ({"stop_pressed": True}, [], RUN),
    "running past a limit": ({"limits": {UP}}, [], RUN),
    "running with nowhere to stop": ({}, [], Drive(0, UP, NO_FLOOR)),
    "setting off overloaded": ({"overloaded": True}, [], RUN),
    "opening on the move": ({"phase": Phase.SLOWING}, [], OPEN),
    "opening while told to run": ({}, [RUN], OPEN),
    "opening between floors": ({"at_floor": False}, [], OPEN),
    "opening with no landing": ({"floor": 3}, [], OPEN),
    "something unknown": ({}, [], HallButton(0, 1, UP)),
}


def admits(gate_class, reported, before, output):
    sensed = Sensed(EXPRESS)
    safe = {"floor": 1, "at_floor": True, "phase": Phase.AT_REST, "door": DoorPosition.LOCKED}
    vars(sensed).update(safe | reported)
    return gate_class([sensed]).admit([*before, output]) == [*before, output]


def gates_with_one_rule_removed():
    def conditions(tree):
        return [
            node.value
            for node in ast.walk(tree)
            if isinstance(node, ast.Return) and isinstance(node.value, ast.BoolOp)
        ]

    source = inspect.getsource(gate)
    for which, condition in enumerate(conditions(ast.parse(source))):
        for rule in range(len(condition.values)):
            tree, mutant = ast.parse(source), {}
            removed = conditions(tree)[which].values.pop(rule)
            exec(compile(tree, "mutant", "exec"), mutant)
            yield ast.unparse(removed), mutant["Gate"]


@pytest.mark.parametrize("case", UNSAFE)
def test_the_gate_refuses(case):
    assert not admits(gate.Gate, *UNSAFE[case])


@pytest.mark.parametrize("output", [RUN, OPEN, HallLamp(0, 1, UP, True)])
def test_the_gate_admits_what_is_safe(output):
    assert admits(gate.Gate, {}, [], output)


def test_a_car_may_run_away_from_a_limit():
    assert admits(gate.Gate, {"limits": {DOWN}}, [], RUN)


@pytest.mark.parametrize("case", UNSAFE)
def test_stop_always_passes(case):
    assert admits(gate.Gate, *UNSAFE[case][:2], STOP)


def test_removing_any_one_rule_lets_something_unsafe_through():
    mutants = dict(gates_with_one_rule_removed())
    survivors = [
        rule
        for rule, mutant in mutants.items()
        if not any(admits(mutant, *case) for case in UNSAFE.values())
    ]
    assert (len(mutants), survivors) == (10, [])


def test_the_gate_stops_logic_that_has_gone_wrong():
    lift = Watched()
    lift.press_hall(4, "up")
    lift.run_until(5)
    lift.controller.cars[0].motion.start(UP, 5)
    lift.run_until(8)
    assert lift.starts() == []
    assert lift.controller.gate.refusals > 0
