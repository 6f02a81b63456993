"""Reading a user's text file: UTF-8, with or without a byte-order mark, and any line ends."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from lift_model.errors import BadInput


@contextmanager
def open_text(path: Path) -> Iterator[TextIO]:
    try:
        with path.open(encoding="utf-8-sig") as file:
            yield file
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeError:
        raise BadInput(
            f'{path}: this is not UTF-8 text. Save it again as UTF-8 ("CSV UTF-8" in Excel).'
        ) from None


def read_text(path: Path, max_bytes: int) -> str:
    with open_text(path) as file:
        text = file.read(max_bytes + 1)
    if len(text) > max_bytes:
        raise BadInput(f"{path}: the file is larger than the limit of {max_bytes:,} bytes.")
    return text
