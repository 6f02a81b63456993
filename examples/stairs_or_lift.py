"""People find their way across stacked floor grids with A*, by the stairs or by the lifts.

SimPy owns the clock and the walking; Hoistway is the bridge between the floors.

    pip install networkx simpy
    python examples/stairs_or_lift.py
"""

import random
from collections.abc import Generator
from itertools import pairwise, permutations
from math import inf
from typing import Any, NamedTuple

import networkx as nx
import simpy

from hoistway import Bank, Building

Cell = tuple[int, int, int]  # floor, x, y

FLOORS, WIDTH, DEPTH = 10, 20, 8
STAIRS, LOBBY = (0, 0), (10, 4)
STEP_S = 0.8  # to walk to the next cell
CLIMB_S, DESCEND_S = 20.0, 14.0  # for one flight of stairs

BUILDING = {
    "name": "Stairs or lift",
    "building": {"floors": FLOORS, "floor_height_m": 3.5},
    "cars": {"count": 2, "capacity": 8},
    "motion": {"speed_m_s": 1.6, "acceleration_m_s2": 0.8},
    "doors": {"open_s": 2.0, "close_s": 3.0, "dwell_s": 3.0, "transfer_s": 1.2},
}


class Walk(NamedTuple):
    start: Cell
    goal: Cell
    took_lift: bool
    planned_s: float
    taken_s: float


class Bridge:
    """Keeps a bank's clock in step with SimPy's, without polling."""

    def __init__(self, env: simpy.Environment, bank: Bank) -> None:
        self._env, self._bank = env, bank
        self._woken = env.event()
        env.process(self._keep_time())

    def cost_s(self, origin: int, destination: int) -> float:
        self._bank.advance_to(self._env.now)
        return self._bank.expected_time_s(origin, destination)

    def ride(self, origin: int, destination: int) -> simpy.Event:
        continued = self._env.event()
        self._bank.advance_to(self._env.now)
        self._bank.add_traveler(origin, destination, on_continue=continued.succeed)
        if not self._woken.triggered:
            self._woken.succeed()
        return continued

    def _keep_time(self) -> Generator[simpy.Event, Any, None]:
        while True:
            self._bank.advance_to(self._env.now)
            self._woken = self._env.event()
            wait_s = max(0.0, self._bank.next_step_s - self._env.now)
            yield self._woken if wait_s == inf else self._woken | self._env.timeout(wait_s)


def floor_grids() -> nx.DiGraph:
    """An edge has a fixed `time_s`, unless it is a lift ride."""
    graph = nx.DiGraph()
    for floor in range(FLOORS):
        for here, there in nx.grid_2d_graph(WIDTH, DEPTH, create_using=nx.DiGraph).edges:
            graph.add_edge((floor, *here), (floor, *there), time_s=STEP_S)
    for lower, upper in pairwise(range(FLOORS)):
        graph.add_edge((lower, *STAIRS), (upper, *STAIRS), time_s=CLIMB_S)
        graph.add_edge((upper, *STAIRS), (lower, *STAIRS), time_s=DESCEND_S)
    for origin, destination in permutations(range(FLOORS), 2):
        graph.add_edge((origin, *LOBBY), (destination, *LOBBY), time_s=None)
    return graph


class Model:
    def __init__(self) -> None:
        self.env = simpy.Environment()
        self.bank = Bank(Building(BUILDING))
        self.walks: list[Walk] = []
        self._bridge = Bridge(self.env, self.bank)
        self._graph = floor_grids()

    def send(self, start: Cell, goal: Cell, at_s: float = 0.0) -> None:
        self.env.process(self._walk(start, goal, at_s))

    def _walk(self, start: Cell, goal: Cell, at_s: float) -> Generator[simpy.Event, Any, None]:
        yield self.env.timeout(at_s)
        path = nx.astar_path(self._graph, start, goal, heuristic=_at_least_s, weight=self._cost_s)
        legs = [(here, there, self._graph[here][there]) for here, there in pairwise(path)]
        planned_s = sum(self._cost_s(*leg) for leg in legs)
        for here, there, edge in legs:
            if edge["time_s"] is None:
                yield self._bridge.ride(here[0], there[0])
            else:
                yield self.env.timeout(edge["time_s"])
        took_lift = any(edge["time_s"] is None for *_, edge in legs)
        self.walks.append(Walk(start, goal, took_lift, planned_s, self.env.now - at_s))

    def _cost_s(self, here: Cell, there: Cell, edge: dict[str, Any]) -> float:
        return edge["time_s"] or self._bridge.cost_s(here[0], there[0])


def _at_least_s(here: Cell, goal: Cell) -> float:
    """A* needs a guess that is never too high: the walk, as if both were on one floor."""
    return STEP_S * (abs(here[1] - goal[1]) + abs(here[2] - goal[2]))


def main() -> None:
    model, rng = Model(), random.Random(1)

    def somewhere(floor: int) -> Cell:
        return floor, rng.randrange(WIDTH), rng.randrange(DEPTH)

    for _ in range(120):
        origin, destination = rng.sample(range(FLOORS), 2)
        model.send(somewhere(origin), somewhere(destination), at_s=rng.uniform(0, 1200))
    model.env.run()

    print("floors  people  by lift  planned s  taken s")
    for span in sorted({abs(walk.goal[0] - walk.start[0]) for walk in model.walks}):
        walks = [walk for walk in model.walks if abs(walk.goal[0] - walk.start[0]) == span]
        by_lift = sum(walk.took_lift for walk in walks)
        planned_s = sum(walk.planned_s for walk in walks) / len(walks)
        taken_s = sum(walk.taken_s for walk in walks) / len(walks)
        print(f"{span:6}  {len(walks):6}  {by_lift:7}  {planned_s:9.1f}  {taken_s:7.1f}")


if __name__ == "__main__":
    main()
