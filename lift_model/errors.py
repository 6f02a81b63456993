"""Errors that users are meant to read. The command line shows them without a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches


class HoistwayError(Exception):
    """Something went wrong while running."""

    exit_status = 1


class BadInput(HoistwayError, ValueError):
    """A file, option or argument is wrong. The message names the place and the cause."""

    exit_status = 2


def nearest(word: str, known: Iterable[str], likeness: float = 0.5) -> str | None:
    """The known name most like this word, if any has this `likeness`, from 0 to 1."""
    by_lower_case = {name.lower(): name for name in known}
    matches = get_close_matches(word.lower(), by_lower_case, n=1, cutoff=likeness)
    return by_lower_case[matches[0]] if matches else None


def suggest(word: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known name, or all of them if none is near."""
    names = list(known)
    name = nearest(word, names)
    return f'Did you mean "{name}"?' if name else f"Choose from {', '.join(names)}."
