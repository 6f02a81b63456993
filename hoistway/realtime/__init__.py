"""The wall clock: a controller or its equipment alone, talking over links."""

from hoistway.realtime.control import ControlRunner, controlling
from hoistway.realtime.equipment import Equipment, EquipmentRunner
from hoistway.realtime.runner import Observer, Runner

__all__ = ["ControlRunner", "Equipment", "EquipmentRunner", "Observer", "Runner", "controlling"]
