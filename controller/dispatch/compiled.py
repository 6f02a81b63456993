"""The forecast's search compiled by numba, from the `fast` extra. Its results are the same."""

from functools import cache
from inspect import getmembers, getsource, isfunction
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.extending import register_jitable

from controller.dispatch import prices, route, search
from controller.dispatch.prices import Moment, Search
from controller.dispatch.route import Bank, CarState
from controller.dispatch.search import Decide, decide

Tables = TypeVar("Tables", Bank, Search)
Number = TypeVar("Number", int, float)

# The search allocates nothing, and counting references to its tables would take most of its time.
OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy"}
CAR_RECORD = np.dtype((np.record, list(CarState.__annotations__.items())))


def as_arrays(tables: Tables) -> Tables:
    """Arrays are indexed as the lists were, and a record's fields are named as the tuple's were."""
    arrays: dict[str, Any] = {
        name: np.array(table, CAR_RECORD if name == "cars" else None)
        for name, table in tables._asdict().items()
        if isinstance(table, list)
    }
    return tables._replace(**arrays)


def view(table: list[Number]) -> list[Number]:
    """An array's own memory, which Python reads and writes several times as fast as the array."""
    return cast(list[Number], np.asarray(table).data)


def compile_for(bank: Bank, tables: Search) -> Decide:
    """Compile now, or load what an earlier run compiled, so that no decision has to."""
    signature = tuple(map(numba.typeof, (bank, tables, Moment(0.0, 0.0, False), 0)))
    compiled: Decide = _entry().compile(signature)
    return compiled


@cache
def _entry() -> Any:
    modules = (route, prices, search)
    for module in modules:
        for _, function in getmembers(module, isfunction):
            if function.__module__ == module.__name__:
                register_jitable(**OPTIONS)(function)
    sources = "".join(map(getsource, modules))

    def entry(bank: Bank, tables: Search, moment: Moment, resume: int) -> int:
        # numba's cache looks at a closure's values, but not at the files of the functions it calls.
        sources  # noqa: B018
        return decide(bank, tables, moment, resume)

    try:
        return numba.njit(cache=True, **OPTIONS)(entry)
    except RuntimeError:  # there is no folder that it may write to
        return numba.njit(**OPTIONS)(entry)
