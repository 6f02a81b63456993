"""A Pi's motor pins, each set following the stand-in that decides what it should do."""

from firmware_bridge.gpio.pins import Pair, Pins
from firmware_bridge.stand_ins import CountingDrive, SensorDrive, TimedDoor
from firmware_bridge.stand_ins.door import FULL_TRAVEL
from lift_model.signals import UP, DoorAction
from lift_model.wiring.pin_map import Motor, PinMap, Senses, Stepper

PWM_HZ = 500
SERVO_HZ = 50
# A bridge stays enabled this long after a stop, which brakes the motor. A stepper settles.
BRAKE_MS = 250


class MotorPins:
    def __init__(self, motor: Motor, floors: int, pins: Pins) -> None:
        timing = (motor.run_on_ms, motor.reverse_pause_ms, motor.approach_after_ms)
        self.drive = SensorDrive(0, floors, *timing)
        self._motor = motor
        self._bridge = Pair(pins.output(motor.up), pins.output(motor.down))
        self._power = pins.pwm(motor.pwm, PWM_HZ)
        self._release_ms = 0

    def follow(self, now_ms: int) -> None:
        self._bridge.set(self.drive.motor)
        if self.drive.motor:
            self._power.set(self._motor.approach_duty if self.drive.slow else self._motor.duty)
            self._release_ms = now_ms + BRAKE_MS
        elif now_ms >= self._release_ms:
            self._power.set(0)


class StepperPins:
    def __init__(self, stepper: Stepper, pins: Pins) -> None:
        self.drive = CountingDrive(0, stepper)
        self._holds = stepper.hold
        self._enable = pins.output(stepper.enable)
        self._step, self._direction = pins.output(stepper.step), pins.output(stepper.direction)
        self._coils = [pins.output(coil) for coil in stepper.coils]
        self._turned = self._release_ms = 0

    def follow(self, now_ms: int) -> None:
        if self.drive.motor:
            self._direction.set(self.drive.motor == UP)
        has_stepped, self._turned = self.drive.turned != self._turned, self.drive.turned
        if has_stepped:
            self._step.pulse()
        if self.drive.motor or has_stepped:
            self._energise(True)
            self._release_ms = now_ms + BRAKE_MS
        elif now_ms >= self._release_ms and not self._holds:
            self._energise(False)

    def _energise(self, on: bool) -> None:
        """Two neighbouring coils are on at a time. Whichever goes off does so first."""
        self._enable.set(on)
        for place in range(len(self._coils)):
            self._coils[(self._turned + 2 + place) % 4].set(on and place >= 2)


class DoorPins:
    def __init__(self, pin_map: PinMap, pins: Pins) -> None:
        self._operator = operator = pin_map.door
        self.door = TimedDoor(
            0,
            operator.open_ms,
            operator.close_ms,
            operator.pause_ms,
            open_switch=False if pin_map.has(Senses.DOOR_OPEN) else None,
            closed_switch=False if pin_map.has(Senses.DOOR_CLOSED) else None,
            is_mechanical=operator.is_mechanical,
        )
        self.door.halt()
        self._bridge = Pair(pins.output(operator.open), pins.output(operator.close))
        self._servo = pins.pwm(operator.servo, SERVO_HZ)
        self._was_moving = False

    def follow(self) -> None:
        door = self.door
        self._bridge.set(door.moving)
        if door.moving or self._was_moving:
            self._aim_servo()
        self._was_moving = bool(door.moving)

    def _aim_servo(self) -> None:
        """A servo cannot tell where it is, so at first it goes straight to the end wanted."""
        door, operator = self.door, self._operator
        opening = door.travel / FULL_TRAVEL if door.found else door.action == DoorAction.OPEN
        pulse_us = operator.closed_us + opening * (operator.open_us - operator.closed_us)
        self._servo.set(pulse_us * SERVO_HZ / 1e6)
