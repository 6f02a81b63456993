import os
import signal
import socket
import subprocess
import sys
import time

import pytest
from distributed import LocalCluster

from hoistway.studies import workers
from hoistway.studies.comparison import compare
from lift_model.errors import BadInput, HoistwayError

# A dispatcher that never returns, and leaves its process id to show that a run is under way.
STUCK = """
import os, pathlib, time
from controller.dispatch.collective import Collective

class Stuck(Collective):
    def __init__(self, *arguments):
        pathlib.Path(f"{os.getpid()}.pid").touch()
        time.sleep(600)
"""


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_processes_and_a_dask_cluster_give_what_one_process_gives(campus, tmp_path):
    survey = tmp_path / "survey.csv"
    survey.write_text("time,floor,in,out\n0,3,9,2\n300,5,9,4\n")
    on_loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "scheduler_port": 0}
    with LocalCluster(n_workers=2, threads_per_worker=1, **on_loopback) as cluster:
        for passengers in (None, survey):
            study = {"cars": [1, 2, 3], "runs": 3, "passengers": passengers}
            alone = compare(campus, workers=1, **study)
            assert compare(campus, workers=2, **study) == alone
            assert compare(campus, cluster=cluster.scheduler_address, **study) == alone
        assert cluster.scheduler.n_tasks == 18


def test_progress_counts_every_run(campus):
    told = []
    compare(campus, cars=[1, 2], runs=2, workers=2, progress=lambda *counts: told.append(counts))
    assert told == [(done, 4) for done in range(5)]


def test_an_error_in_a_worker_names_the_design_and_the_seed(campus):
    with pytest.raises(BadInput, match=r"cars?, seed \d: nobody arrived"):
        compare(campus.changed({"traffic.per_hour": 1e-9}), cars=[1, 2], workers=2)


def test_a_missing_scheduler_says_how_to_start_one(campus, monkeypatch):
    monkeypatch.setattr(workers, "CONNECT_TIMEOUT_S", 0.5)
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unanswered.getsockname()[1]}"
        with pytest.raises(HoistwayError, match=r"No Dask scheduler answers.*dask scheduler"):
            compare(campus, cars=[1, 2], cluster=address)


@pytest.mark.parametrize(
    ("send", "number", "status"),
    [(os.killpg, signal.SIGINT, 130), (os.kill, signal.SIGINT, 130), (os.kill, signal.SIGKILL, -9)],
    ids=["Ctrl-C", "interrupt of the parent alone", "parent killed"],
)
def test_ending_a_study_ends_its_runs_at_once(tmp_path, send, number, status):
    (tmp_path / "stuck.py").write_text(STUCK)
    command = [sys.executable, "-m", "hoistway", "compare", "erc", "--workers", "2"]
    command += ["--dispatcher", "stuck:Stuck", "--cars", "1,2"]
    with subprocess.Popen(
        command,
        cwd=tmp_path,
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as study:
        try:
            wait_until(lambda: len(list(tmp_path.glob("*.pid"))) == 2)
            send(study.pid, number)
            # The pipe closes only when every worker has ended too.
            _, errors = study.communicate(timeout=120)
        except BaseException:
            os.killpg(study.pid, signal.SIGKILL)
            raise
    assert study.returncode == status
    assert b"Traceback" not in errors
