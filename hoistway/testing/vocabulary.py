"""The words that tests are written in. Each is a method of `Lift`, and its keys are the arguments.

So a scenario's `{ do = "press_car", floor = 8 }` and a test's `lift.press_car(8)` are one thing.
"""

import inspect
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, wraps
from typing import TYPE_CHECKING, Annotated, Any, ParamSpec, TypeVar, cast

from pydantic import Field, create_model

from lift_model.tables import Table, validate

if TYPE_CHECKING:
    from hoistway.testing.lift import Lift

Arguments = ParamSpec("Arguments")
Check = Callable[[], bool]

MAX_S = 1_000_000
Duration = Annotated[float, Field(ge=0, le=MAX_S)]


@dataclass(frozen=True, repr=False)
class Condition:
    """Something about the plant's true state that may or may not hold. Call it to find out."""

    holds: Check
    text: str

    def __call__(self) -> bool:
        return self.holds()

    def __bool__(self) -> bool:
        return self.holds()

    def __repr__(self) -> str:
        return self.text


class Word:
    def __init__(self, method: Callable[..., object], needs: tuple[str, ...]) -> None:
        self.name = method.__name__
        self._needs = needs
        self._signature = inspect.signature(method)

    @cached_property
    def keys(self) -> type[Table]:
        _, *parameters = self._signature.parameters.values()
        fields: dict[str, Any] = {
            each.name: (each.annotation, ... if each.default is each.empty else each.default)
            for each in parameters
        }
        return create_model(self.name, __base__=Table, **fields)

    def admit(self, args: tuple[object, ...], kwargs: Mapping[str, object]) -> tuple["Lift", str]:
        """Check one use of the word. Returns the lift that it was said to, and the use as text."""
        given = self._signature.bind(*args, **kwargs).arguments
        lift: Lift = given.pop("self")
        validate(self.keys, given, self.name)
        lift.need(*self._needs)
        shown = (f"{key}={json.dumps(value, ensure_ascii=False)}" for key, value in given.items())
        return lift, f"{self.name}({', '.join(shown)})"


ACTIONS: dict[str, Word] = {}
CONDITIONS: dict[str, Word] = {}

Method = TypeVar("Method", bound=Callable[..., object])


def action(*needs: str) -> Callable[[Method], Method]:
    def define(method: Method) -> Method:
        ACTIONS[method.__name__] = word = Word(method, needs)

        @wraps(method)
        def act(*args: object, **kwargs: object) -> object:
            lift, text = word.admit(args, kwargs)
            lift.note_action(text)
            return method(*args, **kwargs)

        return cast(Method, act)

    return define


def condition(
    *needs: str,
) -> Callable[[Callable[Arguments, Check]], Callable[Arguments, Condition]]:
    def define(method: Callable[Arguments, Check]) -> Callable[Arguments, Condition]:
        CONDITIONS[method.__name__] = word = Word(method, needs)

        @wraps(method)
        def describe(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Condition:
            _, text = word.admit(args, kwargs)
            return Condition(method(*args, **kwargs), text)

        return describe

    return define
