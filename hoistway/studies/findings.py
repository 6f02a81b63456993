"""A study in tables and sentences, the same for the terminal and for the report."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from hoistway.studies import Series, Study

TITLES = {
    "iso_wait_s": "ISO wait, s",
    "destination_s": "To destination, s",
    "worst_5_min_s": "Worst 5 min, s",
    "floors_travelled": "Floors run",
}
RTT_STEPS = {
    "cars": "Cars",
    "floors_served": "Floors served above the entrance, N",
    "load": "Passengers a trip, P",
    "stops": "Probable stops, S",
    "highest_floor": "Highest reversal floor, H",
    "floor_transit_s": "One floor at full speed, tv (s)",
    "flight_s": "One-floor flight, tf (s)",
    "stop_s": "Time lost in a stop, ts (s)",
    "transfer_s": "Transfer time, tp (s)",
    "flying_s": "Running (s)",
    "standing_s": "Doors and transfers (s)",
    "rtt_s": "Round trip (s)",
    "interval_s": "Interval (s)",
    "hc5": "Handling capacity (people in 5 min)",
    "hc5_percent": "Handling capacity (% of population)",
}


class Grid(NamedTuple):
    """A table whose first column names the row."""

    title: str
    header: list[str]
    rows: list[list[str]]


Finding = Grid | str


def findings(study: Study) -> list[Finding]:
    tell: dict[str, Callable[[Study], Iterator[Finding]]] = {
        "compare": _comparison,
        "sweep": _sweep,
        "size": _sizing,
        "rtt": _round_trip,
    }
    return list(tell[study["study"]](study))


def failed_checks(study: Study) -> list[str]:
    """What went wrong in the runs themselves, which no mean excuses."""
    return [
        f"{design['name']}: {runs['violations']} violations and {runs['undelivered']} undelivered."
        for design in study.get("options", []) + study.get("tried", [])
        for runs in design.get("points", [design])
        if runs["violations"] or runs["undelivered"]
    ]


def _comparison(study: Study) -> Iterator[Finding]:
    rows = [[each["name"], *_means(each)] for each in study["options"]]
    yield Grid(
        f"{study['building']}, {study['traffic']}: {_basis(study)}", ["", *TITLES.values()], rows
    )
    rows = [[each["name"], *_changes(each)] for each in study["differences"]]
    yield Grid(f"Against {study['options'][0]['name']}, run by run", ["", *TITLES.values()], rows)
    yield from (_verdict(each) for each in study["differences"])
    yield from (
        f"{each['name']} is saturated in {each['saturated_runs']} of {each['runs']} runs: "
        "there the queue only grew, so the waits depend on how long the run was."
        for each in study["options"]
        if each["saturated_runs"]
    )


def _verdict(difference: dict[str, Any]) -> str:
    name, against, wait = difference["name"], difference["against"], difference["iso_wait_s"]
    if difference["saturated"]:
        return f"{name} cannot be compared with {against}: a saturated system has no mean wait."
    change = f"{abs(wait['mean']):.1f} s {'less' if wait['mean'] < 0 else 'more'}"
    if wait["low"] is None:
        return f"{name}: these passengers wait {change} than with {against}. Others may not."
    bounds = f"95% interval {wait['low']:+.1f} to {wait['high']:+.1f} s"
    if wait["significant"]:
        return f"{name}: people wait {change} than with {against} ({bounds})."
    return f"{name}: the difference in wait from {against} is not significant ({bounds})."


def _sweep(study: Study) -> Iterator[Finding]:
    yield f"{study['building']}, {study['traffic']}: {_basis(study)}."
    for design in study["options"]:
        rows = [[_demand(point), *_means(point)] for point in design["points"]]
        yield Grid(design["name"], ["Demand", *TITLES.values()], rows)
    for design in study["options"]:
        carried, saturated = design["handling_capacity_percent"], design["saturated_from_percent"]
        if carried is None:
            yield f"{design['name']}: saturated even at {saturated:g}%, the least demand tried."
        elif saturated is None:
            yield f"{design['name']}: keeps up even at {carried:g}%, the greatest demand tried."
        else:
            yield (
                f"{design['name']}: handling capacity {carried:g}% of the population in five "
                f"minutes ({design['handling_capacity_per_5_min']:.0f} people); "
                f"saturated at {saturated:g}%."
            )


def _demand(point: Series) -> str:
    some = point["saturated_runs"] and not point["saturated"]
    note = f"\n{point['saturated_runs']} of {point['runs']} saturated" if some else ""
    return f"{point['demand_percent']:g}%{note}"


def _sizing(study: Study) -> Iterator[Finding]:
    limits = ", or ".join(_limits(**each) for each in study["criteria"])
    yield (
        f"{study['building']}: {study['template']} at {study['demand_percent']:g}% of "
        f"{study['population']:,.0f} people in five minutes asks for {limits}."
    )
    chosen = study["chosen"]
    shown = [chosen, *study["runners_up"]] if chosen else study["runners_up"]
    rows = [[each["name"], *_means(each)[:2], _judgement(each)] for each in shown]
    header = ["", *list(TITLES.values())[:2], "Verdict"]
    yield Grid(f"The answer and its runners-up: {_basis(study)}", header, rows)
    if chosen:
        yield f"The fewest, smallest and slowest lifts that pass: {chosen['name']}."
    else:
        yield "None of the lifts tried pass. Split the building into zones, or raise --max-cars."
    yield from (f"Not {each['name']}: {each['why_not']}." for each in study["runners_up"])
    if any(each["marginal"] for each in shown):
        yield "Marginal means that the interval includes the limit. More --runs may settle it."
    if study["dispatcher_assumed"]:
        yield (
            f"This assumes the {study['dispatcher']} dispatcher, since lifts that are bought will "
            "not run forecast. --dispatcher sizes for another."
        )
    else:
        yield f"This is for the {study['dispatcher']} dispatcher."


def _limits(wait_s: float, destination_s: float | None) -> str:
    riding = f" with at most {destination_s:g} s to destination" if destination_s else ""
    return f"a mean wait of at most {wait_s:g} s{riding}"


def _judgement(tried: Series) -> str:
    return ("passes" if tried["passes"] else "fails") + (" (marginal)" if tried["marginal"] else "")


def _round_trip(study: Study) -> Iterator[Finding]:
    rows = [
        [title, f"{study[key]:.6g}"]
        for key, title in RTT_STEPS.items()
        if study.get(key) is not None
    ]
    yield Grid(f"{study['building']}: up-peak round trip", ["", "Value"], rows)
    if departures := study["departures_from_formula"]:
        yield (
            f"The classical formula does not allow for {' or '.join(departures)}, so this is the "
            "exact mean over the passengers' choices of floor, with true flight times and dwell."
        )
    else:
        yield f"By the classical formula, 2 H tv + (S + 1) ts + 2 P tp = {study['rtt_s']:.1f} s."
        yield (
            "With the door's dwell, and with true flight times on runs too short for full speed, "
            f"the round trip is {study['detailed_rtt_s']:.1f} s."
        )


def _basis(study: Study) -> str:
    runs = len(study["seeds"])
    return (
        "one run, as the passengers are fixed"
        if runs == 1
        else f"mean of {runs} runs ± 95% interval"
    )


def _means(runs: Series) -> list[str]:
    return ["saturated" if runs["saturated"] else estimate(runs, name) for name in TITLES]


def _changes(difference: dict[str, Any]) -> list[str]:
    if difference["saturated"]:
        return ["saturated"] * len(TITLES)
    doubtful = {
        name
        for name in TITLES
        if difference[name]["low"] is not None and not difference[name]["significant"]
    }
    return [
        estimate(difference, name, "+") + ("\nnot significant" if name in doubtful else "")
        for name in TITLES
    ]


def estimate(measures: dict[str, Any], name: str, sign: str = "") -> str:
    mean, high = measures[name]["mean"], measures[name]["high"]
    digits = 1 if name.endswith("_s") else 0
    half = "" if high is None else f" ± {high - mean:,.{digits}f}"
    return f"{mean:{sign},.{digits}f}{half}"
