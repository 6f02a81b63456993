"""What a dispatcher is given, and what it returns."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Protocol

from controller.calls import Call
from controller.door import DoorState
from controller.motion import MotionState
from lift_model.building import Building, CarSpec, ZoneSpec


class MotionView(Protocol):
    @property
    def state(self) -> MotionState: ...
    @property
    def origin(self) -> int:
        """The floor where the present or last run began."""

    @property
    def departed_ms(self) -> int:
        """When the drive was told to begin that run."""

    @property
    def target(self) -> int:
        """The floor that the drive was told to stop at. Negative if there is none."""


class DoorView(Protocol):
    @property
    def state(self) -> DoorState: ...
    @property
    def since_ms(self) -> int:
        """When it last began to open, to dwell or to close."""


class CarView(Protocol):
    """A car as the sensors tell it. Floors are indexes from 0; up is 1 and down is -1."""

    @property
    def index(self) -> int: ...
    @property
    def spec(self) -> CarSpec: ...
    @property
    def motion(self) -> MotionView: ...
    @property
    def door(self) -> DoorView: ...
    @property
    def floor(self) -> int:
        """The floor that it stands at or last passed."""

    @property
    def direction(self) -> int:
        """The direction of its trip, or 0 if it has none."""

    @property
    def reach(self) -> int:
        """The nearest floor at which it can still answer a call in its direction."""

    @property
    def answered(self) -> bool:
        """It is open for a hall call, and keeps its direction until people have boarded."""

    @property
    def load(self) -> int | None:
        """In thousandths, like `spec.capacity`. None without a load sensor."""

    @property
    def car_calls(self) -> Mapping[int, Call]:
        """Its lit buttons by floor, oldest first."""

    @property
    def calls(self) -> Sequence[Call]:
        """What it was last given, less what it has answered since."""

    @property
    def is_moving(self) -> bool: ...
    @property
    def is_full(self) -> bool:
        """Loaded to 80% or more."""

    @property
    def is_free(self) -> bool:
        """Closed and with no call, though perhaps on its way to wait somewhere."""

    def accepts(self, call: Call) -> bool:
        """False for a new hall call on a locked trip, or for a caller that it is too small for."""


class Dispatcher(ABC):
    """Shares out the calls of one zone. It is asked again whenever a call or a car changes."""

    review_ms: int | None = None
    """If set, it is also asked this often while any call waits."""

    def __init__(self, building: Building, zone: ZoneSpec) -> None:
        self.building = building
        self.zone = zone

    @abstractmethod
    def assign(
        self, now_ms: int, cars: Sequence[CarView], hall_calls: Sequence[Call]
    ) -> list[list[Call]]:
        """A new list of next calls for each car in service, normally with all its own car calls.

        `hall_calls` come oldest first, and each goes to one car at most. A car sweeps through its
        calls in its direction and then turns. One with no direction answers a hall call at its own
        floor, or else sets off towards the first in its list.
        """

    def park(self, now_ms: int, cars: Sequence[CarView]) -> Mapping[int, int]:
        """The floor at which each free car should wait, by its index. Others stay put."""
        return {}

    def holds_door(self, now_ms: int, car: CarView) -> bool:
        """Whether a car with riders should stay open for more. If so, it asks again in a second."""
        return False

    def prepare(self, passengers: int | None) -> None:  # noqa: B027
        """Do any slow setting up, before a motor runs, for this many people or for service."""

    def notice_call(self, now_ms: int, call: Call) -> None:  # noqa: B027
        """A hall call, a keypad request or a car call was made."""

    def notice_answer(self, now_ms: int, car: CarView, call: Call) -> None:  # noqa: B027
        """A car's door opened for a hall call or a keypad request."""

    def notice_load(self, now_ms: int, car: CarView, change: int) -> None:  # noqa: B027
        """Someone stepped in, if the change is positive, or out."""
