import json
import tracemalloc

import pytest
from typer.testing import CliRunner

from hoistway import Arrival, BadInput, Simulation
from hoistway.bank import Bank, event_log
from hoistway.bank.events import EVENTS
from lift_model.signals import FireKey, Recall
from tests.hoistway.bank.tower import tower

# Two floors take 14 s and the door 3 s; a 4 s dwell and 3 s to close; three floors take 19 s.
JOURNEY_FROM_2_TO_5 = [
    (0, "traveler_arrival", {"traveler": 1, "floor": "2", "dest_floor": "5", "dest_floor_z": 20}),
    (0, "elevator_bank_arrival", {"traveler": 1, "bank": "Tower", "dest_floor_z": 20}),
    (0, "floor_departure", {"car": 1, "next_floor": "2", "next_floor_z": 8,
        "last_floor": "0", "last_floor_z": 0}),
    (14, "floor_arrival", {"car": 1, "floor": "2", "floor_z": 8}),
    (17, "traveler_entry", {"car": 1, "traveler": 1, "floor": "2"}),
    (17, "elevator_entry", {"traveler": 1, "car": 1}),
    (24, "floor_departure", {"car": 1, "next_floor": "5", "next_floor_z": 20,
        "last_floor": "2", "last_floor_z": 8}),
    (43, "floor_arrival", {"car": 1, "floor": "5", "floor_z": 20}),
    (47, "traveler_exit", {"car": 1, "traveler": 1, "floor": "5"}),
    (47, "elevator_exit", {"traveler": 1, "car": 1}),
    (47, "traveler_continue", {"traveler": 1, "floor": "5"}),
    (47, "elevator_bank_continue", {"traveler": 1, "bank": "Tower"}),
    (53, "idle", {"car": 1, "floor": "5"}),
]  # fmt: skip


def heard(bank, *names, **about):
    events = []
    for name in names or EVENTS:
        bank.on(name, events.append, **about)
    return events


