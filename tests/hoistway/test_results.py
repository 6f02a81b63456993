"""One ERC car. It comes from 4 to 6 in 14 s, opens in 3, and leaves for 8 at 24 s."""

import csv

import pytest

from hoistway.report.logs import write_logs
from tests.watched import Watched


def two_riders(settings=None):
    lift = Watched({"doors.transfer_s": 1} | (settings or {}))
    lift.add_passenger(6, 8, size=2, kind="cart")
    lift.add_passenger(6, 7, at_s=15, kind="person")
    return lift


def rows(result, folder, name):
    write_logs(result, folder)
    with (folder / name).open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file))


def test_the_measures_run_between_their_stated_moments():
    summary = two_riders().run().summary
    # The person boards at 18 and leaves at 7 by 37; the cart boards at 17 and is out by 56.
    assert summary["wait_s"] == {"mean": 10, "p95": 17, "max": 17}
    assert summary["iso_wait_s"] == {"mean": 7, "p95": 14, "max": 14}
    assert summary["ride_s"] == {"mean": 29, "p95": 39, "max": 39}
    assert summary["destination_s"] == {"mean": 35, "p95": 52, "max": 52}
    assert summary["total_s"] == {"mean": 39, "p95": 56, "max": 56}
    assert [summary[key] for key in ("arrived", "served", "floors_travelled")] == [2, 2, 4]
    assert {name: kind["wait_s"]["mean"] for name, kind in summary["kinds"].items()} == {
        "cart": 17,
        "person": 3,
    }


def test_each_car_accounts_for_its_time_and_its_load():
    [car] = two_riders().run().summary["cars"]
    assert car["general_states_s"] == {
        "idle": 5,
        "busy": 15,
        "loading": 2,
        "unloading": 2,
        "travel_empty": 14,
        "travel_loaded": 18,
    }
    assert car["custom_states_s"] == {
        "idle": 5,
        "opening_door": 9,
        "closing_door": 6,
        "exiting_travelers": 2,
        "entering_travelers": 2,
        "moving": 32,
        "idle_moving": 0,
    }
    assert [car[key] for key in ("distance_m", "starts", "riders", "peak_load")] == [14, 3, 2, 3]
    assert car["mean_load"] == pytest.approx((2 * 39 + 19) / 56)


def test_the_passenger_log_is_in_order_of_arrival(tmp_path):
    assert rows(two_riders().run(), tmp_path, "passengers.csv") == [
        ["id", "origin", "destination", "car", "arrived_s", "boarded_s", "left_s", "kind"],
        ["1", "6", "8", "1", "0.0", "17.0", "56.0", "cart"],
        ["2", "6", "7", "1", "15.0", "18.0", "37.0", "person"],
    ]


def test_a_trip_lasts_until_the_car_reverses_or_has_nothing_to_do(tmp_path):
    lift = two_riders({"control.return_home_after_s": 10})
    lift.add_passenger(4, 3, at_s=200)
    lift.add_passenger(3, 4, at_s=201)
    assert rows(lift.run(), tmp_path, "trips.csv") == [
        ["trip", "car", "direction", "start_floor", "stops", "started_s", "ended_s", "riders"],
        ["1", "1", "up", "4", "6 7 8", "0.0", "52.0", "2"],
        ["2", "1", "down", "8", "4", "72.0", "96.0", "0"],
        ["3", "1", "down", "4", "3", "210.0", "219.0", "1"],
        ["4", "1", "up", "3", "4", "229.0", "238.0", "1"],
    ]


def test_labels_stay_text_in_a_spreadsheet(tmp_path):
    floors = {"floors": [-1, "=1+1", "@x"]}
    lift = Watched({"building": floors, "cars.home_floor": -1})
    lift.add_passenger(-1, "=1+1", kind="+cmd")
    [_, row] = rows(lift.run(), tmp_path, "passengers.csv")
    assert (row[1], row[2], row[-1]) == ("-1", "'=1+1", "'+cmd")
