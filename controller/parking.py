"""Where a free car waits: at home after a dormant time, or wherever it is sent."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from controller.context import Context
from lift_model.signals import NEVER, Park
from lift_model.timers import to_ms

if TYPE_CHECKING:
    from controller.car import Car


class Parking:
    def __init__(self, context: Context, car: "Car") -> None:
        self._context = context
        self._car = car
        self._dormant_s = context.building.control.return_home_after_s
        self._dormant = context.clock.timer(lambda: self._go(car.spec.home))
        self._is_ordered = False
        self.floor: int | None = None
        self.is_active = False
        self._ask_dispatcher: Callable[[], None] = lambda: None
        self.may_move = self._dormant_s is not None

    def follow(self, ask_dispatcher: Callable[[], None]) -> None:
        self._ask_dispatcher, self.may_move = ask_dispatcher, True

    def order(self, park: Park) -> None:
        """A program's choice, which outranks the dispatcher's until the car's next call."""
        if not (self._car.calls or self._car.car_calls):
            self._is_ordered = self.may_move = True
            self._go(park.floor)

    def advise(self, floor: int) -> None:
        car = self._car
        there = floor == self.floor or (floor == car.floor and not car.is_moving)
        if car.is_free and not self._is_ordered and not there:
            self._go(floor)

    def cancel(self) -> None:
        self._dormant.cancel()
        self.is_active = self._is_ordered = False
        if self.floor is not None:
            self._arrive()

    def next_stop(self) -> int | None:
        """Asked whenever the car stands closed with no stop planned."""
        car = self._car
        if car.calls or car.car_calls or not car.rule.in_group:
            return None
        if self.floor is not None:
            if self.floor != car.floor:
                car.indicators.status(car.mode, True)
                return self.floor
            self._arrive()
        if self._dormant_s is None:
            self._ask_dispatcher()
        elif car.floor != car.spec.home and self._dormant.due_ms == NEVER:
            self.is_active = True
            self._dormant.start(self._context.clock.now_ms + to_ms(self._dormant_s))
        return None

    def _go(self, floor: int) -> None:
        self._dormant.cancel()
        self.floor, self.is_active = floor, True
        self._context.decisions.append(self._car.act)

    def _arrive(self) -> None:
        self.floor = None
        self._car.indicators.status(self._car.mode, False)
