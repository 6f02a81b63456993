"""The one virtual-clock loop: a controller and a plant, taking turns until neither has more to say."""

import os
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from typing import Self

from controller.group import Controller
from hoistway.buildings import as_building
from hoistway.demand import Passengers, arrivals_for, check_arrival
from hoistway.results import Result
from hoistway.stranded import Stranded, StrandingWatch
from hoistway.windows import measured_ms
from lift_model.building import Building
from lift_model.errors import BadInput, suggest
from lift_model.rides import check_capacity_is_people
from lift_model.shape import fits
from lift_model.signals import (
    DOWN,
    LOAD_UNIT,
    UP,
    CarButton,
    ControlStep,
    HallButton,
    Input,
    Output,
)
from lift_model.timers import to_ms
from plant_sim.arrival import Arrival
from plant_sim.plant import Plant
from plant_sim.world import Person

Observer = Callable[[int, Sequence[Input], Sequence[Output]], None]
Condition = Callable[[], bool]
FloorLabel = int | str

DIRECTIONS = {"up": UP, "down": DOWN}
# A whole run pauses this often to show progress and to look for stranded people.
SLICE_MS = 600_000
PACED_SLICE_S = 0.02


class Simulation:
    """A building on a virtual clock. Floors are labels here, cars count from 1, times are seconds.

    Use it as a context manager when `link` is "serial" or an MQTT URL, to close that link.
    """

    def __init__(
        self,
        building: Building,
        arrivals: Sequence[Arrival] = (),
        link: str = "memory",
        start_ms: int | None = None,
    ) -> None:
        self.building = building
        self.plant = Plant(building, arrivals, start_ms)
        self.controller = Controller(building)
        self.far_end: ControlStep = self.controller
        self._observers: list[Observer] = []
        self._exits = ExitStack()
        if link != "memory":
            from hoistway.lockstep import carry

            self.far_end = self._exits.enter_context(carry(link, building, self.controller))
        self._has_started = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._exits.close()

    @property
    def now_ms(self) -> int:
        return self.plant.clock.now_ms

    @property
    def now_s(self) -> float:
        return self.now_ms / 1000

    def add_passenger(
        self,
        origin: FloorLabel,
        destination: FloorLabel,
        *,
        at_s: float | None = None,
        size: float | None = None,
        transfer_s: float | None = None,
        kind: str = "",
    ) -> Person | None:
        """Someone arrives now, and is returned, or at a later time."""
        floors = self.building.floors
        arrival = Arrival(
            self.now_ms if at_s is None else to_ms(at_s),
            floors.index(origin, "origin"),
            floors.index(destination, "destination"),
            LOAD_UNIT if size is None else round(size * LOAD_UNIT),
            None if transfer_s is None else to_ms(transfer_s),
            kind,
        )
        if arrival.time_ms < self.now_ms:
            raise BadInput(f"at_s is {at_s}, but it is already {self.now_s} s.")
        if size is None:
            check_capacity_is_people(self.building)
        check_arrival(self.building, arrival)
        return self.plant.add_passenger(arrival)

    def press(self, signal: Input) -> None:
        """Send the controller any input, as the plant's own buttons and keys would."""
        if not fits(signal, self.building):
            raise BadInput(f"{self.building.name} has no such car, floor or button: {signal}.")
        self.plant.send(signal)

    def press_hall(self, floor: FloorLabel, direction: str, zone: int | None = None) -> None:
        """Press "up" or "down". Zones count from 1; the default is the first with that button."""
        if direction not in DIRECTIONS:
            raise BadInput(f'The direction is "{direction}". {suggest(direction, DIRECTIONS)}')
        index, way = self.building.floors.index(floor), DIRECTIONS[direction]
        zones = [each.index for each in self.building.zones if each.has_button(index, way)]
        if not zones or (zone is not None and zone - 1 not in zones):
            raise BadInput(f"Floor {floor} has no {direction} button.")
        self.press(HallButton(zones[0] if zone is None else zone - 1, index, way))

    def press_car(self, floor: FloorLabel, car: int = 1) -> None:
        button = CarButton(car - 1, self.building.floors.index(floor))
        if not fits(button, self.building):
            raise BadInput(f"There is no button for floor {floor} in a car {car}.")
        self.press(button)

    def observe(self, observer: Observer) -> Callable[[], None]:
        """Call `observer(now_ms, inputs, outputs)` between steps. Returns a way to stop that."""
        self._observers = [*self._observers, observer]

        def stop() -> None:
            self._observers = [each for each in self._observers if each is not observer]

        return stop

    def run_until(self, until: float | Condition, *, timeout_s: float = 3600) -> bool:
        """Run to a time, or until a condition holds. False means that it never did in time."""
        if callable(until):
            return self._exchange(self.now_ms + to_ms(timeout_s), until)
        self._exchange(max(self.now_ms, to_ms(until)))
        return True

    def run(
        self,
        *,
        speed: float | None = None,
        progress: Callable[[int, int], None] | None = None,
        measured: tuple[int, int] | None = None,
    ) -> Result:
        """Run until everyone is delivered, at most `speed` times faster than real time.

        `progress` is told how many are delivered, and of how many. Only those who arrive in the
        `measured` span of milliseconds count towards the waits. Raises Stranded rather than hang.
        """
        plant, watch = self.plant, StrandingWatch(self.plant)
        began_s, began_ms = time.monotonic(), self.now_ms
        self._exchange(self.now_ms)
        while not plant.finished:
            if speed is None:
                end_ms = max(self.now_ms + SLICE_MS, plant.wake_ms if watch.is_empty else 0)
            else:
                end_ms = self.now_ms + max(1, to_ms(min(PACED_SLICE_S * speed, SLICE_MS / 1000)))
                time.sleep(
                    max(0.0, began_s + (end_ms - began_ms) / 1000 / speed - time.monotonic())
                )
            may_finish = end_ms >= plant.crowd.last_scheduled_ms
            self._exchange(end_ms, (lambda: plant.finished) if may_finish else None)
            if progress is not None:
                progress(plant.world.delivered, plant.crowd.expected)
            if watch.has_given_up():
                raise Stranded(plant, measured)
        return Result(self.building, plant, measured)

    def _exchange(self, end_ms: int, is_done: Condition | None = None) -> bool:
        plant, world, far_end = self.plant, self.plant.world, self.far_end
        if not self._has_started:
            self._has_started = True
            plant.announce()
        advance, step, clock = plant.advance, far_end.step, plant.clock
        outputs: Sequence[Output] = ()
        wake_ms, has_held = far_end.wake_ms, False
        if is_done is not None and is_done():
            end_ms, is_done, has_held = clock.now_ms, None, True
        is_watched = is_done is not None or bool(self._observers)
        while True:
            inputs = advance(outputs, wake_ms if wake_ms < end_ms else end_ms)
            now_ms = clock.now_ms
            if inputs or now_ms >= wake_ms:
                outputs = step(now_ms, inputs)
                wake_ms = far_end.wake_ms
                if not is_watched:
                    continue
            else:
                outputs = ()
            world.news, world.journal = world.journal, []
            for observer in self._observers:
                observer(now_ms, inputs, outputs)
            if is_done is not None and is_done():
                end_ms, is_done, has_held = now_ms, None, True
            is_settled = not (outputs or world.journal) and min(wake_ms, plant.wake_ms) > now_ms
            if now_ms >= end_ms and is_settled:
                return has_held


def simulate(
    building: Building | str | os.PathLike[str],
    passengers: Passengers = None,
    dispatcher: str | None = None,
    seed: int = 1,
    link: str = "memory",
) -> Result:
    """Run a building until everyone is delivered. With no passengers, use its own traffic."""
    building = as_building(building)
    if dispatcher is not None:
        building = building.changed({"control.dispatcher": dispatcher})
    with Simulation(building, arrivals_for(building, passengers, seed), link) as simulation:
        return simulation.run(measured=measured_ms(building) if passengers is None else None)
