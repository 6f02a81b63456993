"""What the testing tools cost: a fuzz seed, a shrink, the scenarios, recording and replay."""

import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

import hoistway
from controller.dispatch.collective import Collective
from hoistway.demand import arrivals_for
from hoistway.recording import Recorder, Recording, Replay
from hoistway.testing.fuzz.campaign import failing_seeds
from hoistway.testing.fuzz.case import ANYWHERE, Venue, draw
from hoistway.testing.fuzz.shrink import shrink
from hoistway.testing.lift import Lift
from hoistway.testing.runner import Outcome, run_scenario
from hoistway.testing.scenario import load_scenarios
from hoistway.testing.virtual_bench import VirtualBench

SEEDS = range(1, 1001)


class ForgetsTheTop(Collective):
    def assign(self, now_ms, cars, hall_calls):
        top = self.zone.floors[-1]
        return super().assign(now_ms, cars, [call for call in hall_calls if call.floor != top])


def cpu_s(job: Callable[[], object]) -> float:
    began_s = time.process_time()
    job()
    return time.process_time() - began_s


def fuzzing() -> None:
    for name, seeds in (("random", SEEDS), ("erc", SEEDS[:300]), ("office", SEEDS[:100])):
        venue = ANYWHERE if name == "random" else Venue(hoistway.load(name), {})
        began_s = time.process_time()
        failed = sum(map(len, failing_seeds(seeds, venue).values()))
        each_ms = (time.process_time() - began_s) / len(seeds) * 1000
        print(f"Fuzz {name}: {each_ms:.1f} ms a seed (target 50), {failed} failed (target 0)")


def shrinking() -> None:
    venue = Venue(None, {"control.dispatcher": f"{__name__}:ForgetsTheTop"})
    case = next(case for case in (draw(seed, venue) for seed in SEEDS) if case.run())
    began_s = time.process_time()
    small, _ = shrink(case, case.run())
    spent_s = time.process_time() - began_s
    print(f"Shrink {len(case.steps)} steps to {len(small.steps)}: {spent_s:.2f} s (target 5)")


def scenarios() -> None:
    began_s = time.process_time()
    verdicts = [run_scenario(scenario) for scenario in load_scenarios(["bundled"])]
    passed = sum(verdict.outcome is Outcome.PASSED for verdict in verdicts)
    spent_s = time.process_time() - began_s
    print(f"Bundled scenarios: {passed} of {len(verdicts)} pass in {spent_s:.2f} s (target 2)")


def fixture() -> None:
    def one_test() -> None:
        with Lift(VirtualBench(hoistway.load("erc", {"cars.count": 1}))) as lift:
            lift.press_car(8)
            lift.run_until_idle()

    best_ms = min(cpu_s(one_test) for _ in range(20)) * 1000
    print(f"A test with the lift fixture: {best_ms:.1f} ms (target 20)")


def recording(path: Path) -> None:
    building = hoistway.load("erc")
    arrivals = arrivals_for(building)

    def day(records: bool) -> None:
        with ExitStack() as exits:
            simulation = hoistway.Simulation(building, arrivals)
            simulation.observe(lambda *_: None)  # so that both runs take the same steps
            if records:
                simulation.far_end = exits.enter_context(
                    Recorder(simulation.far_end, building, path)
                )
            simulation.run()

    plain_s, recorded_s = (min(cpu_s(lambda on=on: day(on)) for _ in range(3)) for on in (0, 1))
    steps = sum(1 for _ in Recording(path))
    print(f"Recording: {(recorded_s - plain_s) / steps * 1e6:.1f} us a step (target 50)")
    print(f"Recording: {path.stat().st_size / len(arrivals) / 1000:.1f} kB a passenger (target 5)")
    replay_s = cpu_s(lambda: sum(1 for _ in Replay(Recording(path))))
    print(f"Replay of an ERC day, {steps:,} steps: {replay_s:.2f} s (target 1)")


if __name__ == "__main__":
    fuzzing()
    shrinking()
    scenarios()
    fixture()
    with tempfile.TemporaryDirectory() as folder:
        recording(Path(folder) / "day.jsonl")
