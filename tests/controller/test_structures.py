from hypothesis import given
from hypothesis import strategies as st

from controller.calls import Call, HallCalls
from controller.trip_plan import TripPlan
from lift_model.signals import DOWN, NO_DIRECTION, UP

directions = st.sampled_from([UP, DOWN])


@given(st.lists(st.tuples(st.integers(0, 5), directions, st.booleans())))
def test_hall_calls_keep_their_order_whichever_are_answered(presses):
    queues, expected = HallCalls(), {}
    for now_ms, (floor, direction, is_read) in enumerate(presses):
        if (floor, direction) in expected:
            queues.remove(expected.pop((floor, direction)))
        else:
            expected[floor, direction] = Call(floor, direction, now_ms)
            queues.add(expected[floor, direction])
        if is_read:
            assert queues.oldest_first() == list(expected.values())
    for direction, queue in queues.queues.items():
        assert list(queue) == [call for call in expected.values() if call.direction == direction]


@given(st.lists(st.integers(0, 30)), directions, st.integers(0, 30))
def test_a_plan_gives_each_floor_ahead_once_in_order(floors, direction, first):
    plan = TripPlan([Call(floor, NO_DIRECTION, 0) for floor in floors], direction, first)
    ahead = sorted({f for f in floors if (f - first) * direction >= 0}, reverse=direction == DOWN)
    while ahead:
        assert (list(plan), plan.next_stop()) == (ahead, ahead[0])
        plan.drop_next_stop()
        del ahead[0]
    assert plan.next_stop() is None


def test_a_plan_passes_calls_the_other_way_except_to_turn_at_the_farthest():
    calls = [Call(3, DOWN, 0), Call(5, UP, 0), Call(7, DOWN, 0), Call(9, DOWN, 0)]
    assert list(TripPlan(calls, UP, 1)) == [5, 9]
    assert list(TripPlan([*calls, Call(10, NO_DIRECTION, 0)], UP, 1)) == [5, 10]
