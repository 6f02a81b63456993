"""The door opens in 3 s, dwells 4 s and closes in 3 s."""

import pytest

from lift_model.signals import Door, DoorAction, DoorButton, Lantern, Push
from plant_sim.faults import Fault, FaultKind
from tests.watched import Watched


def test_a_call_at_the_cars_own_floor_opens_it_at_once():
    lift = Watched()
    lift.press_hall(4, "down")
    lift.run_until(60)
    assert (lift.openings(), lift.closings(), lift.starts()) == ([0], [7], [])


@pytest.mark.parametrize(("reopens", "openings"), [(True, [0, 8]), (False, [0])])
def test_a_hall_call_reopens_a_closing_door_once_a_stop(reopens, openings):
    lift = Watched({"doors.reopen_on_call": reopens})
    lift.add_passenger(4, 8)
    for time_s in (8, 14):  # a second into the first closing, and into the second
        lift.run_until(time_s)
        lift.press_hall(4, "up")
    lift.run_until(30)
    assert (lift.openings(), len(lift.starts())) == (openings, 1)


def test_someone_who_does_not_fit_is_fetched_later():
    lift = Watched({"cars.capacity": 3, "doors.reopen_on_call": True})
    lift.add_passenger(4, 5, size=2)
    lift.add_passenger(4, 6, size=2)
    lift.run()
    assert lift.stops() == [5, 4, 6]


def test_a_press_at_an_open_car_with_no_direction_is_answered_at_once():
    lift = Watched()
    lift.press_car(4)
    lift.add_passenger(4, 3, at_s=5)
    assert list(lift.run().journeys["boarded_ms"]) == [5000]


def test_with_nobody_boarding_a_car_turns_for_the_other_call_without_closing():
    lift = Watched()
    lift.press_hall(4, "up")
    lift.run_until(1)
    lift.press_hall(4, "down")
    lift.run_until(60)
    assert {t: each.direction for t, each in lift.sent(Lantern)} == {0: 1, 7: -1, 11: 0}
    assert lift.openings() == [0]


def test_the_close_button_cuts_the_dwell_and_the_open_button_holds_the_door():
    lift = Watched()
    lift.press(DoorButton(0, DoorAction.OPEN, Push.HELD))
    lift.run_until(20)
    lift.press(DoorButton(0, DoorAction.OPEN, Push.RELEASED))
    lift.run_until(30)
    lift.press_car(4)
    lift.run_until(34)
    lift.press(DoorButton(0, DoorAction.CLOSE))
    lift.run_until(60)
    assert lift.closings() == [20, 34]


def test_an_obstruction_reopens_the_door_and_then_is_nudged():
    lift = Watched()
    lift.press_car(4)
    lift.run_until(8)
    lift.plant.inject(Fault(FaultKind.DOOR_OBSTRUCTED))
    lift.run_until(60)
    assert (lift.openings(), lift.times(Door, action=DoorAction.NUDGE)) == ([0, 8], [20])


def test_a_slow_crowd_is_not_nudged():
    lift = Watched({"doors.transfer_s": 5})
    for _ in range(10):
        lift.add_passenger(4, 5)
    lift.run()
    assert (lift.closings()[0], lift.times(Door, action=DoorAction.NUDGE)) == (53, [])
