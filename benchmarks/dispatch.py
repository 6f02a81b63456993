"""How well the dispatchers serve, against `query` and the literature, and how long they think."""

import random
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import geometric_mean, quantiles
from typing import Any

import hoistway
from controller.dispatch.forecast import Forecast
from hoistway import Arrival, Building
from lift_model.signals import Input, Load, Output

BUILDINGS = Path(__file__).parents[1] / "tests" / "buildings"
# Shares of incoming and outgoing trips; the rest travel between upper floors.
MIXES = {"up": (0.85, 0.10), "lunch": (0.40, 0.40), "down": (0.10, 0.85), "inter": (0.10, 0.10)}
UP_ONLY = (1.0, 0.0)
# People an hour for each mix, at 25% and 80% of what the building can carry.
LOADS = {
    "office12": [(330, 1070), (500, 1610), (430, 1390), (510, 1640)],
    "office20": [(470, 1520), (690, 2200), (640, 2060), (630, 2030)],
}
# Crites and Barto (NIPS 8, 1996): lobby-bound arrivals on each floor in each five minutes, and
# their best mean wait for so many up passengers a minute.
DOWN_PEAK = (1, 2, 4, 4, 18, 12, 8, 7, 18, 5, 3, 2)
PUBLISHED_WAIT_S = {0: 14.7, 2: 16.9, 4: 18.6}
HOLD_NOTHING = f"{__name__}:WithoutHolding"

Summary = dict[str, Any]


class WithoutHolding(Forecast):
    def holds_door(self, now_ms: int, car: hoistway.CarView) -> bool:
        return False


class Uncompiled(Forecast):
    """Times each decision as it would be without numba."""

    spans_ms: list[float] = []  # noqa: RUF012

    def prepare(self, passengers: int | None) -> None:
        pass

    def assign(self, *view: Any) -> list[list[hoistway.Call]]:
        began_s = time.thread_time()
        plans = super().assign(*view)
        self.spans_ms.append((time.thread_time() - began_s) * 1000)
        return plans


class NoLoadSensor:
    def __init__(self, controller: Any) -> None:
        self._controller = controller

    @property
    def wake_ms(self) -> int:
        return self._controller.wake_ms

    def step(self, now_ms: int, inputs: Sequence[Input]) -> Sequence[Output]:
        return self._controller.step(now_ms, [each for each in inputs if type(each) is not Load])


def load(name: str, settings: dict[str, Any] | None = None) -> Building:
    return hoistway.load(BUILDINGS / f"{name}.toml", settings)


def steady(
    building: Building, mix: tuple[float, float], per_hour: float, count: int, seed: int = 1
) -> list[Arrival]:
    rng, time_s, arrivals = random.Random(seed), 0.0, []
    entrance = building.entrances[0]
    others = [floor for floor in range(building.floors.count) if floor != entrance]
    while len(arrivals) < count:
        time_s += rng.expovariate(per_hour / 3600)
        origin, destination = rng.sample(others, 2)
        kind = rng.random()
        if kind < mix[0]:
            origin = entrance
        elif kind < sum(mix):
            destination = entrance
        if building.zone_between(origin, destination):
            arrivals.append(Arrival(round(time_s * 100) * 10, origin, destination))
    return arrivals


def down_peak(up_per_minute: float, hours: int) -> list[Arrival]:
    rng, arrivals = random.Random(1), []
    for slot in range(12 * hours):
        down = DOWN_PEAK[slot % 12]
        flows = [(floor, [0], down) for floor in range(1, 10)]
        flows += [(floor, list(range(1, floor)), 0.05 * down) for floor in range(2, 10)]
        flows += [(0, list(range(1, 10)), 5 * up_per_minute)] if up_per_minute else []
        for origin, destinations, per_slot in flows:
            time_s = 300.0 * slot
            while (time_s := time_s + rng.expovariate(per_slot / 300)) < 300 * (slot + 1):
                transfer_ms = round(1000 * max(0.6, rng.gammavariate(20, 1 / 20)))
                trip = round(time_s * 1000), origin, rng.choice(destinations)
                arrivals.append(Arrival(*trip, transfer_ms=transfer_ms))
    return sorted(arrivals, key=lambda arrival: arrival.time_ms)


def run(
    building: Building, arrivals: list[Arrival], dispatcher: str, weighs: bool = True
) -> Summary:
    simulation = hoistway.Simulation(building.changed({"control.dispatcher": dispatcher}), arrivals)
    if not weighs:
        simulation.far_end = NoLoadSensor(simulation.controller)
    result = simulation.run()
    assert result.passed
    return result.summary


