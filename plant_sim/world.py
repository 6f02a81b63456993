"""What the parts of one plant share."""

from enum import IntEnum, auto
from typing import TYPE_CHECKING, Protocol

from msgspec import Struct

from lift_model.building import Building
from lift_model.signals import NO_CAR, Input
from lift_model.timers import Clock
from plant_sim.ledger import Ledger
from plant_sim.monitors import Monitors

if TYPE_CHECKING:
    from plant_sim.car import Car

NOT_YET = -1


class Person(Struct, eq=False, gc=False):
    """A passenger while in the building. `kind` indexes `World.kinds`."""

    id: int
    origin: int
    destination: int
    size: int
    transfer_ms: int
    kind: int
    arrived_ms: int
    car: int = NO_CAR
    opened_ms: int = NOT_YET
    boarded_ms: int = NOT_YET
    told: int = NO_CAR


class Happening(IntEnum):
    ARRIVED = auto()
    ENTERED = auto()
    EXITED = auto()
    DEPARTED = auto()
    STOPPED = auto()


class Entry(Struct, gc=False):
    """A line of the journal. `towards` is a departing car's target."""

    time_ms: int
    what: Happening
    floor: int
    car: int = NO_CAR
    person: Person | None = None
    towards: int | None = None


class Watched(Protocol):
    def press_again(self) -> None: ...


class Lagging(Protocol):
    news_ms: int  # from when it has something to report

    def catch_up(self) -> None: ...


class World:
    def __init__(self, building: Building, start_ms: int, lamp_doors: bool) -> None:
        self.building = building
        self.clock = Clock(start_ms)
        self.lamp_doors = lamp_doors
        self.outbox: list[Input] = []
        self.monitors = Monitors(self.clock)
        # Buttons that people have pressed or need, and whose lamps are out. A dict keeps order.
        self.unlit: dict[Watched, None] = {}
        # Reports of mere progress can wait until the controller is woken by something else. These
        # parts are holding theirs back. See `Plant.let_progress_wait`.
        self.progress_can_wait = False
        self.lagging: dict[Lagging, None] = {}
        # By zone and floor: the cars that are open or opening there.
        self.open_cars: list[dict[int, list[Car]]] = [
            {floor: [] for floor in zone.floors} for zone in building.zones
        ]
        self.kinds: list[str] = []
        self.delivered = 0
        self.journeys = Ledger(
            *("id", "origin", "destination", "kind", "car"),
            *("arrived_ms", "opened_ms", "boarded_ms", "reached_ms", "left_ms"),
        )
        # The journal is written only while it has readers, so otherwise it costs nothing.
        self.journalling = 0
        self.journal: list[Entry] = []
        self.news: list[Entry] = []  # the journal of the step just ended, for observers

    def note(
        self,
        what: Happening,
        floor: int,
        car: int = NO_CAR,
        person: Person | None = None,
        towards: int | None = None,
    ) -> None:
        self.journal.append(Entry(self.clock.now_ms, what, floor, car, person, towards))
