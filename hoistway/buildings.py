"""Finding and loading building files."""

import os
import sys
from pathlib import Path
from typing import Any

from controller.dispatch import check_dispatcher
from lift_model.building import Building, with_settings
from lift_model.errors import BadInput, suggest
from lift_model.tables import read_toml

_PACKAGE = Path(__file__).parent
# A wheel carries configs/ inside the package; a checkout has it beside the package.
CONFIGS = _PACKAGE / "configs" if (_PACKAGE / "configs").is_dir() else _PACKAGE.parent / "configs"


def bundled() -> dict[str, Path]:
    return {path.stem: path for path in sorted(CONFIGS.glob("*.toml"))}


def bundled_file(name: str) -> Path:
    if name not in bundled():
        raise BadInput(f'There is no file or bundled building "{name}". {suggest(name, bundled())}')
    return bundled()[name]


def as_building(building: Building | str | os.PathLike[str]) -> Building:
    return building if isinstance(building, Building) else load(building)


def load(building: str | os.PathLike[str], settings: dict[str, Any] | None = None) -> Building:
    """A building from a TOML file or by its bundled name, with any dotted keys overridden."""
    path = Path(building)
    if not path.is_file() and path.name == str(building) and not path.suffix:
        path = bundled_file(path.name)
    tables = {"name": path.stem} | read_toml(path)
    loaded = Building(with_settings(tables, settings or {}), str(building))
    if ":" in loaded.control.dispatcher and str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))  # unlike `python`, an installed command does not look here
    check_dispatcher(loaded)
    return loaded
