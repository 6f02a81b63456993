"""The bank: what a program listens to, asks and tells."""

from collections.abc import Callable
from math import inf

from hoistway.bank.events import EVENTS, Traveler, TravelerContinue
from hoistway.bank.expected_time import Journey
from hoistway.bank.listeners import Listener, Listeners
from hoistway.bank.requests import Request, current_requests
from hoistway.presses import FloorLabel, car_index, check_finite
from hoistway.simulation import Simulation
from lift_model.building import Building
from lift_model.errors import BadInput, suggest
from lift_model.signals import LOAD_UNIT, NEVER, NO_FLOOR, Park
from lift_model.timers import to_ms


class Bank:
    """A building's lifts, or a simulation's. Floors are labels, and cars count from 1."""

    def __init__(self, lifts: Building | Simulation) -> None:
        if not isinstance(lifts, Building | Simulation):
            raise BadInput("A Bank needs a Simulation, or a building from hoistway.load().")
        self.simulation = lifts if isinstance(lifts, Simulation) else Simulation(lifts)
        self.building = self.simulation.building
        self._listeners = Listeners(self.simulation)

    def on(
        self,
        event: str,
        listener: Listener,
        *,
        car: int | None = None,
        traveler: Traveler | int | None = None,
    ) -> Callable[[], None]:
        """Call `listener(event)` for the whole bank, one car, or one traveler or traveler's id.

        Returns a function that stops it.
        """
        if event not in EVENTS:
            raise BadInput(f'There is no event "{event}". {suggest(str(event), EVENTS)}')
        if not callable(listener):
            raise BadInput(f"The listener is {listener!r}, but it should be a function.")
        for name, given in (("car", car), ("traveler", traveler)):
            if given is not None and name not in EVENTS[event].__struct_fields__:
                raise BadInput(f'"{event}" has no {name}, so it cannot be heard for just one.')
        if car is not None:
            car_index(self.building, car)
        if not isinstance(traveler, Traveler | int | None):
            raise BadInput(f"The traveler is {traveler!r}, but it should be a Traveler or an id.")
        if isinstance(traveler, Traveler) and traveler.continued_s is not None:
            return lambda: None
        if isinstance(traveler, Traveler) and traveler.id is not None:
            traveler = traveler.id
        return self._listeners.add(traveler, (EVENTS[event], car), listener)

    def requests(self) -> list[Request]:
        """Every hall call, keypad request and car call that is waiting now, oldest first."""
        return current_requests(self.simulation.controller)

    def park(self, car: int, floor: FloorLabel) -> None:
        """Send an idle car to wait at a floor. Any call takes precedence."""
        index, at = car_index(self.building, car), self.building.floors.index(floor)
        if at not in self.building.cars[index].floors:
            raise BadInput(f"Car {car} does not serve floor {floor}.")
        self.simulation.press(Park(index, at))

    def add_traveler(
        self,
        origin: FloorLabel,
        destination: FloorLabel,
        *,
        at_s: float | None = None,
        size: float | None = None,
        transfer_s: float | None = None,
        kind: str = "",
        on_continue: Callable[[TravelerContinue], object] | None = None,
    ) -> Traveler:
        """Someone comes to a landing, now or later. `on_continue` is told when they walk on."""
        floors, plant = self.building.floors, self.simulation.plant
        ends = floors.index(origin, "origin"), floors.index(destination, "destination")
        traveler = Traveler(floors.labels[ends[0]], floors.labels[ends[1]], size or 1.0, kind)
        # Even with nobody to tell, the traveler's `continued_s` has to be filled in.
        stop = self.on("traveler_continue", on_continue or (lambda _: None), traveler=traveler)
        try:
            self.simulation.add_passenger(
                origin, destination, at_s=at_s, size=size, transfer_s=transfer_s, kind=kind
            )
        except BadInput:
            stop()
            raise

        def follow() -> None:
            self._listeners.follow(traveler, plant.crowd.arrived)

        if at_s is None or to_ms(at_s) == plant.clock.now_ms:
            follow()
        else:
            # Timers that are due together run in order of creation, so this follows the arrival.
            plant.clock.timer(follow).start(to_ms(at_s))
        return traveler

    def expected_time_s(
        self, origin: FloorLabel, destination: FloorLabel, size: float = 1.0
    ) -> float:
        """From arriving now to walking on, as an edge cost. Infinite if no car could do it."""
        check_finite(size=size)
        floors = self.building.floors
        ends = floors.index(origin, "origin"), floors.index(destination, "destination")
        if ends[0] == ends[1]:
            return 0.0
        if self.simulation.controller.cars[0].floor == NO_FLOOR and not self._listeners.is_calling:
            self.advance_to(self.now_s)  # the cars have yet to say where they are
        return Journey(self.simulation, *ends, round(size * LOAD_UNIT)).expected_s()

    @property
    def now_s(self) -> float:
        return self.simulation.now_s

    @property
    def next_step_s(self) -> float:
        """Nothing happens before this time, unless told to. Infinite if nothing ever will."""
        plant = self.simulation.plant
        if plant.world.journal:
            return self.now_s
        due_ms = min(plant.wake_ms, self.simulation.far_end.wake_ms)
        return inf if due_ms == NEVER else max(due_ms / 1000, self.now_s)

    def advance_to(self, time_s: float) -> None:
        """Run up to this time and no further, calling listeners as things happen."""
        check_finite(time_s=time_s)
        if self._listeners.is_calling:
            raise BadInput("A listener cannot advance the clock: it runs within a step.")
        if to_ms(time_s) < self.simulation.now_ms:
            raise BadInput(f"time_s is {time_s}, but it is already {self.now_s} s.")
        self.simulation.run_until(time_s)
