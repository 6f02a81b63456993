"""Everything that a test can do to a lift. Floors are labels, and cars count from 1."""

from typing import Annotated, Literal

from msgspec.structs import replace
from pydantic import Field

from firmware_bridge.faulty import PERFECT, WireFaults
from hoistway.presses import FloorLabel, Presses, way
from hoistway.testing.bench import Bench, Need
from hoistway.testing.stage import Stage, named
from hoistway.testing.vocabulary import Duration, action
from lift_model.signals import (
    NO_DIRECTION,
    NO_FLOOR,
    DoorAction,
    DoorButton,
    FireKey,
    HoldDoor,
    Key,
    KeySwitch,
    Park,
    Push,
    Recall,
    Reserve,
    Reset,
)
from lift_model.timers import to_ms
from plant_sim.faults import Fault, FaultKind, check_fault

Chance = Annotated[float, Field(ge=0, le=1)]
Delay = Annotated[int, Field(ge=0, le=60_000)]
DoorButtonName = Literal["open", "close"]


class Actions(Stage):
    def __init__(self, bench: Bench) -> None:
        super().__init__(bench)
        self.wire_faults = PERFECT
        self.has_controller = True

    # People.

    press_hall = action()(Presses.press_hall)
    press_car = action()(Presses.press_car)
    add_passenger = action(Need.PASSENGERS)(Presses.add_passenger)

    @action(Need.DOOR_BUTTONS)
    def press_door(self, button: DoorButtonName, car: int = 1, hold: bool = False) -> None:
        self._push_door(button, car, Push.HELD if hold else Push.TAPPED)

    @action(Need.DOOR_BUTTONS)
    def release_door(self, button: DoorButtonName, car: int = 1) -> None:
        self._push_door(button, car, Push.RELEASED)

    @action()
    def turn_key(self, key: str, car: int = 1, on: bool = True) -> None:
        """The key is "stop", "independent" or "out_of_service"."""
        switch = KeySwitch(self._car(car).index, named(Key, key, "key"), on)
        self.need(Need.STOP_BUTTON if switch.key is Key.STOP else Need.SERVICE_KEYS)
        self.press(switch)

    @action(Need.FIRE_KEY)
    def fire_recall(self, to: str = "main") -> None:
        """To the "main" or the "alternate" fire floor, or "off"."""
        self.press(FireKey(named(Recall, to, "to")))

    # Programs.

    @action(Need.COMMANDS)
    def reset(self, car: int | None = None) -> None:
        for each in self._cars(car):
            self.press(Reset(each.index))

    @action(Need.COMMANDS)
    def reserve(self, seconds: Duration, car: int = 1) -> None:
        """Zero releases it."""
        self.press(Reserve(self._car(car).index, to_ms(seconds)))

    @action(Need.COMMANDS)
    def hold_door(self, car: int = 1, on: bool = True) -> None:
        self.press(HoldDoor(self._car(car).index, on))

    @action(Need.COMMANDS)
    def park(self, floor: FloorLabel, car: int = 1) -> None:
        self.press(Park(self._car(car).index, self.building.floors.index(floor)))

    # Faults.

    @action()
    def inject(
        self,
        fault: str,
        car: int = 1,
        floor: FloorLabel | None = None,
        direction: str | None = None,
    ) -> None:
        self.plant.inject(self._fault(fault, car, floor, direction))

    @action()
    def clear(
        self,
        fault: str,
        car: int = 1,
        floor: FloorLabel | None = None,
        direction: str | None = None,
    ) -> None:
        self.plant.clear(self._fault(fault, car, floor, direction))

    @action(Need.LINK_FAULTS)
    def spoil_link(
        self,
        *,
        delay_ms: Delay = 0,
        jitter_ms: Delay = 0,
        drop: Chance = 0.0,
        duplicate: Chance = 0.0,
        corrupt: Chance = 0.0,
        cut: bool = False,
    ) -> None:
        self.wire_faults = WireFaults(delay_ms, jitter_ms, drop, duplicate, corrupt, cut)
        self.bench.spoil_link(self.wire_faults)

    @action(Need.LINK_FAULTS)
    def mend_link(self) -> None:
        self.wire_faults = PERFECT
        self.bench.spoil_link(PERFECT)

    @action(Need.RESTART)
    def kill_controller(self) -> None:
        self.has_controller = False
        self.bench.kill_controller()

    @action(Need.RESTART)
    def restart_controller(self) -> None:
        self.has_controller = True
        self.bench.restart_controller()

    def _end_disturbances(self) -> None:
        for fault in list(self.plant.faults.active):
            self.plant.clear(fault)
        for switch in list(self.plant.switches.values()):
            match switch:
                case KeySwitch():
                    self.press(replace(switch, on=False))
                case FireKey():
                    self.press(FireKey(Recall.OFF))
                case _:
                    self.press(replace(switch, push=Push.RELEASED))
        if self.wire_faults != PERFECT:
            self.mend_link()
        if not self.has_controller:
            self.restart_controller()

    def _push_door(self, button: str, car: int, push: Push) -> None:
        self.press(DoorButton(self._car(car).index, named(DoorAction, button, "button"), push))

    def _fault(self, kind: str, car: int, floor: FloorLabel | None, direction: str | None) -> Fault:
        fault = Fault(
            named(FaultKind, kind, "fault"),
            self._car(car).index,
            NO_FLOOR if floor is None else self.building.floors.index(floor),
            NO_DIRECTION if direction is None else way(direction),
        )
        check_fault(fault, self.building)
        self.need(fault.kind)
        return fault
