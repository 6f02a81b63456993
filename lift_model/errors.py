"""Errors that users are meant to read. The command line shows them without a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches


class HoistwayError(Exception):
    """Something went wrong while running."""

    exit_status = 1


class BadInput(HoistwayError, ValueError):
    """A file, option or argument is wrong. The message names the place and the cause."""

    exit_status = 2


def suggest(word: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known name, or all of them if none is near."""
    names = list(known)
    by_lower_case = {name.lower(): name for name in names}
    if nearest := get_close_matches(word.lower(), by_lower_case, n=1, cutoff=0.5):
        return f'Did you mean "{by_lower_case[nearest[0]]}"?'
    return f"Choose from {', '.join(names)}."
