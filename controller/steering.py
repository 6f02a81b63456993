"""What a car does away from a landing: choose where to stop, or find out where it is."""

from typing import TYPE_CHECKING

from controller.door import CLOSED, LOCKED
from controller.motion import AT_REST
from lift_model.signals import DOWN, NEXT_SENSOR, UP

if TYPE_CHECKING:
    from controller.car import Car


def steer(car: "Car") -> None:
    motion, sensed = car.motion, car.sensed
    if motion.direction:
        if car.rule.moves and motion.target >= 0:
            motion.aim(_next_stop(car))
    elif sensed.phase is not AT_REST:
        return
    elif car.door.state is not CLOSED:
        car.door.close_if_ready()
    elif sensed.door is not LOCKED:
        if not sensed.blocked:  # away from a landing, it could not reopen
            car.door.close()
    elif car.rule.moves:
        _find_floor(car)


def _next_stop(car: "Car") -> int:
    """With nothing planned, the car stops as soon as it can, unless it is on its way to park."""
    stop = car.plan.next_stop()
    if stop is not None:
        return stop
    stop, parking = _first_served(car, car.motion.reach), car.parking.floor
    return parking if parking is not None and (parking - stop) * car.direction > 0 else stop


def _find_floor(car: "Car") -> None:
    """Creep to a sensor. From one that is doubted, or has no landing, run to the next landing."""
    sensed, floors = car.sensed, car.spec.floors
    if not sensed.at_floor or car.motion.unconfirmed:
        car.turn(UP if DOWN in sensed.limits else DOWN)
        car.motion.start(car.direction, NEXT_SENSOR)
        return
    is_within = floors[0] < sensed.floor < floors[-1]
    inwards = UP if sensed.floor <= floors[0] else DOWN
    car.turn(car.direction if is_within and car.direction else inwards)
    car.motion.start(car.direction, _first_served(car, sensed.floor + car.direction))


def _first_served(car: "Car", floor: int) -> int:
    in_order = car.spec.floors[:: car.direction]
    return next((each for each in in_order if (each - floor) * car.direction >= 0), in_order[-1])
