"""Recordings: every step of a controller, written as it happens, to read back and to replay.

A recording is JSON lines. The first holds the format and the building, and each other one a step.
"""

import logging
import sys
import tomllib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from itertools import count
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, Self

import msgspec
import tomli_w

from controller.group import Controller
from lift_model.building import Building, with_settings
from lift_model.errors import BadInput, HoistwayError
from lift_model.shape import fits
from lift_model.signals import NEVER, ControlStep, Input, Output

FORMAT = 1
MAX_LINE_BYTES = 16_000_000
_OPENING = b'{"hoistway_recording":'

log = logging.getLogger(__name__)


class _Heading(msgspec.Struct):
    hoistway_recording: int
    building: str = ""  # as TOML, which keeps every type that a building file can hold


class Step(msgspec.Struct, array_like=True, gc=False):
    """`wake_ms` is None if the controller then waited only for signals."""

    now_ms: int
    inputs: Sequence[Input]
    outputs: Sequence[Output]
    wake_ms: int | None


class Recorder:
    """A `ControlStep` and a context manager. A step is in the file before its outputs are sent."""

    def __init__(self, control: ControlStep, building: Building, path: Path) -> None:
        self._control = control
        self._path = path
        self._encode = msgspec.json.Encoder().encode
        _keep_earlier(Path(path))
        self._file = Path(path).open("wb", buffering=0)  # noqa: SIM115  # closed by __exit__
        _lock(self._file)
        self._write(_Heading(FORMAT, tomli_w.dumps(building.tables)))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()

    @property
    def wake_ms(self) -> int:
        return self._control.wake_ms

    def step(self, now_ms: int, inputs: Sequence[Input]) -> Sequence[Output]:
        outputs: Sequence[Output] = ()
        try:
            outputs = self._control.step(now_ms, inputs)
        finally:  # the step that crashed is the one most worth replaying
            wake_ms = self._control.wake_ms
            self._write(Step(now_ms, inputs, outputs, None if wake_ms == NEVER else wake_ms))
        return outputs

    def _write(self, line: _Heading | Step) -> None:
        if self._file.closed:
            return
        try:
            self._file.write(self._encode(line) + b"\n")
        except OSError as error:
            log.error(
                "Cannot write %s: %s. The run goes on unrecorded.", self._path, error.strerror
            )
            self._file.close()


def _keep_earlier(path: Path) -> None:
    """A controller that is restarted after a crash must neither erase the evidence nor refuse."""
    if not path.is_file() or not path.stat().st_size:
        return
    with path.open("rb") as file:
        if file.read(len(_OPENING)) != _OPENING:
            raise BadInput(f"{path} exists and is not a recording. Give --record another name.")
        if not _lock(file):
            raise HoistwayError(
                f"Another run is recording to {path}. Stop it first, or give --record another name."
            )
    names = (path.with_stem(f"{path.stem}.{number}") for number in count(1))
    kept = path.rename(next(name for name in names if not name.exists()))
    log.info("Kept the earlier recording as %s", kept)


def _lock(file: BinaryIO) -> bool:
    """Until it is closed. False if it is taken. Windows needs none: it renames no open file."""
    if sys.platform != "win32":
        import fcntl

        with suppress(OSError):  # not every file system has locks
            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                return False
    return True


class Recording:
    """A recording's `building`, with any dotted keys overridden. Iterate over it for the steps."""

    def __init__(self, path: Path, settings: dict[str, Any] | None = None) -> None:
        self.path = Path(path)
        try:
            heading = msgspec.json.decode(next(self._lines(), b""), type=_Heading)
            if heading.hoistway_recording > FORMAT:
                raise BadInput(
                    f"{path} has format {heading.hoistway_recording}, and this release reads up "
                    f"to {FORMAT}. Upgrade Hoistway."
                )
            tables = tomllib.loads(heading.building)
        except (msgspec.DecodeError, tomllib.TOMLDecodeError, UnicodeError, RecursionError):
            raise BadInput(f"{path}: this is not a recording. Make one with --record.") from None
        self.building = Building(with_settings(tables, settings or {}), str(path))

    def __iter__(self) -> Iterator[Step]:
        decode = msgspec.json.Decoder(Step).decode
        exists = lru_cache(4096)(partial(fits, building=self.building))
        lines, last_ms = self._lines(), 0
        next(lines)
        for number, line in zip(count(2), lines):
            where = f"{self.path}, line {number}"
            try:
                step = decode(line)
            except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
                if line.isspace() or not (line.endswith(b"\n") or len(line) == MAX_LINE_BYTES):
                    continue  # blank, or cut short when the recorder was killed
                raise BadInput(f"{where}: the recording is damaged: {error}.") from None
            if not last_ms <= step.now_ms < NEVER:
                raise BadInput(f"{where}: the recording is damaged: its time is out of order.")
            if not all(map(exists, step.inputs)) or not all(map(exists, step.outputs)):
                raise BadInput(f"{where}: the building has no such car, floor or button.")
            last_ms = step.now_ms
            yield step

    def _lines(self) -> Iterator[bytes]:
        try:
            with self.path.open("rb") as file:
                yield from iter(partial(file.readline, MAX_LINE_BYTES), b"")
        except OSError as error:
            raise BadInput(f"Cannot read {self.path}: {error.strerror}.") from None


class Difference(NamedTuple):
    now_ms: int
    inputs: Sequence[Input]
    recorded: Sequence[Output]
    replayed: Sequence[Output]


class Replay:
    """Iterating feeds a recording to a new controller, and yields each step on which they agree.

    It ends at the first on which they do not, and `difference` then tells how.
    """

    def __init__(self, recording: Recording) -> None:
        self._recording = recording
        self.difference: Difference | None = None

    def __iter__(self) -> Iterator[Step]:
        controller, recorded_wake_ms = Controller(self._recording.building), NEVER
        for step in self._recording:
            # A changed controller may want to act while the recorded one slept.
            while (now_ms := controller.wake_ms) < min(step.now_ms, recorded_wake_ms):
                if outputs := controller.step(now_ms, ()):
                    self.difference = Difference(now_ms, (), (), outputs)
                    return
            outputs = controller.step(step.now_ms, step.inputs)
            if list(outputs) != list(step.outputs):
                self.difference = Difference(step.now_ms, step.inputs, step.outputs, outputs)
                return
            recorded_wake_ms = NEVER if step.wake_ms is None else step.wake_ms
            yield step
