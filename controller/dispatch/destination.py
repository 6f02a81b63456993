"""Destination control: people key in their floors at the landing, and each is told a car."""

from controller.dispatch.bookings import Bid
from controller.dispatch.forecast import Forecast

# Pricing the ride puts people for the same floors in one car. That shortens round trips, which
# matters most where a landing is crowded, so the second weight grows with the square of its crowd.
RIDING_WEIGHT, CROWDED_RIDING_WEIGHT = 0.2, 2.0
BUSY_WEIGHT = 2.0


class Destination(Forecast):
    def booking_cost_s(self, bid: Bid) -> float:
        before, after, cars = bid.before, bid.after, len(self.cars)
        crowd_here = self.bank.rate[bid.landing] * self.bank.timing.stop_s / cars
        riding_weight = RIDING_WEIGHT + CROWDED_RIDING_WEIGHT * crowd_here * crowd_here
        return (
            (after.waiting_s - before.waiting_s)
            + (after.riding_s - before.riding_s) * riding_weight
            + (after.finish_s - before.finish_s) * BUSY_WEIGHT * self.crowd / cars
        )
