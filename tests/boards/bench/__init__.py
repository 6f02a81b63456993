"""A workbench for boards: an emulated Arduino or a mock Pi, and the parts wired to its pins."""

from tests.boards.bench.bench import Bench
from tests.boards.bench.in_the_loop import BoardInTheLoop, as_simulated

__all__ = ["Bench", "BoardInTheLoop", "as_simulated"]
