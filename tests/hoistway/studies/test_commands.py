import json
import subprocess
import sys

import pytest

from hoistway.studies.findings import failed_checks

SMALL = ["--set", "building.floors=6", "--set", "building.population=20"]
QUICKLY = ["--runs", "2", "--workers", "1"]
HOSTILE = "<script>[red]:smile:"


def hoistway(*arguments):
    command = [sys.executable, "-m", "hoistway", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=300)


@pytest.mark.parametrize(
    ("arguments", "told", "plotted"),
    [
        (["compare", "--dispatcher", "collective,eta", *QUICKLY], "95% interval", "Mean ISO wait"),
        (
            ["compare", "--demand", "5,10", "--cars", "1", "--dispatcher", "collective", *QUICKLY],
            "handling capacity",
            "Demand, % of the population",
        ),
        (["size", "--speed", "1,2", *QUICKLY], "assumes the eta dispatcher", "Mean ISO wait"),
        (["rtt"], "Probable stops", "Interval, s"),
    ],
    ids=["compare", "sweep", "size", "rtt"],
)
def test_each_study_has_a_table_json_and_a_page_with_plots(tmp_path, arguments, told, plotted):
    arguments = [*arguments, "office", *SMALL, "--set", f"name={HOSTILE}"]
    table, as_json = hoistway(*arguments, "--out", tmp_path), hoistway(*arguments, "--json")
    assert (table.returncode, as_json.returncode) == (0, 0), table.stderr
    assert told in table.stdout
    assert HOSTILE in table.stdout
    assert json.loads(as_json.stdout) == json.loads((tmp_path / "study.json").read_text())
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert told in page
    assert plotted in page
    assert "&lt;script&gt;[red]" in page
    assert HOSTILE not in page


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["compare", "erc"], "There is nothing to compare"),
        (["compare", "erc", "--cars", "2,many"], "--cars takes numbers"),
        (["compare", "erc", "--sweep", "--passengers", "day.csv"], "--passengers fixes who comes"),
        (["compare", "erc", "--cars", "1,2", "--cluster", "carrier://pigeon"], "not an address"),
        (["compare", "erc", "--sweep", "--set", "traffic.minutes=4"], "it takes 30"),
        (["size", "office", "--template", "iso"], "Choose from iso-office-up-peak"),
        (["rtt", "erc"], "floor 3 is below an entrance"),
    ],
)
def test_bad_input_gets_one_message_and_status_2(arguments, message):
    finished = hoistway(*arguments)
    assert (finished.returncode, finished.stdout) == (2, "")
    assert message in finished.stderr
    assert "Traceback" not in finished.stderr


def test_sizing_that_finds_nothing_exits_with_1():
    finished = hoistway("size", "office", *SMALL, "--max-wait", "1", "--max-cars", "1", *QUICKLY)
    assert finished.returncode == 1
    assert "Not 1 car of 21" in finished.stdout


def test_a_violation_in_any_run_fails_the_study():
    runs = {"violations": 0, "undelivered": 0}
    points = [runs, runs | {"violations": 2}]
    study = {"options": [{"name": "good", **runs}, {"name": "bad", "points": points}]}
    assert failed_checks(study) == ["bad: 2 violations and 0 undelivered."]
