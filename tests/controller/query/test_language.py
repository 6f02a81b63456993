"""What a query means, and what is said about one that means nothing."""

import re
import tracemalloc
from math import inf

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from controller.dispatch.query import DEFAULT_QUERY, check_query
from controller.dispatch.query.compiler import compile_query
from controller.dispatch.query.puller import Puller
from controller.dispatch.query.syntax import Mistake
from hoistway import BadInput, Simulation
from tests.hoistway.bank.tower import tower


@pytest.fixture(scope="module")
def value_of():
    """At 20 s car 2 is taking a size of 1.5 from floor 0 to 7, and is past floor 1 but not 2.

    Someone at floor 5 pressed "down" at 12 s. Car 1 serves only the top floors.
    """
    building = tower(cars=2, car={"1": {"floors": ["8..9"]}})
    simulation = Simulation(building)
    simulation.add_passenger(0, 7, size=1.5)
    simulation.add_passenger(5, 2, at_s=12)
    simulation.run_until(20)
    car, puller = simulation.controller.cars[1], Puller(building.cars[1])
    puller.look(20_000, car)
    [hall_call] = simulation.controller.zones[1].hall_calls.oldest_first()

    def value_of(expression, in_car=False):
        query = compile_query(f"ORDER BY {expression}")
        if in_car:
            return query.car_calls.rank(puller, car.car_calls[7])
        return query.hall_calls.rank(puller, hall_call)

    return value_of


@pytest.mark.parametrize(
    ("name", "of_hall_call", "of_car_call"),
    [
        ("distance", 16, 24),
        ("request.floorZ", 20, 28),
        ("request.creationTime", 12, 3),
        ("request.age", 8, 17),
        ("request.travelDirection", -1, 1),
        ("request.isGoingUp", 0, 1),
        ("request.isGoingDown", 1, 0),
        ("request.onElevator", 0, 2),
        ("request.onElevator == elevator", 0, 1),
        ("0 < request.onElevator", 0, 1),
        ("request.onElevator == 2", 0, 1),
        ("elevator.canStop(request.floorZ, request.travelDirection)", 0, 1),
    ],
)
def test_names_of_a_request(value_of, name, of_hall_call, of_car_call):
    assert (value_of(name), value_of(name, in_car=True)) == (of_hall_call, of_car_call)


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("elevator", 2),
        ("elevator.rank", 2),
        ("elevator.capacity", 4),
        ("elevator.usedCapacity", 1.5),
        ("elevator.travelDirection", 1),
        ("elevator.isGoingUp", 1),
        ("elevator.isGoingDown", 0),
        ("elevator.lastFloorZ", 0),
        ("elevator.nextFloorZ", 28),
        ("elevator.canStop(12, 1)", 1),
        ("elevator.canStop(4, 1)", 0),
        ("elevator.canStop(12, -1)", 0),
        ("elevator.canStop(12, 0)", 1),
        ("1 + 2 * 3", 7),
        ("(1 + 2) * 3", 9),
        ("distance - 4 - 2", 10),
        ("64 / distance / 2", 2),
        ("distance % 5", 1),
        ("-distance + +1", -15),
        ("1.5e1 + .5", 15.5),
        ("abs(1 - distance) + min(distance, 2) * max(3, distance)", 47),
        ("1 OR 0 AND 0", 1),
        ("NOT 0 AND 0", 0),
        ("NOT distance == 3", 1),
        ("!distance == 3", 0),
        ("distance > 3 and distance <= 16 && distance <> 4", 1),
        ("distance < 3 or distance >= 17 || distance != 16", 0),
        ("distance = 16 AND true AND NOT false", 1),
        ("distance AND elevator", 1),
        ("distance DESC", -16),
        ("distance desc, elevator ASC // a comment", [-16, 2]),
        ("distance / 0", inf),
        ("-distance / 0", -inf),
        ("0 / 0", inf),
        ("0 / 0 DESC", inf),
        ("distance % 0 DESC", inf),
        ("NOT distance * 0 / 0", 1),
        ("1e308 * distance", inf),
    ],
)
def test_values(value_of, expression, value):
    assert value_of(expression) == value


