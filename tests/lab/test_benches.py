"""Controllers in processes of their own, on real sockets, a pseudo-terminal and a broker."""

import json
import shlex
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from filelock import FileLock

import hoistway
from hoistway.lab import bench_maker
from hoistway.lab.command import Command, Process
from hoistway.testing.bench import Need
from hoistway.testing.runner import Outcome, run_scenario
from hoistway.testing.scenario import load_scenarios, read_scenario
from lift_model.errors import BadInput, HoistwayError
from tests.broker import free_port
from tests.integration.rigs import PATIENCE_S, eventually
from tests.verdicts import check_passed

PYTHON = shlex.quote(sys.executable)
HOISTWAY = [sys.executable, "-m", "hoistway"]
STUDENT = f"{PYTHON} {shlex.quote(str(Path(__file__).with_name('student.py')))}"
SPEED = 4
# Long sensors and a long lease, so that a pause of the machine is not taken for a fault.
ROOMY = {"building.sensor_length_m": 0.12, "safety.lease_ms": 3000}
# The lab's protocol cannot tell a controller the speed, so its own times are cut to match.
SPED_UP = [
    f"--set={key}={seconds / SPEED}"
    for key, seconds in {
        "motion.per_floor_s": 2.5,
        "doors.dwell_s": 3.7,
        "doors.nudge_after_s": 4,
        "safety.run_timeout_s": 4,
        "safety.retry_stalled_after_s": 1,
    }.items()
]
OURS = f"{PYTHON} -m hoistway control {{building}} --link={{links}} --state={{state}}"


def scenario(name):
    [found] = load_scenarios([f"ttk4145/{name}"], ROOMY)
    return found


def test_our_controller_passes_the_whole_suite_over_tcp():
    make_bench = bench_maker([], " ".join([OURS, *SPED_UP]), SPEED)
    scenarios = [each for each in load_scenarios(["ttk4145"], ROOMY) if "both" not in each.source]
    with ThreadPoolExecutor(3) as pool:
        verdicts = list(pool.map(lambda each: run_scenario(each, make_bench), scenarios))
    assert len(verdicts) == 14
    for verdict in verdicts:
        check_passed(verdict)
    assert [verdict.waits["served"] for verdict in verdicts if verdict.waits] == [6]


@pytest.mark.parametrize("link", ["serial", "mqtt"])
def test_a_controller_on_our_own_frames_is_killed_and_restarted(link, request):
    url = request.getfixturevalue("broker").url if link == "mqtt" else link
    check_passed(run_scenario(scenario("crash-car-call"), bench_maker([url], OURS, SPEED)))


def test_a_controller_that_the_user_starts_is_awaited_and_never_killed():
    url = f"socket://127.0.0.1:{free_port()}"
    make_bench = bench_maker([url], None, SPEED)
    command = [*HOISTWAY, "control", "ttk4145", f"--link={url}", "--state=none"]
    with subprocess.Popen([*command, "--set=safety.lease_ms=3000"]) as controller:
        try:
            check_passed(run_scenario(scenario("find-floor"), make_bench))
        finally:
            controller.kill()
    assert run_scenario(scenario("crash-car-call"), make_bench).outcome is Outcome.NOT_APPLICABLE


def test_a_lift_that_loses_power_loses_its_own_controller_and_gets_it_back():
    steps = [
        {"do": "inject", "fault": "power_loss", "car": 2},
        {"do": "press_car", "floor": 1, "car": 1},
        {"expect": "door_open", "floor": 1, "car": 1},
        {"do": "clear", "fault": "power_loss", "car": 2},
        {"do": "inject", "fault": "button_stuck", "car": 2, "floor": 0},
        {"expect": "door_open", "floor": 0, "car": 2},
    ]
    story = read_scenario({"building": "ttk4145", "cars": 2, "steps": steps}, "", settings=ROOMY)
    command = f"{STUDENT} {{port}} {{state}} flawless-{{car}} {SPEED}"
    check_passed(run_scenario(story, bench_maker([], command, SPEED)))


