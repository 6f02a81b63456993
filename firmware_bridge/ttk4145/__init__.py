"""The model lifts of NTNU's course TTK4145, and their simulator, as equipment for a controller."""

from firmware_bridge.ttk4145.link import control_link

__all__ = ["control_link"]
