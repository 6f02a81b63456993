"""A car as a query sees it: which way it is bound, and where it can still stop."""

from collections.abc import Collection, Sequence
from functools import lru_cache

from controller.calls import Call
from controller.dispatch.base import CarView
from lift_model.building import CarSpec
from lift_model.signals import DOWN, NO_DIRECTION, UP


class Puller:
    """`heading` is the way that it must go on from `reach`, if it must.

    It `is_bound` to take only requests in that direction once it has a car call or has just
    answered a hall call. `held` is the request that it pulled before, and that is also `kept`,
    whatever WHERE says now, while the car is on its way there or has arrived.
    """

    heading: int

    def __init__(self, spec: CarSpec) -> None:
        self.levels_m = spec.levels_m
        self._distances_m = _distances_m(spec.levels_m)
        self._seen: Sequence[object] = ()

    def look(self, now_ms: int, car: CarView) -> bool:
        """Say whether anything has changed, apart from the time and the load."""
        self.now_ms = now_ms
        floor, reach, is_moving, heading = car.floor, car.reach, car.is_moving, car.direction
        kept = car.calls[0] if car.calls else None
        seen = [floor, reach, is_moving, heading, kept, car.answered, car.motion.origin]
        seen += car.car_calls.values()
        if seen == self._seen:
            return False
        self._seen, self.car, self.held = seen, car, kept
        self.floor, self.reach, self.is_moving = floor, reach, is_moving
        self.distances_m = self._distances_m[floor]
        if kept and ((kept.floor - reach) * heading < 0 if is_moving else kept.floor != floor):
            kept = None
        self.kept = kept
        if car.answered:
            self.is_bound, self.heading = True, heading
        elif car.car_calls:
            self.is_bound, self.heading = True, self._way_of_riders(heading)
        else:
            self.is_bound, self.heading = False, heading if kept and is_moving else NO_DIRECTION
        return True

    def _way_of_riders(self, direction: int) -> int:
        """Onward while any car call lies ahead, and otherwise towards the oldest."""
        for floor in self.car.car_calls:
            if direction and (floor - self.reach) * direction >= 0:
                return direction
        return self.way_to(next(iter(self.car.car_calls)))

    def may_take(self, call: Call) -> bool:
        """Whatever the query, a car that has closed with riders leaves before it opens again."""
        has_shut_here = call.floor == self.floor != self.reach and not self.is_moving
        return not has_shut_here and self.car.accepts(call)

    def way_to(self, floor: int) -> int:
        """The direction of one of its own car calls."""
        here = self.reach if self.is_moving else self.floor
        return UP if floor > here else DOWN if floor < here else self.car.direction

    def can_stop(self, z_m: float, direction: float) -> bool:
        heading = self.heading
        if self.is_bound and direction * heading < 0:
            return False
        return not heading or (z_m - self.levels_m[self.reach]) * heading >= 0

    def stoppable(self, calls: Collection[Call]) -> list[Call]:
        """`can_stop` for many requests at once, which is most of a busy bank's work."""
        reach, heading = self.reach, self.heading
        if not heading:
            return [*calls]
        shunned = -heading if self.is_bound else None
        if heading == UP:
            return [call for call in calls if call.floor >= reach and call.direction != shunned]
        return [call for call in calls if call.floor <= reach and call.direction != shunned]

    def last_floor(self) -> int:
        return self.car.motion.origin if self.is_moving else self.floor

    def next_floor(self) -> int:
        if self.held is not None:
            return self.held.floor
        return self.reach if self.is_moving else self.floor


@lru_cache(maxsize=1)
def _distances_m(levels_m: tuple[float, ...]) -> list[list[float]]:
    """Rounded, so that two floors up and two floors down are a tie whatever their height."""
    return [[round(abs(there - here), 6) for there in levels_m] for here in levels_m]
