"""Each monitor fires for a controller that breaks its rule, and for no other."""

import pytest

import hoistway
from lift_model.signals import (
    DOWN,
    NEVER,
    NO_DIRECTION,
    UP,
    CarLamp,
    Door,
    DoorAction,
    Drive,
    FireKey,
    HallLamp,
    Lantern,
    Recall,
)
from plant_sim.faults import Fault, FaultKind
from plant_sim.monitors import Rule
from tests.watched import Watched

OPEN, CLOSE = Door(0, DoorAction.OPEN), Door(0, DoorAction.CLOSE)


class Scripted:
    """A controller that sends these outputs at these seconds, whatever it is told."""

    def __init__(self, script):
        self._script = {round(1000 * at_s): outputs for at_s, outputs in script.items()}

    @property
    def wake_ms(self):
        return min(self._script, default=NEVER)

    def step(self, now_ms, inputs):
        return self._script.pop(now_ms, [])


def rules_broken(script, prepare=lambda lift: None):
    lift = Watched()
    lift.far_end = Scripted(script)
    prepare(lift)
    lift.run_until(100)
    return [violation.rule for violation in lift.plant.monitors.violations]


@pytest.mark.parametrize(
    ("script", "rule"),
    [
        ({0: [OPEN], 4: [CLOSE], 6: [Drive(0, UP, 2)]}, Rule.MOVED_UNLOCKED),
        ({0: [Drive(0, UP, 3)], 7: [OPEN]}, Rule.OPENED_BETWEEN_FLOORS),
        ({0: [Drive(0, UP, 3)], 5: [Drive(0, NO_DIRECTION), OPEN]}, Rule.OPENED_BETWEEN_FLOORS),
        ({0: [Drive(0, DOWN)]}, Rule.OVERTRAVEL),
        ({0: [HallLamp(0, 3, UP, True)], 5: [HallLamp(0, 3, UP, False)]}, Rule.CALL_DROPPED),
        ({0: [CarLamp(0, 3, True)], 5: [CarLamp(0, 3, False)]}, Rule.CALL_DROPPED),
    ],
)
def test_a_wrong_command_is_obeyed_and_counted(script, rule):
    assert rules_broken(script) == [rule]


def test_a_proper_trip_breaks_nothing():
    lit, out = CarLamp(0, 2, True), CarLamp(0, 2, False)
    assert rules_broken({0: [lit, Drive(0, UP, 2)], 9: [out, OPEN], 16: [CLOSE]}) == []


def test_setting_off_overloaded():
    def overload(lift):
        lift.plant.inject(Fault(FaultKind.OVERLOAD))

    assert rules_broken({0: [Drive(0, UP, 2)]}, overload) == [Rule.OVERLOAD]


@pytest.mark.parametrize(("reopens_s", "rules"), [(4.2, []), (5, [Rule.CAUGHT_IN_DOOR])])
def test_closing_on_a_person_without_giving_way(reopens_s, rules):
    script = {0: [OPEN, Lantern(0, 1, UP)], 4: [CLOSE], reopens_s: [OPEN]}
    assert rules_broken(script, lambda lift: lift.add_passenger(4, 5, transfer_s=3)) == rules


def test_fire_recall_may_cancel_a_call():
    script = {0: [HallLamp(0, 3, UP, True)], 5: [HallLamp(0, 3, UP, False)]}
    assert rules_broken(script, lambda lift: lift.press(FireKey(Recall.MAIN))) == []


def test_a_lit_call_that_is_never_served():
    lift = Watched()
    lift.far_end = Scripted({0: [HallLamp(0, 3, UP, True)]})
    lift.add_passenger(6, 7)
    with pytest.raises(hoistway.Stranded) as stranded:
        lift.run()
    assert [each.rule for each in stranded.value.result.violations] == [Rule.CALL_NEVER_SERVED]
