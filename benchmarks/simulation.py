"""The virtual clock through the command line and Python: start-up, speed, scaling and memory.

With --quick it leaves out the million passengers, which take a few minutes.
"""

import csv
import json
import random
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import hoistway

BUILDINGS = Path(__file__).parents[1] / "tests" / "buildings"
COMMAND = str(Path(sys.executable).with_name("hoistway"))


def lunch(floors, per_hour, count):
    """Poisson arrivals: 40% in, 40% out and 20% between floors."""
    rng, time_s = random.Random(7), 0.0
    for _ in range(count):
        time_s += rng.expovariate(per_hour / 3600)
        origin, destination = rng.sample(range(1, floors), 2)
        kind = rng.random()
        yield round(time_s, 2), 0 if kind < 0.4 else origin, 0 if kind > 0.6 else destination


def wall_s(*words):
    spans = []
    for _ in range(5):
        began = time.perf_counter()
        subprocess.run([COMMAND, *words], check=True, capture_output=True)
        spans.append(time.perf_counter() - began)
    return min(spans)


def simulated(building, per_hour, count, dispatcher="collective", rounds=3):
    """The least CPU time of a few runs, and the floors travelled."""
    rows = lunch(building.floors.count, per_hour, count)
    arrivals = [hoistway.Arrival(round(at_s * 1000), *floors) for at_s, *floors in rows]
    spans = []
    for _ in range(rounds):
        began = time.process_time()
        summary = hoistway.simulate(building, arrivals, dispatcher).summary
        spans.append(time.process_time() - began)
    return min(spans), summary["floors_travelled"]


def million(folder):
    with (folder / "million.csv").open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["time", "origin", "destination"])
        writer.writerows(lunch(20, 1500, 1_000_000))
    words = ["run", str(BUILDINGS / "office20.toml"), "--dispatcher", "collective", "--json"]
    words += ["--passengers", str(folder / "million.csv"), "--out", str(folder)]
    began = time.perf_counter()
    summary = json.loads(subprocess.run([COMMAND, *words], check=True, capture_output=True).stdout)
    peak_mb = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
    print(
        f"{summary['served']:,} passengers, logs written: {peak_mb:.0f} MB (under 500), "
        f"{time.perf_counter() - began:.0f} s, "
        f"report {(folder / 'report.html').stat().st_size / 1e6:.2f} MB (under 2)"
    )


def main():
    print(f"hoistway --help: {wall_s('--help'):.2f} s (under 0.2)")
    print(f"hoistway run erc: {wall_s('run', 'erc'):.2f} s (under 0.8)")

    for dispatcher in ("collective", "query", "eta", "forecast"):
        for name, per_hour in (("campus6", 70), ("office20", 1500)):
            building = hoistway.load(BUILDINGS / f"{name}.toml")
            span_s, _ = simulated(building, per_hour, 20_000, dispatcher, rounds=2)
            print(f"{dispatcher}, {name}: {20_000 / span_s:,.0f} passengers a second")

    office = hoistway.load(BUILDINGS / "office20.toml")
    small_s, small_floors = simulated(office, 1500, 10_000)
    large_s, _ = simulated(office, 1500, 100_000, rounds=1)
    print(f"ten times the passengers: {large_s / small_s:.1f} times the time (at most 11)")

    tower = office.changed({"building.floors": 100, "cars.count": 16})
    tower_s, tower_floors = simulated(tower, 1500, 10_000)
    ratio = (tower_s / tower_floors) / (small_s / small_floors)
    print(f"100 floors and 16 cars, a floor travelled: {ratio:.2f} times the time (at most 3)")

    if "--quick" not in sys.argv:
        with tempfile.TemporaryDirectory() as folder:
            million(Path(folder))


if __name__ == "__main__":
    main()
