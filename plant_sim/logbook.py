"""What one car did: its runs, its time in each state, and the load that it carried."""

from enum import IntEnum

from lift_model.timers import Clock
from plant_sim.ledger import Ledger


class Activity(IntEnum):
    """Fine enough to add up to either state profile."""

    IDLE = 0
    OPENING = 1
    EXITING = 2
    ENTERING = 3
    CLOSING = 4
    MOVING_EMPTY = 5
    MOVING_LOADED = 6
    PARKING_EMPTY = 7
    PARKING_LOADED = 8


IDLE, OPENING, EXITING, ENTERING, CLOSING = tuple(Activity)[:5]
# By whether the car is parking, and then by whether it is loaded.
MOVING = (tuple(Activity)[5:7], tuple(Activity)[7:9])


class Logbook:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._spent_ms = [0] * len(Activity)
        self._since_ms = self._start_ms = clock.now_ms
        self._load_ms = 0
        self._run: list[int] = []
        self._direction = self._aboard = self._riders_logged = 0
        self.activity = IDLE
        self.had_nothing_to_do = True
        self.riders = self.peak_load = 0
        # `riders` counts everyone aboard on a trip's first run, and newcomers on its later ones.
        self.runs = Ledger(
            "started_ms", "from", "direction", "starts_trip", "riders", "ended_ms", "to"
        )
        self.distance_m = 0.0

    def enter(self, activity: Activity) -> None:
        now_ms = self._clock.now_ms
        self._spent_ms[self.activity] += now_ms - self._since_ms
        self.activity, self._since_ms = activity, now_ms

    def boarded(self, size: int, load: int) -> None:
        self.riders += 1
        self._aboard += 1
        self._load_ms -= size * (self._clock.now_ms - self._start_ms)
        if load > self.peak_load:
            self.peak_load = load

    def left(self, size: int) -> None:
        self._aboard -= 1
        self._load_ms += size * (self._clock.now_ms - self._start_ms)

    def move(self, is_parking: bool) -> None:
        self.enter(MOVING[is_parking][self._aboard > 0])

    def departed(self, floor: int, direction: int) -> None:
        starts_trip = self.had_nothing_to_do or direction != self._direction
        riders = self._aboard if starts_trip else self.riders - self._riders_logged
        self._run = [self._clock.now_ms, floor, direction, starts_trip, riders]
        self._direction, self._riders_logged, self.had_nothing_to_do = direction, self.riders, False

    def stopped(self, floor: int, distance_m: float) -> None:
        self.enter(IDLE)
        self._run += self._since_ms, floor
        self.runs.add(self._run)
        self.distance_m += distance_m

    def spent_ms(self) -> dict[Activity, int]:
        """The time in each activity so far, which adds up to the time since the start."""
        self.enter(self.activity)
        return dict(zip(Activity, self._spent_ms, strict=True))

    def mean_load(self, load_now: int) -> float:
        elapsed_ms = self._clock.now_ms - self._start_ms
        return self._load_ms / elapsed_ms + load_now if elapsed_ms else 0.0
