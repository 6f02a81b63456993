from math import inf, nan

import pytest

import hoistway


@pytest.mark.parametrize("number", [nan, inf, -inf, 1e308])
@pytest.mark.parametrize("key", ["at_s", "size", "transfer_s"])
def test_a_passenger_with_an_impossible_number_is_refused(key, number):
    simulation = hoistway.Simulation(hoistway.load("erc"))
    with pytest.raises(hoistway.BadInput, match=f"{key} is .* a finite number"):
        simulation.add_passenger(4, 5, **{key: number})
    assert simulation.run().summary["arrived"] == 0


@pytest.mark.parametrize("number", [nan, inf])
def test_an_impossible_time_to_run_for_is_refused(number):
    simulation = hoistway.Simulation(hoistway.load("erc"))
    with pytest.raises(hoistway.BadInput, match=r"until is .* a finite number"):
        simulation.run_until(number)
    with pytest.raises(hoistway.BadInput, match=r"timeout_s is .* a finite number"):
        simulation.run_until(lambda: False, timeout_s=number)


def test_a_listed_passenger_who_goes_nowhere_is_refused():
    with pytest.raises(hoistway.BadInput, match="Passenger 1: origin and destination are both 4"):
        hoistway.Simulation(hoistway.load("erc"), [hoistway.Arrival(0, 1, 1)])


@pytest.mark.parametrize("mistake", [True, False, None, "idle"])
def test_a_run_until_something_that_is_no_time_or_function_is_refused(mistake):
    with pytest.raises(hoistway.BadInput, match="Give a function"):
        hoistway.Simulation(hoistway.load("erc")).run_until(mistake)


def test_a_simulation_of_a_mere_name_says_to_load_it():
    with pytest.raises(hoistway.BadInput, match=r"hoistway\.load"):
        hoistway.Simulation("erc")


def test_a_listed_transfer_time_of_zero_must_be_whole_like_any_other():
    with pytest.raises(hoistway.BadInput, match=r"Passenger 1: transfer_ms is 0\.0"):
        hoistway.simulate("erc", [hoistway.Arrival(0, 1, 3, transfer_ms=0.0)])


def test_a_huge_timeout_means_for_ever():
    simulation = hoistway.Simulation(hoistway.load("erc"))
    simulation.add_passenger(4, 5, at_s=100_000)
    assert simulation.run_until(lambda: simulation.plant.finished, timeout_s=2**63)
