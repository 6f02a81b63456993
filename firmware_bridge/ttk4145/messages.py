"""The lab's protocol: messages of four bytes on TCP, of which only the reads are answered."""

import asyncio
import socket
from enum import IntEnum

from lift_model.building import Building
from lift_model.errors import BadInput
from lift_model.signals import DOWN, UP, CarButton, HallButton, Push

SIZE = 4


class Code(IntEnum):
    RELOAD = 0
    MOTOR = 1
    BUTTON_LAMP = 2
    FLOOR_INDICATOR = 3
    DOOR_LAMP = 4
    STOP_LAMP = 5
    READ_BUTTON = 6
    READ_FLOOR = 7
    READ_STOP = 8
    READ_OBSTRUCTION = 9


HALL_UP, HALL_DOWN, CAB = range(3)
KIND_OF_DIRECTION = {UP: HALL_UP, DOWN: HALL_DOWN}
DIRECTION_OF_KIND = {HALL_UP: UP, HALL_DOWN: DOWN}

Button = tuple[int, int]
"""A kind and a floor."""


def message(code: Code, first: int = 0, second: int = 0, third: int = 0) -> bytes:
    """The motor's -1 goes as 255."""
    return bytes((code, first % 256, second, third))


def buttons_of(building: Building, car: int) -> list[Button]:
    """The buttons on one lift's panel."""
    zone = building.zones[building.cars[car].zone]
    return [(CAB, floor) for floor in zone.floors] + [
        (kind, floor)
        for kind, direction in DIRECTION_OF_KIND.items()
        for floor in zone.floors
        if zone.has_button(floor, direction)
    ]


def press_of(button: Button, push: Push) -> HallButton | CarButton:
    kind, floor = button
    if kind == CAB:
        return CarButton(0, floor, push)
    return HallButton(0, floor, DIRECTION_OF_KIND[kind], push)


def check_building(building: Building) -> None:
    if building.has_keypads:
        raise BadInput(
            f"{building.source} has destination keypads, but a TTK4145 lift has only up and down "
            "buttons. Choose another dispatcher."
        )


def acknowledge_now(transport: asyncio.BaseTransport) -> None:
    """A peer that leaves Nagle's algorithm on holds its next message until we acknowledge.

    Linux would wait 40 ms to do so, and forgets this setting as it goes.
    """
    if (option := getattr(socket, "TCP_QUICKACK", None)) and not transport.is_closing():
        transport.get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, option, 1)
