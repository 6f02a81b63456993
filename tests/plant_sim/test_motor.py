"""The ERC motor: 0.7 m/s, reached in 4 s and 1.4 m, with sensors 0.2 m long every 3.5 m."""

import pytest

import hoistway
from lift_model.signals import (
    DOWN,
    NO_DIRECTION,
    NO_FLOOR,
    UP,
    Drive,
    DriveReport,
    FloorSensor,
    LimitSwitch,
    Phase,
)
from plant_sim.plant import Plant


def fly(commands, settings=None):
    """The plant after obeying each command at its time, and all that it sent, with the times."""
    plant, sent = Plant(hoistway.load("erc", {"cars.count": 1} | (settings or {}))), []
    commands = dict(commands)
    while (now_ms := min([plant.wake_ms, *commands])) < 10**7:
        outputs = [commands.pop(now_ms)] if now_ms in commands else []
        sent += [(now_ms, signal) for signal in plant.step(now_ms, outputs)]
    return plant, sent


def rests(sent):
    return [(t, s.target) for t, s in sent if type(s) is DriveReport and s.phase is Phase.AT_REST]


def test_a_run_reports_each_edge_and_phase_at_its_time():
    _, sent = fly({0: Drive(0, UP, 3)})
    assert sent == [
        (1070, FloorSensor(0, 1, False)),  # sqrt(2 x 0.1 / 0.175)
        (4000, DriveReport(0, Phase.AT_SPEED, 3, 2)),
        (5000, DriveReport(0, Phase.AT_SPEED, 3, 3)),
        (6858, FloorSensor(0, 2, True)),  # 4 + (3.4 - 1.4) / 0.7
        (7143, FloorSensor(0, 2, False)),
        (10_000, DriveReport(0, Phase.SLOWING, 3, 3)),
        (12_931, FloorSensor(0, 3, True)),
        (14_000, DriveReport(0, Phase.AT_REST, 3, 3)),
    ]


@pytest.mark.parametrize(
    ("first", "at_ms", "second", "rest"),
    [
        (5, 4999, 2, (9000, 2)),
        (5, 5000, 2, (24_000, 5)),  # too late to stop there
        (2, 4999, 5, (24_000, 5)),
        (2, 5000, 5, (9000, 2)),  # already slowing
        (5, 3000, 0, (24_000, 5)),  # not ahead
    ],
)
def test_the_drive_takes_a_new_target_only_while_it_can(first, at_ms, second, rest):
    _, sent = fly({0: Drive(0, UP, first), at_ms: Drive(0, UP, second)})
    assert rests(sent) == [rest]


def test_repeating_a_command_is_harmless():
    _, sent = fly(dict.fromkeys([0, 3000, 20_000], Drive(0, UP, 2)))
    assert rests(sent) == [(9000, 2)]


def test_stop_halts_the_car_at_once():
    plant, sent = fly({0: Drive(0, UP, 5), 5000: Drive(0, NO_DIRECTION)})
    assert rests(sent) == [(5000, NO_FLOOR)]
    assert plant.cars[0].motor.position_m() == pytest.approx(3.5 + 1.4 + 0.7)


def test_a_plain_command_runs_on_to_the_limit_switch():
    _, sent = fly({0: Drive(0, DOWN)})
    assert [signal for _, signal in sent if type(signal) is not DriveReport] == [
        FloorSensor(0, 1, False),
        FloorSensor(0, 0, True),
        FloorSensor(0, 0, False),
        LimitSwitch(0, DOWN, True),
    ]


def test_start_delay_turn_and_uneven_floors_each_add_their_time():
    motion = {"speed_m_s": 1.0, "acceleration_m_s2": 1.0, "start_delay_s": 0.5, "turn_s": 2.0}
    settings = {"motion": motion, "building.floor_height_m": [3, 7, 3, 3, 3]}
    _, sent = fly({0: Drive(0, UP, 2), 10_000: Drive(0, DOWN, 0)}, settings)
    assert rests(sent) == [(500 + 8000, 2), (10_000 + 2500 + 11_000, 0)]


def test_jerk_gives_the_published_flight_time():
    motion = {"speed_m_s": 2.5, "acceleration_m_s2": 0.8, "jerk_m_s3": 0.5}
    _, sent = fly({0: Drive(0, UP, 2)}, {"motion": motion, "building.floor_height_m": 3.89})
    assert rests(sent) == [(6291, 2)]
