"""A progress bar that appears only if the work lasts long enough to need one."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

QUIET_S = 1.5
# Where there is no terminal to redraw, a line now and then.
LINE_EVERY_S = 10.0


@contextmanager
def progress_bar(what: str) -> Iterator[Callable[[int, int], None]]:
    """Yields a function to tell how many of how many are done."""
    is_terminal = sys.stderr.isatty()
    next_s = time.monotonic() + (QUIET_S if is_terminal else LINE_EVERY_S)
    draw: Callable[[int, int], None] | None = None

    def report(done: int, total: int) -> None:
        nonlocal next_s, draw
        if time.monotonic() < next_s:
            return
        next_s = time.monotonic() + (0.1 if is_terminal else LINE_EVERY_S)
        if is_terminal:
            draw = draw or exits.enter_context(_bar(what))
            draw(done, total)
        else:
            print(f"{what}: {done:,} of {total:,}", file=sys.stderr)

    with ExitStack() as exits:
        yield report


@contextmanager
def _bar(what: str) -> Iterator[Callable[[int, int], None]]:
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    console = Console(stderr=True)
    with Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(what)
        yield lambda done, total: bar.update(task, completed=done, total=total)
