"""What one car did: its runs, and the load that it carried."""

from lift_model.timers import Clock
from plant_sim.ledger import Ledger


class Logbook:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._start_ms = clock.now_ms
        self._load_ms = 0
        self._run: list[int] = []
        self._direction = self._riders_logged = self._aboard = 0
        self._moving_ms = {
            (parks, loaded): 0 for parks in (False, True) for loaded in (False, True)
        }
        self._moving_since_ms = 0
        self._is_parking = False
        self.had_nothing_to_do = True
        self.riders = self.peak_load = 0
        self.distance_m = 0.0
        # `riders` counts everyone aboard on a trip's first run, and newcomers on its later ones.
        self.runs = Ledger(
            "started_ms", "from", "direction", "starts_trip", "riders", "ended_ms", "to"
        )

    def boarded(self, size: int, load: int) -> None:
        self.riders += 1
        self._aboard += 1
        self._load_ms -= size * (self._clock.now_ms - self._start_ms)
        if load > self.peak_load:
            self.peak_load = load

    def left(self, size: int) -> None:
        self._aboard -= 1
        self._load_ms += size * (self._clock.now_ms - self._start_ms)

    def departed(self, floor: int, direction: int) -> None:
        starts_trip = self.had_nothing_to_do or direction != self._direction
        riders = self._aboard if starts_trip else self.riders - self._riders_logged
        self._moving_since_ms = now_ms = self._clock.now_ms
        self._run = [now_ms, floor, direction, starts_trip, riders]
        self._direction, self._riders_logged, self.had_nothing_to_do = direction, self.riders, False

    def stopped(self, floor: int, distance_m: float) -> None:
        now_ms, run = self._clock.now_ms, self._run
        self._moving_ms[self._is_parking, self._aboard > 0] += now_ms - self._moving_since_ms
        self.distance_m += distance_m
        run += now_ms, floor
        self.runs.add(run)
        self._run = []

    def set_parking(self, is_parking: bool) -> None:
        self._moving_ms, self._moving_since_ms = self.moving_ms(), self._clock.now_ms
        self._is_parking = is_parking

    def moving_ms(self) -> dict[tuple[bool, bool], int]:
        """The time on the move so far, by whether parking and whether loaded."""
        moving_ms = dict(self._moving_ms)
        if self._run:
            moving_ms[self._is_parking, self._aboard > 0] += (
                self._clock.now_ms - self._moving_since_ms
            )
        return moving_ms

    def mean_load(self, load_now: int) -> float:
        elapsed_ms = self._clock.now_ms - self._start_ms
        return self._load_ms / elapsed_ms + load_now if elapsed_ms else 0.0
