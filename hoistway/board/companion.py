"""A second `hoistway` command in a process of its own, which ends when this process does."""

import multiprocessing
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from multiprocessing.connection import wait

from firmware_bridge.loopback import free_urls
from lift_model.errors import HoistwayError

STOP_WAIT_S = 5


def local_link() -> str:
    return free_urls("socket")[0]


@contextmanager
def companion(arguments: Sequence[str], on_exit: Callable[[], None]) -> Iterator[None]:
    """Calls `on_exit` when it ends, and raises on the way out if it had failed by itself."""
    process = multiprocessing.get_context("spawn").Process(target=_run, args=(list(arguments),))
    process.start()
    _call_when(lambda: wait([process.sentinel]), on_exit)
    try:
        yield
        has_ended = bool(wait([process.sentinel], 0))
    finally:
        process.terminate()
        process.join(STOP_WAIT_S)
        process.kill()
    if has_ended and process.exitcode:
        raise HoistwayError(f"`hoistway {arguments[0]}` ended with status {process.exitcode}.")


def _run(arguments: list[str]) -> None:
    from hoistway.cli import main

    parent = multiprocessing.parent_process()
    assert parent is not None
    _call_when(parent.join, lambda: signal.raise_signal(signal.SIGTERM))
    sys.argv = ["hoistway", *arguments]
    main()


def _call_when(block: Callable[[], object], action: Callable[[], None]) -> None:
    def watch() -> None:
        block()
        action()

    threading.Thread(target=watch, daemon=True).start()
