"""A car of bare switches and motors, presented as equipment with a drive and a door operator."""

from collections.abc import Iterable

from firmware_bridge.stand_ins.door import TimedDoor
from firmware_bridge.stand_ins.drive import StoppingDrive
from lift_model.signals import (
    NO_FLOOR,
    Door,
    DoorAction,
    Drive,
    FloorSensor,
    Input,
    Key,
    KeySwitch,
    LimitSwitch,
    Output,
)


class BareCar:
    """Joins a drive and a door, with the interlocks that hold whatever the controller says.

    The car runs only with the door locked, the stop key off and the limit ahead clear. The door
    opens only at rest in a floor's sensor.
    """

    def __init__(self, drive: StoppingDrive, door: TimedDoor) -> None:
        self.drive = drive
        self.door = door
        self._active: dict[tuple[str, int], Input] = {}
        self._door_report = door.report()

    @property
    def wake_ms(self) -> int:
        return min(self.drive.wake_ms, self.door.wake_ms)

    def step(
        self, now_ms: int, sensed: Iterable[Input] = (), outputs: Iterable[Output] = ()
    ) -> list[Input]:
        """Take this car's changed switches, then its commands. Return `sensed` and any reports.

        Set the door's switches and `blocked` just before the call, and read the motors after it.
        """
        inputs = list(sensed)
        for signal in inputs:
            self._note(signal)
            if isinstance(signal, FloorSensor):
                self.drive.sense(now_ms, signal.floor, signal.active)
        self._advance(now_ms)
        for output in outputs:
            self._obey(now_ms, output)
            self._advance(now_ms)
        if self.door.report() != self._door_report:
            self._door_report = self.door.report()
            inputs.append(self._door_report)
        return inputs + self._drive_reports()

    def state(self) -> list[Input]:
        """Everything that a controller needs after `Online`, with the drive report last."""
        self._drive_reports()
        self._door_report = self.door.report()
        return [*self._active.values(), self._door_report, self.drive.report()]

    def halt(self, now_ms: int) -> None:
        """The controller is gone: stop the car and the door."""
        self.drive.halt(now_ms)
        self.door.advance(now_ms)
        self.door.halt()

    def _drive_reports(self) -> list[Input]:
        reports: list[Input] = [*self.drive.reports]
        self.drive.reports.clear()
        for report in reports:
            self._note(report)  # a drive that counts steps makes its own floor sensors
        return reports

    def _note(self, signal: Input) -> None:
        match signal:
            case FloorSensor(floor=floor, active=active):
                switch = ("floor", floor)
            case LimitSwitch(end=end, active=active):
                switch = ("limit", end)
            case KeySwitch(key=key, on=active):
                switch = ("key", key)
            case _:
                return
        if active:
            self._active[switch] = signal
        else:
            self._active.pop(switch, None)

    def _advance(self, now_ms: int) -> None:
        self.door.advance(now_ms)
        if not self._may_run(self.drive.direction):
            self.drive.halt(now_ms)
        self.drive.advance(now_ms)

    def _obey(self, now_ms: int, output: Output) -> None:
        if isinstance(output, Drive):
            if not output.direction or self._may_run(output.direction):
                self.drive.command(now_ms, output)
            elif self.drive.direction:
                self.drive.halt(now_ms)
            else:
                self.drive.refuse()
        elif isinstance(output, Door) and (output.action != DoorAction.OPEN or self._may_open()):
            self.door.command(output.action)

    def _may_run(self, direction: int) -> bool:
        held = ("limit", direction) in self._active or ("key", Key.STOP) in self._active
        return self.door.is_secure and not held

    def _may_open(self) -> bool:
        return not self.drive.direction and self.drive.floor != NO_FLOOR
