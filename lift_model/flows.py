"""What a `[traffic]` section comes to: how many people go from where to where, and when."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeVar

from lift_model.errors import BadInput
from lift_model.rides import check_ride, room_by_floor
from lift_model.signals import LOAD_UNIT
from lift_model.templates import RUN_MINUTES, TEMPLATES
from lift_model.traffic import Traffic, Trips, Users

if TYPE_CHECKING:
    from lift_model.building import Building

ENTRANCE, OWN_FLOOR, OTHER_FLOOR = "entrance", "own floor", "other floor"
DEFAULT_MIX = (40, 40, 20)

Rides = dict[tuple[int, int], float]
Key = TypeVar("Key")


@dataclass(frozen=True, slots=True)
class Flow:
    """The people expected on each ride in a span. A steady flow's count is left to chance."""

    people: Rides
    start_ms: int
    end_ms: int
    peak_ms: int | None = None
    is_steady: bool = False


def flows(building: "Building") -> list[Flow]:
    """The building's traffic, checked against its floors and cars. Empty if it sets no demand."""
    traffic = building.traffic or Traffic()
    entrance_shares(building)
    found = [_steady(building, traffic)] if traffic.is_steady else list(_habits(building, traffic))
    _check_rides(building, traffic, {ride for flow in found for ride in flow.people})
    return found


def entrance_shares(building: "Building") -> dict[int, float]:
    given = building.traffic.entrance_shares if building.traffic else None
    if not given:
        return _scaled(dict.fromkeys(building.entrances, 1.0), 1)
    shares = {building.floors.index(at, "traffic.entrance_shares"): n for at, n in given.items()}
    for floor in shares.keys() - building.entrances:
        label = building.floors.labels[floor]
        raise BadInput(
            f'traffic.entrance_shares has "{label}", which is not in building.entrances.'
        )
    return _scaled(shares, 1)


def occupants(building: "Building") -> dict[int, float]:
    """The people on each floor who need a lift to reach it; alike on all if none are given."""
    population = building.population or [1.0] * building.floors.count
    return {
        f: people for f, people in enumerate(population) if people and f not in building.entrances
    }


def population(building: "Building") -> float:
    """The people of whom a demand is a percentage."""
    if building.population is None or not occupants(building):
        raise BadInput(
            "a template or a demand in percent needs building.population, "
            "with people on a floor that is not an entrance."
        )
    return sum(occupants(building).values())


def _steady(building: "Building", traffic: Traffic) -> Flow:
    minutes, percent = traffic.minutes, traffic.demand_percent
    mix = tuple(traffic.mix.model_dump().values()) if traffic.mix else DEFAULT_MIX
    if traffic.template:
        template = TEMPLATES[traffic.template]
        minutes, percent, mix = RUN_MINUTES, percent or template.demand_percent, template.mix
    per_hour = 12 * population(building) * percent / 100 if percent else traffic.per_hour or 0
    people = _scaled(_mixed(building, *mix), per_hour * minutes / 60)
    if not people:
        raise BadInput("traffic has nowhere to go: check traffic.mix and building.population.")
    end_ms = traffic.start_ms + round(minutes * 60_000)
    return Flow(people, traffic.start_ms, end_ms, is_steady=True)


def _mixed(building: "Building", incoming: float, outgoing: float, interfloor: float) -> Rides:
    homes, entrances = occupants(building), entrance_shares(building)
    inward = {(e, f): share * n for e, share in entrances.items() for f, n in homes.items()}
    outward = {(f, e): weight for (e, f), weight in inward.items()}
    # Nobody changes lifts, so travel between floors stays within a zone.
    between = {
        (origin, floor): people * homes[floor]
        for origin, people in homes.items()
        for floor in sorted(room_by_floor(building, origin).keys() & homes)
    }
    return _scaled(inward, incoming) | _scaled(outward, outgoing) | _scaled(between, interfloor)


def _habits(building: "Building", traffic: Traffic) -> Iterator[Flow]:
    for name, users in traffic.users.items():
        for number, trips in enumerate(users.trips, 1):
            rides = _rides(building, users, trips, f"traffic.users.{name}", number)
            whole_ms = sum(end - start for start, end in trips.spans_ms)
            for start_ms, end_ms in trips.spans_ms:
                count = sum(rides.values()) * (end_ms - start_ms) / whole_ms
                yield Flow(_scaled(rides, count), start_ms, end_ms, trips.peak_ms)


def _rides(building: "Building", users: Users, trips: Trips, key: str, number: int) -> Rides:
    rides: Counter[tuple[int, int]] = Counter()
    for label, people in users.people.items():
        own = building.floors.index(label, f"{key}.people")
        origins = _places(building, trips.origin, own, f"{key}.trips[{number}].from")
        destinations = _places(building, trips.destination, own, f"{key}.trips[{number}].to")
        rides.update(
            {
                (origin, destination): people * trips.each * from_share * to_share
                for origin, from_share in origins.items()
                for destination, to_share in destinations.items()
                if origin != destination  # whoever works on the entrance floor walks in
            }
        )
    return dict(rides)


def _places(building: "Building", place: str, own: int, key: str) -> dict[int, float]:
    """The floors that a `from` or `to` stands for, each with its share."""
    if place == ENTRANCE:
        return entrance_shares(building)
    if place == OWN_FLOOR:
        return {own: 1.0}
    if place == OTHER_FLOOR:
        served = room_by_floor(building, own)
        return _scaled({f: n for f, n in occupants(building).items() if f in served}, 1)
    try:
        return {building.floors.index(place, key): 1.0}
    except BadInput as error:
        raise BadInput(f'{error} Or say "{ENTRANCE}", "{OWN_FLOOR}" or "{OTHER_FLOOR}".') from None


def _check_rides(building: "Building", traffic: Traffic, rides: set[tuple[int, int]]) -> None:
    sizes = {f"traffic.kinds.{name}": kind.size or 1 for name, kind in traffic.kinds.items()}
    key, size = max(sizes.items(), key=lambda entry: entry[1], default=("traffic", 1))
    load = round(size * LOAD_UNIT)
    room = [room_by_floor(building, floor) for floor in range(building.floors.count)]
    if refused := [(here, there) for here, there in rides if room[here].get(there, 0) < load]:
        origin, destination = min(refused)
        try:
            check_ride(building, origin, destination, load)
        except BadInput as error:
            raise BadInput(
                f"{key if destination in room[origin] else 'traffic'}: {error}"
            ) from None


def _scaled(weights: dict[Key, float], total: float) -> dict[Key, float]:
    whole = sum(weights.values())
    return {key: total * weight / whole for key, weight in weights.items() if weight and total}
