"""Our own controller on the virtual clock, behind a link that can fail."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from controller.group import Controller
from firmware_bridge.faulty import PERFECT, FaultyLink, WireFaults
from hoistway.lit_calls import Kept, keep
from hoistway.simulation import Observer, Simulation
from hoistway.testing.bench import NEEDS, REPEATABLE, Bench, Need
from lift_model.building import Building
from lift_model.signals import (
    NEVER,
    ControlStep,
    Input,
    Output,
)

OVER_THE_WIRE = frozenset({Need.LINK_FAULTS, Need.RESTART})


class MortalController:
    """A controller that can be killed. As with `hoistway control`, calls and faults outlive it."""

    def __init__(self, controller: Controller) -> None:
        self.controller = controller
        self.is_alive = True
        self._kept: dict[Kept, Kept] = {}
        self._restored: list[Input] = []

    @property
    def wake_ms(self) -> int:
        return self.controller.wake_ms if self.is_alive else NEVER

    def restart(self) -> None:
        self.controller = Controller(self.controller.building)
        self.is_alive, self._restored = True, list(self._kept.values())

    def step(self, now_ms: int, inputs: Sequence[Input]) -> Sequence[Output]:
        if not self.is_alive:
            return ()
        if self._restored:
            inputs, self._restored = [*self._restored, *inputs], []
        outputs = self.controller.step(now_ms, inputs)
        for output in outputs:
            keep(self._kept, output)
        return outputs


class VirtualBench(Bench):
    """`link` is as for a `Simulation`. Without a `wire`, it is quicker, but the link cannot fail.

    To put other equipment between the plant and the controller, override `connect`.
    """

    def __init__(self, building: Building, link: str = "memory", wire: bool = True) -> None:
        self.simulation = Simulation(building)
        can = NEEDS - {Need.CLEARS_BOTH_WAYS} - (frozenset() if wire else OVER_THE_WIRE)
        super().__init__(building, self.simulation.plant, can | {REPEATABLE})
        self.control = MortalController(self.simulation.controller)
        self._link, self._has_wire = link, wire
        self._wire_faults = PERFECT

    def connect(self, control: ControlStep) -> ControlStep:
        """What the plant talks to, in order to reach this controller."""
        if self._link != "memory":
            from hoistway.lockstep import carry

            control = self.exits.enter_context(carry(self._link, self.building, control))
        if not self._has_wire:
            return control
        self._wire = FaultyLink(control, self.plant, self.building)
        return self._wire

    def start(self) -> None:
        self.simulation.far_end = self._prompt = _Prompt(self.connect(self.control))
        self.simulation.run_until(self.simulation.now_s)

    def run_until(self, end_ms: int, is_done: Callable[[], bool]) -> bool:
        timeout_s = (end_ms - self.simulation.now_ms) / 1000
        return self.simulation.run_until(is_done, timeout_s=timeout_s)

    def observe(self, observer: Observer) -> None:
        self.simulation.observe(observer)

    def kill_controller(self) -> None:
        self.control.is_alive = False
        self.spoil_link(self._wire_faults)

    def restart_controller(self) -> None:
        self.control.restart()
        self._wire.controller_end.end("the controller was restarted")
        self._prompt.wake(self.simulation.now_ms)
        self.spoil_link(self._wire_faults)

    def spoil_link(self, faults: WireFaults) -> None:
        self._wire_faults = faults
        self._wire.faults = faults if self.control.is_alive else replace(faults, cut=True)


class _Prompt:
    """Holds the clock until the plant has obeyed, so that a test sees a lamp as it lights."""

    def __init__(self, far_end: ControlStep) -> None:
        self._far_end = far_end
        self._held_ms = NEVER
        self._only_holds = False

    def wake(self, now_ms: int) -> None:
        self._held_ms, self._only_holds = now_ms, False

    @property
    def wake_ms(self) -> int:
        return self._far_end.wake_ms if self._held_ms == NEVER else self._held_ms

    def step(self, now_ms: int, inputs: Sequence[Input]) -> Sequence[Output]:
        is_due = inputs or not self._only_holds or self._far_end.wake_ms <= now_ms
        outputs = self._far_end.step(now_ms, inputs) if is_due else ()
        self._held_ms, self._only_holds = (now_ms, True) if outputs else (NEVER, False)
        return outputs
