import logging
import os

import pytest
from hypothesis import settings

pytest_plugins = ["tests.broker", "pytester"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _own_state_folder(tmp_path_factory, monkeypatch):
    """A controller keeps its lit calls under the user's home unless told otherwise."""
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))


@pytest.fixture(autouse=True)
def _quiet_loggers():
    """A test that calls the command line in this process would leave them talkative."""
    yield
    for package in ("hoistway", "firmware_bridge", "plant_sim"):
        logging.getLogger(package).setLevel(logging.NOTSET)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    """CI has every program that the tests need, so there a skip means that a check went missing."""
    report = yield
    if report.skipped and os.environ.get("CI") == "true":
        report.outcome, report.longrepr = "failed", f"Skipped under CI=true: {report.longrepr}"
    return report
