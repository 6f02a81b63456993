from itertools import permutations

import pytest

from lift_model.signals import (
    Alarm,
    Door,
    DoorAction,
    Drive,
    DriveReport,
    FireKey,
    HallLamp,
    Key,
    KeySwitch,
    Latch,
    Mode,
    Phase,
    Recall,
    Reserve,
    Reset,
    Trouble,
)
from plant_sim.faults import Fault, FaultKind
from tests.watched import Watched

# From the highest priority to the lowest.
ASKED_BY = {
    Mode.STOPPED: KeySwitch(0, Key.STOP, True),
    Mode.FIRE_RECALL: FireKey(Recall.MAIN),
    Mode.OUT_OF_SERVICE: KeySwitch(0, Key.OUT_OF_SERVICE, True),
    Mode.INDEPENDENT: KeySwitch(0, Key.INDEPENDENT, True),
    Mode.RESERVED: Reserve(0, 60_000),
}


@pytest.mark.parametrize("modes", list(permutations(ASKED_BY, 2)))
def test_the_higher_mode_rules_whichever_came_first(modes):
    lift = Watched()
    for mode in modes:
        lift.press(ASKED_BY[mode])
        lift.run_until(lift.now_s + 1)
    assert lift.controller.cars[0].mode is min(modes, key=list(ASKED_BY).index)


@pytest.mark.parametrize(("recall", "floor"), [(Recall.MAIN, 4), (Recall.ALTERNATE, 5)])
def test_fire_recall_cancels_calls_and_puts_riders_out_at_the_fire_floor(recall, floor):
    lift = Watched()
    lift.add_passenger(4, 8)
    lift.press_hall(7, "up")
    lift.run_until(17)  # too late to stop at 5
    lift.press(FireKey(recall))
    lift.run_until(100)
    assert (lift.stops(), len(lift.openings()), lift.closings()) == ([6, floor], 2, [7])
    assert (lift.times(HallLamp, floor=4, lit=False), lift.plant.cars[0].load) == ([17], 0)

    lift.press(FireKey(Recall.OFF))
    assert lift.run().passed


def test_a_latched_fault_passes_hall_calls_on_and_waits_for_a_reset():
    lift = Watched({"cars.count": 2, "car.2.home_floor": 8})
    lift.plant.inject(stall := Fault(FaultKind.MOTOR_STALLED))
    lift.press_hall(5, "up")
    lift.run_until(30)
    lift.plant.clear(stall)
    lift.run_until(100)
    assert lift.times(Alarm, trouble=Trouble.RUN_TIMEOUT) == [2 * 9 + 2]
    assert (lift.stops(1), lift.controller.cars[0].mode) == ([5], Mode.FAULT)

    lift.press(Reset(0))
    lift.add_passenger(3, 4, at_s=150)
    assert list(lift.run().journeys["car"]) == [0]


def test_a_restored_fault_waits_for_a_reset_and_the_car_then_runs_before_it_opens():
    lift = Watched()
    lift.press(Latch(0, Trouble.SENSOR_ORDER, 1))
    lift.press(Latch(0, Trouble.DOOR_BLOCKED, 1))  # which does not latch
    lift.press_car(4)  # where it stands
    lift.run_until(100)
    assert (lift.starts(), lift.openings(), lift.controller.cars[0].mode) == ([], [], Mode.FAULT)

    lift.press(Reset(0))
    lift.run_until(200)
    assert (lift.stops(), len(lift.openings())) == ([3, 4], 1)


def test_a_report_that_predates_the_start_does_not_open_the_door():
    lift = Watched()
    lift.press_car(6)
    lift.run_until(0.1)
    lift.press(DriveReport(0, Phase.AT_REST, 1, 1))
    lift.run_until(60)
    assert (lift.times(Door, action=DoorAction.OPEN), lift.stops()) == ([14], [4, 6])


def test_a_drive_found_running_is_stopped():
    lift = Watched()
    lift.run_until(1)
    lift.press(DriveReport(0, Phase.AT_SPEED, 5, 3))
    lift.run_until(2)
    assert lift.sent(Drive) == [(1, Drive(0, 0))]
