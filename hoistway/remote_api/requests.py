"""Requests, and the inputs that they become. None of those can command a motor."""

from itertools import count
from secrets import randbelow
from typing import Annotated, Any, Literal

import msgspec
from pydantic import Field

from hoistway.remote_api.status import Document, LiftStatus, Reservation
from lift_model import signals as s
from lift_model.building import ZoneSpec
from lift_model.errors import BadInput, suggest
from lift_model.signals import DOWN, UP, Input, Mode
from lift_model.tables import Label, Table, validate
from lift_model.timers import to_ms

MAX_BYTES = 1024
MAX_RESERVE_S = 600
MAX_KEYPAD_CALLS = 200

# Far above the tickets of a real keypad, and unlikely to be those of a run before a restart.
_FIRST_TICKETS = 10**9

_TAKES_NO_HALL_CALL = (Mode.FIRE_RECALL, Mode.OUT_OF_SERVICE, Mode.INDEPENDENT)

Name = Annotated[str, Field(min_length=1, max_length=64)]


class Request(Table):
    id: Name | int | None = None


class Call(Request):
    floor: Label
    direction: Literal["up", "down"] | None = None
    destination: Label | None = None
    zone: int | None = None


class ForCar(Request):
    car: int


class Release(ForCar):
    client: Name


class Reserve(Release):
    seconds: Annotated[float, Field(ge=1, le=MAX_RESERVE_S)] = 60


class HoldDoor(Release):
    on: bool = True


class Send(ForCar):
    floor: Label
    client: Name | None = None


class Desk:
    """Checks each request against the building and its status."""

    def __init__(self, status: LiftStatus) -> None:
        self._building = status.building
        self._status = status
        self._tickets = count(_FIRST_TICKETS + randbelow(_FIRST_TICKETS))
        self._now_ms = 0
        self._commands: dict[str, tuple[type[Request], Any]] = {
            "call": (Call, self._call),
            "send": (Send, self._send),
            "reserve": (Reserve, self._reserve),
            "hold_door": (HoldDoor, self._hold_door),
            "release": (Release, self._release),
            "reset": (ForCar, self._reset),
        }

    def take(self, now_ms: int, command: str, payload: bytes) -> tuple[Input | None, Document]:
        """The input, unless the request is refused, and the reply."""
        self._now_ms = now_ms
        reply: Document = {"command": command[:64], "id": None}
        try:
            given = _parse(payload)
            if isinstance(given.get("id"), int | str):
                reply["id"] = given["id"]
            if command not in self._commands:
                raise BadInput(f"There is no such command. {suggest(command[:64], self._commands)}")
            kind, action = self._commands[command]
            signal = action(validate(kind, given, command))
        except BadInput as error:
            return None, reply | {"ok": False, "error": str(error)}
        ticket = {"ticket": signal.ticket} if isinstance(signal, s.Keypad) else {}
        return signal, reply | {"ok": True} | ticket

    def _call(self, call: Call) -> Input:
        floors = self._building.floors
        floor = floors.index(call.floor, "floor")
        if call.destination is not None and call.direction is None:
            return self._call_to(call, floor, floors.index(call.destination, "destination"))
        if call.destination is not None or call.direction is None:
            raise BadInput("Give either a direction or a destination.")
        direction = UP if call.direction == "up" else DOWN
        zone = self._zone(call, [z for z in self._building.zones if z.has_button(floor, direction)])
        return s.HallButton(zone, floor, direction)

    def _call_to(self, call: Call, floor: int, destination: int) -> Input:
        if destination == floor:
            raise BadInput("The floor and the destination are the same.")
        zone = self._zone(
            call, [z for z in self._building.zones if {floor, destination} <= {*z.floors}]
        )
        if not self._building.has_keypads:
            return s.HallButton(zone, floor, UP if destination > floor else DOWN)
        if len(self._status.keypad_calls()) >= MAX_KEYPAD_CALLS:
            raise BadInput("Too many keypad calls are waiting.")
        return s.Keypad(zone, floor, destination, next(self._tickets))

    def _zone(self, call: Call, serving: list[ZoneSpec]) -> int:
        zone = next((zone for zone in serving if call.zone in (None, zone.index + 1)), None)
        if zone is None:
            raise BadInput(f'No car goes that way from floor "{call.floor}".')
        if all(self._status.mode(car.index) in _TAKES_NO_HALL_CALL for car in zone.cars):
            raise BadInput("No car is in service.")
        return zone.index

    def _send(self, send: Send) -> Input:
        car = self._car(send)
        if send.client is not None or self._holder(car) is not None:
            self._reserved_car(send, send.client)
        floor = self._building.floors.index(send.floor, "floor")
        if floor not in self._building.cars[car].floors:
            raise BadInput(f'Car {send.car} does not serve floor "{send.floor}".')
        if self._status.mode(car) is Mode.FIRE_RECALL:
            raise BadInput(f"Car {send.car} is on fire recall.")
        return s.CarButton(car, floor)

    def _reserve(self, reserve: Reserve) -> Input:
        car, for_ms = self._car(reserve), to_ms(reserve.seconds)
        if self._holder(car) not in (None, reserve.client):
            raise BadInput(f"Car {reserve.car} is reserved by another client.")
        if (mode := self._status.mode(car)) not in (Mode.NORMAL, Mode.RESERVED):
            raise BadInput(f"Car {reserve.car} is not available: its mode is {mode.name.lower()}.")
        self._status.reservations[car] = Reservation(reserve.client, self._now_ms + for_ms)
        return s.Reserve(car, for_ms)

    def _hold_door(self, hold: HoldDoor) -> Input:
        return s.HoldDoor(self._reserved_car(hold, hold.client), hold.on)

    def _release(self, release: Release) -> Input:
        car = self._reserved_car(release, release.client)
        del self._status.reservations[car]
        return s.Reserve(car, 0)

    def _reset(self, reset: ForCar) -> Input:
        return s.Reset(self._car(reset))

    def _car(self, request: ForCar) -> int:
        """Its index."""
        cars = len(self._building.cars)
        if not 1 <= request.car <= cars:
            raise BadInput(f"car is {request.car}, but the cars are 1 to {cars}.")
        return request.car - 1

    def _reserved_car(self, request: ForCar, client: str | None) -> int:
        car = self._car(request)
        if (holder := self._holder(car)) is None:
            raise BadInput(f"Car {request.car} is not reserved; the reservation may have ended.")
        if holder != client:
            raise BadInput(f"Car {request.car} is reserved by another client.")
        return car

    def _holder(self, car: int) -> str | None:
        reservation = self._status.reservations.get(car)
        return reservation.client if reservation and self._now_ms < reservation.until_ms else None


def _parse(payload: bytes) -> Document:
    if len(payload) > MAX_BYTES:
        raise BadInput(f"A request has at most {MAX_BYTES} bytes.")
    try:
        return msgspec.json.decode(payload, type=Document)
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        raise BadInput(f"A request is one JSON object: {error}.") from None
