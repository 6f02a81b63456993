"""Files that release 0.1.0 wrote, which every later one must open. Never edit or remake them."""

import json
import shutil
import tomllib
from pathlib import Path

import msgspec

import hoistway
from hoistway.kept_calls import KeptCalls
from hoistway.recording import Recording, Replay
from hoistway.testing.runner import run_scenario
from hoistway.testing.scenario import load_scenarios
from lift_model import signals as s
from tests.integration.rigs import rig_building
from tests.verdicts import check_passed

STORED = Path(__file__).with_name("stored-by-0.1.0")


def test_a_building_opens_whole_and_still_matches_the_board_that_was_flashed_from_it():
    building = hoistway.load(path := STORED / "building.toml")
    assert building.tables == tomllib.loads(path.read_text())
    assert building.floors.labels == ("1", "2", "3", "4")
    assert building.cars[0].run_s(0, 3) == 3 * 2.0
    assert building.wiring.fingerprint() == 61870


def test_a_scenario_opens_whole_and_passes():
    [scenario] = load_scenarios([str(STORED / "scenario.toml")])
    assert (scenario.name, len(scenario.steps)) == ("Fuzz seed 15", 29)
    assert scenario.building.safety.retry_stalled_after_s == 3
    check_passed(run_scenario(scenario))


def test_a_recording_opens_whole_and_replays_with_no_difference():
    recording = Recording(STORED / "recording.jsonl")
    _, *lines = recording.path.read_text().splitlines()
    assert json.loads(msgspec.json.encode(list(recording))) == list(map(json.loads, lines))
    replay = Replay(recording)
    assert (len(list(replay)), replay.difference) == (64, None)


def test_kept_calls_open_whole_and_then_take_faults_and_keys(tmp_path):
    path = shutil.copy(STORED / "kept.calls", tmp_path / "calls")
    calls = [s.HallButton(0, 4, s.DOWN), s.CarButton(0, 2), s.Keypad(0, 1, 5, 77, 0)]
    newer = [s.Latch(0, s.Trouble.RUN_TIMEOUT, s.NO_FLOOR), s.KeySwitch(0, s.Key.STOP, True)]
    with KeptCalls(path, rig_building()) as kept:
        assert kept.restored == calls
        kept.save(calls + newer)
    with KeptCalls(path, rig_building()) as kept:
        assert kept.restored == calls + newer
