"""Passenger files and traffic studies against their targets. Run it from a checkout, on Unix."""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path
from statistics import fmean

import hoistway
from hoistway.demand import arrivals_for
from hoistway.windows import congestion
from lift_model.errors import BadInput
from lift_model.signals import UP

ROOT = Path(__file__).parents[1]
sys.path.insert(0, str(ROOT))

from tests.hoistway.studies.known_answer import coverage  # noqa: E402

ROWS = 1_000_000


def cpu_s(work):
    before = time.process_time()
    work()
    return time.process_time() - before


def write_trips(path, rows):
    draw = random.Random(1)
    with path.open("w") as file:
        file.write("time,origin,destination\n")
        for row in range(rows):
            origin, destination = draw.sample(range(21), 2)
            file.write(f"{row * 2.37:.2f},{origin},{destination}\n")


def passenger_files(path):
    office = hoistway.load("office")
    write_trips(path, ROWS)
    script = "import sys, hoistway.demand as d, hoistway as h; "
    script += "d.arrivals_for(h.load('office'), sys.argv[1])"
    reader = subprocess.Popen([sys.executable, "-c", script, path])
    peak_mb = os.wait4(reader.pid, 0)[2].ru_maxrss / 1024
    print(f"a million rows: {peak_mb:.0f} MB at peak (target under 200)")
    for rows in (ROWS, 20_000):
        write_trips(path, rows)
        row_us = cpu_s(lambda: arrivals_for(office, path)) / rows * 1e6
        print(f"reading {rows:,} rows: {row_us:.2f} µs a row (target about 1)")
    path.write_text("time,origin,destination\n" + "0,0,1\n" * 5_000_001)
    before = time.process_time()
    try:
        arrivals_for(office, path)
    except BadInput:
        print(f"refusing 5,000,001 rows: {time.process_time() - before:.2f} s (target under 1)")


def windows():
    result = hoistway.simulate(
        hoistway.load("erc", {"traffic.per_hour": 100, "traffic.minutes": 12_000})
    )
    journeys = result.measured_journeys()
    each_us = cpu_s(lambda: congestion(journeys)) / len(journeys["kind"]) * 1e6
    print(f"worst five minutes and saturation: {each_us:.2f} µs a passenger (target under 0.5)")


def round_trip():
    up_peak = {"per_hour": 1600, "minutes": 240, "mix": {"incoming": 1}}
    settings = {"traffic": up_peak, "control.dispatcher": "eta"}
    building = hoistway.load(ROOT / "tests/buildings/cibse.toml", settings)
    result = hoistway.simulate(building)
    simulated_s = fmean(
        (later.started_ms - trip.started_ms) / 1000
        for car in building.cars
        for trip, later in pairwise([t for t in result.trips(car.index) if t.direction == UP][1:-1])
    )
    calculated_s = hoistway.rtt(building, load=10)["rtt_s"]
    print(
        f"saturated up-peak with eta: {simulated_s:.1f} s against {calculated_s:.1f} s calculated, "
        f"{simulated_s / calculated_s - 1:+.1%} (target within 5%)"
    )


def sizing():
    before = time.monotonic()
    command = [sys.executable, "-m", "hoistway", "size", "office", "--workers", "2", "--json"]
    study = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    print(
        f"sizing 20 floors and 1,000 people on two cores: {time.monotonic() - before:.1f} s for "
        f"{len(study['tried'])} designs, choosing {study['chosen']['name']} (target under 60)"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        passenger_files(Path(folder) / "trips.csv")
    windows()
    round_trip()
    print(f"intervals that cover a known answer: {coverage(600):.1%} of 600 (target about 95%)")
    sizing()
