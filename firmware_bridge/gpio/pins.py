"""The pins in use. They are gpiozero's pins, not its devices, whose edge callbacks use threads."""

import warnings
from typing import Any

from lift_model.errors import HoistwayError
from lift_model.wiring.pin_map import Line

Pin = Any  # gpiozero has no type information


class Output:
    """An output that starts off, and is written only when it changes. It may be left unwired."""

    def __init__(self, pin: Pin | None, active_high: bool = True) -> None:
        self._pin = pin
        self._active_high = active_high
        self._level: float = 0
        if pin:
            pin.output_with_state(not active_high)

    def set(self, level: float) -> None:
        """On or off, or on a pin with a frequency the share of each period that it is high."""
        if self._pin and level != self._level:
            self._level = level
            self._pin.state = level if self._active_high else not level

    def pulse(self) -> None:
        self.set(True)
        self.set(False)


class Pair:
    """Both sides of a bridge. One goes off before the other comes on."""

    def __init__(self, forwards: Output, backwards: Output) -> None:
        self._sides = {1: forwards, -1: backwards}

    def set(self, direction: int) -> None:
        for side in (-1, 1) if direction > 0 else (1, -1):
            self._sides[side].set(side == direction)


class Pins:
    """`factory` is a gpiozero pin factory, or None for the one that gpiozero chooses."""

    def __init__(self, factory: Any = None) -> None:
        self._factory = factory or _default_factory()
        self._opened: list[Pin] = []
        self._outputs: list[Output] = []

    def input(self, number: int, pull: str) -> Pin:
        pin = self._open(number)
        pin.input_with_pull(pin.info.pull or {"none": "floating"}.get(pull, pull))
        return pin

    def output(self, line: Line | int | None) -> Output:
        if line is None:
            return Output(None)
        line = Line(line) if isinstance(line, int) else line
        self._outputs.append(Output(self._open(line.pin), line.active_high))
        return self._outputs[-1]

    def pwm(self, number: int | None, frequency_hz: int) -> Output:
        output = self.output(number)
        if number is not None:
            self._opened[-1].frequency = frequency_hz
        return output

    def close(self) -> None:
        """Turn every output off. gpiozero lets go of the pins when the process ends."""
        for output in self._outputs:
            output.set(False)

    def _open(self, number: int) -> Pin:
        try:
            self._opened.append(self._factory.pin(number))
        except Exception as error:  # each of gpiozero's back ends has errors of its own
            self.close()
            raise HoistwayError(
                f"Cannot use GPIO{number}: {error}. Stop any other program that uses it, and turn "
                "off the SPI, I2C or serial interface that has this pin."
            ) from None
        return self._opened[-1]


def _default_factory() -> Any:
    from gpiozero import BadPinFactory, Device

    try:
        with warnings.catch_warnings(action="ignore"):  # one for each back end that it tries
            Device.ensure_pin_factory()
    except (BadPinFactory, ImportError, OSError):
        raise HoistwayError(
            "Cannot reach any GPIO pins. On a Raspberry Pi, run `sudo apt install python3-lgpio`, "
            "make the environment with --system-site-packages, and join the gpio group."
        ) from None
    return Device.pin_factory