def lines(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def test_one_journey_is_heard_and_logged_with_every_event_and_its_parameters(tmp_path):
    bank = Bank(tower())
    events = heard(bank)
    with event_log(bank.simulation, tmp_path / "events.jsonl"):
        traveler = bank.add_traveler(2, 5)
        bank.advance_to(100)

    assert lines(tmp_path / "events.jsonl") == [
        {"event": name, "time_s": time_s, **values} for time_s, name, values in JOURNEY_FROM_2_TO_5
    ]
    assert [(each.time_s, each.name) for each in events] == [row[:2] for row in JOURNEY_FROM_2_TO_5]
    assert {each.name for each in events} == set(EVENTS)
    assert all(getattr(each, "traveler", traveler) is traveler for each in events)


def test_one_car_or_one_traveler_can_be_heard_alone():
    building = tower(cars=2, car={"2": {"home_floor": 9}})
    bank = Bank(Simulation(building, [Arrival(0, 0, 1), Arrival(0, 9, 7, 2500, kind="bed")]))
    of_car = heard(bank, "floor_arrival", "traveler_entry", car=2)
    of_traveler = heard(bank, "elevator_entry", "elevator_bank_continue", traveler=2)
    of_both = heard(bank, "traveler_exit", car=1, traveler=2)
    bank.simulation.run()

    assert [(each.name, each.floor) for each in of_car] == [
        ("traveler_entry", "9"),
        ("floor_arrival", "7"),
    ]
    assert [each.time_s for each in of_traveler] == [3, 28]
    traveler = of_traveler[0].traveler
    assert (traveler.origin, traveler.destination, traveler.size, traveler.kind) == (
        "9",
        "7",
        2.5,
        "bed",
    )
    assert of_both == []


def test_a_traveler_can_be_followed_before_arriving_among_others():
    bank = Bank(Simulation(tower(), [Arrival(0, 0, 1), Arrival(50_000, 3, 4)]))
    first, second = bank.add_traveler(3, 4, at_s=50), bank.add_traveler(3, 4, at_s=50)
    events = heard(bank, "elevator_bank_arrival", traveler=second)
    assert second.id is None
    bank.simulation.run()
    assert (first.id, second.id) == (3, 4)
    assert [(each.time_s, each.traveler) for each in events] == [(50, second)]


def test_nothing_is_recorded_while_nobody_listens(tmp_path):
    bank = Bank(tower())
    world = bank.simulation.plant.world
    assert not world.journalling
    stop = bank.on("idle", print)
    with event_log(bank.simulation, tmp_path / "events.jsonl"):
        stop()
        stop()
        assert world.journalling
    assert not world.journalling
    bank.add_traveler(0, 1)
    bank.advance_to(100)
    assert not world.journalling


def test_listening_changes_no_result():
    arrivals = [Arrival(n * 7000, n % 10, (n * 3 + 1) % 10) for n in range(40)]
    bank = Bank(Simulation(tower(cars=2), arrivals))
    events = heard(bank)
    assert bank.simulation.run().summary == Simulation(tower(cars=2), arrivals).run().summary
    assert [each.time_s for each in events] == sorted(each.time_s for each in events)
    assert sum(each.name == "traveler_continue" for each in events) == 40


def test_a_listener_can_stop_itself_and_a_later_one():
    bank, calls = Bank(tower()), []
    stops = [
        bank.on("floor_arrival", lambda event: [calls.append(event.floor), *(s() for s in stops)]),
        bank.on("floor_arrival", calls.append),
    ]
    bank.add_traveler(2, 5)
    bank.advance_to(100)
    assert calls == ["2"]


def test_a_traveler_added_by_a_listener_is_in_the_log(tmp_path):
    bank = Bank(tower())
    with event_log(bank.simulation, tmp_path / "events.jsonl"):
        bank.add_traveler(2, 5, on_continue=lambda _: bank.add_traveler(5, 0))
        assert bank.simulation.run().summary["served"] == 2
    logged = lines(tmp_path / "events.jsonl")
    assert [line["time_s"] for line in logged if line["event"] == "traveler_arrival"] == [0, 47]


def test_someone_put_out_by_a_fire_recall_exits_but_does_not_continue():
    bank = Bank(tower())
    events = heard(bank, "traveler_exit", "traveler_continue")
    bank.add_traveler(2, 9)
    bank.advance_to(30)
    bank.simulation.press(FireKey(Recall.MAIN))
    bank.advance_to(200)
    bank.simulation.press(FireKey(Recall.OFF))
    bank.simulation.run()
    assert [(each.name, each.floor) for each in events] == [
        ("traveler_exit", "0"),
        ("traveler_exit", "9"),
        ("traveler_continue", "9"),
    ]


def test_a_label_stays_text_in_the_log(tmp_path):
    label = 'É"\\'
    simulation = Simulation(tower(building__floors=["G", label]))
    with event_log(simulation, tmp_path / "events.jsonl"):
        simulation.add_passenger("G", label)
        simulation.run()
    assert lines(tmp_path / "events.jsonl")[0]["dest_floor"] == label


def test_the_log_keeps_nothing_for_those_who_have_left(tmp_path):
    simulation = Simulation(tower(), [Arrival(n * 60_000, n % 2, 2) for n in range(500)])
    tracemalloc.start()
    with event_log(simulation, tmp_path / "events.jsonl"):
        simulation.run()
        kept = tracemalloc.take_snapshot().filter_traces([tracemalloc.Filter(True, "*feed.py")])
    tracemalloc.stop()
    assert sum(trace.size for trace in kept.traces) < 10_000


@pytest.mark.parametrize(
    ("event", "about", "message"),
    [
        ("OnFloorArrival", {}, 'Did you mean "floor_arrival"'),
        ("idle", {"car": 0}, "there is only car 1"),
        ("idle", {"traveler": 1}, '"idle" has no traveler'),
        ("traveler_arrival", {"car": 1}, '"traveler_arrival" has no car'),
        ("traveler_arrival", {"traveler": "1"}, "should be a Traveler or an id"),
    ],
)
def test_a_subscription_that_could_never_be_called_is_refused(event, about, message):
    with pytest.raises(BadInput, match=message):
        Bank(tower()).on(event, print, **about)


def test_run_writes_the_events_with_out(tmp_path):
    from hoistway.cli.run import app

    (tmp_path / "one.csv").write_text("time,origin,destination\n0,2,5\n")
    options = ["--passengers", tmp_path / "one.csv", "--dispatcher", "query", "--out", tmp_path]
    ran = CliRunner().invoke(app, ["run", "tests/buildings/campus6.toml", *map(str, options)])
    assert ran.exit_code == 0, ran.exception
    assert [line["event"] for line in lines(tmp_path / "events.jsonl")] == [
        name for _, name, _ in JOURNEY_FROM_2_TO_5[:-1]
    ]