def test_the_plant_command_delivers_passengers_for_another_controller(tmp_path):
    (tmp_path / "people.csv").write_text("time,origin,destination\n0,1,2\n1,2,1\n")
    port = free_port()
    command = [*HOISTWAY, "plant", "ttk4145", f"--link=ttk4145://127.0.0.1:{port}", "--json"]
    command += [
        "--passengers=people.csv",
        f"--speed={SPEED}",
        "--set=building.sensor_length_m=0.12",
    ]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, cwd=tmp_path, text=True, **pipes) as plant:
        assert "ready" in plant.stderr.readline()
        words = shlex.split(f"{STUDENT} {port} {tmp_path / 'calls'} none {SPEED}")
        with subprocess.Popen(words, stderr=subprocess.DEVNULL) as student:
            try:
                summary = json.loads(plant.communicate(timeout=PATIENCE_S)[0])
            finally:
                student.kill()
                plant.kill()
    assert (summary["served"], summary["violations"], plant.returncode) == (2, 0, 0)


def test_a_controller_that_cannot_start_is_reported_with_what_it_printed():
    command = f'{PYTHON} -c \'raise SystemExit("no " + "licence")\' {{port}}'
    with pytest.raises(HoistwayError, match=r"exited with 1\. It last printed:\nno licence"):
        run_scenario(scenario("find-floor"), bench_maker([], command))
    with pytest.raises(BadInput, match="Cannot start no-such-controller"):
        run_scenario(scenario("find-floor"), bench_maker([], "no-such-controller {port}"))


def holder(folder):
    """A command whose grandchild holds a lock for as long as it lives."""
    script = folder / "hold.py"
    script.write_text(
        "import filelock, pathlib, time\n"
        f"with filelock.FileLock({str(folder / 'lock')!r}):\n"
        f"    pathlib.Path({str(folder / 'held')!r}).touch()\n"
        f"    time.sleep({3 * PATIENCE_S})\n"
    )
    return ["sh", "-c", f"{PYTHON} {shlex.quote(str(script))} {{port}}; true"]


def test_a_kill_takes_whatever_the_command_started(tmp_path):
    process = Process(holder(tmp_path), tmp_path / "output")
    process.start()
    eventually((tmp_path / "held").exists)
    process.kill()
    FileLock(tmp_path / "lock").acquire(timeout=PATIENCE_S)


def test_ending_the_test_ends_the_controller(tmp_path):
    command = [*HOISTWAY, "test", "ttk4145/door-time", "--controller", shlex.join(holder(tmp_path))]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as testing:
        eventually((tmp_path / "held").exists)
        testing.send_signal(signal.SIGTERM)
        assert "Traceback" not in testing.communicate(timeout=PATIENCE_S)[1]
    FileLock(tmp_path / "lock").acquire(timeout=PATIENCE_S)


def test_what_is_filled_in_stays_one_word():
    command = Command("run --state={state} 'a b' --link={links} ${home} {}")
    filled = command.filled({"state": "my files/$(x) {car}"}, ["one", "two"])
    expected = ["--state=my files/$(x) {car}", "a b", "--link=one", "--link=two", "${home}", "{}"]
    assert filled == ["run", *expected]


@pytest.mark.parametrize(
    ("links", "command", "advice"),
    [
        ([], "run {prot}", 'Did you mean "port"'),
        ([], "run 'oops", "no closing quotation"),
        ([], " ", "is empty"),
        (["serial"], "run", "{link}"),
        (["ttk4145://127.0.0.1:1", "socket://127.0.0.1:2"], "run", "one protocol"),
    ],
)
def test_a_mistake_in_the_options_is_named(links, command, advice):
    with pytest.raises(BadInput, match=advice):
        bench_maker(links, command)


@pytest.mark.parametrize(
    ("links", "command", "takes_three"),
    [
        ([], "run {port}", False),
        ([], "run {port} {car}", True),
        ([], "run {links}", True),
        ([f"ttk4145://127.0.0.1:{port}" for port in (1, 2)], None, False),
        ([f"ttk4145://127.0.0.1:{port}" for port in (1, 2, 3)], None, True),
        (["serial"], "run {link}", False),
        (["serial"], "run {link} {cars}", True),
    ],
)
def test_only_a_controller_that_is_told_of_several_lifts_gets_them(links, command, takes_three):
    bench = bench_maker(links, command)(hoistway.load("ttk4145", {"cars.count": 3}))
    assert (Need.SEVERAL_CARS in bench.can) == takes_three
