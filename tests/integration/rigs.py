"""Real processes, cables and runners for the wall-clock tests and benchmarks."""

import os
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import tomli_w

from firmware_bridge.loopback import pseudo_terminal_pair
from lift_model.building import Building, with_settings

PATIENCE_S = 90

TABLES = {
    "name": "Rig",
    "building": {"floors": 6},
    "motion": {"per_floor_s": 2.0, "accelerate_s": 0.5, "decelerate_s": 0.5},
    "doors": {"open_s": 1.0, "close_s": 1.0, "dwell_s": 1.0, "transfer_s": 0.5},
    "control": {"dispatcher": "collective"},
    "safety": {"lease_ms": 1000},
}


def rig_building(settings=None):
    return Building(with_settings(TABLES, settings or {}))


def save(building, folder):
    path = folder / "rig.toml"
    path.write_text(tomli_w.dumps(building.tables))
    return path


def eventually(condition, meanwhile=lambda: time.sleep(0.002)):
    deadline_s = time.monotonic() + PATIENCE_S
    while not (result := condition()):
        assert time.monotonic() < deadline_s, "it never happened"
        meanwhile()
    return result


def outputs_of(runner):
    seen = []
    runner.observe(lambda now_ms, inputs, outputs: seen.extend(outputs))
    return seen


@contextmanager
def running(runner):
    """On a thread, until the block ends. What the runner raises is raised here."""
    ready, errors = threading.Event(), []

    async def say_ready():
        ready.set()

    def run():
        try:
            runner.run(say_ready())
        except Exception as error:
            errors.append(error)
        ready.set()

    thread = threading.Thread(target=run)
    thread.start()
    try:
        assert ready.wait(PATIENCE_S)
        if not errors:
            yield runner
    finally:
        runner.stop()
        thread.join()
        if errors:
            raise errors[0]


class Command:
    """`hoistway ...` as a process. `log` is its standard error so far."""

    def __init__(self, *arguments, env=None):
        self.process = subprocess.Popen(
            [sys.executable, "-m", "hoistway", *map(str, arguments)],
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            env=os.environ | (env or {}),
        )
        self.log = ""
        self._reader = threading.Thread(target=self._read_log)
        self._reader.start()

    def says(self, text):
        eventually(lambda: text in self.log or not self._reader.is_alive())
        assert text in self.log
        return self

    def finish(self):
        """The exit status."""
        self.output = self.process.stdout.read()
        status = self.process.wait(PATIENCE_S)
        self._reader.join()
        assert "Traceback" not in self.log, self.log
        return status

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.process.kill()
        self._reader.join()
        self.process.__exit__(*exception)

    def _read_log(self):
        for line in self.process.stderr:
            self.log += line


class Cable:
    """Two serial ports that keep their names when unplugged and plugged in again."""

    def __init__(self, folder):
        self.ends = str(folder / "ttyPLANT"), str(folder / "ttyCONTROL")
        self._plugged = ExitStack()

    def start(self):
        devices = self._plugged.enter_context(pseudo_terminal_pair())
        for device, end in zip(devices, self.ends, strict=True):
            Path(end).symlink_to(device)
            self._plugged.callback(os.unlink, end)
        return self

    def stop(self):
        self._plugged.close()

    __enter__ = start

    def __exit__(self, *exception):
        self.stop()
