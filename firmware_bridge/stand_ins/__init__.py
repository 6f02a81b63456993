"""Stand-ins for what simple equipment lacks: a drive that stops by itself, and a door that reports.

None of them does I/O or reads a clock. The sketch in `firmware_bridge/arduino` follows the same
rules on the board.
"""

from firmware_bridge.stand_ins.bare_car import BareCar
from firmware_bridge.stand_ins.counting_drive import CountingDrive
from firmware_bridge.stand_ins.door import TimedDoor
from firmware_bridge.stand_ins.sensor_drive import SensorDrive

__all__ = ["BareCar", "CountingDrive", "SensorDrive", "TimedDoor"]
