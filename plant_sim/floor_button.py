"""A button in the car, and the riders who want its floor."""

from collections import deque
from typing import TYPE_CHECKING

from lift_model.signals import CarButton
from plant_sim.monitors import Rule
from plant_sim.world import Person, World

if TYPE_CHECKING:
    from plant_sim.car import Car


class FloorButton:
    def __init__(self, world: World, car: "Car", floor: int) -> None:
        self._world = world
        self._car = car
        self._signal = CarButton(car.index, floor)
        self.floor = floor
        self.riders: deque[Person] = deque()
        self.is_lit = False

    def add_rider(self, person: Person) -> None:
        self.riders.append(person)
        self.press_again()

    def press_again(self) -> None:
        world = self._world
        is_needed = self.riders and not self.is_lit and self._car.open_at != self.floor
        if is_needed and self not in world.unlit:
            world.unlit[self] = None
            world.outbox.append(self._signal)

    def show_lamp(self, is_lit: bool) -> None:
        was_lit, self.is_lit = self.is_lit, is_lit
        if is_lit:
            self._world.unlit.pop(self, None)
        elif was_lit and self._car.open_at != self.floor:
            self._world.monitors.lamp_out_unanswered(self._car.index, self.floor, self._is_answered)
            self._world.unlit[self] = None

    def never_served(self) -> None:
        if self.is_lit:
            self._world.monitors.report(Rule.CALL_NEVER_SERVED, self._car.index, self.floor)

    def _is_answered(self) -> bool:
        return self.is_lit or self._car.open_at == self.floor
