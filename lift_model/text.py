"""Reading a user's text file, as any editor or spreadsheet saves it."""

import io
from pathlib import Path
from typing import TextIO

from bs4.dammit import UnicodeDammit

from lift_model.errors import BadInput

# After any byte-order mark, and in this order. A statistical detector misreads short UTF-8.
ENCODINGS = ["utf-8", "windows-1252"]


def open_text(path: Path, max_bytes: int) -> TextIO:
    """The whole file in memory, with its line ends made alike."""
    try:
        with path.open("rb") as file:
            data = file.read(max_bytes + 1)
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}.") from None
    if len(data) > max_bytes:
        raise BadInput(f"{path}: the file is larger than the limit of {max_bytes:,} bytes.")
    text = UnicodeDammit(data, user_encodings=ENCODINGS).unicode_markup if data else ""
    if text is None or "\0" in text:
        raise BadInput(f"{path}: this is not text. Save a workbook as CSV, or text as UTF-8.")
    return io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8")


def read_text(path: Path, max_bytes: int) -> str:
    return open_text(path, max_bytes).read()
