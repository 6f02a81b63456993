"""The pull query, the events and the expected time: what each costs, and how good the last is."""

import random
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from statistics import mean

import hoistway
from controller.dispatch.query.compiler import compile_query
from hoistway.bank import Bank, event_log
from hoistway.bank.events import EVENTS

BUILDINGS = Path(__file__).parents[1] / "tests" / "buildings"
COUNT = 5000

Setup = Callable[[hoistway.Simulation, ExitStack], object]


def load(name: str, dispatcher: str = "query") -> hoistway.Building:
    return hoistway.load(BUILDINGS / f"{name}.toml", {"control.dispatcher": dispatcher})


def lunch(building: hoistway.Building, per_hour: float, count: int) -> list[hoistway.Arrival]:
    """45% in, 45% out and 10% between floors."""
    rng, time_s, arrivals = random.Random(1), 0.0, []
    for _ in range(count):
        time_s += rng.expovariate(per_hour / 3600)
        one, other = rng.sample(range(1, building.floors.count), 2)
        [ends] = rng.choices([(0, one), (one, 0), (one, other)], [45, 45, 10])
        arrivals.append(hoistway.Arrival(round(time_s * 1000), *ends))
    return arrivals


def passenger_us(building: hoistway.Building, per_hour: float, setup: Setup | None = None) -> float:
    spans_s = []
    for _ in range(3):
        simulation = hoistway.Simulation(building, lunch(building, per_hour, COUNT))
        began_s = time.process_time()
        with ExitStack() as exits:
            if setup is not None:
                setup(simulation, exits)
            simulation.run()
        spans_s.append(time.process_time() - began_s)
    return min(spans_s) / COUNT * 1e6


def queries() -> None:
    for name, per_hour in [("campus6", 70), ("office20", 1500)]:
        query_us = passenger_us(load(name), per_hour)
        times = query_us / passenger_us(load(name, "collective"), per_hour)
        print(
            f"query, {name}: {query_us:.0f} us a passenger, {times:.2f} x collective (target 1.5)"
        )
    began_s = time.process_time()
    compile_query("WHERE " + " OR ".join(["distance == 1"] * 580))
    print(f"compiling the longest query: {time.process_time() - began_s:.3f} s (target 0.5)")


def events(path: Path) -> None:
    def listen(simulation: hoistway.Simulation, _: ExitStack) -> None:
        bank = Bank(simulation)
        for name in EVENTS:
            bank.on(name, id)

    building = load("office20")
    plain_us = passenger_us(building, 1500)
    cases: list[tuple[str, Setup, float]] = [
        ("a bank with no listener", lambda simulation, _: Bank(simulation), 1.05),
        ("a listener for every event", listen, 1.5),
        ("events.jsonl", lambda each, exits: exits.enter_context(event_log(each, path)), 1.5),
    ]
    for what, setup, target in cases:
        times = passenger_us(building, 1500, setup) / plain_us
        print(f"{what}: {times:.2f} x a plain run (target {target})")
    print(f"events.jsonl: {path.stat().st_size / COUNT:.0f} bytes a passenger")
    for count in (1000, 10_000):
        simulation = hoistway.Simulation(building, lunch(building, 1500, count))
        tracemalloc.start()
        with event_log(simulation, path):
            simulation.run()
            held = tracemalloc.take_snapshot().filter_traces([tracemalloc.Filter(True, "*/bank/*")])
        tracemalloc.stop()
        held_kb = sum(trace.size for trace in held.traces) / 1000
        print(f"events.jsonl: holds {held_kb:.0f} kB after {count:,} passengers (target: flat)")


def expected_times() -> None:
    for per_hour in (500, 1600):
        bank, asking_s, expected, journeys = Bank(load("office12")), 0.0, [], []
        for arrival in lunch(bank.building, per_hour, 2000):
            bank.advance_to(arrival.time_ms / 1000)
            began_s = time.process_time()
            expected.append(bank.expected_time_s(arrival.origin, arrival.destination))
            asking_s += time.process_time() - began_s
            journeys.append((bank.now_s, bank.add_traveler(arrival.origin, arrival.destination)))
        bank.simulation.run()
        taken = [(traveler.continued_s or 0) - began_s for began_s, traveler in journeys]
        error_s = mean(abs(guess - real) for guess, real in zip(expected, taken, strict=True))
        print(
            f"expected time, office12 at {per_hour}/h: mean {mean(expected):.0f} s against "
            f"{mean(taken):.0f} s taken (target within 15%), off by {error_s:.0f} s a journey, "
            f"{asking_s / len(taken) * 1e6:.0f} us to ask"
        )


if __name__ == "__main__":
    queries()
    with tempfile.TemporaryDirectory() as folder:
        events(Path(folder, "events.jsonl"))
    expected_times()
