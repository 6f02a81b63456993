"""Faults to inject, and what each does to a car and to the signals that it sends."""

from collections.abc import Callable, Iterator
from enum import StrEnum
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from lift_model.building import Building
from lift_model.errors import BadInput
from lift_model.signals import (
    NO_DIRECTION,
    NO_FLOOR,
    CarButton,
    DoorPosition,
    DoorReport,
    FloorSensor,
    HallButton,
    Input,
    Keypad,
    LimitSwitch,
    Load,
    Online,
    Push,
)
from plant_sim.car import Car
from plant_sim.world import World

# A bouncing contact changes back and forth at these times after it is first made or broken.
BOUNCE_MS = (2, 4, 7, 11)


class FaultKind(StrEnum):
    SENSOR_STUCK = "sensor_stuck"
    SENSOR_DEAD = "sensor_dead"
    SENSOR_BOUNCING = "sensor_bouncing"
    LIMIT_STUCK = "limit_stuck"
    BUTTON_STUCK = "button_stuck"
    BUTTON_DEAD = "button_dead"
    BUTTON_BOUNCING = "button_bouncing"
    DOOR_JAMMED = "door_jammed"  # it does not move at all
    DOOR_BLOCKED = "door_blocked"  # an object is in the doorway, so not even nudging closes it
    DOOR_OBSTRUCTED = "door_obstructed"  # the light curtain is broken, but nothing is in the way
    LOCK_FAILED = "lock_failed"  # the lock's contact stays open
    MOTOR_STALLED = "motor_stalled"
    MOTOR_SLIPPING = "motor_slipping"
    OVERLOAD = "overload"
    POWER_LOSS = "power_loss"


class Fault(Struct, frozen=True):
    """Sensors and buttons need a `floor`, and a limit switch a `direction`.

    A button with a direction is the hall button of that car's zone; without, it is in the car.
    """

    kind: FaultKind
    car: int = 0
    floor: int = NO_FLOOR
    direction: int = NO_DIRECTION


def check_fault(fault: Fault, building: Building) -> None:
    """Raise BadInput unless the fault names a part that the building has."""
    kind, car = fault.kind, building.cars[fault.car]
    is_button, has_floor = kind.startswith("button"), fault.floor != NO_FLOOR
    if has_floor != (is_button or kind.startswith("sensor")):
        raise BadInput(f"{kind} {'takes no' if has_floor else 'needs a'} floor.")
    if not is_button:
        if bool(fault.direction) != (kind is FaultKind.LIMIT_STUCK):
            raise BadInput(f"{kind} {'takes no' if fault.direction else 'needs a'} direction.")
    elif fault.floor not in car.floors or (
        fault.direction and not building.zones[car.zone].has_button(fault.floor, fault.direction)
    ):
        label = building.floors.labels[fault.floor]
        raise BadInput(f"car {fault.car + 1} has no such button for floor {label}.")


