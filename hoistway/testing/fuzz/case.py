"""One seed's building and steps, the ending that every seed shares, and whether it passes."""

from collections import defaultdict
from dataclasses import dataclass
from random import Random
from typing import Any, NamedTuple

import tomli_w

from hoistway.testing.fuzz.buildings import Tables, random_building
from hoistway.testing.fuzz.story import Step, Story, span_s
from hoistway.testing.lift import Failure
from hoistway.testing.runner import perform
from hoistway.testing.scenario import FORMAT, read_scenario
from hoistway.testing.virtual_bench import VirtualBench
from lift_model.building import Building
from plant_sim.faults import FaultKind

# Only after these does anyone come to reset the cars. From all else they must recover unaided.
MAY_LATCH = frozenset(
    {
        FaultKind.SENSOR_STUCK,
        FaultKind.SENSOR_DEAD,
        FaultKind.LIMIT_STUCK,
        FaultKind.LOCK_FAILED,
        FaultKind.MOTOR_STALLED,
        FaultKind.MOTOR_SLIPPING,
    }
)
# Pairs of faults that, in one car, can send just the signals of a healthy lift, with the rules that
# may then be broken. Every other rule still holds. docs/safety.md tells why.
UNMASKABLE = {
    (FaultKind.SENSOR_STUCK, FaultKind.MOTOR_SLIPPING): {"opened_between_floors", "call_dropped"},
    (FaultKind.DOOR_JAMMED, FaultKind.LOCK_FAILED): {"call_dropped"},
}
NEED_A_WIRE = frozenset({"spoil_link", "mend_link", "kill_controller", "restart_controller"})


class Venue(NamedTuple):
    """One building, or else a random one for each seed, with these keys set."""

    building: Building | None
    settings: dict[str, Any]


ANYWHERE = Venue(None, {})


@dataclass(frozen=True)
class Case:
    seed: int
    building: Tables
    start: list[float]
    steps: list[Step]

    def tables(self) -> dict[str, Any]:
        """As a scenario file."""
        return {
            "format": FORMAT,
            "name": f"Fuzz seed {self.seed}",
            **({"start": self.start} if self.start else {}),
            **({"tolerate": rules} if (rules := self._excused_rules()) else {}),
            "steps": [*self.steps, *self._ending()],
            "building": self.building,
        }

    def as_toml(self) -> str:
        """With a step on each line, as a person would write it."""
        tables = self.tables()
        steps = "".join(f"  {_inline(step)},\n" for step in tables.pop("steps"))
        building = tomli_w.dumps({"building": tables.pop("building")})
        return f"{tomli_w.dumps(tables)}steps = [\n{steps}]\n\n{building}"

    def run(self) -> Failure | None:
        scenario = read_scenario(self.tables(), f"seed {self.seed}")
        wire = any(step["do"] in NEED_A_WIRE for step in self.steps)
        return perform(scenario, VirtualBench(scenario.building, wire=wire))[1]

    def _excused_rules(self) -> list[str]:
        by_car = defaultdict(set)
        for step in self.steps:
            if step["do"] == "inject":
                by_car[step["car"]].add(step["fault"])
        met = (pair for pair in UNMASKABLE for faults in by_car.values() if faults.issuperset(pair))
        return sorted({rule for pair in met for rule in UNMASKABLE[pair]})

    def _ending(self) -> list[Step]:
        building = Building(self.building)
        trip_s = round(span_s(building))
        ending: list[Step] = [{"do": "mend", "after_s": 1}]
        if any(step.get("fault") in MAY_LATCH for step in self.steps):
            # Not at once: a run that began while the rope slipped still ends short.
            ending.append({"do": "reset", "after_s": trip_s})
        within_s = min(trip_s * (len(self.steps) + 10), 1_000_000)
        expected: list[Step] = [
            {"expect": "delivered"},
            *({"expect": "mode", "mode": "normal", "car": car.index + 1} for car in building.cars),
            {"expect": "idle"},
            {"expect": "alarm", "on": False},
        ]
        return [*ending, *(step | {"within_s": within_s} for step in expected)]


def draw(seed: int, venue: Venue = ANYWHERE) -> Case:
    random = Random(seed)
    building = venue.building or Building(
        random_building(random, venue.settings), f"The building of seed {seed}"
    )
    # Traffic is drawn here, and pins play no part in a simulation.
    tables = {
        key: each for key, each in building.tables.items() if key not in ("traffic", "wiring")
    }
    story = Story(random, building)
    return Case(seed, tables, story.start(), story.steps())


def _inline(value: object) -> str:
    if isinstance(value, dict):
        return f"{{ {', '.join(f'{key} = {_inline(each)}' for key, each in value.items())} }}"
    return tomli_w.dumps({"": value}).partition(" = ")[2].strip()
