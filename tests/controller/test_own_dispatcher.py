import pytest

import hoistway


class Forgetful(hoistway.Dispatcher):
    def assign(self, now_ms, cars, hall_calls):
        return []


class Greedy(hoistway.Dispatcher):
    def assign(self, now_ms, cars, hall_calls):
        return [hall_calls for _ in cars]


class Deaf(hoistway.Dispatcher):
    def assign(self, now_ms, cars, hall_calls):
        return [list(car.car_calls.values()) for car in cars]


class Astray(Deaf):
    def park(self, now_ms, cars):
        return {0: 99}


def simulate_with(name):
    building = hoistway.load("erc", {"control.return_home_after_s": None})
    return hoistway.simulate(building, [hoistway.Arrival(0, 3, 0)], f"{__name__}:{name}")


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("Forgetful", "one list of calls for each of its 2 cars"),
        ("Greedy", "Greedy.assign gave car 2"),
        ("Astray", "floors that they serve"),
        ("Missing", "cannot be loaded"),
        ("simulate_with", "not a subclass of hoistway.Dispatcher"),
    ],
)
def test_a_slip_in_a_users_dispatcher_is_explained(name, message):
    with pytest.raises(hoistway.BadInput, match=message):
        simulate_with(name)


@pytest.mark.parametrize("name", ["sectors.Sectors", "./sectors.py", "Sectors"])
def test_an_unknown_dispatcher_says_how_to_name_ones_own(name):
    with pytest.raises(hoistway.BadInput, match="module:Class"):
        hoistway.simulate("erc", dispatcher=name)


def test_a_dispatcher_that_strands_people_ends_the_run_with_their_calls():
    with pytest.raises(hoistway.Stranded, match=r"floor 6 down \(1 waiting\)") as stranded:
        simulate_with("Deaf")
    assert stranded.value.result.summary["duration_s"] == 3600
