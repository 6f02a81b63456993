"""Which part of the building a link carries: all of it, or with several links, one car each."""

import logging
from collections.abc import Iterable, Sequence
from typing import Any, Generic, TypeVar

from msgspec.structs import replace

from firmware_bridge.link import Link
from firmware_bridge.session import Heard, Said
from firmware_bridge.urls import LinkUrl
from lift_model.building import Building, CarSpec
from lift_model.errors import BadInput
from lift_model.shape import fits
from lift_model.signals import NO_CAR, Input, Output
from lift_model.wording import counted

MAX_COMPLAINTS = 10

Routed = TypeVar("Routed", bound=Input | Output)

log = logging.getLogger(__name__)


class Share:
    """Some of the building's cars. On a link that carries just one, it and its zone are 0."""

    def __init__(self, building: Building, cars: Sequence[CarSpec]) -> None:
        self.building = building
        self.cars = cars
        self._alone = cars[0] if len(cars) < len(building.cars) else None

    def to_link(self, signals: Iterable[Routed]) -> list[Routed]:
        if not (car := self._alone):
            return list(signals)
        renumbered = (_renumber(signal, (car.index, car.zone), (0, 0)) for signal in signals)
        return [signal for signal in renumbered if signal]

    def from_link(self, signal: Routed) -> Routed | None:
        """None if it names something that this share does not have."""
        car = self._alone
        ours = _renumber(signal, (0, 0), (car.index, car.zone)) if car else signal
        return ours if ours and fits(ours, self.building) else None


def share_out(building: Building, urls: Sequence[LinkUrl]) -> list[Share]:
    cars = building.cars
    if len(urls) == len(cars):
        return [Share(building, [car]) for car in cars]
    if len(urls) == 1 and urls[0].scheme != "ttk4145":
        return [Share(building, cars)]
    raise BadInput(
        f"{building.source} has cars.count = {len(cars)}, but --link is given "
        f"{counted(len(urls), 'time')}. Give one link for each car, "
        f"or add --set cars.count={len(urls)}."
    )


class Route(Generic[Heard, Said]):
    """A link, in the building's own numbers."""

    def __init__(self, link: Link[Heard, Said], share: Share) -> None:
        self.link = link
        self.share = share
        self._complaints = 0

    def receive(self) -> list[Heard]:
        heard = []
        for signal in self.link.receive():
            if ours := self.share.from_link(signal):
                heard.append(ours)
            elif self._complaints < MAX_COMPLAINTS:
                self._complaints += 1
                log.warning("%s: ignored %s, which the building lacks", self.link.name, signal)
        return heard

    def send(self, signals: Sequence[Said]) -> None:
        self.link.send(self.share.to_link(signals))


def _renumber(signal: Routed, old: tuple[int, int], new: tuple[int, int]) -> Routed | None:
    """From one car and zone to another, or None for a signal of any other car or zone."""
    fields: Any = signal
    if hasattr(signal, "zone"):  # a keypad's answer names a car, but for people to read
        return replace(signal, zone=new[1]) if fields.zone == old[1] else None
    if getattr(signal, "car", NO_CAR) != NO_CAR:
        return replace(signal, car=new[0]) if fields.car == old[0] else None
    return signal
