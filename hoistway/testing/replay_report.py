"""What a replay came to: identical, or the first output that differs and what led up to it."""

from itertools import zip_longest
from typing import Any

from hoistway.recording import Recording, Replay
from hoistway.testing.timeline import Timeline
from hoistway.testing.words import say

LINES_BEFORE = 20


def replay_summary(recording: Recording) -> dict[str, Any]:
    building, replay = recording.building, Replay(recording)
    timeline, steps, outputs = Timeline(building), 0, 0
    for step in replay:
        timeline.add(step.now_ms, step.inputs, step.outputs)
        steps, outputs = steps + 1, outputs + len(step.outputs)
    summary = {"building": building.name, "steps": steps, "outputs": outputs}
    if (difference := replay.difference) is None:
        return summary | {"identical": True, "difference": None}
    pairs = list(zip_longest(difference.recorded, difference.replayed))
    place = next(place for place, (one, other) in enumerate(pairs) if one != other)
    timeline.add(difference.now_ms, difference.inputs, difference.recorded[:place])
    recorded, replayed = (output and say(output, building) for output in pairs[place])
    return summary | {
        "identical": False,
        "difference": {
            "time_s": difference.now_ms / 1000,
            "recorded": recorded,
            "replayed": replayed,
            "timeline": timeline.lines(LINES_BEFORE),
        },
    }


def replay_text(summary: dict[str, Any]) -> str:
    if (difference := summary["difference"]) is None:
        return f"Identical: {summary['outputs']:,} outputs in {summary['steps']:,} steps."
    return "\n".join(
        [
            *difference["timeline"],
            "",
            f"The first difference is at {difference['time_s']:.3f} s, "
            f"after {summary['steps']:,} identical steps.",
            f"  Recorded: {difference['recorded'] or 'nothing'}",
            f"  Replayed: {difference['replayed'] or 'nothing'}",
        ]
    )
