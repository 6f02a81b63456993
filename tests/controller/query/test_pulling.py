"""The query really decides where the cars go, and no query can hang or crash a run."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from controller.dispatch.query import DEFAULT_QUERY
from controller.dispatch.query.vocabulary import ARITHMETIC, COMPARISONS, HALL_NAMES
from hoistway import Arrival, Simulation, Stranded, simulate
from tests.hoistway.bank.tower import tower
from tests.random_buildings import random_arrivals, random_building


def stops(simulation, car=1):
    return list(simulation.plant.cars[car - 1].logbook.runs["to"])


def pulled(simulation):
    return [[call.floor for call in car.calls] for car in simulation.controller.cars]


@pytest.mark.parametrize(
    ("order", "floors"),
    [
        ("distance", [2, 5, 8]),
        ("request.floorZ DESC", [8, 5, 2]),
        ("request.creationTime", [5, 8, 2]),
        ("request.creationTime DESC", [2, 8, 5]),
        ("request.floorZ == 32 DESC, request.floorZ", [8, 2, 5]),
    ],
)
def test_riders_are_delivered_in_the_order_of_the_query(order, floors):
    simulation = Simulation(tower(f"ORDER BY {order}"))
    for destination in (5, 8, 2):
        simulation.add_passenger(0, destination)
    simulation.run()
    assert stops(simulation) == floors


def test_a_car_with_a_rider_stops_only_for_calls_ahead_and_in_its_direction():
    simulation = Simulation(tower())
    simulation.add_passenger(0, 8)
    simulation.run_until(22)  # it left at 10 s, and passes floor 2 now
    for floor, direction in [(1, "up"), (4, "down"), (6, "up")]:
        simulation.press_hall(floor, direction)
    simulation.run_until(300)
    assert stops(simulation) == [6, 8, 4, 1]


def test_a_car_with_no_rider_stops_for_a_nearer_call_in_either_direction():
    simulation = Simulation(tower())
    simulation.press_hall(8, "down")
    simulation.run_until(5)
    simulation.press_hall(4, "down")
    simulation.run_until(300)
    assert stops(simulation) == [4, 8]


def test_the_pair_that_ranks_first_is_matched_first():
    """Car 1 would take floor 5, its nearest, if it chose first. But car 2 is nearer to that."""
    simulation = Simulation(tower(cars=2, car={"2": {"home_floor": 6}}))
    simulation.press_hall(9, "down")
    simulation.press_hall(5, "down")
    simulation.run_until(0)
    assert pulled(simulation) == [[9], [5]]


def test_a_tie_does_not_take_a_request_from_its_car():
    simulation = Simulation(tower("ORDER BY 1", cars=2))
    simulation.press_car(1, car=1)
    simulation.press_hall(9, "down")
    simulation.run_until(0)
    holder = pulled(simulation).index([9])
    simulation.run_until(40)
    simulation.press_hall(3, "up")
    simulation.run_until(40)
    assert (holder, pulled(simulation)) == (1, [[3], [9]])


def test_a_car_on_its_way_keeps_a_request_that_it_would_no_longer_pull():
    simulation = Simulation(tower("WHERE distance > 20"))
    simulation.press_hall(8, "down")
    simulation.run_until(30)
    simulation.press_hall(7, "down")  # makes it think again, three floors short
    simulation.run_until(300)
    assert stops(simulation) == [8]


def test_a_full_car_still_pulls():
    simulation = Simulation(tower())
    for _ in range(4):
        simulation.add_passenger(0, 8)
    simulation.add_passenger(4, 6)
    simulation.run()
    assert stops(simulation) == [4, 8, 4, 6]


def test_a_query_can_keep_a_full_car_from_hall_calls():
    has_room = "AND (request.onElevator OR elevator.usedCapacity < elevator.capacity) ORDER"
    simulation = Simulation(tower(DEFAULT_QUERY.replace("ORDER", has_room)))
    for _ in range(4):
        simulation.add_passenger(0, 8)
    simulation.add_passenger(4, 6)
    simulation.run()
    assert stops(simulation) == [8, 4, 6]


def test_a_full_car_leaves_those_who_do_not_fit_even_without_can_stop():
    simulation = Simulation(tower("ORDER BY distance"))
    for _ in range(5):
        simulation.add_passenger(0, 1)
    simulation.run()
    assert stops(simulation) == [1, 0, 1]


def test_a_car_never_takes_the_car_call_of_another():
    simulation = Simulation(tower("ORDER BY elevator", cars=2))
    simulation.press_car(5, car=2)
    simulation.run_until(100)
    assert (stops(simulation, 1), stops(simulation, 2)) == ([], [5])


def test_a_car_call_behind_is_served_when_nobody_boards():
    simulation = Simulation(tower(cars__home_floor=5))
    simulation.press_hall(5, "up")
    simulation.run_until(4)
    simulation.press_car(2)
    simulation.run_until(100)
    assert stops(simulation) == [2]


def test_a_query_that_waits_is_asked_again_as_time_passes():
    """The hall call is pulled at 30 s. The car call, made at 33 s, is pulled at 63 s."""
    simulation = Simulation(tower("WHERE request.age >= 30"))
    simulation.add_passenger(0, 1)
    journeys = simulation.run().journeys
    assert (journeys["boarded_ms"][0], journeys["left_ms"][0]) == (33_000, 76_000)


def test_a_query_that_strands_people_ends_the_run_and_names_their_calls():
    simulation = Simulation(tower("WHERE request.isGoingUp AND request.floorZ < 30"))
    simulation.add_passenger(0, 9)
    simulation.add_passenger(6, 1)
    with pytest.raises(Stranded, match=r"floor 6 down \(1 waiting\); car 1 to floor 9 \(1 riding"):
        simulation.run()


def test_a_query_that_serves_nobody_ends_the_run():
    with pytest.raises(Stranded, match=r"Stranded calls: floor 4 down \(1 waiting\)"):
        simulate(tower("WHERE false"), [Arrival(0, 4, 0)])


def test_a_query_that_changes_its_mind_at_every_turn_is_not_asked_for_ever():
    query = "ORDER BY request.travelDirection * elevator.travelDirection"
    simulation = Simulation(tower(query, cars__home_floor=5))
    dispatcher, asked = simulation.controller.zones[0].dispatcher, []
    assign = dispatcher.assign
    dispatcher.assign = lambda *given: asked.append(given[0]) or assign(*given)
    simulation.press_car(5)
    simulation.run_until(1)
    for floor in (2, 8):
        simulation.press_car(floor)
    simulation.run_until(1)
    simulation.press_hall(1, "down")
    simulation.run_until(1)
    assert 20 < asked.count(1000) < 30


@pytest.mark.parametrize("seed", range(15))
def test_the_quick_form_of_the_default_query_decides_as_the_general_form_does(seed):
    disguised = DEFAULT_QUERY.replace("floorZ", "floorZ + 0").replace("== 0", "* 1 == 0")
    rng = random.Random(seed)
    building = random_building(rng, "query")
    arrivals = random_arrivals(rng, building, 60)
    quick = simulate(building, arrivals)
    general = simulate(building.changed({"control.query": disguised}), arrivals)
    assert list(general.journeys) == list(quick.journeys)


OPERATORS = [*ARITHMETIC, *COMPARISONS, "AND", "OR"]
EXPRESSIONS = st.recursive(
    st.sampled_from([*HALL_NAMES, "0", "1", "8", "1e999"]),
    lambda inner: st.one_of(
        st.builds("({} {} {})".format, inner, st.sampled_from(OPERATORS), inner),
        st.builds("({} {})".format, st.sampled_from(["NOT", "-"]), inner),
        st.builds("{}({}, {})".format, st.sampled_from(["elevator.canStop", "max"]), inner, inner),
    ),
    max_leaves=5,
)


@settings(max_examples=40)
@given(EXPRESSIONS, st.lists(EXPRESSIONS, min_size=1, max_size=2), st.integers(0, 1000))
def test_any_query_delivers_everyone_safely_or_names_the_stranded(where, keys, seed):
    rng = random.Random(seed)
    query = f"WHERE {where} ORDER BY {' DESC, '.join(keys)}"
    building = random_building(rng, "query").changed({"control.query": query})
    try:
        result = simulate(building, random_arrivals(rng, building, 6))
    except Stranded as stranded:
        assert "waiting)" in str(stranded) or "riding)" in str(stranded)
        rules = {violation.rule.name for violation in stranded.result.violations}
        assert rules <= {"CALL_NEVER_SERVED"}
    else:
        assert result.passed
