"""Reading a user's text file."""

from pathlib import Path

from lift_model.errors import BadInput


def read_text(path: Path, max_bytes: int) -> str:
    try:
        if path.stat().st_size > max_bytes:
            raise BadInput(f"{path}: the file is larger than the limit of {max_bytes:,} bytes.")
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeError:
        raise BadInput(f"{path}: this is not UTF-8 text. Save it again as UTF-8.") from None
