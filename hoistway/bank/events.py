"""What listeners are told. Floors are labels, cars count from 1, and z is in metres."""

from msgspec import Struct


class Traveler:
    """One person's journey. `id` is that of passengers.csv, and is None until they arrive."""

    __slots__ = ("continued_s", "destination", "id", "kind", "origin", "size")

    def __init__(self, origin: str, destination: str, size: float, kind: str) -> None:
        self.origin = origin
        self.destination = destination
        self.size = size
        self.kind = kind
        self.id: int | None = None
        self.continued_s: float | None = None

    def __repr__(self) -> str:
        return f"Traveler({self.id}, from {self.origin} to {self.destination})"


class Event(Struct, frozen=True, tag_field="event"):
    time_s: float

    @property
    def name(self) -> str:
        return str(self.__struct_config__.tag)


# The bank's events.


class TravelerArrival(Event, frozen=True, tag="traveler_arrival"):
    traveler: Traveler
    floor: str
    dest_floor: str
    dest_floor_z: float


class TravelerContinue(Event, frozen=True, tag="traveler_continue"):
    traveler: Traveler
    floor: str


# A car's events.


class FloorArrival(Event, frozen=True, tag="floor_arrival"):
    car: int
    floor: str
    floor_z: float


class FloorDeparture(Event, frozen=True, tag="floor_departure"):
    """The next floor is the one aimed at on leaving, or None if the drive was given none."""

    car: int
    next_floor: str | None
    next_floor_z: float | None
    last_floor: str
    last_floor_z: float


class Idle(Event, frozen=True, tag="idle"):
    car: int
    floor: str


class TravelerEntry(Event, frozen=True, tag="traveler_entry"):
    car: int
    traveler: Traveler
    floor: str


class TravelerExit(Event, frozen=True, tag="traveler_exit"):
    car: int
    traveler: Traveler
    floor: str


# A traveler's events, each at the same time as its twin above. `bank` is the building's name.


class ElevatorBankArrival(Event, frozen=True, tag="elevator_bank_arrival"):
    traveler: Traveler
    bank: str
    dest_floor_z: float


class ElevatorEntry(Event, frozen=True, tag="elevator_entry"):
    traveler: Traveler
    car: int


class ElevatorExit(Event, frozen=True, tag="elevator_exit"):
    traveler: Traveler
    car: int


class ElevatorBankContinue(Event, frozen=True, tag="elevator_bank_continue"):
    traveler: Traveler
    bank: str


EVENTS = {str(kind.__struct_config__.tag): kind for kind in Event.__subclasses__()}
