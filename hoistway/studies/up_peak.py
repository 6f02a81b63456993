"""The exact mean round trip of an up-peak, for any heights, populations and entrances."""

from dataclasses import dataclass
from itertools import accumulate
from math import comb, floor

from lift_model.building import CarSpec
from lift_model.sections import Doors

Shares = dict[int, float]
"""Floors from the bottom up, each with the chance that it is one passenger's."""


@dataclass(frozen=True)
class UpPeak:
    """Like cars that fill at the entrances, empty at the floors above, and come straight back."""

    car: CarSpec
    doors: Doors
    transfer_s: float
    entrances: Shares
    destinations: Shares


def detailed(peak: UpPeak, load: float) -> dict[str, float]:
    """A load between two whole numbers stands for trips with the one and with the other."""
    fewer, part = _for_whole_load(peak, floor(load)), load % 1
    more = _for_whole_load(peak, floor(load) + 1) if part else fewer
    return {key: fewer[key] + part * (more[key] - fewer[key]) for key in fewer}


def _for_whole_load(peak: UpPeak, people: int) -> dict[str, float]:
    """The exact mean over every way in which this many people can choose their floors."""
    car, ends = peak.car, (peak.entrances, peak.destinations)
    first_in, last_in = _lowest(peak.entrances, people), _highest(peak.entrances, people)
    first_out, last_out = _lowest(peak.destinations, people), _highest(peak.destinations, people)
    flying_s = (
        sum(_hops_s(car, shares, people) for shares in ends)
        + _run_s(car, last_in, first_out)
        + _run_s(car, last_out, first_in)
        + sum(drive.turn_s for drive in car.drive.values())
    )
    standing_s = sum(_standing_s(peak, share, people) for end in ends for share in end.values())
    return {
        "stops": sum(1 - (1 - share) ** people for share in peak.destinations.values()),
        "highest_floor": sum(at * chance for at, chance in last_out.items()) - min(peak.entrances),
        "flying_s": flying_s,
        "standing_s": standing_s,
        "rtt_s": flying_s + standing_s,
    }


def _highest(shares: Shares, people: int) -> Shares:
    """The chance that each floor is the last of those chosen."""
    so_far = zip(shares.items(), accumulate(shares.values()), strict=True)
    return {at: within**people - (within - share) ** people for (at, share), within in so_far}


def _lowest(shares: Shares, people: int) -> Shares:
    return _highest(dict(reversed(shares.items())), people)


def _run_s(car: CarSpec, origins: Shares, destinations: Shares) -> float:
    return sum(
        from_chance * to_chance * car.run_s(origin, destination)
        for origin, from_chance in origins.items()
        for destination, to_chance in destinations.items()
    )


def _hops_s(car: CarSpec, shares: Shares, people: int) -> float:
    """A car runs from one floor straight to another if both are chosen and none between them."""
    total_s, floors = 0.0, list(shares.items())
    for position, (origin, here) in enumerate(floors):
        outside = 1.0
        for destination, there in floors[position + 1 :]:
            either_missed = (outside - here) ** people + (outside - there) ** people
            chance = outside**people - either_missed + (outside - here - there) ** people
            total_s += chance * car.run_s(origin, destination)
            outside -= there
    return total_s


def _standing_s(peak: UpPeak, share: float, people: int) -> float:
    """The mean time with the doors unlocked at one floor, over how many get in or out there."""
    doors, total_s = peak.doors, 0.0
    for count in range(1, people + 1):
        chance = comb(people, count) * share**count * (1 - share) ** (people - count)
        transfers_s = peak.transfer_s * (1 + (count - 1) / doors.simultaneous_transfers)
        total_s += chance * (doors.open_s + max(doors.dwell_s, transfers_s) + doors.close_s)
    return total_s
