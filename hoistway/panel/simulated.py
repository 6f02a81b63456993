"""A whole simulation as a scene: everything can be seen, and everything done."""

from collections.abc import Sequence
from time import monotonic

from hoistway.panel import sight
from hoistway.panel.reckoning import Reckoning
from hoistway.panel.scene import PacedScene, poking, pressing
from hoistway.simulation import Simulation
from lift_model.signals import NEVER, Input, Output

# A machine too slow for the speed asked lets the clock slip, and the page still answers.
MOST_WORK_S = 0.03
SLICE_MS = 250
# A dispatcher may wake for ever to review a call that no car can answer.
MOST_SILENT_WAKES = 100


class Simulated(PacedScene):
    """Make it before the simulation's first step."""

    def __init__(self, simulation: Simulation, speed: float = 1) -> None:
        super().__init__(simulation.building, "Simulation", speed)
        self._simulation = simulation
        self._reckoning, self._plant = Reckoning(self.building), sight.PlantSight(simulation.plant)
        self._steps = 0
        simulation.observe(self._read)
        self.powers |= pressing(self.building, simulation.press) | poking(simulation.plant)

    def advance(self, by_ms: int) -> None:
        """With no time to pass, this still delivers what was pressed."""
        simulation, give_up_s = self._simulation, monotonic() + MOST_WORK_S
        end_ms = simulation.now_ms + by_ms
        while True:
            simulation.run_until(min(simulation.now_ms + SLICE_MS, end_ms) / 1000)
            if simulation.now_ms >= end_ms or monotonic() > give_up_s:
                return

    def advance_to_next_signal(self) -> None:
        simulation = self._simulation
        self.advance(0)
        steps = self._steps
        for _ in range(MOST_SILENT_WAKES):
            wake_ms = min(simulation.plant.wake_ms, simulation.far_end.wake_ms)
            if wake_ms == NEVER or steps != self._steps:
                return
            simulation.run_until(wake_ms / 1000)

    def look(self) -> sight.Frame:
        mind = sight.Mind.of(self._simulation.controller)
        seen = sight.frame(self._reckoning, self._simulation.now_ms, mind)
        return self._plant.add_to(seen)

    def _read(self, now_ms: int, inputs: Sequence[Input], outputs: Sequence[Output]) -> None:
        self._steps += bool(inputs or outputs)
        self._reckoning.read(now_ms, inputs, outputs)
