"""Numbers with a decimal point or a decimal comma."""

import re
from math import isfinite

from hoistway.passenger_file.header import BadLine
from lift_model.errors import BadInput

_LIKE_THOUSANDS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")


class Numbers:
    """Reads either mark as the decimal one, and in the end refuses a 1,234 that nothing settled."""

    def __init__(self, separator: str) -> None:
        self._usual_mark = "," if separator == ";" else "."
        self._decimal_marks: set[str] = set()
        self._doubtful: dict[str, tuple[int, str]] = {}

    def read(self, text: str, line: int, low: float, high: float, wanted: str) -> float:
        try:
            number = float(text.replace(",", "."))
        except ValueError:
            grouped = re.fullmatch(r"\d+([.,'\s]\d+)+", text)
            advice = ", with no separator of thousands" if grouped else ""
            raise BadInput(f"it should be {wanted}{advice}.") from None
        if not (isfinite(number) and low <= number <= high):
            raise BadInput(f"it should be from {low:,} to {high:,}.")
        if mark := "," if "," in text else "." if "." in text else "":
            if _LIKE_THOUSANDS.fullmatch(text):
                self._doubtful.setdefault(mark, (line, text))
            else:
                self._decimal_marks.add(mark)
        return number

    def refuse_doubts(self) -> None:
        for mark, (line, text) in self._doubtful.items():
            if mark not in (self._decimal_marks or self._usual_mark):
                whole = text.replace(mark, "")
                raise BadLine(line, f'"{text}" is ambiguous. Write {whole} or {text}0.')
