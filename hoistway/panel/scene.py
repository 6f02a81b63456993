"""What a page looks at and acts on. Each kind of scene has only the powers that its side has."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Callable
from itertools import count
from secrets import randbelow
from typing import Any

from hoistway.demand import check_arrival
from hoistway.panel import commands, faults, sight
from hoistway.panel.pace import Pace
from hoistway.panel.sight import Frame
from lift_model.building import Building
from lift_model.errors import BadInput
from lift_model.rides import person_load
from lift_model.shape import fits
from lift_model.signals import Input, Keypad
from plant_sim.arrival import Arrival
from plant_sim.plant import Plant

# Clear of the tickets of real keypads, of passengers and of the API.
FIRST_TICKETS = 10**8
TICK_S = 0.02

Powers = dict[type, Callable[[Any], object]]


class Scene(ABC):
    """`powers` has a way to carry out each kind of command that it accepts."""

    def __init__(self, building: Building, title: str) -> None:
        self.building = building
        self.title = title
        self.powers: Powers = {}

    @abstractmethod
    async def frame(self) -> Frame: ...

    async def run(self) -> None:
        """Keep time, if nothing else does, until cancelled."""
        await asyncio.Event().wait()

    def layout(self) -> Frame:
        can = [command.__name__.lower() for command in self.powers]
        return sight.layout(self.building) | {"scene": self.title, "can": can}

    def obey(self, command: commands.Command) -> None:
        if (power := self.powers.get(type(command))) is None:
            raise BadInput(f"That cannot be done from here: {self.title}.")
        power(command)


class PacedScene(Scene):
    """A scene on a virtual clock, which the page may pause, step and speed up."""

    def __init__(self, building: Building, title: str, speed: float) -> None:
        super().__init__(building, title)
        self.pace = Pace(speed)
        self.powers |= {
            commands.Pause: self._pause,
            commands.Step: self._step,
            commands.Speed: self._set_speed,
        }

    @abstractmethod
    def advance(self, by_ms: int) -> None: ...

    @abstractmethod
    def advance_to_next_signal(self) -> None: ...

    @abstractmethod
    def look(self) -> Frame: ...

    async def frame(self) -> Frame:
        self._keep_up()
        return self.look() | {"speed": self.pace.speed, "is_paused": self.pace.is_paused}

    async def run(self) -> None:
        while True:
            self._keep_up()
            await asyncio.sleep(TICK_S)

    def _keep_up(self) -> None:
        self.advance(self.pace.elapsed_ms())

    def _pause(self, pause: commands.Pause) -> None:
        self.pace.is_paused = pause.on

    def _step(self, _: commands.Step) -> None:
        self.pace.is_paused = True
        self.advance_to_next_signal()

    def _set_speed(self, speed: commands.Speed) -> None:
        self.pace.speed = speed.speed


def pressing(building: Building, press: Callable[[Input], None]) -> Powers:
    tickets = count(FIRST_TICKETS + randbelow(FIRST_TICKETS))

    def checked(signal: Input) -> None:
        if not fits(signal, building):
            raise BadInput("The building has no such car, floor or button.")
        press(signal)

    powers: Powers = {commands.Press: lambda command: checked(command.signal)}
    if building.has_keypads:
        powers[commands.KeyIn] = lambda keyed: checked(
            Keypad(keyed.zone, keyed.floor, keyed.destination, next(tickets))
        )
    return powers


def poking(plant: Plant) -> Powers:
    building = plant.building
    largest = max(car.capacity for car in building.cars)
    size = person_load(largest)

    def arrive(command: commands.Arrive) -> None:
        arrival = Arrival(plant.clock.now_ms, command.origin, command.destination, size)
        try:
            check_arrival(building, arrival)
        except BadInput as error:
            raise BadInput(f"Cannot add this passenger: {error}") from None
        plant.add_passenger(arrival)

    def inject(command: commands.Inject) -> None:
        faults.check(command.fault, building)
        (plant.inject if command.on else plant.clear)(command.fault)

    return {commands.Arrive: arrive, commands.Inject: inject}
