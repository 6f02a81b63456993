import json
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from controller.group import Controller
from hoistway.buildings import load
from hoistway.recording import Recorder, Recording, Replay, Step
from hoistway.simulation import Simulation
from lift_model.errors import BadInput
from lift_model.signals import CarButton, CarLamp

ONE_STEP = (
    b'{"hoistway_recording":1,"building":"building.floors = 3\\nmotion.per_floor_s = 2\\n"}\n'
    b'[250,[["CarButton",0,2,1]],[["CarLamp",0,2,true]],null]\n'
)
KILLED = """
import os, signal, sys
import hoistway
from hoistway.recording import Recorder

simulation = hoistway.Simulation(building := hoistway.load("four-floors"))
simulation.far_end = Recorder(simulation.far_end, building, sys.argv[1])
simulation.press_car(2)
simulation.run_until(8)
os.kill(os.getpid(), signal.SIGKILL)
"""


def record_a_stop(path):
    building = load("four-floors")
    with Simulation(building) as simulation, Recorder(simulation.far_end, building, path) as tape:
        simulation.far_end = tape
        simulation.press_car(2)
        simulation.run_until(30)
    return path


@pytest.mark.parametrize("dispatcher", ["collective", "query", "eta", "forecast", "destination"])
def test_a_run_replays_exactly(command, dispatcher):
    Path("few.csv").write_text(
        "time,origin,destination\n"
        + "".join(f"{7 * n},{3 + n % 3},{8 - n % 3}\n" for n in range(40))
    )
    arguments = "--passengers", "few.csv", "--dispatcher", dispatcher, "--record", "run.jsonl"
    assert command("run", "erc", *arguments).status == 0
    result = json.loads(command("replay", "run.jsonl", "--json").out)
    assert result["identical"]
    assert result["outputs"] > 200


@pytest.mark.parametrize(
    ("dwell_s", "time_s", "recorded", "replayed"),
    [(2, 11, "nothing", "car 1 door: close"), (4, 12, "car 1 door: close", "nothing")],
)
def test_the_first_output_that_differs_is_shown(command, dwell_s, time_s, recorded, replayed):
    # The door is open at 9 s, and the recorded dwell is 3 s.
    ran = command("replay", record_a_stop("stop.jsonl"), "--set", f"doors.dwell_s={dwell_s}")
    assert ran.status == 1
    assert "9.000 s  plant       car 1 door open" in ran.out
    assert f"The first difference is at {time_s}.000 s" in ran.out
    assert ran.out.endswith(f"  Recorded: {recorded}\n  Replayed: {replayed}\n")


@pytest.mark.skipif(sys.platform == "win32", reason="It has no SIGKILL.")
def test_every_step_is_there_after_a_kill(tmp_path):
    path = tmp_path / "killed.jsonl"
    assert subprocess.call([sys.executable, "-c", KILLED, path]) == -signal.SIGKILL
    steps = list(Replay(Recording(path)))
    assert (steps[-1].now_ms, steps[-1].outputs) == (7000, [CarLamp(0, 2, False)])


def test_a_last_line_cut_short_is_left_out(tmp_path):
    path = record_a_stop(tmp_path / "cut.jsonl")
    whole = list(Recording(path))
    path.write_bytes(path.read_bytes()[:-9])
    assert list(Recording(path)) == whole[:-1]


def test_the_step_that_crashed_is_recorded(tmp_path):
    building, path = load("four-floors"), tmp_path / "crash.jsonl"
    with Recorder(Controller(building), building, path) as recorder, pytest.raises(IndexError):
        recorder.step(5, [CarButton(7, 0)])
    assert path.read_bytes().endswith(b'[5,[["CarButton",7,0,1]],[],null]\n')


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="It needs Linux's full disk.")
def test_a_full_disk_does_not_stop_the_lift(caplog):
    building = load("four-floors")
    with Recorder(Controller(building), building, Path("/dev/full")) as recorder:
        assert recorder.step(0, [CarButton(0, 2)]) == [CarLamp(0, 2, True)]
    assert "The run goes on unrecorded" in caplog.text


def test_a_step_is_its_time_inputs_outputs_and_wake_time(tmp_path):
    (path := tmp_path / "one.jsonl").write_bytes(ONE_STEP)
    recording = Recording(path)
    assert recording.building.floors.count == 3
    assert list(recording) == [Step(250, [CarButton(0, 2)], [CarLamp(0, 2, True)], None)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "this is not a recording"),
        (b"time,origin,destination\n", "this is not a recording"),
        (ONE_STEP.replace(b'recording":1', b'recording":2'), "has format 2"),
        (ONE_STEP + b"[300,[[\n", "line 3: the recording is damaged"),
        (ONE_STEP + b"[200,[],[],null]\n", "line 3: the recording is damaged: its time"),
        (ONE_STEP + b'[300,[["CarButton",0,3,1]],[],null]\n', "line 3: the building has no such"),
    ],
)
def test_a_bad_file_is_refused_in_words(command, content, message):
    Path("bad.jsonl").write_bytes(content)
    ran = command("replay", "bad.jsonl")
    assert ran.status == 2
    assert message in ran.err


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=200)
@given(st.integers(0, len(ONE_STEP)), st.integers(0, 4), st.binary(max_size=8))
def test_damage_anywhere_is_refused_or_harmless(tmp_path, place, lost, noise):
    path = tmp_path / "damaged.jsonl"
    path.write_bytes(ONE_STEP[:place] + noise + ONE_STEP[place + lost :])
    with suppress(BadInput):
        assert len(list(Replay(Recording(path)))) <= 2


def test_nothing_is_overwritten(tmp_path):
    (path := tmp_path / "run.jsonl").write_bytes(ONE_STEP)
    latest = record_a_stop(record_a_stop(path)).read_bytes()
    assert [(tmp_path / f"run.{n}.jsonl").read_bytes() for n in (1, 2)] == [ONE_STEP, latest]
    (other := tmp_path / "monday.csv").write_text("time,origin,destination")
    with pytest.raises(BadInput, match="exists and is not a recording"):
        record_a_stop(other)
    assert other.read_text() == "time,origin,destination"
