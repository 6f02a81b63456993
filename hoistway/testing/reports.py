"""Verdicts for people, as JSON, and as JUnit XML for CI."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from textwrap import indent
from typing import Any
from xml.etree.ElementTree import Element, ElementTree, SubElement

from hoistway.testing.runner import Outcome, Verdict

_WORDS = {Outcome.PASSED: "pass", Outcome.FAILED: "FAIL", Outcome.NOT_APPLICABLE: "n/a "}
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def verdict_text(verdict: Verdict) -> str:
    text = f"{_WORDS[verdict.outcome]}  {verdict.name} ({verdict.source})"
    if waits := verdict.waits:
        text += (
            f"\n      {waits['served']} served; mean wait {waits['mean']:.1f} s, "
            f"longest {waits['max']:.1f} s."
        )
    if verdict.reason:
        text += "\n" + indent(verdict.reason, " " * 6)
    if verdict.timeline:
        text += "\n\n" + indent("\n".join(verdict.timeline), " " * 6) + "\n"
    return text


def totals_text(verdicts: Sequence[Verdict]) -> str:
    counts = Counter(verdict.outcome for verdict in verdicts)
    return ", ".join(f"{counts[each]} {each}" for each in Outcome if counts[each]) + "."


def as_json(verdicts: Sequence[Verdict]) -> dict[str, Any]:
    counts = Counter(verdict.outcome for verdict in verdicts)
    return {
        **{outcome.name.lower(): counts[outcome] for outcome in Outcome},
        "scenarios": [asdict(verdict) for verdict in verdicts],
    }


def write_junit(verdicts: Sequence[Verdict], path: Path) -> None:
    counts, root = Counter(verdict.outcome for verdict in verdicts), Element("testsuites")
    suite = SubElement(
        root,
        "testsuite",
        name="hoistway",
        tests=str(len(verdicts)),
        failures=str(counts[Outcome.FAILED]),
        errors="0",
        skipped=str(counts[Outcome.NOT_APPLICABLE]),
        time=f"{sum(verdict.duration_s for verdict in verdicts):.3f}",
    )
    for verdict in verdicts:
        name, source, reason = map(_fit_for_xml, (verdict.name, verdict.source, verdict.reason))
        time = f"{verdict.duration_s:.3f}"
        case = SubElement(suite, "testcase", name=name, classname=source, time=time)
        if verdict.outcome is Outcome.FAILED:
            failure = SubElement(case, "failure", message=reason)
            failure.text = _fit_for_xml("\n".join(verdict.timeline))
        elif verdict.outcome is Outcome.NOT_APPLICABLE:
            SubElement(case, "skipped", message=reason)
    ElementTree(root).write(path, encoding="utf-8", xml_declaration=True)


def _fit_for_xml(text: str) -> str:
    """XML has no way to write most control characters, and ElementTree does not check."""
    return _NOT_XML.sub("\ufffd", text)
