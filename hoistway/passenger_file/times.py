"""Times as people write them: seconds, a clock time, or a date and a clock time."""

import re
import sys
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from itertools import repeat
from math import remainder
from operator import mul

from hoistway.passenger_file.header import BadLine
from hoistway.passenger_file.numbers import Numbers
from hoistway.passenger_file.sheet import Chunk
from lift_model.errors import BadInput

LATEST_S = 10_000_000_000
DAY_MS = 86_400_000
FIRST_SPREADSHEET_DAY, LAST_SPREADSHEET_DAY = 36_526, 54_789  # the years 2000 to 2049

_CLOCK = re.compile(
    r"(?:(?P<date>.{6,30}?),?(?:\s+|T))??"
    r"(?P<hours>\d{1,3})(?::(?P<minutes>[0-5]\d)(?::(?P<seconds>[0-5]\d(?:[.,]\d+)?))?)?"
    r"\s*(?:(?P<half>[ap])\.?\s?m\.?)?\s*(?P<zone>Z|UTC|[+-]\d\d:?\d\d)?",
    re.IGNORECASE,
)
_PLAIN_DATES = (
    *("%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%d.%m.%Y", "%d.%m.%y", "%d-%b-%Y", "%d-%b-%y"),
    *("%d %b %Y", "%d %B %Y", "%b %d, %Y", "%B %d, %Y"),
)
_DAY_FIRST = (*_PLAIN_DATES, "%d/%m/%Y", "%d/%m/%y", "%d-%m-%Y")
_MONTH_FIRST = (*_PLAIN_DATES, "%m/%d/%Y", "%m/%d/%y", "%m-%d-%Y")


class Calendar:
    """The dates and time zones in a file. Only the whole of it tells which day is the first."""

    def __init__(self) -> None:
        self._lines: dict[str, int] = {}
        self._readings: tuple[dict[str, int | None], ...] = ({}, {})
        self._zone = ""

    def note_date(self, text: str, line: int) -> str:
        if text not in self._lines:
            days = _day(text, _DAY_FIRST), _day(text, _MONTH_FIRST)
            if not any(days):
                raise BadInput("a date should be like 2025-03-31.")
            self._lines[text] = line
            for reading, day in zip(self._readings, days, strict=True):
                reading[text] = day
        return text

    def note_zone(self, zone: str) -> None:
        self._zone = self._zone or zone
        if zone != self._zone:
            raise BadInput(f"earlier times are in the zone {self._zone}. Use one time zone.")

    def midnights_ms(self) -> dict[str, int]:
        """Each date's midnight, counted from the first day's."""
        possible = []
        for reading in self._readings:
            days = {text: day for text, day in reading.items() if day}
            if len(days) == len(reading):
                first = min(days.values(), default=0)
                possible.append({text: (day - first) * DAY_MS for text, day in days.items()})
        if not possible or possible[0] != possible[-1]:
            day_first, month_first = self._readings
            *_, text = (text for text in self._lines if day_first[text] != month_first[text])
            cause = f'the dates, such as "{text}", could have the day or the month first.'
            raise BadLine(self._lines[text], f"{cause} Write them like 2025-03-31.")
        return possible[0]


