"""The manual's tables name everything that there is, and its examples run."""

import re
from pathlib import Path

from controller.modes import PRIORITY
from hoistway.testing.scenario import ScenarioFile
from hoistway.testing.vocabulary import ACTIONS, CONDITIONS
from lift_model.alarms import LATCHED
from lift_model.signals import Trouble
from plant_sim.faults import FaultKind
from plant_sim.monitors import Rule

DOCS = Path(__file__).parents[3] / "docs"
TESTING, SAFETY = ((DOCS / f"{name}.md").read_text("utf-8") for name in ("testing", "safety"))


def rows(page):
    """Each table row, by every name in its first cell."""
    cells = re.findall(r"^\| (`[^|]*)\|(.*)", page, re.MULTILINE)
    return [(name, rest) for first, rest in cells for name in re.findall(r"`(\w+)`", first)]


def test_every_word_fault_and_key_has_a_row():
    keys = ScenarioFile.model_fields.keys() - {"steps"}
    assert {*ACTIONS, *CONDITIONS, *FaultKind, *keys} <= dict(rows(TESTING)).keys()


def test_the_modes_are_listed_by_priority_and_the_latches_are_right():
    listed = rows(SAFETY)
    assert [name for name, _ in listed[: len(PRIORITY)]] == [r.mode.name.lower() for r in PRIORITY]
    assert {each.name.lower() for each in (*Trouble, *Rule)} <= dict(listed).keys()
    assert {name for name, rest in listed if "| Reset" in rest} == {t.name.lower() for t in LATCHED}


def test_the_scenario_passes_and_fails_as_shown(command):
    [scenario] = re.findall(r"```toml\n(.*?)```", TESTING, re.DOTALL)
    Path("stall.toml").write_text(scenario)
    assert command("test", "stall.toml").status == 0
    Path("stall.toml").write_text(scenario.replace("within_s = 60", "within_s = 30"))
    [shown] = re.findall(r"```\n(FAIL.*?)```", TESTING, re.DOTALL)
    printed = command("test", "stall.toml").out.splitlines()
    assert [line for line in shown.splitlines() if line not in printed] == ["      ..."] * 2


def test_the_pytest_examples_pass(pytester):
    pytester.makepyfile(re.findall(r"```python\n(.*?)```", TESTING, re.DOTALL)[0])
    pytester.runpytest("-p", "no:asyncio").assert_outcomes(passed=2)
