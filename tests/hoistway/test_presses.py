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
