"""Destination control: people key in their floors at the landing, and each is told a car."""

from controller.dispatch.forecast import Forecast


class Destination(Forecast):
    """The forecast with a price on riding, which puts people for the same floors in one car."""

    riding_weight = 0.3
