"""Hoistway: one lift controller for a simulated building and for real boards."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from controller.calls import Call as Call
    from controller.dispatch.base import CarView as CarView
    from controller.dispatch.base import Dispatcher as Dispatcher
    from hoistway.bank import Bank as Bank
    from hoistway.bank import Traveler as Traveler
    from hoistway.bank import event_log as event_log
    from hoistway.buildings import load as load
    from hoistway.results import Result as Result
    from hoistway.simulation import Simulation as Simulation
    from hoistway.simulation import simulate as simulate
    from hoistway.stranded import Stranded as Stranded
    from hoistway.studies.comparison import compare as compare
    from hoistway.studies.demand_sweep import sweep as sweep
    from hoistway.studies.round_trip import rtt as rtt
    from hoistway.studies.sizing import size as size
    from lift_model.building import Building as Building
    from lift_model.errors import BadInput as BadInput
    from plant_sim.arrival import Arrival as Arrival

# Each name is imported on first use, which keeps `hoistway --help` quick.
_MODULE_OF = {
    "event_log": "hoistway.bank",
    "Traveler": "hoistway.bank",
    "Bank": "hoistway.bank",
    "rtt": "hoistway.studies.round_trip",
    "size": "hoistway.studies.sizing",
    "sweep": "hoistway.studies.demand_sweep",
    "compare": "hoistway.studies.comparison",
    "Call": "controller.calls",
    "CarView": "controller.dispatch.base",
    "Dispatcher": "controller.dispatch.base",
    "load": "hoistway.buildings",
    "Result": "hoistway.results",
    "Simulation": "hoistway.simulation",
    "simulate": "hoistway.simulation",
    "Stranded": "hoistway.stranded",
    "Building": "lift_model.building",
    "BadInput": "lift_model.errors",
    "Arrival": "plant_sim.arrival",
}
__all__ = list(_MODULE_OF)


def __getattr__(name: str) -> object:
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'hoistway' has no attribute {name!r}")
    return getattr(import_module(_MODULE_OF[name]), name)
