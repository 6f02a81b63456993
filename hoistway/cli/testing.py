"""`hoistway test`, `hoistway fuzz` and `hoistway replay`."""

import json
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from hoistway.cli import options
from lift_model.errors import BadInput, HoistwayError

if TYPE_CHECKING:
    from hoistway.testing.bench import BenchMaker

app = typer.Typer()

MAX_SEEDS = 100_000_000


class Clears(StrEnum):
    ONE = "one"
    BOTH = "both"


@app.command()
def test(
    scenarios: Annotated[
        list[str],
        typer.Argument(
            metavar="SCENARIO...",
            help='Files, folders or bundled names. "bundled" is our own set, "ttk4145" the lab\'s.',
        ),
    ],
    link: Annotated[
        list[str] | None,
        typer.Option(
            metavar="URL", help="memory, serial or mqtt://HOST:PORT, or an outside controller's."
        ),
    ] = None,
    building: Annotated[
        str | None, typer.Option(metavar="NAME", help="Run them in this building instead.")
    ] = None,
    dispatcher: options.Dispatcher = None,
    controller: Annotated[
        str | None,
        typer.Option(
            metavar="COMMAND",
            help="Test the outside controller that this starts. "
            "{port}, {link}, {links}, {car}, {building} and {state} are filled in.",
        ),
    ] = None,
    outside: Annotated[
        bool, typer.Option("--outside", help="Test an outside controller that you start.")
    ] = False,
    speed: options.Speed = None,
    clears: Annotated[
        Clears | None, typer.Option(help="How many of a floor's hall calls its stop answers.")
    ] = None,
    junit: Annotated[Path | None, typer.Option(metavar="FILE", help="Write JUnit XML.")] = None,
    as_json: options.Json = False,
    settings: options.Settings = None,
) -> None:
    """Run scenarios: presses, passengers, faults, and expectations with deadlines."""
    from hoistway.testing import reports
    from hoistway.testing.runner import Outcome, run_scenario
    from hoistway.testing.scenario import load_scenarios

    make_bench = _bench_maker(link or [], controller, outside, speed, clears)
    host = None if building is None else options.load_building(building, settings, dispatcher)
    loaded = load_scenarios(scenarios, None if host else _overrides(settings, dispatcher))
    options.make_folder(junit and junit.parent)
    verdicts = []
    for scenario in loaded:
        verdicts.append(run_scenario(scenario, make_bench, host))
        if not as_json:
            print(reports.verdict_text(verdicts[-1]), flush=True)
    print(
        json.dumps(reports.as_json(verdicts), indent=2)
        if as_json
        else reports.totals_text(verdicts)
    )
    if junit is not None:
        reports.write_junit(verdicts, junit)
    outcomes = {verdict.outcome for verdict in verdicts}
    if outcomes == {Outcome.NOT_APPLICABLE}:
        raise HoistwayError("No scenario could run here, so nothing was tested.")
    if Outcome.FAILED in outcomes:
        raise typer.Exit(1)


@app.command()
def fuzz(
    building: Annotated[
        str,
        typer.Argument(
            metavar="BUILDING", help='A TOML file, a bundled name, or "random" for one a seed.'
        ),
    ] = "random",
    seeds: Annotated[
        int, typer.Option(metavar="N", min=1, max=MAX_SEEDS, help="How many seeds to try.")
    ] = 500,
    seed: Annotated[int, typer.Option(metavar="N", min=0, help="The first seed.")] = 1,
    dispatcher: options.Dispatcher = None,
    workers: Annotated[
        int | None, typer.Option(metavar="N", help="Processes. [default: one a core]")
    ] = None,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Save failures here.")] = Path(),
    as_json: options.Json = False,
    settings: options.Settings = None,
) -> None:
    """Try random traffic and faults. Safety must hold, and then everyone must be delivered."""
    from dataclasses import asdict

    from hoistway.report.progress import progress_bar
    from hoistway.testing.fuzz import campaign
    from hoistway.testing.fuzz.case import Venue

    if building == "random":
        venue = Venue(None, _overrides(settings, dispatcher))
    else:
        venue = Venue(options.load_building(building, settings, dispatcher), {})
    options.make_folder(out)
    with progress_bar("Seeds") as progress:
        by_kind = campaign.failing_seeds(range(seed, seed + seeds), venue, workers, progress)
    findings = [campaign.save_shrunk(alike, venue, out) for alike in by_kind.values()]
    failed = sum(len(finding.seeds) for finding in findings)
    if as_json:
        result = {"first_seed": seed, "seeds": seeds, "failed": failed}
        print(json.dumps(result | {"failures": list(map(asdict, findings))}, indent=2))
    else:
        print(*findings, f"{seeds - failed:,} of {seeds:,} seeds passed.", sep="\n\n")
    if failed:
        raise typer.Exit(1)


@app.command()
def replay(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Written by --record.")],
    dispatcher: options.Dispatcher = None,
    as_json: options.Json = False,
    settings: options.Settings = None,
) -> None:
    """Feed a recording to the controller, and show the first output that differs."""
    from hoistway.recording import Recording
    from hoistway.testing.replay_report import replay_summary, replay_text

    summary = replay_summary(Recording(file, _overrides(settings, dispatcher)))
    print(json.dumps(summary, indent=2) if as_json else replay_text(summary))
    if not summary["identical"]:
        raise typer.Exit(1)


def _overrides(settings: list[str] | None, dispatcher: str | None) -> dict[str, object]:
    chosen = {} if dispatcher is None else {"control.dispatcher": dispatcher}
    return options.parse_settings(settings) | chosen


def _bench_maker(
    links: list[str], command: str | None, outside: bool, speed: float | None, clears: Clears | None
) -> "BenchMaker":
    from hoistway.testing.virtual_bench import VirtualBench

    link = links[0] if links else "memory"
    is_ours = link in ("memory", "serial") or link.startswith(("mqtt://", "mqtts://"))
    if command is not None or outside or len(links) > 1 or not is_ours:
        from hoistway.lab import bench_maker

        return bench_maker(links, command, 1.0 if speed is None else speed, clears is Clears.BOTH)
    if speed is not None or clears is not None:
        raise BadInput("--speed and --clears are for an outside controller: see --controller.")
    return lambda building: VirtualBench(building, link)
