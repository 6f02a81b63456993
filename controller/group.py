"""The controller: one synchronous step from the signals that arrived to the signals to send."""

from collections.abc import Callable, Sequence
from typing import Any

from controller.context import Context
from controller.gate import Gate
from controller.operation import Operation
from controller.supervision import Button, HeldButtons
from controller.zone import Zone
from lift_model.building import Building
from lift_model.signals import (
    NEVER,
    NO_CAR,
    NO_DIRECTION,
    NO_FLOOR,
    CarButton,
    DoorAction,
    DoorButton,
    DoorReport,
    DriveReport,
    FireKey,
    FloorSensor,
    HallButton,
    HoldDoor,
    Input,
    Keypad,
    KeySwitch,
    Latch,
    LimitSwitch,
    Load,
    Online,
    Output,
    Park,
    Push,
    Recall,
    Reserve,
    Reset,
)

TAPPED = Push.TAPPED
Reader = Callable[[Any], None]


class Controller:
    def __init__(self, building: Building) -> None:
        self.building = building
        self._context = context = Context(building)
        self._clock, self._outbox, self._decisions = (
            context.clock,
            context.outbox,
            context.decisions,
        )
        self.zones = [Zone(context, spec) for spec in building.zones]
        self._operations = [Operation(context, car, self.zones[car.zone]) for car in building.cars]
        self.cars = [operation.car for operation in self._operations]
        for car in self.cars:
            self.zones[car.spec.zone].add(car)
        self._held = HeldButtons(context, self._button_stuck)
        self.gate = Gate([car.sensed for car in self.cars])
        self.wake_ms = NEVER
        self._car_readers: dict[type, list[Reader]] = {
            FloorSensor: [car.motion.read_sensor for car in self.cars],
            DriveReport: [car.motion.read_drive for car in self.cars],
            LimitSwitch: [car.motion.read_limit for car in self.cars],
            DoorReport: [car.door.read for car in self.cars],
            Park: [car.parking.order for car in self.cars],
            Load: [each.read_load for each in self._operations],
            KeySwitch: [each.read_key for each in self._operations],
            Reset: [each.reset for each in self._operations],
            Latch: [each.latch for each in self._operations],
            Reserve: [each.modes.reserve for each in self._operations],
            HoldDoor: [each.modes.hold_door for each in self._operations],
        }
        self._readers: dict[type, Reader] = {
            HallButton: self._read_hall_button,
            CarButton: self._read_car_button,
            DoorButton: self._read_door_button,
            Keypad: lambda keypad: self.zones[keypad.zone].read_keypad(keypad),
            FireKey: self._read_fire_key,
            Online: self._read_online,
        }

    def prepare(self, passengers: int | None = None) -> None:
        """Let the dispatchers set up for a run of this many people, or for service without end."""
        for zone in self.zones:
            zone.dispatcher.prepare(passengers)

    def step(self, now_ms: int, inputs: Sequence[Input]) -> Sequence[Output]:
        """Read the inputs, run what is due and decide. `wake_ms` then says when to step again."""
        clock, by_car, decisions = self._clock, self._car_readers, self._decisions
        clock.now_ms = now_ms
        for signal in inputs:
            kind = type(signal)
            if kind in by_car:
                by_car[kind][signal.car](signal)  # type: ignore[union-attr]
            else:
                self._readers[kind](signal)
        if now_ms >= self.wake_ms:
            clock.run_due()
        while decisions:
            decisions.pop()()
        self.wake_ms = clock.next_due_ms()
        return self.gate.admit(self._outbox) if self._outbox else ()

    def _read_hall_button(self, button: HallButton) -> None:
        floor, direction, push = button.floor, button.direction, button.push
        if push is TAPPED or self._held.is_press((NO_CAR, floor, direction, button.zone), push):
            self.zones[button.zone].press(floor, direction)

    def _read_car_button(self, button: CarButton) -> None:
        car, floor, push = button.car, button.floor, button.push
        if push is TAPPED or self._held.is_press((car, floor, NO_DIRECTION, 0), push):
            self.cars[car].press_floor(floor)

    def _read_door_button(self, button: DoorButton) -> None:
        operation = self._operations[button.car]
        if self._held.is_press((button.car, NO_FLOOR, int(button.action), 0), button.push):
            operation.press_door(button.action, button.push is Push.HELD)
        elif button.push is Push.RELEASED and button.action is DoorAction.OPEN:
            operation.hold_open_button(False)

    def _button_stuck(self, button: Button) -> None:
        if button[1:3] == (NO_FLOOR, DoorAction.OPEN):
            self._operations[button[0]].hold_open_button(False)

    def _read_fire_key(self, key: FireKey) -> None:
        floor = {
            Recall.OFF: None,
            Recall.MAIN: self.building.fire_floor,
            Recall.ALTERNATE: self.building.alternate_fire_floor,
        }[key.recall]
        for zone in self.zones:
            zone.recall(floor is not None)
        for operation in self._operations:
            operation.recall(floor)

    def _read_online(self, online: Online) -> None:
        self._held.forget(online.car)
        self._operations[online.car].read_online(online)
        if online.on:
            for zone in self.zones:
                zone.repeat_lamps()
