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
