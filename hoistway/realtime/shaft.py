"""A simulated shaft and door for a rig that has only buttons and lamps."""

from collections.abc import Sequence

from lift_model.building import Building
from lift_model.signals import (
    DoorReport,
    DriveReport,
    FloorSensor,
    Input,
    LimitSwitch,
    Online,
    Output,
)
from plant_sim.plant import Plant

_FROM_THE_SHAFT = FloorSensor | LimitSwitch | DriveReport | DoorReport


class SimulatedShaft:
    """It acts as part of its car's board: it halts when that link is lost, and rejoins with it."""

    def __init__(self, building: Building) -> None:
        self.plant = Plant(building, (), 0)
        self._online: set[int] = set()
        self._outputs: list[Output] = []

    @property
    def wake_ms(self) -> int:
        return 0 if self._outputs else self.plant.wake_ms

    def obey(self, outputs: Sequence[Output]) -> None:
        self._outputs += outputs

    def join(self, now_ms: int, from_boards: Sequence[Input]) -> list[Input]:
        outputs, self._outputs = self._outputs, []
        inputs = _of_cars(self._online, self.plant.step(now_ms, outputs))
        inputs += [signal for signal in from_boards if not isinstance(signal, _FROM_THE_SHAFT)]
        changes = [signal for signal in from_boards if isinstance(signal, Online)]
        for change in changes:
            if not change.on:
                self.plant.halt(change.car)
            (self._online.add if change.on else self._online.discard)(change.car)
        if joined := {change.car for change in changes} & self._online:
            inputs += _of_cars(joined, self.plant.state())
        return inputs


def _of_cars(cars: set[int], inputs: Sequence[Input]) -> list[Input]:
    return [s for s in inputs if isinstance(s, _FROM_THE_SHAFT) and s.car in cars]
