import re
from collections import Counter

import pytest

import hoistway
from hoistway.demand import arrivals_for, check_arrival
from lift_model.building import Building, with_settings
from lift_model.errors import BadInput
from plant_sim.arrival import Arrival

HOUR_MS = 3_600_000
ZONES = {"car.1.floors": ["0..5"], "car.2.floors": [0, "6..10"]}


def tower(traffic, settings=None):
    """Ten floors of 100 people above the entrance."""
    tables = {
        "building": {"floors": 11, "entrances": [0], "population": 100},
        "cars": {"count": 2, "capacity": 10},
        "motion": {"per_floor_s": 2},
        "traffic": traffic,
    }
    return Building(with_settings(tables, settings or {}), "tower.toml")


def share(people, test):
    return sum(map(test, people)) / len(people)


def test_the_erc_day_has_about_800_rides_in_office_hours_with_its_peaks():
    people = arrivals_for(hoistway.load("erc"))
    # 90 tenants ride 3 times to or from floor 4, all 110 make 0.8 visits, 55 lab users and 170 in
    # transit ride twice, and a visit to one's own floor is no ride.
    assert len(people) == pytest.approx(270 + 88 + 110 + 340, abs=30)
    assert people[0].time_ms >= 7 * HOUR_MS
    assert people[-1].time_ms < 19 * HOUR_MS
    morning = [each for each in people if each.time_ms < 9 * HOUR_MS]
    evening = [each for each in people if each.time_ms > 17 * HOUR_MS]
    assert share(morning, lambda each: each.origin == 1) > 0.9
    assert share(evening, lambda each: each.destination == 1) > 0.8
    by_ten_minutes = Counter(each.time_ms // 600_000 for each in people)
    class_break, in_class = by_ten_minutes[10 * 6 + 5], by_ten_minutes[10 * 6 + 2]
    assert class_break > 3 * in_class


def test_each_floor_gets_exactly_its_users():
    trips = [{"from": "entrance", "to": "own floor", "during": "08:00-09:00", "each": 2}]
    people = arrivals_for(tower({"users": {"staff": {"people": {"3": 7, "9": 4}, "trips": trips}}}))
    assert Counter(each.destination for each in people) == {3: 14, 9: 8}
    assert all(8 * HOUR_MS <= each.time_ms < 9 * HOUR_MS for each in people)


def test_rides_build_up_to_their_peak():
    trips = [{"from": 0, "to": 1, "during": "08:00-09:00", "peak": "09:00"}]
    people = arrivals_for(tower({"users": {"staff": {"people": {"1": 4000}, "trips": trips}}}))
    first_half = share(people, lambda each: each.time_ms < 8.5 * HOUR_MS)
    assert first_half == pytest.approx(0.25, abs=0.03)


@pytest.mark.parametrize(
    ("template", "percent", "incoming", "outgoing"),
    [
        ("iso-office-up-peak", 12, 1, 0),
        ("iso-office-mixed-up-peak", 12, 0.85, 0.10),
        ("iso-office-lunch", 11, 0.40, 0.40),
        ("iso-hotel", 12, 0.5, 0.5),
        ("iso-residential", 7, 0.5, 0.5),
        ("bco-up-peak", 12, 0.85, 0.10),
        ("bco-lunch", 13, 0.45, 0.45),
        ("down-peak", 12, 0, 1),
    ],
)
def test_a_template_runs_two_hours_of_its_demand_and_mix(template, percent, incoming, outgoing):
    people = arrivals_for(tower({"template": template}, {"building.population": 1000}))
    assert len(people) == pytest.approx(24 * 100 * percent, rel=0.03)
    assert people[-1].time_ms == pytest.approx(2 * HOUR_MS, abs=5000)
    assert share(people, lambda each: each.origin == 0) == pytest.approx(incoming, abs=0.015)
    assert share(people, lambda each: each.destination == 0) == pytest.approx(outgoing, abs=0.015)


def test_a_template_and_a_demand_take_over_from_the_files_own_traffic():
    keys = {"traffic.template": "down-peak", "traffic.demand_percent": 100}
    steady = tower({"per_hour": 5, "minutes": 1, "mix": {"incoming": 1}}, keys)
    for building, population in ((steady, 1000), (hoistway.load("erc", keys), 145)):
        people = arrivals_for(building)
        assert len(people) == pytest.approx(24 * population, rel=0.05)
        assert {each.destination for each in people} == set(building.entrances)


def test_entrances_and_floors_take_their_shares():
    traffic = {"per_hour": 8000, "mix": {"incoming": 1}, "entrance_shares": {"0": 1, "1": 3}}
    layout = {"building.entrances": [0, 1], "building.population": {"4": 90, "5": 10}}
    people = arrivals_for(tower(traffic, layout))
    assert share(people, lambda each: each.origin == 1) == pytest.approx(0.75, abs=0.02)
    assert share(people, lambda each: each.destination == 4) == pytest.approx(0.9, abs=0.02)


def test_groups_arrive_together_without_raising_the_demand():
    people = arrivals_for(tower({"per_hour": 600, "minutes": 1200, "group_shares": [1, 0, 1]}))
    groups = Counter(Counter(people).values())
    assert len(people) == pytest.approx(12_000, rel=0.04)
    assert groups.keys() == {1, 3}
    assert groups[3] / groups.total() == pytest.approx(0.5, abs=0.03)


def test_kinds_have_their_share_size_and_transfer_time():
    kinds = {"person": {"share": 9}, "bed": {"share": 1, "size": 6.5, "transfer_s": 8}}
    people = arrivals_for(tower({"per_hour": 5000, "kinds": kinds}))
    found = {(each.kind, each.size, each.transfer_ms) for each in people}
    assert found == {("person", 1000, None), ("bed", 6500, 8000)}
    assert share(people, lambda each: each.kind == "bed") == pytest.approx(0.1, abs=0.015)


def test_the_seed_alone_decides_who_comes():
    building = tower({"per_hour": 100})
    other_lifts = building.changed({"cars.count": 5, "motion.per_floor_s": 1})
    assert arrivals_for(building, seed=3) == arrivals_for(other_lifts, seed=3)
    assert arrivals_for(building, seed=3) != arrivals_for(building, seed=-3)


def test_travel_between_floors_stays_within_a_zone():
    people = arrivals_for(tower({"per_hour": 500, "mix": {"interfloor": 1}}, ZONES))
    assert {(each.origin > 5, each.destination > 5) for each in people} == {(0, 0), (1, 1)}


def test_sizes_in_kilograms_go_with_a_capacity_in_kilograms():
    traffic = {"per_hour": 50, "kinds": {"person": {"share": 1, "size": 75}}}
    assert arrivals_for(tower(traffic, {"cars.capacity": 1000}))[0].size == 75_000


def visits(**trip):
    trip = {"from": 2, "to": 8, "during": "08:00-09:00"} | trip
    return {"users": {"staff": {"people": {"2": 5}, "trips": [trip]}}}


@pytest.mark.parametrize(
    ("traffic", "settings", "message"),
    [
        (None, {}, "tower.toml has no traffic"),
        (visits(), ZONES, "tower.toml: traffic: no car serves both 2 and 8"),
        ({"per_hour": 9}, {"car.1-2.floors": ["0..9"]}, "no car serves both 0 and 10"),
        (
            {"per_hour": 9, "kinds": {"bed": {"share": 1, "size": 8}}},
            ZONES | {"car.2.capacity": 6},
            "traffic.kinds.bed: a size of 8 fits no car from 0 to 6: the largest holds 6",
        ),
        ({"per_hour": 9}, {"cars.capacity": 1000}, "1000 is probably kilograms"),
        ({"per_hour": 1e12}, {}, "the limit is 5,000,000"),
        ({"template": "iso"}, {}, 'traffic.template: there is no template "iso"'),
        ({"template": "iso-hotel"}, {"building.population": None}, "needs building.population"),
        ({"per_hour": 9, "entrance_shares": {"3": 1}}, {}, "not in building.entrances"),
        ({"per_hour": 9, "mix": {"incoming": 0}}, {}, "mix needs a share above 0"),
        (visits(to="roof"), {}, 'traffic.users.staff.trips[1].to is "roof"'),
        (visits(during="09:00-08:00"), {}, 'trips[1].during: "09:00-08:00" is not a start and'),
        (visits(peak="10:00"), {}, "must lie within it"),
    ],
)
def test_bad_traffic_is_refused_with_its_cause(traffic, settings, message):
    with pytest.raises(BadInput, match=re.escape(message)):
        arrivals_for(tower(traffic, settings))


def test_a_list_is_sorted_and_those_who_come_together_keep_their_order():
    late, first, second = Arrival(9, 0, 1), Arrival(5, 0, 3), Arrival(5, 0, 2)
    assert arrivals_for(tower(None), [late, first, second]) == [first, second, late]


@pytest.mark.parametrize(
    ("arrival", "message"),
    [
        (Arrival(0, 4, 4), "origin and destination are both 4"),
        (Arrival(0, 4, 7), "no car serves both 4 and 7"),
        (Arrival(0, 0, 11), "from 0 to 10"),
        (Arrival(0, 0.0, 1), "from 0 to 10"),
        (Arrival(-1, 0, 1), "time_ms is -1"),
        (Arrival(1.5, 0, 1), "time_ms is 1.5, but it should be a whole number"),
        (Arrival(float("nan"), 0, 1), "time_ms is nan"),
        (Arrival(10**30, 0, 1), "time_ms is 1000"),
        (Arrival(0, 0, 1, transfer_ms=2.5), "transfer_ms is 2.5"),
        (Arrival(0, 0, 1, size=10_001), "a size of 10.001 fits no car"),
    ],
)
def test_a_bad_arrival_is_refused_alone_and_in_a_list(arrival, message):
    building = tower(None, ZONES)
    with pytest.raises(BadInput, match=message):
        check_arrival(building, arrival)
    with pytest.raises(BadInput, match=f"Passenger 2: .*{message}"):
        arrivals_for(building, [Arrival(0, 0, 1), arrival])
