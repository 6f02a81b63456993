"""The `[wiring]` section of a building file: one description for an Arduino or a Raspberry Pi."""

from lift_model.wiring.sections import Wiring, WiringFile

__all__ = ["Wiring", "WiringFile"]
