"""The plant as a room of lab lifts: a lamp for each door, and hall buttons on every lift."""

from collections.abc import Sequence

from firmware_bridge.ttk4145.messages import check_building
from hoistway.lab.hall import Hall
from hoistway.lab.stand import Stand
from lift_model.building import Building
from lift_model.signals import DOWN, UP, Input, Output
from plant_sim.arrival import Arrival
from plant_sim.plant import Plant

_LAB_KEYS = {"doors.open_s": 0.0, "doors.close_s": 0.0, "building.lanterns": False}


class LabPlant(Plant):
    """`stands` has what each car's controller can read and has set."""

    def __init__(
        self, building: Building, arrivals: Sequence[Arrival] = (), start_ms: int = 0
    ) -> None:
        check_building(building)
        super().__init__(building.changed(_LAB_KEYS), arrivals, start_ms, lamp_doors=True)
        self.halls = [Hall() for _ in building.zones]
        self.stands = [Stand(building, car.index, self.halls[car.zone]) for car in building.cars]
        # On the simulator, a car that leaves an end floor's sensor outwards is out of bounds.
        floors = building.floors
        beyond_m = 0.51 * floors.sensor_length_m
        for car in self.cars:
            car.motor.shaft.buffers_m = {DOWN: -beyond_m, UP: floors.levels_m[-1] + beyond_m}

    def step(self, now_ms: int, outputs: Sequence[Output]) -> Sequence[Input]:
        """One output at a time, so that a door is shut before the next message starts its car."""
        step = super().step
        turns: list[Sequence[Output]] = [[output] for output in outputs] or [()]
        return [signal for turn in turns for signal in step(now_ms, turn)]
