"""The default dispatcher."""

from controller.dispatch.eta import Eta


class Forecast(Eta):
    """Soonest arrival."""
