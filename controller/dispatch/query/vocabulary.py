"""The names, functions and operators of a query. Every value is a number, and nothing can fail."""

import operator
from collections.abc import Callable
from math import copysign, inf, nan
from typing import NamedTuple

from controller.calls import Call
from controller.dispatch.query.puller import Puller
from lift_model.signals import DOWN, LOAD_UNIT, UP

Reader = Callable[[Puller, Call], float]
Term = float | Reader
"""A value that is known on compiling, or a way to find it for a car and a request."""


class Function(NamedTuple):
    parameters: tuple[str, ...]
    apply: Callable[..., float]
    of_car: bool = False


def car_number(puller: Puller, _: Call) -> float:
    return puller.car.index + 1


def floor_z(puller: Puller, call: Call) -> float:
    return puller.levels_m[call.floor]


def distance(puller: Puller, call: Call) -> float:
    return puller.distances_m[call.floor]


def direction(puller: Puller, call: Call) -> float:
    return call.direction or puller.way_to(call.floor)


def can_serve(puller: Puller, call: Call) -> float:
    """`canStop` at a request's own floor and direction."""
    return puller.can_stop(floor_z(puller, call), direction(puller, call))


NAMES: dict[str, Term] = {
    "distance": distance,
    "elevator": car_number,
    "elevator.rank": car_number,
    "elevator.capacity": lambda puller, _: puller.car.spec.capacity / LOAD_UNIT,
    "elevator.usedCapacity": lambda puller, _: (puller.car.load or 0) / LOAD_UNIT,
    "elevator.travelDirection": lambda puller, _: puller.heading,
    "elevator.isGoingUp": lambda puller, _: puller.heading == UP,
    "elevator.isGoingDown": lambda puller, _: puller.heading == DOWN,
    "elevator.lastFloorZ": lambda puller, _: puller.levels_m[puller.last_floor()],
    "elevator.nextFloorZ": lambda puller, _: puller.levels_m[puller.next_floor()],
    "request.floorZ": floor_z,
    "request.creationTime": lambda _, call: call.since_ms / 1000,
    "request.age": lambda puller, call: (puller.now_ms - call.since_ms) / 1000,
    "request.travelDirection": direction,
    "request.isGoingUp": lambda puller, call: direction(puller, call) == UP,
    "request.isGoingDown": lambda puller, call: direction(puller, call) == DOWN,
    "true": 1.0,
    "false": 0.0,
}
# A car is offered only hall calls and its own car calls, and a query is compiled for each.
HALL_NAMES = NAMES | {"request.onElevator": 0.0}
CAR_NAMES = NAMES | {"request.onElevator": car_number}
# These change while nothing else does, so a query that reads them is asked again now and then.
DRIFTING = frozenset({"request.age", "elevator.usedCapacity"})

FUNCTIONS = {
    "elevator.canStop": Function(("z", "direction"), Puller.can_stop, of_car=True),
    "abs": Function(("x",), abs),
    "min": Function(("a", "b"), min),
    "max": Function(("a", "b"), max),
}


def _divide(top: float, bottom: float) -> float:
    if bottom:
        return top / bottom
    return copysign(inf, top) if top < 0 or top > 0 else nan


COMPARISONS: dict[str, Callable[[float, float], float]] = {
    "==": operator.eq,
    "=": operator.eq,
    "!=": operator.ne,
    "<>": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
# In floats, since a long product of integers would grow without limit.
ARITHMETIC: dict[str, Callable[[float, float], float]] = {
    "+": lambda a, b: float(a) + b,
    "-": lambda a, b: float(a) - b,
    "*": lambda a, b: float(a) * b,
    "/": _divide,
    "%": lambda a, b: float(a) % b if b else nan,
}
