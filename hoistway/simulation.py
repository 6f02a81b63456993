"""The one virtual-clock loop: a controller and a plant, taking turns."""

import os
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from typing import Self

from controller.group import Controller
from hoistway.buildings import as_building
from hoistway.demand import Checked, Passengers, arrivals_for
from hoistway.presses import Presses, check_condition, check_finite, is_time, span_ms
from hoistway.results import Result
from hoistway.stranded import Stranded, StrandingWatch
from hoistway.windows import measured_ms
from lift_model.building import Building
from lift_model.errors import BadInput
from lift_model.signals import ControlStep, Input, Output
from lift_model.timers import to_ms
from plant_sim.arrival import Arrival
from plant_sim.plant import Plant

Observer = Callable[[int, Sequence[Input], Sequence[Output]], None]
Condition = Callable[[], bool]

# A whole run pauses this often to show progress and to look for stranded people.
SLICE_MS = 600_000
PACED_SLICE_S = 0.02


class Simulation(Presses):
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
        if not isinstance(building, Building):
            raise BadInput("A Simulation needs a building from hoistway.load().")
        self.building = building
        if not isinstance(arrivals, Checked):
            arrivals = arrivals_for(building, arrivals)
        self.plant = Plant(building, arrivals, start_ms)
        self.controller = Controller(building)
        self.controller.prepare(len(arrivals))
        self.far_end: ControlStep = self.controller
        self._observers: list[Observer] = []
        self._edge_readers: list[Observer] = []
        self._exits = ExitStack()
        if link != "memory":
            from hoistway.lockstep import carry

            self.far_end = self._exits.enter_context(carry(link, building, self.controller))
        self._has_started = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._exits.close()

    def observe(self, observer: Observer, *, every_edge: bool = True) -> Callable[[], None]:
        """Call `observer(now_ms, inputs, outputs)` between steps. Returns a way to stop that.

        Without `every_edge`, a passing sensor may be told late, with the next step that is needed.
        """
        self._observers = [*self._observers, observer]
        if every_edge:
            self._edge_readers = [*self._edge_readers, observer]
            self.plant.let_progress_wait(False)

        def stop() -> None:
            self._observers = [each for each in self._observers if each is not observer]
            self._edge_readers = [each for each in self._edge_readers if each is not observer]

        return stop

    def run_until(self, until: float | Condition, *, timeout_s: float = 3600) -> bool:
        """Run to a time, or until a condition holds. False means that it never did in time."""
        if not is_time(until):
            check_condition(until, "lift.now_s > 30")
        if callable(until):
            end_ms = self.now_ms + span_ms("timeout_s", timeout_s)
            return self._exchange(end_ms, until, every_edge=True)
        check_finite(until=until)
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
        self._exchange(self.now_ms)
        plant, watch = self.plant, StrandingWatch(self.plant)
        began_s, began_ms = time.monotonic(), self.now_ms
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

    def _exchange(
        self, end_ms: int, is_done: Condition | None = None, every_edge: bool = False
    ) -> bool:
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
        # A timeout of the user's own choosing may be so short that each sensor's timing matters.
        is_direct = far_end is self.controller and self.building.safety.run_timeout_s is None
        plant.let_progress_wait(is_direct and not (every_edge or self._edge_readers))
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
