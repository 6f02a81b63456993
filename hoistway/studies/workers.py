"""Where a study's runs happen: in this process, on every core, or on a Dask cluster."""

import logging
import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from concurrent.futures import CancelledError, Executor, ProcessPoolExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext
from importlib import import_module

from hoistway.extras import require
from lift_model.errors import BadInput, HoistwayError

CONNECT_TIMEOUT_S = 10
MAX_WORKERS = 61  # the most that Windows allows in one pool

log = logging.getLogger(__name__)


def executor_for(
    workers: int | None, cluster: str | None
) -> AbstractContextManager[Executor | None]:
    """None stands for this process. Leaving the context, for whatever reason, ends every run."""
    if cluster is not None:
        return _dask(cluster)
    if workers is not None and workers < 1:
        raise BadInput(f"workers is {workers}, but it should be at least 1.")
    count = min(workers or _usable_cores(), MAX_WORKERS)
    return nullcontext() if count == 1 else _processes(count)


def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def _processes(count: int) -> Iterator[Executor]:
    others = set(multiprocessing.active_children())
    with ProcessPoolExecutor(count, initializer=_follow_the_parent) as pool:
        try:
            yield pool
        except BaseException:
            # Shutting down waits for the runs under way, and one can take minutes.
            for worker in set(multiprocessing.active_children()) - others:
                worker.terminate()
            raise


def _follow_the_parent() -> None:
    """Leave Ctrl-C to the parent, and end with it even if it is killed."""

    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_parent, daemon=True).start()


@contextmanager
def _dask(address: str) -> Iterator[Executor]:
    require("cluster", "distributed")
    distributed = import_module("distributed")

    try:
        distributed.comm.get_address_host_port(address)
    except ValueError:
        raise BadInput(f'"{address}" is not an address like tcp://HOST:8786.') from None
    try:
        client = distributed.Client(address, timeout=CONNECT_TIMEOUT_S, set_as_default=False)
    except OSError:
        raise HoistwayError(
            f"No Dask scheduler answers at {address}. Start one with: dask scheduler"
        ) from None
    with client:
        if not client.nthreads():
            log.warning("Waiting for a worker. Start one with: dask worker %s", address)
        try:
            yield client.get_executor(pure=False)
        except (CancelledError, ImportError, distributed.KilledWorker) as error:
            raise HoistwayError(f"The cluster at {address} could not finish: {error!r}") from None
