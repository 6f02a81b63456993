"""Each hall call goes to the car that would reach it soonest."""

from collections.abc import Sequence

from controller.calls import Call
from controller.dispatch.base import CarView, Dispatcher

HYSTERESIS_S = 20.0


class Eta(Dispatcher):
    def assign(
        self, now_ms: int, cars: Sequence[CarView], hall_calls: Sequence[Call]
    ) -> list[list[Call]]:
        plans = [list(car.car_calls.values()) for car in cars]
        for call in hall_calls:
            bids = [
                (self._arrival_s(car, plans[place], call), place)
                for place, car in enumerate(cars)
                if car.accepts(call) and not car.is_full
            ]
            if bids:
                plans[min(bids)[1]].append(call)
        return plans

    def _arrival_s(self, car: CarView, plan: list[Call], call: Call) -> float:
        doors, way = self.building.doors, car.direction
        time_s = car.spec.run_s(car.reach, call.floor)
        if way and plan and (call.direction != way or (call.floor - car.reach) * way < 0):
            turn = max([car.reach * way, *(each.floor * way for each in plan)]) * way
            time_s = car.spec.run_s(car.reach, turn) + car.spec.run_s(turn, call.floor)
        time_s += len(plan) * (doors.open_s + doors.dwell_s + doors.close_s)
        return time_s - (HYSTERESIS_S if call.car == car.index else 0)
