"""Drawing passengers from a building's `[traffic]` section."""

from collections.abc import Iterator
from itertools import accumulate
from math import ceil
from operator import attrgetter
from random import Random

from lift_model.building import Building
from lift_model.errors import BadInput
from lift_model.flows import Flow, flows
from lift_model.signals import LOAD_UNIT
from lift_model.timers import to_ms
from lift_model.traffic import Kind, Traffic
from plant_sim.arrival import MAX_PASSENGERS, Arrival

Party = tuple[int, tuple[int, int]]
"""When some people come to a landing together, and their origin and destination."""


def generate(building: Building, seed: int) -> list[Arrival]:
    """Passengers in order of arrival. The cars and their control have no say in who comes."""
    traffic, expected = building.traffic or Traffic(), flows(building)
    _check_count(building, sum(sum(flow.people.values()) for flow in expected))
    random = Random(f"traffic {seed}")  # a number would make -1 and 1 the same seed
    shares = traffic.group_shares
    sizes = range(1, len(shares) + 1)
    mean_size = sum(size * share for size, share in zip(sizes, shares, strict=True)) / sum(shares)
    parties = [
        party
        for flow in expected
        for party in (_by_chance if flow.is_steady else _counted)(flow, mean_size, random)
    ]
    group_sizes = random.choices(sizes, shares, k=len(parties))
    _check_count(building, sum(group_sizes))
    kinds = iter(_draw_kinds(traffic.kinds or {"": Kind(share=1)}, sum(group_sizes), random))
    arrivals = [
        Arrival(time_ms, origin, destination, *next(kinds))
        for (time_ms, (origin, destination)), size in zip(parties, group_sizes, strict=True)
        for _ in range(size)
    ]
    arrivals.sort(key=attrgetter("time_ms"))
    return arrivals


def describe_kind(name: str, kind: Kind) -> tuple[int, int | None, str]:
    """The `size`, `transfer_ms` and `kind` of an Arrival."""
    transfer_ms = None if kind.transfer_s is None else to_ms(kind.transfer_s)
    return round((kind.size or 1) * LOAD_UNIT), transfer_ms, name


def _by_chance(flow: Flow, group_size: float, random: Random) -> Iterator[Party]:
    """A Poisson stream."""
    per_ms = sum(flow.people.values()) / group_size / (flow.end_ms - flow.start_ms)
    times_ms, time_ms = [], float(flow.start_ms)
    while per_ms and (time_ms := time_ms + random.expovariate(per_ms)) < flow.end_ms:
        times_ms.append(int(time_ms))
    rides = random.choices(list(flow.people), list(flow.people.values()), k=len(times_ms))
    return zip(times_ms, rides, strict=True)


def _counted(flow: Flow, group_size: float, random: Random) -> Iterator[Party]:
    """Each ride gets its expected count, rounded up or down by chance, at random times."""
    offset, drawn = random.random(), 0
    for ride, people_so_far in zip(flow.people, accumulate(flow.people.values()), strict=True):
        while drawn < ceil(people_so_far / group_size - offset):
            drawn += 1
            if flow.peak_ms is None:
                yield int(random.uniform(flow.start_ms, flow.end_ms)), ride
            else:
                yield int(random.triangular(flow.start_ms, flow.end_ms, flow.peak_ms)), ride


def _draw_kinds(
    kinds: dict[str, Kind], count: int, random: Random
) -> list[tuple[int, int | None, str]]:
    described = [describe_kind(name, kind) for name, kind in kinds.items()]
    return random.choices(described, [kind.share for kind in kinds.values()], k=count)


def _check_count(building: Building, people: float) -> None:
    if people > MAX_PASSENGERS:
        raise BadInput(
            f"{building.source}: traffic comes to {people:,.0f} passengers, "
            f"and the limit is {MAX_PASSENGERS:,}."
        )
