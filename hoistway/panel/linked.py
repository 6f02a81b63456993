"""One end of a link as a scene. The wall clock is not the page's to stop."""

import asyncio
from collections.abc import Sequence

from hoistway.panel import sight
from hoistway.panel.commands import Command
from hoistway.panel.reckoning import Reckoning
from hoistway.panel.scene import Scene, poking, pressing
from hoistway.realtime import ControlRunner, EquipmentRunner
from lift_model.errors import BadInput
from lift_model.signals import FireKey, Input, KeySwitch, Mode, Online, Output, Recall
from plant_sim.plant import Plant

Which = tuple[int | None, int | None]
"""A switch, by its car and its key. The fire key has neither."""
FIRE_KEY = (None, None)


class AtController(Scene):
    """The controller of a rig. It sees no people, and knows positions only from the sensors."""

    def __init__(self, runner: ControlRunner) -> None:
        super().__init__(runner.building, "Controller")
        self._runner, self._reckoning = runner, Reckoning(self.building)
        self._own_turns: list[Input] = []
        self._on_at_rig: set[Which] = set()
        self._on_from_page: dict[Which, KeySwitch | FireKey] = {}
        runner.observe(self._read)
        self.powers |= pressing(self.building, self._press)

    async def frame(self) -> sight.Frame:
        controller = self._runner.controller
        seen = sight.frame(self._reckoning, self._runner.now_ms, sight.Mind.of(controller))
        if away := [str(car.index + 1) for car in controller.cars if car.mode is Mode.OFFLINE]:
            which = f" for car {', '.join(away)}" if len(away) < len(controller.cars) else ""
            seen["notice"] = f"The rig is not answering{which}. Trying again."
        return seen

    def _press(self, signal: Input) -> None:
        if isinstance(signal, KeySwitch | FireKey):
            # Whoever turned a key at the rig may have their hands in it.
            if _which(signal) in self._on_at_rig:
                raise BadInput("That switch is on at the rig. Turn it off there.")
            self._own_turns.append(signal)
        self._runner.press(signal)

    def _read(self, now_ms: int, inputs: Sequence[Input], outputs: Sequence[Output]) -> None:
        self._reckoning.read(now_ms, inputs, outputs)
        came_online = set()
        for signal in inputs:
            if isinstance(signal, KeySwitch | FireKey):
                self._note_turn(signal)
            elif isinstance(signal, Online):
                self._on_at_rig = {key for key in self._on_at_rig if key[0] != signal.car}
                if signal.on:
                    came_online.add(signal.car)
        # A car that rejoins has only the keys that its rig reports, so the page's are turned again.
        for (car, _), switch in self._on_from_page.items():
            if car in came_online:
                self._press(switch)

    def _note_turn(self, switch: KeySwitch | FireKey) -> None:
        is_own = bool(self._own_turns) and switch is self._own_turns[0]
        if is_own:
            del self._own_turns[0]
        self._on_at_rig.discard(key := _which(switch))
        self._on_from_page.pop(key, None)
        if switch.on if isinstance(switch, KeySwitch) else switch.recall is not Recall.OFF:
            if is_own:
                self._on_from_page[key] = switch
            else:
                self._on_at_rig.add(key)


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
        seen = sight.frame(self._reckoning, self._plant.clock.now_ms, None)
        if not self._runner.connected:
            seen["notice"] = "No controller is answering, so its cars stand still. Waiting for one."
        return self._sight.add_to(seen)


def scene_of(runner: ControlRunner | EquipmentRunner) -> Scene:
    if isinstance(runner, ControlRunner):
        return AtController(runner)
    assert isinstance(runner.equipment, Plant), "a board has no panel of its own"
    return AtPlant(runner, runner.equipment)


def _which(switch: KeySwitch | FireKey) -> Which:
    return (switch.car, switch.key) if isinstance(switch, KeySwitch) else FIRE_KEY
