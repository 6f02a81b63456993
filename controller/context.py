"""What the parts of one controller share."""

from collections.abc import Callable

from lift_model.building import Building, CarSpec
from lift_model.signals import NO_FLOOR, DoorPosition, Output, Phase
from lift_model.timers import Clock


class Context:
    def __init__(self, building: Building) -> None:
        self.building = building
        self.clock = Clock()
        self.outbox: list[Output] = []
        # Decisions wait until a step has read all of its inputs. The last one added runs first.
        self.decisions: list[Callable[[], None]] = []


class Sensed:
    """What one car's equipment last reported. The safety gate judges by this alone."""

    def __init__(self, spec: CarSpec) -> None:
        self.capacity = spec.capacity
        self.served = frozenset(spec.floors)
        self.floor = NO_FLOOR
        self.forget()

    def forget(self) -> None:
        """Keep only the last floor seen, for the displays."""
        self.at_floor = False
        self.phase: Phase | None = None
        self.limits: set[int] = set()
        self.door = DoorPosition.AJAR
        self.blocked = False
        self.load: int | None = None
        self.nearly_full = self.overloaded = False
        self.stop_pressed = False
