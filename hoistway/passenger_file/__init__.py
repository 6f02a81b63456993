"""Reading a passenger file."""

import csv
from pathlib import Path

from lift_model.building import Building
from lift_model.rides import check_ride
from lift_model.text import read_text
from plant_sim.arrival import Arrival


def read_passengers(path: Path, building: Building, seed: int) -> list[Arrival]:
    arrivals = []
    for row in csv.DictReader(read_text(path, 10**9).splitlines()):
        seconds = 0.0
        for part in row["time"].split(":"):
            seconds = 60 * seconds + float(part)
        origin, destination = (building.floors.index(row[end]) for end in ("origin", "destination"))
        size = round(float(row.get("size") or 1) * 1000)
        transfer_ms = round(float(row["transfer_s"]) * 1000) if row.get("transfer_s") else None
        check_ride(building, origin, destination, size)
        arrivals.append(Arrival(round(seconds * 1000), origin, destination, size, transfer_ms))
    return arrivals
