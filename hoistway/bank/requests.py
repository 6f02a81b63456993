"""The request list: every lit button and keypad request, whichever dispatcher is in charge."""

from operator import attrgetter

from msgspec import Struct

from controller.calls import Call
from controller.group import Controller
from lift_model.signals import DIRECTION_NAMES, DOWN, UP


class Request(Struct, frozen=True):
    """`on_car` is the car that it was pressed in, if any; `pulled_by` the car that has taken it."""

    creation_time_s: float
    floor: str
    floor_z: float
    direction: str
    zone: int
    on_car: int | None
    pulled_by: int | None


def current_requests(controller: Controller) -> list[Request]:
    """Oldest first."""
    floors = controller.building.floors
    pulled_by = {call: car.index + 1 for car in controller.cars for call in car.calls}

    def request(call: Call, direction: int, zone: int, on_car: int | None) -> Request:
        return Request(
            creation_time_s=call.since_ms / 1000,
            floor=floors.labels[call.floor],
            floor_z=floors.levels_m[call.floor],
            direction=DIRECTION_NAMES[direction],
            zone=zone + 1,
            on_car=on_car,
            pulled_by=pulled_by.get(call),
        )

    requests = [
        request(call, call.direction, zone.spec.index, None)
        for zone in controller.zones
        for call in zone.hall_calls.oldest_first()
    ]
    for car in controller.cars:
        for floor, call in car.car_calls.items():
            way = UP if floor > car.floor else DOWN if floor < car.floor else car.direction
            requests.append(request(call, way, car.spec.zone, car.index + 1))
    return sorted(requests, key=attrgetter("creation_time_s"))
