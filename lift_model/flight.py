"""The motion of one run from rest to rest, limited in speed, acceleration and jerk."""

from collections.abc import Callable
from functools import lru_cache
from math import inf, sqrt

from msgspec import Struct


class Kinematics(Struct, frozen=True, cache_hash=True):
    """A drive's limits in one direction. Infinity means instant."""

    speed_m_s: float
    acceleration_m_s2: float
    deceleration_m_s2: float
    jerk_m_s3: float = inf
    start_delay_s: float = 0.0
    turn_s: float = 0.0


class Ramp:
    """Gathering speed from rest. Braking is the same curve, backwards."""

    def __init__(self, speed_m_s: float, acceleration_m_s2: float, jerk_m_s3: float) -> None:
        self._speed = speed_m_s
        self._jerk = jerk_m_s3
        self._acceleration = min(acceleration_m_s2, sqrt(speed_m_s * jerk_m_s3))
        self.easing_s = 0.0 if jerk_m_s3 == inf else self._acceleration / jerk_m_s3
        self.duration_s = speed_m_s / self._acceleration + self.easing_s
        self.distance_m = speed_m_s * self.duration_s / 2

    def position_m(self, time_s: float) -> float:
        easing_s, remaining_s = self.easing_s, self.duration_s - time_s
        if time_s <= 0:
            return 0.0
        if remaining_s <= 0:
            return self.distance_m
        if time_s < easing_s:
            return self._jerk * time_s**3 / 6
        if remaining_s < easing_s:
            return self.distance_m - self._speed * remaining_s + self._jerk * remaining_s**3 / 6
        return self._acceleration * ((time_s - easing_s / 2) ** 2 / 2 + easing_s**2 / 24)

    def time_s(self, position_m: float) -> float:
        if not self.easing_s:
            return sqrt(2 * position_m / self._acceleration)
        return _solve(self.position_m, position_m, self.duration_s)


class Flight:
    """One run over a distance, not counting the start delay.

    Until `commit_s` it is the same as any longer run, so the drive can still swap one for the
    other. After it the car can neither stop sooner nor go further.
    """

    def __init__(self, drive: Kinematics, distance_m: float) -> None:
        self.distance_m = distance_m
        self._peak_m_s = _peak_speed_m_s(drive, distance_m)
        self._start, self._stop = _ramps(drive, self._peak_m_s)
        self.reaches_speed = self._peak_m_s == drive.speed_m_s
        self.at_peak_s = self._start.duration_s
        cruise_m = max(0.0, distance_m - self._start.distance_m - self._stop.distance_m)
        self._braking_s = self.at_peak_s + cruise_m / self._peak_m_s
        self.duration_s = self._braking_s + self._stop.duration_s
        self.commit_s = self._braking_s - (0.0 if self.reaches_speed else self._start.easing_s)

    def position_m(self, time_s: float) -> float:
        if time_s < self.at_peak_s:
            return self._start.position_m(time_s)
        if time_s < self._braking_s:
            return self._start.distance_m + self._peak_m_s * (time_s - self.at_peak_s)
        return self.distance_m - self._stop.position_m(self.duration_s - time_s)

    def time_s(self, position_m: float) -> float:
        if position_m < self._start.distance_m:
            return self._start.time_s(position_m)
        remaining_m = max(0.0, self.distance_m - position_m)
        if remaining_m < self._stop.distance_m:
            return self.duration_s - self._stop.time_s(remaining_m)
        return self.at_peak_s + (position_m - self._start.distance_m) / self._peak_m_s


flight = lru_cache(maxsize=16_384)(Flight)
"""A `Flight` from a cache: a building has few distinct distances, and flies them all day."""


def _ramps(drive: Kinematics, speed_m_s: float) -> tuple[Ramp, Ramp]:
    return (
        Ramp(speed_m_s, drive.acceleration_m_s2, drive.jerk_m_s3),
        Ramp(speed_m_s, drive.deceleration_m_s2, drive.jerk_m_s3),
    )


def _peak_speed_m_s(drive: Kinematics, distance_m: float) -> float:
    def ramps_m(speed_m_s: float) -> float:
        return sum(ramp.distance_m for ramp in _ramps(drive, speed_m_s))

    if ramps_m(drive.speed_m_s) <= distance_m:
        return drive.speed_m_s
    return _solve(ramps_m, distance_m, drive.speed_m_s)


def _solve(rising: Callable[[float], float], goal: float, high: float) -> float:
    """Where a rising function meets the goal, by bisection: scipy is too heavy for a Pi."""
    low = 0.0
    for _ in range(40):
        middle = (low + high) / 2
        low, high = (middle, high) if rising(middle) < goal else (low, middle)
    return (low + high) / 2
