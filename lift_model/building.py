"""A checked building: the file's sections, and the floors, cars and zones that they describe."""

import re
from copy import deepcopy
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from pydantic import Field

from lift_model.errors import BadInput
from lift_model.flight import Kinematics, flight
from lift_model.floors import Floors
from lift_model.sections import (
    CarOverride,
    Cars,
    Control,
    Doors,
    Layout,
    Motion,
    OneWayMotion,
    Safety,
    kinematics,
)
from lift_model.signals import DOWN, LOAD_UNIT, UP
from lift_model.tables import Table, validate
from lift_model.traffic import Traffic

if TYPE_CHECKING:
    from lift_model.wiring import Wiring


class BuildingFile(Table):
    name: str = Field("Unnamed building", max_length=200)
    building: Layout
    cars: Cars = Field(default_factory=Cars)
    car: dict[str, CarOverride] = {}
    motion: Motion
    doors: Doors = Field(default_factory=Doors)
    control: Control = Field(default_factory=Control)
    safety: Safety = Field(default_factory=Safety)
    traffic: Traffic | None = None
    wiring: dict[str, Any] | None = None


@dataclass(frozen=True, slots=True)
class CarSpec:
    """One car as built. `capacity` is in thousandths, like a load."""

    index: int
    zone: int
    floors: tuple[int, ...]
    home: int
    capacity: int
    drive: dict[int, Kinematics]
    levels_m: tuple[float, ...]

    def run_s(self, origin: int, destination: int) -> float:
        """From the command to start until at rest again, with the start delay."""
        if origin == destination:
            return 0.0
        drive = self.drive[UP if destination > origin else DOWN]
        distance_m = round(abs(self.levels_m[destination] - self.levels_m[origin]), 9)
        return drive.start_delay_s + flight(drive, distance_m).duration_s


@dataclass(frozen=True, slots=True)
class ZoneSpec:
    """The cars that serve the same floors, and share hall buttons."""

    index: int
    floors: tuple[int, ...]
    cars: tuple[CarSpec, ...]

    def has_button(self, floor: int, direction: int) -> bool:
        return floor in self.floors and floor != self.floors[-1 if direction == UP else 0]


