from lift_model.signals import DoorReport, HallButton, Load
from plant_sim.faults import Fault, FaultKind
from tests.watched import Watched


def column_s(result, name):
    """By passenger, in order of arrival."""
    return [
        ms / 1000
        for _, ms in sorted(zip(result.journeys["id"], result.journeys[name], strict=True))
    ]


def test_five_people_at_five_seconds_each_two_at_a_time_take_fifteen_to_leave():
    lift = Watched({"doors.transfer_s": 5, "doors.simultaneous_transfers": 2})
    for _ in range(5):
        lift.add_passenger(4, 5)
    result = lift.run()
    assert column_s(result, "boarded_ms") == [3, 5.5, 8, 10.5, 13]
    # In at 18, closed at 21, there at 30 and open at 33.
    assert column_s(result, "left_ms") == [38, 40.5, 43, 45.5, 48]
    assert lift.times(DoorReport, blocked=True) == [3, 33]


def test_everyone_leaves_before_anyone_enters():
    lift = Watched({"doors.transfer_s": 2, "doors.simultaneous_transfers": 2})
    lift.add_passenger(4, 5)
    lift.add_passenger(5, 6, at_s=1)
    result = lift.run()
    assert (column_s(result, "left_ms")[0], column_s(result, "boarded_ms")[1]) == (24, 24)
    assert [(t, load.load) for t, load in lift.sent(Load)][1:4] == [(3, 1000), (24, 0), (24, 1000)]


def test_people_board_in_order_and_pass_anyone_who_does_not_fit():
    lift = Watched({"cars.capacity": 4, "doors.transfer_s": 1, "doors.reopen_on_call": False})
    for size in (2, 3, 1.5, 0.5):
        lift.add_passenger(4, 5, size=size)
    first, second, third, fourth = column_s(lift.run(), "boarded_ms")
    assert (first, third, fourth) == (3, 4, 5)
    assert second > 30
    assert lift.times(HallButton) == [0, 7]  # the one left behind, as the door starts to close


def test_someone_who_finds_a_car_open_their_way_just_walks_in():
    lift = Watched()
    lift.add_passenger(4, 5)
    lift.add_passenger(4, 6, at_s=6, transfer_s=3)
    result = lift.run()
    assert (column_s(result, "boarded_ms"), column_s(result, "opened_ms")) == ([3, 6], [0, 6])
    assert (lift.times(HallButton), lift.closings()[0]) == ([0], 9)


def test_nobody_boards_a_car_that_shows_the_other_way():
    lift = Watched()
    lift.add_passenger(4, 5)
    lift.add_passenger(4, 3, at_s=4)
    lift.run()
    assert lift.stops() == [5, 4, 3]


def test_without_lanterns_people_board_once_their_lamp_is_out():
    lift = Watched({"building.lanterns": False})
    lift.add_passenger(4, 5)
    lift.add_passenger(4, 3, at_s=4)
    assert column_s(lift.run(), "boarded_ms") == [3, 10 + 9 + 10 + 9 + 3]


def test_someone_whose_lamp_never_lit_presses_again():
    lift = Watched()
    lift.plant.inject(dead := Fault(FaultKind.BUTTON_DEAD, 0, 3, -1))
    lift.add_passenger(6, 4)
    lift.run_until(9.5)
    lift.plant.clear(dead)
    assert column_s(lift.run(), "opened_ms") == [10 + 14]
