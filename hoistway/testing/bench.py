"""What a test drives: a plant under some controller, and a way to let time pass."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import ExitStack
from enum import StrEnum
from typing import Self

from firmware_bridge.faulty import WireFaults
from hoistway.simulation import Observer
from lift_model.building import Building
from plant_sim.faults import FaultKind
from plant_sim.plant import Plant


class Need(StrEnum):
    """What a scenario may ask of a bench. Each `FaultKind` is a need too."""

    SETTINGS = "settings"  # the controller follows the keys that the scenario sets
    SEVERAL_CARS = "several_cars"
    ANY_START = "any_start"  # a car can start away from its home floor
    PASSENGERS = "passengers"
    LIGHT_CURTAIN = "light_curtain"  # people in the doorway hold the door
    LOAD_SENSOR = "load_sensor"
    DOOR_BUTTONS = "door_buttons"
    STOP_BUTTON = "stop_button"
    SERVICE_KEYS = "service_keys"  # independent service and out of service
    FIRE_KEY = "fire_key"
    COMMANDS = "commands"  # reset, reserve and hold the door
    LAMPS = "lamps"
    DISPLAYS = "displays"
    LANTERNS = "lanterns"
    STATUS = "status"  # the plant is told each car's mode and alarms
    NUDGING = "nudging"
    LINK_FAULTS = "link_faults"
    RESTART = "restart"
    # Courses differ on whether a stop answers the hall call in the other direction too.
    CLEARS_ONE_WAY = "clears_one_way"
    CLEARS_BOTH_WAYS = "clears_both_ways"


NEEDS = frozenset[str]({*Need, *FaultKind})
REPEATABLE = "repeatable"
"""Not among the NEEDS, since only a bench on the virtual clock can offer it."""


class Bench(ABC):
    """Making one starts nothing, so `can` may be read and the cars placed. Entering starts it.

    Tests poke the plant directly, between calls to `run_until`.
    """

    def __init__(self, building: Building, plant: Plant, can: frozenset[str]) -> None:
        self.building = building
        self.plant = plant
        self.can = can
        self.exits = ExitStack()

    def __enter__(self) -> Self:
        with self.exits:
            self.start()
            self.exits = self.exits.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self.exits.close()

    @abstractmethod
    def start(self) -> None:
        """Return once a controller is in charge. Whatever must be closed goes on `exits`."""

    @abstractmethod
    def run_until(self, end_ms: int, is_done: Callable[[], bool]) -> bool:
        """Let the plant's clock reach `end_ms`, or return True as soon as `is_done` does.

        Ask it after every step of the plant, or a short-lived condition will be missed.
        """

    @abstractmethod
    def observe(self, observer: Observer) -> None:
        """Call `observer(now_ms, inputs, outputs)` after every step. This comes before `start`."""

    def kill_controller(self) -> None:
        """With `Need.RESTART`: end it without warning."""
        raise NotImplementedError

    def restart_controller(self) -> None:
        """With `Need.RESTART`: start it again, killing it first if it still runs."""
        raise NotImplementedError

    def spoil_link(self, faults: WireFaults) -> None:
        """With `Need.LINK_FAULTS`: these faults replace those before."""
        raise NotImplementedError


BenchMaker = Callable[[Building], Bench]
