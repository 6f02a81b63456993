"""The A* example, as users run it."""

import pytest

from examples.stairs_or_lift import LOBBY, STAIRS, Model, main


@pytest.fixture
def model():
    return Model()


def test_one_floor_up_from_the_stairs_is_a_climb(model):
    model.send((0, *STAIRS), (1, 1, 0))
    model.env.run()
    [walk] = model.walks
    assert (walk.took_lift, walk.taken_s) == (False, pytest.approx(20 + 0.8))


def test_eight_floors_up_is_a_ride_that_takes_as_long_as_planned(model):
    """14 cells to the lobby; doors 2 + 3 + 3; 28 m / 1.6 + 1.6 / 0.8; then 2 + 1.2 to get out."""
    model.send((0, *STAIRS), (8, *LOBBY))
    model.env.run()
    [walk] = model.walks
    assert walk.took_lift
    assert walk.taken_s == pytest.approx(14 * 0.8 + 8 + 19.5 + 3.2)
    assert walk.planned_s == pytest.approx(walk.taken_s)


def test_people_turn_to_the_stairs_as_the_queue_grows(model):
    for number in range(40):
        model.send((0, *LOBBY), (1, *LOBBY), at_s=number / 10)
    model.env.run()
    by_lift = sum(walk.took_lift for walk in model.walks)
    assert len(model.walks) == 40
    assert 16 <= by_lift < 40
    assert model.bank.simulation.run().summary["served"] == by_lift


def test_the_example_prints_everyone(capsys):
    main()
    rows = [line.split() for line in capsys.readouterr().out.splitlines()[1:]]
    assert sum(int(row[1]) for row in rows) == 120