def ratios(summaries: list[Summary], baseline: list[Summary], *keys: str) -> list[float]:
    def figure(summary: Any) -> float:
        for key in keys:
            summary = summary[key]
        return summary

    return [figure(ours) / figure(theirs) for ours, theirs in zip(summaries, baseline, strict=True)]


def offices() -> None:
    cases = []
    for name, loads in LOADS.items():
        building = load(name)
        for mix, rates in zip(MIXES.values(), loads, strict=True):
            for per_hour in rates:
                cases.append((building, steady(building, mix, per_hour, 2000, len(cases) + 1)))
    query = [run(*case, "query") for case in cases]
    for label, name, target in [
        ("eta", "eta", ""),
        ("forecast", "forecast", " (targets 0.50 and 1.25; longest and total 1)"),
        ("forecast holding no door", HOLD_NOTHING, ""),
    ]:
        ours = [run(*case, name) for case in cases]
        waits = ratios(ours, query, "iso_wait_s", "mean")
        print(
            f"{label}, against query in 16 office cases: mean wait {geometric_mean(waits):.3f}, "
            f"worst case {max(waits):.2f}, "
            f"longest wait {geometric_mean(ratios(ours, query, 'iso_wait_s', 'max')):.2f}, "
            f"total time {geometric_mean(ratios(ours, query, 'total_s', 'mean')):.2f}, "
            f"floors {geometric_mean(ratios(ours, query, 'floors_travelled')):.2f}{target}"
        )


def other_buildings() -> None:
    zones = {"car.1-3.floors": ["0..10"], "car.4-6.floors": [0, "11..19"]}
    mixed = {"car.1.capacity": 6, "car.2.motion.speed_m_s": 1.0}
    for label, building, per_hour, weighs in [
        ("no load sensor", load("office12"), 900, False),
        ("entrance on floor 3", load("office12", {"building.entrances": [3]}), 900, True),
        ("two zones", load("office20", zones), 1300, True),
        ("mixed cars", load("office12", mixed), 700, True),
        ("locked trips", load("office12", {"control.trip_plan": "locked"}), 700, True),
        ("two slow cars", load("campus6"), 200, True),
    ]:
        cases = [(building, steady(building, mix, per_hour, 600)) for mix in MIXES.values()]
        ours, query = ([run(*c, name, weighs) for c in cases] for name in ("forecast", "query"))
        wait = geometric_mean(ratios(ours, query, "iso_wait_s", "mean"))
        print(f"forecast, {label}: mean wait {wait:.2f} of query's (target under 1)")


def crites_and_barto() -> None:
    for up_per_minute, published_s in PUBLISHED_WAIT_S.items():
        summary = run(load("crites-barto"), down_peak(up_per_minute, 10), "forecast")
        print(
            f"forecast, Crites and Barto with {up_per_minute} up a minute: "
            f"{summary['wait_s']['mean']:.1f} s (target under {published_s})"
        )


def up_peak() -> None:
    for building in map(load, LOADS):
        crowd = run(building, steady(building, UP_ONLY, 20_000, 1500), "eta")
        per_hour = 1.2 * crowd["served"] / crowd["duration_s"] * 3600
        summary = run(building, steady(building, UP_ONLY, per_hour, 2000), "destination")
        print(
            f"destination, {building.name}, {per_hour:.0f} up an hour (120% of eta's most): "
            f"{summary['iso_wait_s']['mean']:.1f} s (target under 40)"
        )


def decision_time() -> None:
    tower = load("office20", {"building.floors": 40, "cars.count": 8, "motion.speed_m_s": 6})
    for mix in ("lunch", "inter"):
        Uncompiled.spans_ms.clear()
        summary = run(tower, steady(tower, MIXES[mix], 2800, 600), f"{__name__}:Uncompiled")
        print(
            f"forecast without numba, 8 cars, 40 floors, {mix} with a mean wait of "
            f"{summary['iso_wait_s']['mean']:.0f} s: "
            f"{quantiles(Uncompiled.spans_ms, n=100)[-1]:.1f} ms at p99 (target under 10)"
        )


def overload() -> None:
    building = load("office12")
    for dispatcher in ("eta", "forecast", "destination"):
        spans_s = []
        for count in (1000, 10_000):
            arrivals = steady(building, MIXES["lunch"], 5000, count)
            began_s = time.process_time()
            run(building, arrivals, dispatcher)
            spans_s.append(time.process_time() - began_s)
        print(
            f"{dispatcher}, ten times the people in overload: "
            f"{spans_s[1] / spans_s[0]:.1f} times the time (target 11)"
        )


if __name__ == "__main__":
    offices()
    other_buildings()
    crites_and_barto()
    up_peak()
    decision_time()
    overload()
