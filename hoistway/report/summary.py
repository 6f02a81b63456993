"""A run's summary in rows and sentences, the same for the terminal and for the report."""

from typing import Any

Summary = dict[str, Any]
Rows = tuple[list[str], list[list[str]]]
"""The headers, and rows whose first cell names them."""

MEASURE_NAMES = {
    "wait_s": "Wait",
    "iso_wait_s": "Wait until the door opens",
    "ride_s": "Ride",
    "destination_s": "Time to destination",
    "total_s": "Total time",
}


def time_rows(summary: Summary) -> Rows:
    return ["Seconds", "Mean", "95%", "Longest"], [
        [name, *(f"{summary[key][figure]:,.1f}" for figure in ("mean", "p95", "max"))]
        for key, name in MEASURE_NAMES.items()
    ]


def kind_rows(kinds: dict[str, Any]) -> Rows:
    figures = [(key, figure) for key in ("wait_s", "total_s") for figure in ("mean", "max")]
    return ["Kind", "Served", "Mean wait", "Longest wait", "Mean total", "Longest total"], [
        [name, f"{kind['served']:,}", *(f"{kind[key][figure]:,.1f}" for key, figure in figures)]
        for name, kind in kinds.items()
    ]


def car_rows(cars: list[dict[str, Any]]) -> Rows:
    def row(car: dict[str, Any]) -> list[str]:
        states_s = car["general_states_s"]
        return [
            str(car["car"]),
            *(f"{car[key]:,.0f}" for key in ("riders", "starts", "floors_travelled", "distance_m")),
            f"{car['mean_load']:,.2f}",
            f"{car['peak_load']:,g}",
            f"{states_s['idle'] / (sum(states_s.values()) or 1):.0%}",
        ]

    headers = ["Car", "Riders", "Starts", "Floors", "Metres", "Mean load", "Peak load", "Idle"]
    return headers, list(map(row, cars))


def why_saturated(saturation: dict[str, float]) -> str:
    return (
        f"{saturation['arriving_per_5_min']:g} people arrived in each five minutes, and "
        f"the lifts carried {saturation['carried_per_5_min']:g}. The queue grew for as long as "
        "people came, so a mean wait would only measure how long that was."
    )
