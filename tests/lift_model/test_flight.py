from itertools import pairwise
from math import inf, sqrt

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lift_model.flight import Flight, Kinematics

rates = st.floats(0.1, 10)
distances = st.floats(0.01, 400)


def published_flight_s(d, v, a, j):
    if v < a * a / j:
        return d / v + 2 * sqrt(v / j) if d >= 2 * v * sqrt(v / j) else (32 * d / j) ** (1 / 3)
    if d >= v * v / a + v * a / j:
        return d / v + v / a + a / j
    if d >= 2 * a**3 / j**2:
        return a / j + sqrt((a / j) ** 2 + 4 * d / a)
    return (32 * d / j) ** (1 / 3)


@given(distances, rates, rates, rates | st.just(inf))
def test_flight_times_agree_with_the_published_formulas(d, v, a, j):
    flown_s = Flight(Kinematics(v, a, a, j), d).duration_s
    assert flown_s == pytest.approx(published_flight_s(d, v, a, j), rel=1e-7)


def test_the_cibse_example_flies_one_floor_in_its_published_time():
    assert Flight(Kinematics(2.5, 0.8, 0.8, 0.5), 3.89).duration_s == pytest.approx(6.290858)


def test_braking_may_differ_from_accelerating():
    # 2 s and 2 m to speed, 4 s and 4 m to stop, and 7 s for the 14 m between.
    assert Flight(Kinematics(2, 1, 0.5), 20).duration_s == pytest.approx(13)


def test_an_instant_drive_only_cruises():
    assert Flight(Kinematics(2, inf, inf), 7).duration_s == 3.5


@given(distances, rates, rates, rates, rates | st.just(inf))
def test_the_path_keeps_its_limits_and_can_be_inverted(d, v, a, b, j):
    flight = Flight(Kinematics(v, a, b, j), d)
    step_s = flight.duration_s / 50
    path_m = [flight.position_m(n * step_s) for n in range(51)]
    speeds = [(after - before) / step_s for before, after in pairwise(path_m)]
    changes = [(after - before) / step_s for before, after in pairwise(speeds)]

    assert (path_m[0], path_m[-1]) == pytest.approx((0, d))
    assert 0 < min(speeds) <= max(speeds) <= v * 1.0001
    assert -b * 1.001 <= min(changes) <= max(changes) <= a * 1.001
    for n in (5, 25, 45):
        assert flight.time_s(path_m[n]) == pytest.approx(n * step_s, rel=1e-5)


@given(distances, distances, rates, rates, rates | st.just(inf))
def test_a_run_is_the_same_as_a_longer_one_until_it_commits(d, more, v, a, j):
    drive = Kinematics(v, a, a, j)
    short, long = Flight(drive, d), Flight(drive, d + more)
    assert short.position_m(short.commit_s) == pytest.approx(long.position_m(short.commit_s))
