"""Scenario files: finding them, reading them, and learning what each needs of a bench."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from firmware_bridge.faulty import WireFaults
from hoistway.buildings import CONFIGS, load
from hoistway.simulation import Observer
from hoistway.testing.bench import NEEDS, REPEATABLE, Bench, Need
from hoistway.testing.lift import Lift
from hoistway.testing.steps import Step, read_step
from lift_model.building import Building, with_settings
from lift_model.errors import BadInput, nearest, suggest
from lift_model.tables import Table, read_toml, validate
from plant_sim.plant import Plant

FORMAT = 1
BUNDLED = CONFIGS / "scenarios"
MAX_STEPS = 100_000


class ScenarioFile(Table):
    format: int = FORMAT
    name: Annotated[str, Field(max_length=200)] | None = None
    building: str | dict[str, Any] = "four-floors"
    cars: int | None = None
    set: dict[str, Any] = {}
    start: list[float] = []
    needs: list[str] = []
    tolerate: list[str] = []
    twice: bool = False
    own_building: bool = False
    steps: Annotated[list[dict[str, Any]], Field(min_length=1, max_length=MAX_STEPS)]


@dataclass(frozen=True)
class Scenario:
    source: str
    name: str
    file: ScenarioFile
    building: Building
    steps: Sequence[Step]

    @cached_property
    def needs(self) -> frozenset[str]:
        """Found by a rehearsal, which raises BadInput for a step that the building cannot take."""
        where = self.source
        try:
            lift = Lift(_Rehearsal(self.building), self.file.start, self.file.tolerate)
            for number, step in enumerate(self.steps, 1):
                where = f"{self.source}, step {number}"
                step.rehearse(lift)
        except BadInput as error:
            raise BadInput(f"{where}: {error}") from None
        implied = {
            Need.SETTINGS: bool(self.file.set),
            Need.SEVERAL_CARS: len(self.building.cars) > 1,
            REPEATABLE: self.file.twice,
        }
        return frozenset({*lift.needs, *self.file.needs, *filter(implied.get, implied)})

    def moved_to(self, building: Building) -> "Scenario":
        """The same story in another building, with floors matched from the bottom."""
        own, labels = self.building, building.floors.labels
        has_same_runs = own.cars[0].drive == building.cars[0].drive and (
            own.floors.levels_m == building.floors.levels_m
        )
        if self.file.own_building and not has_same_runs:
            raise BadInput(f"it depends on the timing of {own.name}.")
        places = {
            "cars.home_floor": own.cars[0].home,
            "safety.fire_floor": own.fire_floor,
            "safety.alternate_fire_floor": own.alternate_fire_floor,
        }
        settings = {key: labels[floor] for key, floor in places.items() if floor < len(labels)}
        moved = building.changed(settings | dotted(self.file.set) | {"cars.count": len(own.cars)})
        if not moved.doors.close_s and any(
            each.phrase.word == "door_closing" for each in self.steps
        ):
            raise BadInput("it needs a door that takes time to close.")
        steps = [step.moved(own.floors, moved.floors) for step in self.steps]
        return replace(self, building=moved, steps=steps)


def load_scenarios(names: Iterable[str], settings: dict[str, Any] | None = None) -> list[Scenario]:
    """Each name is a file, a folder, a bundled scenario or folder, or "bundled" for our own set."""
    scenarios = []
    for path in dict.fromkeys(path for name in names for path in _find(name)):
        is_bundled = path.is_relative_to(BUNDLED)
        source = path.relative_to(BUNDLED).with_suffix("").as_posix() if is_bundled else str(path)
        scenarios.append(read_scenario(read_toml(path), source, path.parent, settings))
        _ = scenarios[-1].needs  # so that a mistake in the last file is not found an hour later
    return scenarios


def read_scenario(
    tables: dict[str, Any],
    source: str,
    folder: Path = Path(),
    settings: dict[str, Any] | None = None,
) -> Scenario:
    if isinstance(version := tables.get("format"), int) and version > FORMAT:
        raise BadInput(f"{source} has format {version}, and this release reads up to {FORMAT}.")
    file = validate(ScenarioFile, tables, source)
    steps = [read_step(step, f"{source}, step {n}") for n, step in enumerate(file.steps, 1)]
    try:
        for need in (each for each in file.needs if each not in NEEDS):
            raise BadInput(f'needs has "{need}". {suggest(need, sorted(NEEDS))}')
        building = _building(file, folder, settings or {})
    except BadInput as error:
        raise BadInput(f"{source}: {error}") from None
    return Scenario(source, file.name or Path(source).stem, file, building, steps)


def dotted(table: dict[str, Any]) -> dict[str, Any]:
    """TOML reads `doors.nudge = false` as nested tables, which must not replace all of [doors]."""
    flat: dict[str, Any] = {}
    for key, value in table.items():
        if isinstance(value, dict):
            flat |= {f"{key}.{inner}": each for inner, each in dotted(value).items()}
        else:
            flat[key] = value
    return flat


def _building(file: ScenarioFile, folder: Path, overrides: dict[str, Any]) -> Building:
    cars = {} if file.cars is None else {"cars.count": file.cars}
    settings = overrides | dotted(file.set) | cars
    if isinstance(file.building, dict):
        return Building(with_settings(file.building, settings))
    beside = folder / file.building
    return load(beside if beside.is_file() or beside.suffix else file.building, settings)


def _find(name: str) -> Iterator[Path]:
    bundled = {"bundled": BUNDLED} | {
        path.relative_to(BUNDLED).with_suffix("").as_posix(): path
        for path in sorted(BUNDLED.rglob("*"))
    }
    path = Path(name) if Path(name).exists() else bundled.get(name)
    if path is None:
        advice = suggest(name, bundled) if nearest(name, bundled) else 'Try "bundled" for them all.'
        raise BadInput(f'There is no file or bundled scenario "{name}". {advice}')
    if not path.is_dir():
        yield path
        return
    # A folder may also hold the buildings that its scenarios name.
    files = [each for each in sorted(path.glob("*.toml")) if not _is_building(each)]
    if not files:
        raise BadInput(f"{name} holds no scenario files (*.toml).")
    yield from files


def _is_building(path: Path) -> bool:
    tables = read_toml(path)
    return "motion" in tables and "steps" not in tables


class _Rehearsal(Bench):
    """A plant with no controller, on which no time passes."""

    def __init__(self, building: Building) -> None:
        super().__init__(building, Plant(building), NEEDS)

    def start(self) -> None: ...

    def run_until(self, end_ms: int, is_done: Callable[[], bool]) -> bool:
        return True

    def observe(self, observer: Observer) -> None: ...

    def kill_controller(self) -> None: ...

    def restart_controller(self) -> None: ...

    def spoil_link(self, faults: WireFaults) -> None: ...
