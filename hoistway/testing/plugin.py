"""The pytest plugin. pytest loads it for every project, so Hoistway waits for a test that asks."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from hoistway.testing.lift import Lift

MARKER_KEYS = ("building", "cars", "set", "start", "tolerate")
_LIFT = pytest.StashKey["Lift"]()


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("hoistway")
    group.addoption(
        "--lift-link",
        default="memory",
        metavar="KIND",
        help="The link of the lift fixture: memory, serial or mqtt://HOST:PORT.",
    )
    group.addoption(
        "--lift-building",
        metavar="BUILDING",
        help="Its building, where a test's marker names none. The default is erc with one car.",
    )


def pytest_configure(config: pytest.Config) -> None:
    usage = f"lift({', '.join(MARKER_KEYS)}): how to set up the lift fixture."
    config.addinivalue_line("markers", usage)


@pytest.fixture
def lift(request: pytest.FixtureRequest) -> Iterator["Lift"]:
    """A fresh lift on the virtual clock. See docs/testing.md for what it can do."""
    from lift_model.errors import HoistwayError

    marker = request.node.get_closest_marker("lift", pytest.mark.lift.mark)
    with ExitStack() as exits:
        try:
            started = exits.enter_context(_make(request.config, *marker.args, **marker.kwargs))
        except HoistwayError as error:
            raise pytest.fail.Exception(str(error), pytrace=False) from None
        request.node.stash[_LIFT] = started
        yield started
        del request.node.stash[_LIFT]


@pytest.hookimpl(trylast=True)
def pytest_runtest_call(item: pytest.Item) -> None:
    """After the test's own body, so that a late violation fails the test, not its teardown."""
    if _LIFT in item.stash:
        item.stash[_LIFT].finish()


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(
    item: pytest.Item, call: pytest.CallInfo[None]
) -> Generator[None, Any, None]:
    report = (yield).get_result()
    if call.when == "call" and call.excinfo is not None and _LIFT in item.stash:
        from hoistway.testing.lift import Failure

        if not call.excinfo.errisinstance(Failure):  # which tells its own story
            report.sections.append(("Lift timeline", "\n".join(item.stash[_LIFT].story())))


def _make(
    config: pytest.Config,
    building: str | None = None,
    *,
    cars: int | None = None,
    set: dict[str, Any] | None = None,
    start: Sequence[float] = (),
    tolerate: Sequence[str] = (),
    **unknown: object,
) -> "Lift":
    from hoistway.buildings import load
    from hoistway.testing.lift import Lift
    from hoistway.testing.virtual_bench import VirtualBench
    from lift_model.errors import BadInput, suggest

    for key in unknown:
        raise BadInput(f'The lift marker has no "{key}". {suggest(key, MARKER_KEYS)}')
    building = building or config.getoption("--lift-building")
    if building is None:
        building, cars = "erc", 1 if cars is None else cars
    settings = ({} if cars is None else {"cars.count": cars}) | (set or {})
    bench = VirtualBench(load(building, settings), config.getoption("--lift-link"))
    return Lift(bench, start, tolerate)
