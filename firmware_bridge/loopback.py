"""Places for both ends of a link on this machine: free TCP ports, and pseudo-terminals."""

import os
import select
import socket
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

LOOPBACK = "127.0.0.1"


def free_urls(scheme: str, count: int = 1) -> list[str]:
    """Each has a port of its own, on which nothing listens yet."""
    with ExitStack() as stack:
        probes = [stack.enter_context(socket.socket()) for _ in range(count)]
        for probe in probes:
            # A process that another thread is starting holds a copy of this for a moment.
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            probe.bind((LOOPBACK, 0))
        return [f"{scheme}://{LOOPBACK}:{probe.getsockname()[1]}" for probe in probes]


@contextmanager
def pseudo_terminal() -> Iterator[tuple[int, str]]:
    """The descriptor of one side, and the device name of the other. Not on Windows."""
    import tty

    near, far = os.openpty()
    try:
        tty.setraw(far)
        yield near, os.ttyname(far)
    finally:
        os.close(near)
        os.close(far)


@contextmanager
def pseudo_terminal_pair() -> Iterator[tuple[str, str]]:
    """Two device names, joined as if by a null-modem cable. Not on Windows."""
    with ExitStack() as stack:
        (one, one_name), (two, two_name) = (stack.enter_context(pseudo_terminal()) for _ in "12")
        unplugged = threading.Event()
        cable = threading.Thread(target=_relay, args=({one: two, two: one}, unplugged), daemon=True)
        cable.start()
        stack.callback(cable.join)
        stack.callback(unplugged.set)
        yield one_name, two_name


def _relay(ends: dict[int, int], unplugged: threading.Event) -> None:
    for end in ends:
        os.set_blocking(end, False)
    while not unplugged.is_set():
        for end in select.select(list(ends), [], [], 0.05)[0]:
            with suppress(BlockingIOError):  # what nobody reads is lost, as on a cable
                os.write(ends[end], os.read(end, 4096))
