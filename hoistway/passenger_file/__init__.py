"""Reading a passenger file as people really save it, or saying on which line it cannot be read."""

import io
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import TextIO

from hoistway.passenger_file.columns import Columns
from hoistway.passenger_file.header import BadLine, read_header
from hoistway.passenger_file.sheet import Sheet
from hoistway.passenger_file.survey import Survey
from lift_model.building import Building
from lift_model.errors import BadInput
from lift_model.rides import check_capacity_is_people
from lift_model.text import open_text
from plant_sim.arrival import MAX_PASSENGERS, Arrival

MAX_BYTES = 500_000_000
SHORTEST_ROW_BYTES = len("0,0,1\n")

log = logging.getLogger(__name__)


class PassengerFile:
    """A list of trips, or a `survey` of counts. Whatever it passes over or assumes, it logs."""

    def __init__(self, path: Path, building: Building) -> None:
        self._path = path
        with self._naming_the_file(), open_text(path, MAX_BYTES) as file:
            self._refuse_a_long_file_at_once(file)
            header = read_header(file)
            sheet, self._columns = Sheet(file, header), Columns(header, building)
            self._read(sheet)
            self.survey = Survey(self._columns, building) if header.is_survey else None
        if not self._columns.gives_sizes:
            check_capacity_is_people(building)
        for note in sheet.notes() + (self.survey.notes if self.survey else []):
            log.warning("%s: %s.", path, note)

    def arrivals(self, seed: int) -> list[Arrival]:
        """Checked passengers in the file's order. `seed` spreads any surveyed counts."""
        if self.survey:
            with self._naming_the_file():
                return self.survey.arrivals(seed)
        trips = (self._columns.values[name] for name in ("time", "origin", "destination"))
        return list(map(Arrival, *trips, *self._columns.travelers()))

    def _read(self, sheet: Sheet) -> None:
        rows = 0
        for chunk in sheet:
            if (rows := rows + len(chunk.lines)) > MAX_PASSENGERS:
                raise self._too_long()
            self._columns.add(chunk)
        if not rows:
            raise BadInput(f"{self._path}: there are no passengers under the header.")
        self._columns.finish()

    def _refuse_a_long_file_at_once(self, file: TextIO) -> None:
        """Counting lines is ten times quicker than reading them."""
        size = file.seek(0, io.SEEK_END)
        file.seek(0)
        if size >= MAX_PASSENGERS * SHORTEST_ROW_BYTES:
            read_header(file)
            rows = filter(None, map(str.strip, file))
            if any(islice(rows, MAX_PASSENGERS, None)):
                raise self._too_long()
            file.seek(0)

    def _too_long(self) -> BadInput:
        return BadInput(f"{self._path}: it has more than the limit of {MAX_PASSENGERS:,} rows.")

    @contextmanager
    def _naming_the_file(self) -> Iterator[None]:
        try:
            yield
        except BadLine as error:
            raise BadInput(f"{self._path}, {error}") from None
