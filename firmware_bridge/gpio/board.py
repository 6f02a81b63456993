"""A Raspberry Pi as a board: the same step as the simulated plant's, on real pins."""

from collections.abc import Sequence
from typing import Any

from firmware_bridge.gpio.lamps import Lamps
from firmware_bridge.gpio.motors import DoorPins, MotorPins, StepperPins
from firmware_bridge.gpio.pins import Pins
from firmware_bridge.gpio.switches import Switches
from firmware_bridge.stand_ins import BareCar
from lift_model.signals import (
    DOWN,
    UP,
    CarButton,
    Door,
    DoorAction,
    DoorButton,
    FloorSensor,
    HallButton,
    Input,
    Key,
    KeySwitch,
    LimitSwitch,
    Output,
    Push,
    Reset,
)
from lift_model.wiring.pin_map import Motor, PinMap, Senses, Shows, Stepper, Switch

POLL_MOVING_MS, POLL_STILL_MS = 1, 5
HEARTBEAT_MS = 20


class GpioBoard:
    """It reads no clock. Its outputs stay off until it is given some, and again after `close`."""

    def __init__(self, pin_map: PinMap, pin_factory: Any = None) -> None:
        self._pins = pins = Pins(pin_factory)
        self._hoist = _hoist(pin_map, pins)
        self._door_pins = DoorPins(pin_map, pins)
        self._door = self._door_pins.door
        self._car = BareCar(self._hoist.drive, self._door) if self._hoist else None
        self._lamps = Lamps(pin_map, pins)
        self._switches = Switches(pin_map, pins)
        self._heartbeat = pins.output(pin_map.heartbeat)
        self._now_ms = self._poll_ms = 0
        self._has_controller = False
        self._decide(self._sense([(each, True) for each in self._switches.read_at_once()]), ())

    @property
    def wake_ms(self) -> int:
        return self._poll_ms

    def step(self, now_ms: int, outputs: Sequence[Output]) -> Sequence[Input]:
        is_due = now_ms >= self._poll_ms
        if not (is_due or outputs):
            return ()
        self._now_ms = now_ms
        self._has_controller |= bool(outputs)
        self._door.advance(now_ms)
        sensed = self._sense(list(self._switches.scan(now_ms))) if is_due else []
        inputs = self._decide(sensed, outputs)
        self._drive_motors()
        self._show(outputs)
        self._heartbeat.set(now_ms // HEARTBEAT_MS % 2)
        is_moving = self._door.moving or (self._car and self._car.drive.direction)
        self._poll_ms = now_ms + (POLL_MOVING_MS if is_moving else POLL_STILL_MS)
        return inputs

    def state(self) -> Sequence[Input]:
        held = [_signal(switch, True) for switch in self._switches.active]
        state = dict.fromkeys(each for each in held if each and not isinstance(each, Reset))
        return [*state | dict.fromkeys(self._car.state() if self._car else ())]

    def halt(self, car: int = 0) -> None:
        if self._car:
            self._car.halt(self._now_ms)
        self._door.halt()
        self._drive_motors()

    def close(self) -> None:
        self.halt()
        self._lamps.put_out()
        self._pins.close()

    def _sense(self, changes: list[tuple[Switch, bool]]) -> list[Input]:
        for switch, active in changes:
            match switch.senses:
                case Senses.HOME if self._car:
                    self._car.drive.sense(self._now_ms, 0, active)
                case Senses.DOOR_CLOSED:
                    self._door.closed_switch = active
                case Senses.DOOR_OPEN:
                    self._door.open_switch = active
                case Senses.OBSTRUCTION:
                    self._door.blocked = active
        return [signal for change in changes if (signal := _signal(*change))]

    def _decide(self, sensed: list[Input], outputs: Sequence[Output]) -> list[Input]:
        if self._car:
            return self._car.step(self._now_ms, sensed, outputs)
        # The car is simulated, and a door that is wired only copies its door.
        for output in outputs:
            if isinstance(output, Door):
                self._door.command(output.action)
        self._door.advance(self._now_ms)
        return sensed

    def _drive_motors(self) -> None:
        if self._hoist:
            self._hoist.follow(self._now_ms)
        self._door_pins.follow()

    def _show(self, outputs: Sequence[Output]) -> None:
        for output in outputs:
            self._lamps.obey(output)
        self._lamps.show_if(Shows.DOOR, self._has_controller and self._door.lamp)
        self._lamps.refresh()


def _hoist(pin_map: PinMap, pins: Pins) -> MotorPins | StepperPins | None:
    if isinstance(pin_map.drive, Motor):
        return MotorPins(pin_map.drive, len(pin_map.labels), pins)
    return StepperPins(pin_map.drive, pins) if isinstance(pin_map.drive, Stepper) else None


def _signal(switch: Switch, active: bool) -> Input | None:
    """What a switch tells the controller, unless a drive or door report tells it instead."""
    push, floor = Push.HELD if active else Push.RELEASED, switch.floor
    signals: dict[Senses, Input | None] = {
        Senses.FLOOR: FloorSensor(0, floor, active),
        Senses.TOP_LIMIT: LimitSwitch(0, UP, active),
        Senses.BOTTOM_LIMIT: LimitSwitch(0, DOWN, active),
        Senses.STOP: KeySwitch(0, Key.STOP, active),
        Senses.CAR_BUTTON: CarButton(0, floor, push),
        Senses.UP_BUTTON: HallButton(0, floor, UP, push),
        Senses.DOWN_BUTTON: HallButton(0, floor, DOWN, push),
        Senses.OPEN_BUTTON: DoorButton(0, DoorAction.OPEN, push),
        Senses.CLOSE_BUTTON: DoorButton(0, DoorAction.CLOSE, push),
        Senses.RESET_BUTTON: Reset(0) if active else None,
    }
    return signals.get(switch.senses)
