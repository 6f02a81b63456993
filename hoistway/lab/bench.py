"""Benches on the wall clock, for a controller in a process of its own."""

import logging
import signal
import sys
import threading
from collections.abc import Callable, Sequence

from hoistway.lab.command import Process
from hoistway.lab.paused_runner import PausedRunner
from hoistway.lab.plant import LabPlant
from hoistway.lab.referee import Referee
from hoistway.lab.setup import Setup
from hoistway.simulation import Observer
from hoistway.testing.bench import NEEDS, Bench, Need
from hoistway.testing.stage import NotApplicable
from lift_model.building import Building
from lift_model.errors import HoistwayError
from lift_model.signals import Input, Online, Output
from plant_sim.faults import FaultKind
from plant_sim.plant import Plant

# Long enough for a command that compiles the controller first.
CONNECT_S = 60.0
# Many controllers read no button until they have found a floor.
FIND_FLOOR_S = 10.0

_BY_OPTION = {
    *(Need.SETTINGS, Need.SEVERAL_CARS, Need.RESTART),
    *(Need.CLEARS_ONE_WAY, Need.CLEARS_BOTH_WAYS),
}
FRAMES_CAN = NEEDS - _BY_OPTION - {Need.LINK_FAULTS}
LAB_CAN = frozenset[str](
    {
        *(Need.ANY_START, Need.PASSENGERS, Need.STOP_BUTTON, Need.LAMPS, Need.DISPLAYS),
        *(kind for kind in FaultKind if kind.startswith(("sensor", "button", "motor"))),
        *(FaultKind.DOOR_OBSTRUCTED, FaultKind.POWER_LOSS),
    }
)

log = logging.getLogger(__name__)


class OutsideBench(Bench):
    def __init__(self, plant: Plant, can: frozenset[str], setup: Setup) -> None:
        super().__init__(plant.building, plant, can | setup.can(plant.building))
        self._setup = setup
        self._observers: list[Observer] = []
        self._processes: list[Process] = []

    def start(self) -> None:
        setup, exits = self._setup, self.exits
        if setup.starts_controller:
            self._take_charge_of_processes()
        links = setup.open_links(self.building, exits)
        self._urls = [link.plant for link in links]
        self._runner = exits.enter_context(PausedRunner(self.plant, self._urls, setup.speed))
        for observer in self._observers:
            self._runner.observe(observer)
        self._processes = setup.processes(self.building, links, exits)
        if problem := self._start_controller():
            raise HoistwayError(problem)
        exits.callback(self._log_crashes)

    def run_until(self, end_ms: int, is_done: Callable[[], bool]) -> bool:
        return self._runner.run_until(end_ms, is_done)

    def observe(self, observer: Observer) -> None:
        self._observers.append(observer)

    def kill_controller(self) -> None:
        self._log_crashes()
        for process in self._processes:
            process.kill()

    def restart_controller(self) -> None:
        self.kill_controller()
        if self._runner.is_running:  # by a step that waited for a condition
            for process in self._processes:
                process.start()
            return
        self._runner.wait_for(lambda: not self._runner.connected, CONNECT_S)
        if problem := self._start_controller():
            log.warning("%s", problem)

    def _start_controller(self) -> str | None:
        """Returns what went wrong. Starting takes none of the time that a scenario allows."""
        runner, processes = self._runner, self._processes
        for process in processes:
            process.start()
        runner.wait_for(
            lambda: self._is_connected() or any(process.has_crashed for process in processes),
            CONNECT_S if processes else float("inf"),
        )
        if self._is_connected():
            return None
        told = [process for process in processes if process.has_crashed] or processes
        return f"No controller came to {', '.join(self._urls)}. {told[0].report()}"

    def _is_connected(self) -> bool:
        return self._runner.connected

    def _take_charge_of_processes(self) -> None:
        """Say nothing of each connection, and leave no controller running if told to end."""
        logging.disable(logging.INFO)
        self.exits.callback(logging.disable, logging.NOTSET)
        if threading.current_thread() is threading.main_thread():
            for number in (signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)):
                if signal.getsignal(number) is signal.SIG_DFL:
                    signal.signal(number, lambda number, _: sys.exit(128 + number))
                    self.exits.callback(signal.signal, number, signal.SIG_DFL)

    def _log_crashes(self) -> None:
        for process in self._processes:
            if process.has_crashed:
                log.warning("%s", process.report())


class FramesBench(OutsideBench):
    """For a controller that speaks our own frames, on a serial port, a socket or MQTT."""

    def __init__(self, building: Building, setup: Setup) -> None:
        super().__init__(Plant(building, (), 0), FRAMES_CAN, setup)


class LabBench(OutsideBench):
    """For a controller that speaks the TTK4145 protocol."""

    def __init__(self, building: Building, setup: Setup) -> None:
        if building.has_keypads:
            raise NotApplicable(["keypads"])
        plant = LabPlant(building)
        super().__init__(plant, LAB_CAN, setup)
        self._stands = plant.stands
        self._referee = Referee(plant)
        self.observe(self._follow_power)

    def run_until(self, end_ms: int, is_done: Callable[[], bool]) -> bool:
        def is_done_or_foul() -> bool:
            self._referee.watch()
            return is_done()

        return super().run_until(end_ms, is_done_or_foul)

    def start(self) -> None:
        super().start()
        self._runner.wait_for(lambda: all(each.is_polled for each in self._stands), FIND_FLOOR_S)

    def _is_connected(self) -> bool:
        return all(stand.has_controller or not stand.has_power for stand in self._stands)

    def _follow_power(self, _: int, inputs: Sequence[Input], outputs: Sequence[Output]) -> None:
        """A lift with a controller of its own loses that too."""
        for change in inputs:
            if isinstance(change, Online) and self._setup.has_process_a_car:
                process = self._processes[change.car]
                (process.start if change.on else process.kill)()