class Building:
    """`tables` is the file as parsed, and `source` names it in errors."""

    def __init__(self, tables: dict[str, Any], source: str = "building") -> None:
        self.tables = tables
        self.source = source
        self.file = file = validate(BuildingFile, tables, source)
        self.name = file.name
        self.doors = file.doors
        self.control = file.control
        self.safety = file.safety
        self.traffic = file.traffic
        self.wiring = None if file.wiring is None else _wiring(file.wiring, source)
        self.has_lanterns = file.building.lanterns
        self.has_keypads = file.control.keypads or file.control.dispatcher == "destination"
        try:
            self._relate_sections()
        except BadInput as error:
            raise BadInput(f"{source}: {error}") from None

    def changed(self, settings: dict[str, Any]) -> "Building":
        """A copy with some keys set, such as `{"cars.count": 3}`. None removes a key."""
        return Building(with_settings(self.tables, settings), self.source) if settings else self

    def zone_between(self, origin: int, destination: int) -> ZoneSpec | None:
        """The zone that people use for this trip: the first that serves both floors."""
        serving = (zone for zone in self.zones if {origin, destination} <= set(zone.floors))
        return next(serving, None)

    def __reduce__(self) -> tuple[type["Building"], tuple[dict[str, Any], str]]:
        return Building, (self.tables, self.source)

    def _relate_sections(self) -> None:
        self.floors = floors = Floors(self.file.building)
        entrances = [floors.index(e, "building.entrances") for e in self.file.building.entrances]
        self.entrances = tuple(dict.fromkeys(entrances)) or (0,)
        self.population = self._population()
        self.fire_floor = self._floor(
            self.safety.fire_floor, "safety.fire_floor", self.entrances[0]
        )
        self.alternate_fire_floor = self._floor(
            self.safety.alternate_fire_floor,
            "safety.alternate_fire_floor",
            self.fire_floor + (1 if self.fire_floor + 1 < floors.count else -1),
        )
        zone_indexes: dict[tuple[int, ...], int] = {}
        self.cars = tuple(
            self._car(index, overrides, zone_indexes)
            for index, overrides in enumerate(self._overrides_by_car())
        )
        self.zones = tuple(
            ZoneSpec(index, served, tuple(car for car in self.cars if car.zone == index))
            for served, index in zone_indexes.items()
        )
        for section in (self.traffic, self.wiring):
            if section is not None:
                section.check(self)

    def _floor(self, label: str | None, key: str, default: int) -> int:
        return default if label is None else self.floors.index(label, key)

    def _population(self) -> tuple[float, ...] | None:
        given, floors = self.file.building.population, range(self.floors.count)
        if given is None:
            return None
        if isinstance(given, dict):
            people = {self.floors.index(at, "building.population"): n for at, n in given.items()}
            return tuple(people.get(floor, 0.0) for floor in floors)
        return tuple(0.0 if floor in self.entrances else given for floor in floors)

    def _overrides_by_car(self) -> list[dict[str, CarOverride]]:
        count = self.file.cars.count
        by_car: list[dict[str, CarOverride]] = [{} for _ in range(count)]
        for key, override in self.file.car.items():
            numbers = re.fullmatch(r"(\d{1,3})(?:-(\d{1,3}))?", key)
            first, last = (int(numbers[1]), int(numbers[2] or numbers[1])) if numbers else (0, 0)
            if not 1 <= first <= last <= count:
                raise BadInput(f"[car.{key}] should name a car, or a range, from 1 to {count}.")
            for overrides in by_car[first - 1 : last]:
                overrides[f"car.{key}"] = override
        return by_car

    def _car(
        self, index: int, overrides: dict[str, CarOverride], zones: dict[tuple[int, ...], int]
    ) -> CarSpec:
        served = tuple(range(self.floors.count))
        capacity = self.file.cars.capacity
        home_key, home_label = "cars.home_floor", self.file.cars.home_floor
        up: list[OneWayMotion] = [self.file.motion]
        down: list[OneWayMotion] = [self.file.motion, self.file.motion.down]
        for key, override in overrides.items():
            if override.floors is not None:
                served = self.floors.select(override.floors, f"{key}.floors")
                if len(served) < 2:
                    raise BadInput(f"{key}.floors needs at least two floors.")
            if override.home_floor is not None:
                home_key, home_label = f"{key}.home_floor", override.home_floor
            capacity = override.capacity or capacity
            up += [override.motion]
            down += [override.motion, override.motion.down]
        home = self._floor(
            home_label, home_key, next((e for e in self.entrances if e in served), served[0])
        )
        if home not in served:
            raise BadInput(f'{home_key} is "{home_label}", which car {index + 1} does not serve.')
        gap_m = self.floors.mean_gap_m
        return CarSpec(
            index=index,
            zone=zones.setdefault(served, len(zones)),
            floors=served,
            home=home,
            capacity=round(capacity * LOAD_UNIT),
            drive={UP: kinematics(up, gap_m), DOWN: kinematics(down, gap_m)},
            levels_m=self.floors.levels_m,
        )


def _wiring(table: dict[str, Any], source: str) -> "Wiring":
    from lift_model.wiring import WiringFile  # most buildings have none, and its models are slow

    return validate(WiringFile, {"wiring": table}, source).wiring


def with_settings(tables: dict[str, Any], settings: dict[str, Any]) -> dict[str, Any]:
    """A copy of a parsed file with dotted keys set. None removes a key."""
    changed = deepcopy(tables)
    for dotted, value in settings.items():
        *path, key = dotted.split(".")
        table = changed
        for name in path:
            table = table.setdefault(name, {})
            if not isinstance(table, dict):
                raise BadInput(f"Cannot set {dotted}: {name} is not a table.")
        if value is None:
            table.pop(key, None)
        else:
            table[key] = value
    return changed
