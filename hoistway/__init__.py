"""Hoistway: one lift controller for a simulated building and for real boards."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from hoistway.buildings import load as load

# Each name is imported on first use, which keeps `hoistway --help` quick.
_MODULE_OF = {
    "load": "hoistway.buildings",
}
__all__ = list(_MODULE_OF)


def __getattr__(name: str) -> object:
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'hoistway' has no attribute {name!r}")
    return getattr(import_module(_MODULE_OF[name]), name)
