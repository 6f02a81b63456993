from random import Random

import pytest

import hoistway
from hoistway.windows import congestion, measured_ms

MINUTE_MS = 60_000


def served_in_turn(arrived_ms, gap_ms):
    """A queue that takes one person every `gap_ms`."""
    boarded_ms = []
    for time_ms in arrived_ms:
        boarded_ms.append(max(time_ms, boarded_ms[-1] + gap_ms) if boarded_ms else time_ms)
    return {"arrived_ms": arrived_ms, "boarded_ms": boarded_ms}


def at_random(count, minutes, seed=1, start_minute=0):
    random = Random(seed)
    return sorted(
        start_minute * MINUTE_MS + random.randrange(minutes * MINUTE_MS) for _ in range(count)
    )


def test_only_a_template_leaves_out_a_warm_up_and_a_tail():
    assert measured_ms(hoistway.load("erc")) is None
    # The office starts at 07:30, so 07:45 to 09:25 counts.
    assert measured_ms(hoistway.load("office")) == (465 * MINUTE_MS, 565 * MINUTE_MS)


def test_the_worst_five_minutes_have_the_longest_mean_wait():
    journeys = {
        "arrived_ms": [0, 599_999, 300_000, 600_000],
        "boarded_ms": [20_000, 609_999, 350_000, 625_000],
    }
    assert congestion(journeys)["worst_5_min"] == {
        "start_s": 300,
        "passengers": 2,
        "mean_wait_s": 30,
    }


def test_nobody_is_no_congestion():
    found = congestion({"arrived_ms": [], "boarded_ms": []})
    assert found == {"worst_5_min": None, "saturated": False, "saturation": None}


def test_an_overload_is_saturated_and_shows_both_rates():
    found = congestion(served_in_turn(list(range(0, 60 * MINUTE_MS + 1, 2000)), gap_ms=2500))
    assert found["saturated"]
    assert found["saturation"] == pytest.approx(
        {"arriving_per_5_min": 150, "carried_per_5_min": 120, "left_waiting": 360}, abs=0.2
    )


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize(("load", "saturated"), [(0.95, False), (1.1, True)])
def test_random_arrivals_saturate_only_above_capacity(load, saturated, seed):
    journeys = served_in_turn(at_random(round(3000 * load), 100, seed), gap_ms=2000)
    assert congestion(journeys)["saturated"] is saturated


@pytest.mark.parametrize("rush_minute", [0, 50, 115])
def test_one_rush_is_not_saturation(rush_minute):
    arrived_ms = sorted(at_random(2000, 120) + at_random(400, 5, start_minute=rush_minute))
    found = congestion(served_in_turn(arrived_ms, gap_ms=2000))
    assert found["worst_5_min"]["mean_wait_s"] > 200
    assert not found["saturated"]


def test_one_latecomer_does_not_hide_an_overload():
    assert congestion(served_in_turn([*at_random(2500, 60), 900 * MINUTE_MS], 2000))["saturated"]
