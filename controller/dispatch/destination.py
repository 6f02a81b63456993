"""Keypads at the landings: each person is told a car."""

from controller.dispatch.eta import Eta


class Destination(Eta):
    """Soonest arrival, for each request."""