class Times:
    """One column of times, gathered chunk by chunk."""

    def __init__(self, name: str, numbers: Numbers, calendar: Calendar, separator: str) -> None:
        self._name = name
        self._numbers = numbers
        self._calendar = calendar
        self._point_is_decimal = separator == ","
        self._clock_ms: list[int] = []
        self._dates: list[str] = []
        self._undated_line = 0

    def add(self, chunk: Chunk) -> None:
        if not self._clock_ms:
            _refuse_clock_times_as_numbers(chunk.columns[self._name], chunk.lines[0])
        if plain_ms := self._plain_seconds(chunk):
            self._clock_ms += plain_ms
            dates = [""] * len(plain_ms)
        else:
            moments = chunk.read(self._name, self._moment)
            self._clock_ms += [clock_ms for clock_ms, _ in moments]
            dates = [date for _, date in moments]
        if "date" in chunk.columns:
            beside = chunk.read("date", self._calendar.note_date)
            dates = [own or other for own, other in zip(dates, beside, strict=True)]
        if not self._undated_line and "" in dates:
            self._undated_line = chunk.lines[dates.index("")]
        self._dates += filter(None, dates)

    def all_ms(self) -> list[int]:
        if not self._dates:
            return self._clock_ms
        if self._undated_line:
            raise BadLine(self._undated_line, f"{self._name} has no date, but other rows have one.")
        midnights_ms = self._calendar.midnights_ms()
        for row, date in enumerate(self._dates):
            self._clock_ms[row] += midnights_ms[date]
        return self._clock_ms

    def _plain_seconds(self, chunk: Chunk) -> list[int] | None:
        """The quick way through a clean column."""
        if self._point_is_decimal:
            with suppress(ValueError, OverflowError):
                exact_ms = map(mul, map(float, chunk.columns[self._name]), repeat(1000.0))
                times_ms = list(map(float.__round__, exact_ms))  # quicker than round()
                if min(times_ms) >= 0 and max(times_ms) <= LATEST_S * 1000:
                    return times_ms
        return None

    def _moment(self, text: str, line: int) -> tuple[int, str]:
        clock = _CLOCK.fullmatch(text) if ":" in text or "m" in text.lower() else None
        if not (clock and (clock["minutes"] or clock["half"])):
            wanted = "seconds, a time such as 07:15:30, or a date and time"
            return round(self._numbers.read(text, line, 0, LATEST_S, wanted) * 1000), ""
        date, hours, minutes, seconds, half, zone = clock.groups("")
        if zone and not date:  # 07:00-07:05 would pass for a time and its zone
            raise BadInput("it should be one time. Give an interval's end in an end column.")
        if zone:
            self._calendar.note_zone(zone.upper())
        seconds_ms = round(float(seconds.replace(",", ".") or 0) * 1000)
        clock_ms = (_hour(int(hours), half.lower()) * 60 + int(minutes or 0)) * 60_000 + seconds_ms
        return clock_ms, date and self._calendar.note_date(sys.intern(date), line)


def _refuse_clock_times_as_numbers(cells: Sequence[str], line: int) -> None:
    if _are_spreadsheet_days(cells):
        raise BadLine(
            line,
            f'times such as "{cells[0]}" look like a spreadsheet\'s days. Format them as '
            "times and save again; or, if they are seconds, round them to three decimals.",
        )
    are_hours_and_minutes = all(re.fullmatch(r"[012]\d[.,]?[0-5]\d", text) for text in cells)
    if are_hours_and_minutes and (padded := [text for text in cells if text.startswith("0")]):
        raise BadLine(
            line,
            f'times such as "{padded[0]}" could be seconds or a time of day. '
            "Write a time of day with a colon, and seconds with no leading zero.",
        )


def _are_spreadsheet_days(cells: Sequence[str]) -> bool:
    """An unformatted time is saved as a long fraction of a day, which comes to whole seconds."""
    if not any(re.search(r"[.,]\d{4}", text) for text in cells[:20]):
        return False
    try:
        days = [float(text.replace(",", ".")) for text in cells]
    except ValueError:
        return False
    if not all(0 <= day < 1 or FIRST_SPREADSHEET_DAY <= day < LAST_SPREADSHEET_DAY for day in days):
        return False
    if not any(re.search(r"[.,]\d{6}", text) for text in cells):
        return max(days) - min(days) < 31  # four or five decimals cannot show whole seconds
    return all(abs(remainder(day * 86_400, 1)) < 0.05 for day in days)


def _hour(hours: int, half: str) -> int:
    if half and hours > 12:
        raise BadInput("with AM or PM the hour is at most 12.")
    return hours % 12 + (12 if half == "p" else 0) if half else hours


def _day(text: str, formats: tuple[str, ...]) -> int | None:
    for date_format in formats:
        with suppress(ValueError):
            return datetime.strptime(text, date_format).toordinal()
    return None