class Faults:
    def __init__(self, world: World, cars: list[Car]) -> None:
        self._world = world
        self._cars = cars
        self._echoes: list[Input] = []  # in the outbox, and already distorted
        self.active: list[Fault] = []

    def set(self, fault: Fault, on: bool) -> None:
        if on == (fault in self.active):
            return
        if on:
            self.active.append(fault)
        else:
            self.active.remove(fault)
        car, kind, send = self._cars[fault.car], fault.kind, self._world.outbox.append
        if kind in (FaultKind.SENSOR_STUCK, FaultKind.SENSOR_DEAD):
            send(self._true_sensor(fault.car, fault.floor))
        elif kind is FaultKind.LIMIT_STUCK:
            limit = LimitSwitch(fault.car, fault.direction, True)
            send(replace(limit, active=limit in car.motor.state()))
        elif kind is FaultKind.BUTTON_STUCK:
            self._echo(replace(self._button(fault), push=Push.HELD if on else Push.RELEASED))
        elif kind is FaultKind.LOCK_FAILED:
            send(car.door.report)
        elif kind is FaultKind.POWER_LOSS:
            self._switch_power(car, not on)
        else:
            self._affect(car, kind, on)

    def has(self, kind: FaultKind, car: int, floor: int = NO_FLOOR, direction: int = 0) -> bool:
        return Fault(kind, car, floor, direction) in self.active

    def standing(self) -> list[Input]:
        """What the faults add to the plant's whole state."""
        signals: list[Input] = []
        for fault in self.active:
            if fault.kind is FaultKind.SENSOR_STUCK:
                signals.append(FloorSensor(fault.car, fault.floor, True))
            elif fault.kind is FaultKind.LIMIT_STUCK:
                signals.append(LimitSwitch(fault.car, fault.direction, True))
            elif fault.kind is FaultKind.BUTTON_STUCK:
                signals.append(replace(self._button(fault), push=Push.HELD))
            elif fault.kind is FaultKind.POWER_LOSS:
                signals.append(Online(fault.car, False))
        return signals

    def distort(self, signals: list[Input]) -> list[Input]:
        """The signals as they reach the wire."""
        return [sent for signal in signals for sent in self._distort(signal)]

    def _distort(self, signal: Input) -> Iterator[Input]:
        is_echo = any(signal is echo for echo in self._echoes)
        if is_echo:
            self._echoes = [echo for echo in self._echoes if echo is not signal]
        in_car = not isinstance(signal, Keypad | Online)
        if in_car and self.has(FaultKind.POWER_LOSS, getattr(signal, "car", -1)):
            return
        if isinstance(signal, FloorSensor):
            yield self._distort_sensor(signal, is_echo)
        elif isinstance(signal, HallButton | CarButton) and not is_echo:
            yield from self._distort_button(signal)
        elif isinstance(signal, LimitSwitch):
            is_stuck = self.has(FaultKind.LIMIT_STUCK, signal.car, NO_FLOOR, signal.end)
            yield replace(signal, active=signal.active or is_stuck)
        elif isinstance(signal, DoorReport) and self.has(FaultKind.LOCK_FAILED, signal.car):
            yield replace(signal, position=max(signal.position, DoorPosition.AJAR))
        else:
            yield signal

    def _distort_sensor(self, sensor: FloorSensor, is_echo: bool) -> FloorSensor:
        car, floor = sensor.car, sensor.floor
        if self.has(FaultKind.SENSOR_DEAD, car, floor):
            return FloorSensor(car, floor, False)
        if self.has(FaultKind.SENSOR_STUCK, car, floor):
            return FloorSensor(car, floor, True)
        if self.has(FaultKind.SENSOR_BOUNCING, car, floor) and not is_echo:
            for count, delay_ms in enumerate(BOUNCE_MS):
                self._later(delay_ms, partial(self._bounce, car, floor, is_true=count % 2 == 1))
        return sensor

    def _bounce(self, car: int, floor: int, is_true: bool) -> None:
        sensor = self._true_sensor(car, floor)
        self._echo(sensor if is_true else replace(sensor, active=not sensor.active))

    def _distort_button(self, button: HallButton | CarButton) -> Iterator[Input]:
        kinds = {
            fault.kind
            for fault in self.active
            if fault.kind.startswith("button")
            and self._button(fault) == replace(button, push=Push.TAPPED)
        }
        if FaultKind.BUTTON_STUCK in kinds:
            yield replace(button, push=Push.HELD)
        elif FaultKind.BUTTON_DEAD not in kinds:
            yield button
            if FaultKind.BUTTON_BOUNCING in kinds:
                for delay_ms in BOUNCE_MS[1::2]:
                    self._later(delay_ms, partial(self._echo, replace(button)))

    def _later(self, delay_ms: int, action: Callable[[], None]) -> None:
        self._world.clock.timer(action).start(self._world.clock.now_ms + delay_ms)

    def _echo(self, signal: Input) -> None:
        if self.active:
            self._echoes.append(signal)
        self._world.outbox.append(signal)

    def _true_sensor(self, car: int, floor: int) -> FloorSensor:
        motor = self._cars[car].motor
        return FloorSensor(car, floor, motor.shaft.floor_at(motor.position_m()) == floor)

    def _button(self, fault: Fault) -> HallButton | CarButton:
        if fault.direction:
            return HallButton(self._cars[fault.car].spec.zone, fault.floor, fault.direction)
        return CarButton(fault.car, fault.floor)

    def _switch_power(self, car: Car, on: bool) -> None:
        car.motor.halt()
        car.door.halt()
        self._world.outbox.append(Online(car.index, on))

    def _affect(self, car: Car, kind: FaultKind, on: bool) -> None:
        if kind is FaultKind.DOOR_JAMMED:
            car.door.jam(on)
        elif kind is FaultKind.DOOR_BLOCKED:
            car.door.has_object = on
        elif kind is FaultKind.DOOR_OBSTRUCTED:
            car.door.is_obstructed = on
        elif kind is FaultKind.MOTOR_STALLED:
            car.motor.stall(on)
        elif kind is FaultKind.MOTOR_SLIPPING:
            car.motor.is_slipping = on
        elif kind is FaultKind.OVERLOAD:
            car.load += (1 if on else -1) * (car.spec.capacity + 1)
            self._world.outbox.append(Load(car.index, car.load))
        car.doorway.proceed()
