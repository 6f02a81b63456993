"""Other people's controllers: a plant on the TTK4145 protocol, and benches to test them."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from hoistway.lab.listener import plant_link
from hoistway.lab.plant import LabPlant

if TYPE_CHECKING:
    from hoistway.testing.bench import BenchMaker

__all__ = ["LabPlant", "bench_maker", "plant_link"]


def bench_maker(
    links: Sequence[str] = (),
    command: str | None = None,
    speed: float = 1.0,
    clears_both: bool = False,
) -> "BenchMaker":
    """Benches for the controller that `command` starts or, with none, that the user does."""
    from hoistway.lab.bench import FramesBench, LabBench
    from hoistway.lab.setup import Setup

    setup = Setup(links, command, speed, clears_both)
    bench = LabBench if setup.is_ttk4145 else FramesBench
    return lambda building: bench(building, setup)
