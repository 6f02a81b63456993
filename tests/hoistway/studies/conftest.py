from pathlib import Path

import pytest

import hoistway

BUILDINGS = Path(__file__).parents[2] / "buildings"


@pytest.fixture
def cibse():
    return hoistway.load(BUILDINGS / "cibse.toml")


@pytest.fixture
def campus():
    """150 people on five floors, and an hour of light traffic."""
    settings = {"control.dispatcher": "collective", "traffic.per_hour": 100}
    return hoistway.load(BUILDINGS / "campus6.toml", settings)
