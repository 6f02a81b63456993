"""A report as one self-contained page, put together from blocks. All text in it is escaped."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Literal, NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

Tone = Literal["", "good", "warn", "bad"]


class Block:
    """A part of a page, drawn by the macro of its class's name in templates/blocks.html."""

    def __html__(self) -> str:
        macros = _templates().get_template("blocks.html").module
        return str(getattr(macros, type(self).__name__)(self))


Blocks = Sequence[Block | str]
"""Plain text stands for a paragraph."""


@dataclass
class Section(Block):
    title: str
    blocks: Blocks
    note: str = ""


@dataclass
class Beside(Block):
    """Blocks in columns, or one above the other on a narrow screen."""

    blocks: Blocks


class Figure(NamedTuple):
    name: str
    value: str
    unit: str = ""
    note: str = ""
    tone: Tone = ""


@dataclass
class Figures(Block):
    """The few numbers that a reader should take away."""

    figures: Sequence[Figure]


@dataclass
class Notice(Block):
    title: str
    text: str = ""
    tone: Tone = "warn"
    details: Sequence[str] = ()


@dataclass
class Facts(Block):
    facts: Mapping[str, str]


@dataclass
class Table(Block):
    """A name on the left of each row, and its figures to the right."""

    headers: Sequence[str]
    rows: Sequence[Sequence[str]]


def write_page(path: Path, kind: str, title: str, subtitle: str, blocks: Blocks) -> None:
    """`kind` stands above the title, and says what sort of report this is."""
    template = _templates().get_template("page.html")
    page = template.render(
        kind=kind, title=title, subtitle=subtitle, blocks=blocks, version=version("hoistway")
    )
    path.write_text(page, encoding="utf-8")


@cache
def _templates() -> Environment:
    return Environment(
        loader=PackageLoader("hoistway.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        auto_reload=False,
    )