@pytest.mark.parametrize(
    ("query", "message"),
    [
        (
            "WHERE request.florZ > 1",
            'column 7: "request.florZ" is unknown. Did you mean "request.floorZ"?',
        ),
        (
            "WHERE 1\n  AND floorZ",
            'line 2, column 7: "floorZ" is unknown. Did you mean "request.floorZ"?',
        ),
        ("WHERE puller.capacity", 'Did you mean "elevator.capacity"?'),
        ("WHERE elevator.canstop(1, 1)", 'Did you mean "elevator.canStop"?'),
        ("WHERE request", "Choose from request.floorZ, request.creationTime"),
        ("WHERE 0 AND distanse", 'column 13: "distanse" is unknown. Did you mean "distance"?'),
        (
            "WHER 1",
            'column 1: found "WHER" where WHERE or ORDER BY should be. Did you mean "WHERE"?',
        ),
        ("ORDER BY distance ACS", 'Did you mean "ASC"?'),
        ("ORDER distance", 'column 7: found "distance" where BY should be.'),
        ("WHERE (1 \n", "line 1, column 9: the query ends where a closing bracket should follow."),
        ("", "column 1: the query ends where WHERE or ORDER BY should follow."),
        ("WHERE 1 < 2 < 3", 'column 13: found "<"'),
        ("WHERE request.travelDirection == 'up'", "column 34: a query has no text in quotes."),
        ("WHERE 1; 2", 'column 8: ";" has no meaning'),
        ("WHERE \x1b[2J", r"column 7: '\x1b' has no meaning"),
        ("WHERE elevator.canStop", "is a function. Write elevator.canStop(z, direction)."),
        (
            "WHERE elevator.canStop(1)",
            "elevator.canStop(z, direction) takes 2 in its brackets, not 1.",
        ),
        ("WHERE distance()", "distance is not a function"),
        ("WHERE __import__(1)", '"__import__" is unknown.'),
        ("WHERE elevator.__class__", '"elevator.__class__" is unknown.'),
    ],
)
def test_a_mistake_is_named_with_its_place(query, message):
    with pytest.raises(BadInput, match=re.escape(message)) as refusal:
        check_query(tower(query))
    assert str(refusal.value).startswith("tower.toml: control.query, line ")


@pytest.mark.parametrize("space", ["\r\n", "\t", "\xa0", " \u200b"])
def test_a_query_pasted_from_a_page_is_accepted(space):
    check_query(tower("\ufeff" + space.join(DEFAULT_QUERY.split()) + "\n\t\t\n"))


@pytest.mark.parametrize(
    ("before", "after", "problem"),
    [
        ("(", ")", None),
        ("1 OR ", "", None),
        ("-", "", "100 operations deep"),
        ("NOT ", "", "100 operations deep"),
        ("abs(", ")", "100 operations deep"),
        ("1+", "", "100 operations deep"),
        ("(1 OR ", ")", "100 operations deep"),
        ("(", "", "closing bracket"),
        ("1+", ")", 'found ")"'),
        ("x", "", "is unknown"),
    ],
)
def test_the_longest_query_is_read_in_bounded_memory(before, after, problem):
    count = 9900 // len(before + after)
    compile_query("WHERE 1")
    said = None
    tracemalloc.start()
    try:
        compile_query(f"WHERE {before * count}distance{after * count}")
    except Mistake as mistake:
        said = str(mistake)
    finally:
        _, peak_bytes = tracemalloc.get_traced_memory()
        tracemalloc.stop()
    assert peak_bytes < 20e6
    assert said is None if problem is None else problem in said and len(said) < 500


def test_a_longer_query_is_refused():
    with pytest.raises(BadInput, match=r"control\.query"):
        tower("WHERE 1" + " " * 10_000)


def test_the_deepest_query_runs(value_of):
    assert value_of("abs(-" * 49 + "distance" + ")" * 49) == 16


WORDS = [*DEFAULT_QUERY.split(), *"()+-*/%,.<>!=\n'", "NOT", "DESC", "abs", "1e9", "//", "٣", "é"]


@settings(max_examples=400)
@given(st.text() | st.lists(st.sampled_from(WORDS)).map(" ".join), st.booleans())
def test_any_text_is_compiled_or_refused_with_a_place_in_it(text, begins_well):
    text = "WHERE " * begins_well + text
    try:
        compile_query(text)
    except Mistake as mistake:
        assert 0 <= mistake.offset <= len(text)
        assert str(mistake).isprintable()
