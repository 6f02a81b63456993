"""A Raspberry Pi's pins as a lift's equipment, on gpiozero."""

from firmware_bridge.gpio.board import GpioBoard

__all__ = ["GpioBoard"]
