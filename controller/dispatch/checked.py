"""A user's own dispatcher, with its answers checked so that a slip gets a clear message."""

from collections.abc import Mapping, Sequence

from controller.calls import Call
from controller.dispatch.base import CarView, Dispatcher
from lift_model.errors import BadInput


def checked(own: type[Dispatcher]) -> type[Dispatcher]:
    class Checked(own):  # type: ignore[valid-type, misc]
        def assign(
            self, now_ms: int, cars: Sequence[CarView], hall_calls: Sequence[Call]
        ) -> list[list[Call]]:
            answer = super().assign(now_ms, tuple(cars), [*hall_calls])
            return _check_calls(f"{own.__name__}.assign", answer, cars, hall_calls)

        if own.park is not Dispatcher.park:

            def park(self, now_ms: int, cars: Sequence[CarView]) -> Mapping[int, int]:
                return _check_floors(f"{own.__name__}.park", super().park(now_ms, cars), cars)

    return Checked


def _check_calls(
    name: str, answer: object, cars: Sequence[CarView], hall_calls: Sequence[Call]
) -> list[list[Call]]:
    if not isinstance(answer, Sequence) or len(answer) != len(cars):
        raise BadInput(f"{name} must return one list of calls for each of its {len(cars)} cars.")
    plans, not_given = [list(dict.fromkeys(calls)) for calls in answer], set(hall_calls)
    for car, calls in zip(cars, plans, strict=True):
        for call in calls:
            if call in not_given:
                not_given.remove(call)
            elif call not in car.car_calls.values():
                raise BadInput(
                    f"{name} gave car {car.index + 1} {call!r}, which is neither one of its car "
                    "calls nor a waiting hall call that no other car has."
                )
    return plans


def _check_floors(name: str, answer: object, cars: Sequence[CarView]) -> Mapping[int, int]:
    served = {car.index: car.spec.floors for car in cars}
    if not isinstance(answer, Mapping) or any(
        floor not in served.get(index, ()) for index, floor in answer.items()
    ):
        raise BadInput(f"{name} must map its cars' indexes to floors that they serve: {answer!r}.")
    return answer
