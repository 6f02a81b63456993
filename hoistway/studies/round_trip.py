"""The up-peak round trip by calculation: the classical formula, wherever it holds."""

from math import ceil, floor, isclose

from hoistway.buildings import as_building
from hoistway.studies import Study
from hoistway.studies.designs import BuildingOrName
from hoistway.studies.up_peak import Shares, UpPeak, detailed
from lift_model.building import Building, ZoneSpec
from lift_model.errors import BadInput
from lift_model.flight import flight
from lift_model.flows import entrance_shares, occupants
from lift_model.rides import check_capacity_is_people
from lift_model.signals import DOWN, LOAD_UNIT, UP
from lift_model.traffic import Kind

USUAL_LOAD_FACTOR = 0.8
MAX_LOAD = 500
PLOTTED_LOADS = 12


def rtt(building: BuildingOrName, load: float | None = None, zone: int | None = None) -> Study:
    """Round trip, interval and handling capacity for `load` people a trip; 80% full by default."""
    building = as_building(building)
    group = _choose_zone(building, zone)
    size, transfer_s = _mean_traveler(building)
    peak = _up_peak(building, group, transfer_s)
    most = min(peak.car.capacity / LOAD_UNIT / size, MAX_LOAD)
    load = max(1.0, USUAL_LOAD_FACTOR * most) if load is None else load
    if not 1 <= load <= max(1, most):
        raise BadInput(f"The load is {load:g}, but a trip carries from 1 to {most:g} passengers.")
    departures = _departures_from_formula(building, peak)
    people = sum(occupants(building)[at] for at in peak.destinations) if building.population else 0

    def carrying(load: float) -> dict[str, float]:
        steps = detailed(peak, load) if departures else _classical(building, peak, load)
        interval_s = steps["rtt_s"] / len(group.cars)
        return {"load": load, **steps, "interval_s": interval_s, "hc5": 300 * load / interval_s}

    found = carrying(load)
    whole_loads = range(max(1, floor(most)), 0, -ceil(most / PLOTTED_LOADS))
    return {
        "study": "rtt",
        "building": building.name,
        "method": "detailed" if departures else "classical",
        "departures_from_formula": departures,
        "cars": len(group.cars),
        "floors_served": len(peak.destinations),
        **found,
        "hc5_percent": 100 * found["hc5"] / people if people else None,
        "detailed_rtt_s": detailed(peak, load)["rtt_s"],
        "most_load": most,
        "by_load": [
            {key: row[key] for key in ("load", "rtt_s", "interval_s", "hc5")}
            for row in map(carrying, reversed(whole_loads))
        ],
    }


def _choose_zone(building: Building, number: int | None) -> ZoneSpec:
    zones = building.zones
    if number is None and len(zones) == 1:
        return zones[0]
    if number is None or not 1 <= number <= len(zones):
        choices = "; ".join(
            f"{zone.index + 1} is cars {', '.join(str(car.index + 1) for car in zone.cars)}"
            for zone in zones
        )
        raise BadInput(f"{building.source}: a round trip is for one zone. With --zone, {choices}.")
    return zones[number - 1]


def _mean_traveler(building: Building) -> tuple[float, float]:
    """Size and transfer time, over the kinds of traveler."""
    traffic, usual_s = building.traffic, building.doors.transfer_s
    if not (traffic and traffic.gives_sizes):
        check_capacity_is_people(building)
    kinds = list(traffic.kinds.values()) if traffic and traffic.kinds else [Kind(share=1)]
    whole = sum(kind.share for kind in kinds)
    return (
        sum(kind.share * (kind.size or 1) for kind in kinds) / whole,
        sum(k.share * (usual_s if k.transfer_s is None else k.transfer_s) for k in kinds) / whole,
    )


def _up_peak(building: Building, zone: ZoneSpec, transfer_s: float) -> UpPeak:
    def refuse(cause: str, way_out: str = "") -> BadInput:
        return BadInput(
            f"{building.source}: a round trip cannot be calculated, because {cause}. {way_out}"
            "To simulate the up-peak instead, run: "
            f"hoistway compare {building.source} --template iso-office-up-peak --sweep"
        )

    car = zone.cars[0]
    if any((other.capacity, other.drive) != (car.capacity, car.drive) for other in zone.cars):
        raise refuse("the cars differ in capacity or motion")
    entrances = {at: share for at, share in entrance_shares(building).items() if at in zone.floors}
    destinations = {
        at: people
        for at, people in occupants(building).items()
        if any(building.zone_between(entrance, at) is zone for entrance in entrances)
    }
    if not destinations:
        raise refuse("these cars take nobody from an entrance to an occupied floor")
    if min(destinations) < max(entrances):
        raise refuse(
            f"floor {building.floors.labels[min(destinations)]} is below an entrance, "
            "and the method has everyone going up",
            "To leave that floor out, give it no people in building.population. ",
        )
    return UpPeak(car, building.doors, transfer_s, _shares(entrances), _shares(destinations))


def _shares(weights: dict[int, float]) -> Shares:
    whole = sum(weights.values())
    return {at: weights[at] / whole for at in sorted(weights)}


def _departures_from_formula(building: Building, peak: UpPeak) -> list[str]:
    lowest, highest = min(peak.entrances), max(peak.destinations)
    gaps_m, shares = building.floors.gaps_m[lowest:highest], peak.destinations.values()
    departures = {
        "several entrances": len(peak.entrances) > 1,
        "unequal floor heights": not isclose(min(gaps_m), max(gaps_m)),
        "unequal populations": not isclose(min(shares), max(shares)),
        "an express zone or empty floors": len(shares) + len(peak.entrances) <= highest - lowest,
        "other motion going down": peak.car.drive[UP] != peak.car.drive[DOWN],
        "a delay for turning": peak.car.drive[UP].turn_s > 0,
    }
    return [name for name, applies in departures.items() if applies]


def _classical(building: Building, peak: UpPeak, load: float) -> dict[str, float]:
    drive, doors, floors = peak.car.drive[UP], peak.doors, len(peak.destinations)
    height_m = building.floors.gaps_m[min(peak.entrances)]
    stops = floors * (1 - (1 - 1 / floors) ** load)
    highest = floors - sum((below / floors) ** load for below in range(1, floors))
    transit_s, flight_s = height_m / drive.speed_m_s, flight(drive, height_m).duration_s
    stop_s = flight_s + drive.start_delay_s + doors.open_s + doors.close_s - transit_s
    transfer_s = peak.transfer_s / doors.simultaneous_transfers
    return {
        "stops": stops,
        "highest_floor": highest,
        "floor_transit_s": transit_s,
        "flight_s": flight_s,
        "stop_s": stop_s,
        "transfer_s": transfer_s,
        "rtt_s": 2 * highest * transit_s + (stops + 1) * stop_s + 2 * load * transfer_s,
    }
