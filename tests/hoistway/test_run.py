"""`hoistway run` and `hoistway init`, through the command line."""

import json
import subprocess
import sys

import pytest

import hoistway
from hoistway.buildings import bundled


@pytest.fixture
def command(tmp_path):
    def run(*words):
        # -P keeps the folder off the import path, as it is for the installed command.
        line = [sys.executable, "-P", "-m", "hoistway", *words]
        return subprocess.run(line, cwd=tmp_path, capture_output=True, text=True, timeout=300)

    return run


def test_the_erc_day_serves_everyone(command):
    finished = command("run", "erc", "--json")
    summary = json.loads(finished.stdout)
    assert (finished.returncode, summary["violations"]) == (0, 0)
    assert 700 < summary["served"] == summary["arrived"] < 900
    assert summary == hoistway.simulate("erc").summary


def test_the_table_the_trace_and_the_files(command, tmp_path):
    (tmp_path / "one.csv").write_text("time,origin,destination\n07:15:30,4,6\n")
    finished = command("run", "erc", "--passengers", "one.csv", "--trace", "--out", "day")
    lines = [" ".join(line.split()) for line in finished.stdout.splitlines()]
    assert (
        "07:15:40.000 car 1 S2 accelerating floor 4 hall up [] down [] car [6] plan up [6]" in lines
    )
    assert "Passengers served: 1 of 1. Violations: 0." in lines
    assert "Wait 3.0 3.0 3.0" in lines
    written = {path.name for path in (tmp_path / "day").iterdir()}
    assert written == {"passengers.csv", "trips.csv", "events.jsonl", "report.html"}


def test_pacing_changes_no_result(command, tmp_path):
    (tmp_path / "two.csv").write_text("time,origin,destination\n0,4,6\n20,8,3\n")
    run = ("run", "erc", "--passengers", "two.csv", "--json")
    assert json.loads(command(*run, "--speed", "200").stdout) == json.loads(command(*run).stdout)


def test_options_override_the_file(command):
    words = ("--cars", "3", "--set", "control.trip_plan=locked", "--set", "doors.dwell_s=2")
    settings = {"cars.count": 3, "control.trip_plan": "locked", "doors.dwell_s": 2}
    expected = hoistway.simulate(hoistway.load("erc", settings), seed=7).summary
    assert json.loads(command("run", "erc", "--json", "--seed", "7", *words).stdout) == expected


def test_init_copies_a_building_and_never_overwrites(command, tmp_path):
    assert command("init", "erc").returncode == 0
    assert (tmp_path / "erc.toml").read_bytes() == bundled()["erc"].read_bytes()
    (tmp_path / "erc.toml").write_text("mine")
    assert (command("init", "erc").returncode, (tmp_path / "erc.toml").read_text()) == (2, "mine")


def test_a_log_never_overwrites_the_passenger_file(command, tmp_path):
    (tmp_path / "passengers.csv").write_text(text := "time,origin,destination\n0,4,6\n")
    finished = command("run", "erc", "--passengers", "passengers.csv", "--out", ".")
    assert (finished.returncode, (tmp_path / "passengers.csv").read_text()) == (2, text)


def test_a_name_that_the_console_cannot_show_is_escaped(command, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    assert command("run", "erc", "--set", "name=Zürich").stdout.startswith("Z\\xfcrich: 2 cars")


def test_stranded_people_are_named_and_the_run_fails(command, tmp_path):
    (tmp_path / "mine.py").write_text(
        "import hoistway\n"
        "class Lazy(hoistway.Dispatcher):\n"
        "    def assign(self, now_ms, cars, hall_calls): return [[] for _ in cars]\n"
    )
    finished = command("run", "erc", "--dispatcher", "mine:Lazy", "--json", "--out", "day")
    assert (finished.returncode, json.loads(finished.stdout)["served"]) == (1, 0)
    assert "Stranded calls: floor " in finished.stderr
    assert (tmp_path / "day" / "passengers.csv").read_text().splitlines()[1].endswith(",,")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["ecr"], 'There is no file or bundled building "ecr". Did you mean "erc"?'),
        (["missing.toml"], "Cannot read missing.toml: No such file or directory."),
        (["broken.toml"], "broken.toml: this is not valid TOML"),
        (["erc", "--cars", "100000"], "cars.count is 100000"),
        (["erc", "--set", "cars"], "--set needs KEY=VALUE"),
        (["erc", "--set", "cars.count.x=1"], "count is not a table"),
        (["erc", "--dispatcher", "forcast"], 'Did you mean "forecast"?'),
        (
            ["erc", "--passengers", "same.csv"],
            "same.csv, line 2: origin and destination are both 7",
        ),
        (["erc", "--speed", "0"], "--speed is 0"),
        (["erc", "--link", "pigeon"], "pigeon"),
        (["erc", "--out", "same.csv"], "Cannot use same.csv"),
    ],
)
def test_bad_input_gets_one_line_and_status_2(command, tmp_path, words, message):
    (tmp_path / "broken.toml").write_text("[building\n")
    (tmp_path / "same.csv").write_text("time,origin,destination\n0,7,7\n")
    finished = command("run", *words)
    assert (finished.returncode, finished.stdout, finished.stderr.count("\n")) == (2, "", 1)
    assert message in finished.stderr


@pytest.mark.parametrize("name", bundled())
def test_every_bundled_building_carries_someone(name):
    building = hoistway.load(name)
    assert hoistway.simulate(building, [hoistway.Arrival(0, 1, 0)]).summary["served"] == 1
