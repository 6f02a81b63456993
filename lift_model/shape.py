"""Whether a signal from outside makes sense in a building. The steps themselves never check."""

from lift_model.building import Building
from lift_model.signals import (
    DOWN,
    NEXT_SENSOR,
    NO_CAR,
    NO_DIRECTION,
    NO_FLOOR,
    UP,
    Alarm,
    CarButton,
    Display,
    HallButton,
    HallLamp,
    Input,
    Keypad,
    KeypadAnswer,
    Lantern,
    Latch,
    Output,
    Park,
)


def fits(signal: Input | Output, building: Building) -> bool:
    """True if every car, floor, button and direction that the signal names exists."""
    cars, floors = range(len(building.cars)), range(building.floors.count)
    if isinstance(signal, HallButton | HallLamp | Keypad | KeypadAnswer):
        if signal.zone not in range(len(building.zones)):
            return False
        zone = building.zones[signal.zone]
        if isinstance(signal, HallButton | HallLamp):
            return signal.direction in (UP, DOWN) and zone.has_button(
                signal.floor, signal.direction
            )
        is_trip = len({signal.floor, signal.destination}.intersection(zone.floors)) == 2
        return is_trip and signal.car in (NO_CAR, *(car.index for car in zone.cars))
    if isinstance(signal, CarButton | Park):
        return signal.car in cars and signal.floor in building.cars[signal.car].floors

    may_lack_floor = isinstance(signal, Alarm | Display | Lantern | Latch)
    allowed: dict[str, range | tuple[int, ...]] = {
        "car": range(NO_CAR, len(cars)) if isinstance(signal, Alarm) else cars,
        "floor": range(NO_FLOOR, len(floors)) if may_lack_floor else floors,
        "target": range(NEXT_SENSOR, len(floors)),
        "reach": range(NO_FLOOR, len(floors) + 1),
        "direction": (UP, DOWN, NO_DIRECTION),
        "arrow": (UP, DOWN, NO_DIRECTION),
        "end": (UP, DOWN),
    }
    fields = (name for name in signal.__struct_fields__ if name in allowed)
    return all(getattr(signal, name) in allowed[name] for name in fields)
