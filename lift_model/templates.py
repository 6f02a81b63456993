"""The traffic patterns of published design methods, and the service that each asks for."""

from dataclasses import dataclass

# The ISO method: two hours of constant demand, of which the start and the end do not count.
RUN_MINUTES, WARM_UP_MINUTES, TAIL_MINUTES = 120, 15, 5


@dataclass(frozen=True, slots=True)
class Limits:
    """The longest mean ISO wait, and mean time to destination, that pass together."""

    wait_s: float
    destination_s: float | None = None


@dataclass(frozen=True, slots=True)
class Template:
    """`mix` is in, out and between floors, in percent. Meeting any one of `criteria` passes."""

    mix: tuple[float, float, float]
    demand_percent: float
    criteria: tuple[Limits, ...]


TEMPLATES = {
    "iso-office-up-peak": Template((100, 0, 0), 12, (Limits(30),)),
    "iso-office-mixed-up-peak": Template((85, 10, 5), 12, (Limits(35),)),
    "iso-office-lunch": Template((40, 40, 20), 11, (Limits(40),)),
    "iso-hotel": Template((50, 50, 0), 12, (Limits(40),)),
    "iso-residential": Template((50, 50, 0), 7, (Limits(60),)),
    "bco-up-peak": Template((85, 10, 5), 12, (Limits(25, 110), Limits(30, 80))),
    "bco-lunch": Template((45, 45, 10), 13, (Limits(40),)),
    "down-peak": Template((0, 100, 0), 12, ()),
}
