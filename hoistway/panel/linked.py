"""One end of a link as a scene. The wall clock is not the page's to stop."""

import asyncio

from hoistway.lit_calls import Turn
from hoistway.panel import sight
from hoistway.panel.commands import Command
from hoistway.panel.reckoning import Reckoning
from hoistway.panel.scene import Scene, poking, pressing
from hoistway.realtime import ControlRunner, EquipmentRunner
from lift_model.errors import BadInput
from lift_model.signals import Input, Mode
from plant_sim.plant import Plant


class AtController(Scene):
    """The controller of a rig. It sees no people, and knows positions only from the sensors."""

    def __init__(self, runner: ControlRunner) -> None:
        super().__init__(runner.building, "Controller")
        self._runner, self._reckoning = runner, Reckoning(self.building)
        runner.observe(self._reckoning.read)
        self.powers |= pressing(self.building, self._press)

    async def frame(self) -> sight.Frame:
        controller = self._runner.controller
        seen = sight.frame(self._reckoning, self._runner.now_ms, sight.Mind.of(controller))
        if away := [str(car.index + 1) for car in controller.cars if car.mode is Mode.OFFLINE]:
            which = f" for car {', '.join(away)}" if len(away) < len(controller.cars) else ""
            seen["notice"] = f"The rig is not answering{which}. Trying again."
        return seen

    def _press(self, signal: Input) -> None:
        # Whoever turned a key at the rig may have their hands in it.
        if isinstance(signal, Turn) and self._runner.keys.is_on_at_rig(signal):
            raise BadInput("That switch is on at the rig. Turn it off there.")
        self._runner.press(signal)


class AtPlant(Scene):
    """A plant under some other controller, whose states and plans it cannot see."""

    def __init__(self, runner: EquipmentRunner, plant: Plant) -> None:
        super().__init__(runner.building, "Plant")
        self._runner, self._plant = runner, plant
        self._reckoning, self._sight = Reckoning(self.building), sight.PlantSight(plant)
        self._reckoning.read(plant.clock.now_ms, plant.state(), ())
        runner.observe(self._reckoning.read)
        self.powers |= pressing(self.building, runner.press) | poking(plant)

    def obey(self, command: Command) -> None:
        super().obey(command)
        self._runner.wake()

    async def frame(self) -> sight.Frame:
        # The plant sleeps between sensor edges. A step brings its cars up to the present.
        self._runner.wake()
        await asyncio.sleep(0)
        # An alarm can end unheard, while the link is down. The plant drops its own for that.
        self._reckoning.alarms = dict(self._plant.alarms)
        seen = sight.frame(self._reckoning, self._plant.clock.now_ms, None)
        if not self._runner.connected:
            seen["notice"] = "No controller is answering, so its cars stand still. Waiting for one."
        return self._sight.add_to(seen)


def scene_of(runner: ControlRunner | EquipmentRunner) -> Scene:
    if isinstance(runner, ControlRunner):
        return AtController(runner)
    assert isinstance(runner.equipment, Plant), "a board has no panel of its own"
    return AtPlant(runner, runner.equipment)
