"""The file that keeps lit calls, latched faults and keys for a controller that starts again."""

import hashlib
import json
import logging
import re
import sqlite3
from collections.abc import Iterable, Sequence
from itertools import count
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout
from platformdirs import user_state_path

from firmware_bridge.frames import decode_signal, encode_signal
from hoistway.lit_calls import Kept
from lift_model.building import Building
from lift_model.errors import BadInput, HoistwayError
from lift_model.shape import fits

FORMAT = 2  # format 1 is the same, but holds only calls
# Such a file is far more likely a slip on the command line than a damaged one of ours.
USERS_OWN = {".toml", ".csv", ".jsonl", ".py"}

log = logging.getLogger(__name__)


def default_path(building: Building, links: Sequence[str]) -> Path:
    """One file for each building on each set of links, so that two rigs never share one."""
    name = re.sub(r"[^a-z0-9]+", "-", building.name.lower()).strip("-")[:40] or "lift"
    digest = hashlib.sha256(json.dumps([building.name, *links]).encode()).hexdigest()[:8]
    return user_state_path("hoistway", appauthor=False) / f"{name}-{digest}.calls"


class _Unusable(Exception):
    pass


class KeptCalls:
    """A context manager that holds the file's lock. `restored` is what it held, oldest first."""

    def __init__(self, path: Path, building: Building) -> None:
        self.path = path.expanduser().resolve()
        self.restored: list[Kept] = []
        self._building = building
        self._lock = FileLock(f"{self.path}.lock", blocking=False, thread_local=False)

    def __enter__(self) -> Self:
        if self.path.exists() and not self.path.is_file():
            raise BadInput(f"Cannot keep calls in {self.path}: it is not a file.")
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self._lock.acquire()
            self._open_or_replace()
        except Timeout:
            raise HoistwayError(
                f"Another controller is using {self.path}. Stop it first, "
                "or give this one a --state of its own if it drives another rig."
            ) from None
        except (OSError, sqlite3.Error) as error:
            self._lock.release()
            raise BadInput(
                f"Cannot keep calls in {self.path}: {getattr(error, 'strerror', None) or error}. "
                "Choose another place with --state FILE."
            ) from None
        return self

    def __exit__(self, *exception: object) -> None:
        self._database.close()
        self._lock.release()

    def save(self, kept: Iterable[Kept]) -> None:
        """Replace what it holds. That is on the disk itself when this returns."""
        text = b";".join(map(encode_signal, kept)).decode()
        with self._database:
            self._database.execute("UPDATE kept SET format = ?, calls = ?", [FORMAT, text])

    def _open_or_replace(self) -> None:
        self._database = sqlite3.connect(self.path, check_same_thread=False)
        try:
            self._load()
        except (_Unusable, sqlite3.DatabaseError, UnicodeError) as error:
            self._database.close()
            if _is_the_disks_fault(error):
                raise
            if self.path.suffix.lower() in USERS_OWN and not isinstance(error, _Unusable):
                self._lock.release()
                raise BadInput(
                    f"{self.path} is not a file of kept calls. Give --state another name."
                ) from None
            why = error if isinstance(error, _Unusable) else f"it is damaged ({error})"
            log.warning("Set %s aside as %s: %s.", self.path, self._set_aside().name, why)
            self._database = sqlite3.connect(self.path, check_same_thread=False)
            self._load()

    def _load(self) -> None:
        database = self._database
        if not database.execute("SELECT count(*) FROM sqlite_master").fetchone()[0]:
            self._create()
        self.restored = self._read()
        database.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA wal_autocheckpoint = 200"
        )
        self.save(self.restored)  # find out now if the file cannot be written

    def _create(self) -> None:
        with self._database as database:
            database.execute("BEGIN")
            database.execute("CREATE TABLE kept (format INTEGER, building TEXT, calls TEXT)")
            database.execute("INSERT INTO kept VALUES (?, ?, '')", [FORMAT, self._identity()])

    def _read(self) -> list[Kept]:
        match self._database.execute("SELECT format FROM kept").fetchall():
            case [(int(version),)] if version > FORMAT:
                raise _Unusable(f"it has format {version}, and this release reads up to {FORMAT}")
        match self._database.execute("SELECT building, calls FROM kept").fetchall():
            case [(str(building), str(text))]:
                if building != self._identity():
                    raise _Unusable("it is from another building")
                return [self._entry(item) for item in text.split(";") if item]
        raise _Unusable("it is damaged")

    def _entry(self, item: str) -> Kept:
        entry = decode_signal(item.encode())
        if not isinstance(entry, Kept) or not fits(entry, self._building):
            raise _Unusable("it is damaged")
        return entry

    def _identity(self) -> str:
        building = self._building
        served = [[car.zone, len(car.floors)] for car in building.cars]
        return json.dumps([building.name, building.floors.labels, served])

    def _set_aside(self) -> Path:
        names = (Path(f"{self.path}.aside-{number}") for number in count(1))
        aside = next(name for name in names if not name.exists())
        for suffix in ("", "-wal", "-shm", "-journal"):
            if (part := Path(f"{self.path}{suffix}")).exists():
                part.rename(f"{aside}{suffix}")
        return aside


def _is_the_disks_fault(error: Exception) -> bool:
    name = getattr(error, "sqlite_errorname", "")
    return name.startswith(("SQLITE_CANTOPEN", "SQLITE_FULL", "SQLITE_BUSY", "SQLITE_PERM"))
