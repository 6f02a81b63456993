"""The `[traffic]` section of a building file. `flows` relates it to the floors and cars."""

import re
from typing import TYPE_CHECKING, Annotated, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from lift_model.errors import BadInput
from lift_model.sections import Capacity, People
from lift_model.tables import Label, Seconds, Table
from lift_model.templates import TEMPLATES

if TYPE_CHECKING:
    from lift_model.building import Building


def _clock_ms(given: object) -> int:
    clock = re.fullmatch(r"(\d{1,3}):([0-5]\d)(?::([0-5]\d))?", str(given).strip())
    if not clock:
        raise BadInput(f'"{given}" is not a time such as "07:30"')
    return 1000 * (3600 * int(clock[1]) + 60 * int(clock[2]) + int(clock[3] or 0))


def _spans_ms(given: object) -> list[tuple[int, int]]:
    spans = []
    for text in given if isinstance(given, list) else [given]:
        ends = [_clock_ms(end) for end in re.split("[-\N{EN DASH}]", str(text), maxsplit=1)]
        if len(ends) != 2 or ends[0] >= ends[1]:
            raise BadInput(f'"{text}" is not a start and a later end, such as "07:30-09:00"')
        spans.append((ends[0], ends[1]))
    return spans


def _known_template(name: str) -> str:
    if name not in TEMPLATES:
        raise BadInput(f'there is no template "{name}". Choose from {", ".join(TEMPLATES)}')
    return name


ClockMs = Annotated[int, BeforeValidator(_clock_ms)]
Share = Annotated[float, Field(ge=0, le=1_000_000)]


class Mix(Table):
    incoming: Share = 0
    outgoing: Share = 0
    interfloor: Share = 0


class Kind(Table):
    """A kind of traveler: a person, a cart, a bed."""

    share: Share
    size: Capacity | None = None
    transfer_s: Seconds | None = None


class Trips(Table):
    """Rides of one purpose: where, when, and how many each user takes."""

    origin: Label = Field(alias="from")
    destination: Label = Field(alias="to")
    spans_ms: Annotated[list[tuple[int, int]], BeforeValidator(_spans_ms)] = Field(
        alias="during", min_length=1, max_length=100
    )
    peak_ms: ClockMs | None = Field(default=None, alias="peak")
    each: Share = 1

    @model_validator(mode="after")
    def _peak_within_the_span(self) -> Self:
        (start_ms, end_ms), *more = self.spans_ms
        if self.peak_ms is not None and (more or not start_ms <= self.peak_ms <= end_ms):
            raise BadInput("a peak needs one span in `during`, and must lie within it")
        return self


class Users(Table):
    """People with the same habits, by the floor that is their own."""

    people: dict[Label, People]
    trips: list[Trips]


class Traffic(Table):
    """The first that is given sets the demand: template, demand_percent, per_hour, users."""

    template: Annotated[str, AfterValidator(_known_template)] | None = None
    demand_percent: Annotated[float, Field(gt=0, le=1000)] | None = None
    per_hour: Annotated[float, Field(gt=0)] | None = None
    users: dict[str, Users] = Field(default_factory=dict)

    mix: Mix | None = None
    start_ms: ClockMs = Field(default=0, alias="start")
    minutes: Annotated[float, Field(ge=0.1, le=10_000_000)] = 60

    entrance_shares: dict[Label, Share] | None = None
    group_shares: list[Share] = Field(default=[1], max_length=100)
    kinds: dict[Annotated[str, Field(min_length=1, max_length=40)], Kind] = Field(
        default_factory=dict
    )

    @model_validator(mode="after")
    def _shares_add_up_to_something(self) -> Self:
        shares = {
            "mix": self.mix and self.mix.model_dump().values(),
            "entrance_shares": self.entrance_shares and self.entrance_shares.values(),
            "group_shares": self.group_shares or [0],
            "kinds": [kind.share for kind in self.kinds.values()],
        }
        for key, given in shares.items():
            if given and not any(given):
                raise BadInput(f"{key} needs a share above 0")
        return self

    @property
    def is_steady(self) -> bool:
        return bool(self.template or self.demand_percent or self.per_hour)

    @property
    def gives_sizes(self) -> bool:
        return any(kind.size is not None for kind in self.kinds.values())

    def check(self, building: "Building") -> None:
        """Raise BadInput, naming the key, for whatever does not fit the rest of the building."""
        from lift_model.flows import flows  # it builds on this module

        flows(building)
