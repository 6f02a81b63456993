from firmware_bridge.stand_ins import BareCar, SensorDrive, TimedDoor
from lift_model.signals import (
    DOWN,
    NEVER,
    NEXT_SENSOR,
    NO_DIRECTION,
    NO_FLOOR,
    UP,
    Door,
    DoorAction,
    DoorPosition,
    DoorReport,
    Drive,
    DriveReport,
    FloorSensor,
    Key,
    KeySwitch,
    LimitSwitch,
    Phase,
)

OPEN, CLOSE = Door(0, DoorAction.OPEN), Door(0, DoorAction.CLOSE)
HALTED = DriveReport(0, Phase.AT_REST, NO_FLOOR, NO_FLOOR)


def car_at(floor, door=None, **timing):
    car = BareCar(SensorDrive(0, 4, **timing), door or TimedDoor(0))
    car.step(0, [] if floor is None else [FloorSensor(0, floor, True)])
    return car


def cross(car, now_ms, left, entered):
    """The reports on leaving one sensor at this time and entering the next a second later."""
    sent = car.step(now_ms, [FloorSensor(0, left, False)])
    sent += car.step(now_ms + 1000, [FloorSensor(0, entered, True)])
    return [(each.phase, each.target, each.reach) for each in sent if type(each) is DriveReport]


def test_the_motor_is_cut_at_the_target_and_reach_keeps_a_floor_ahead():
    car = car_at(0)
    assert car.step(0, outputs=[Drive(0, UP, 2)]) == [DriveReport(0, Phase.AT_SPEED, 2, 1)]
    assert cross(car, 100, 0, 1) == [(Phase.AT_SPEED, 2, 2)]
    assert car.drive.motor == UP
    assert cross(car, 1200, 1, 2) == [(Phase.SLOWING, 2, 2), (Phase.AT_REST, 2, 2)]
    assert car.drive.motor == NO_DIRECTION


def test_a_target_already_entered_is_ignored():
    car = car_at(0)
    car.step(0, outputs=[Drive(0, UP, 3)])
    cross(car, 100, 0, 1)
    car.step(1101, outputs=[Drive(0, UP, 1)])
    assert car.drive.report() == DriveReport(0, Phase.AT_SPEED, 3, 2)


def test_a_repeated_command_does_not_restart_a_car_that_has_arrived():
    car = car_at(0)
    car.step(0, outputs=[Drive(0, UP, 1)])
    cross(car, 100, 0, 1)
    assert car.step(2000, outputs=[Drive(0, UP, 1)]) == []
    assert car.drive.motor == NO_DIRECTION


def test_it_slows_in_the_last_gap_and_runs_on_to_level():
    car = car_at(1, approach_after_ms=600, run_on_ms=150)
    car.step(0, outputs=[Drive(0, DOWN, 0)])
    car.step(100, [FloorSensor(0, 1, False)])
    assert (car.wake_ms, car.drive.slow) == (700, False)
    assert car.step(700) == [DriveReport(0, Phase.SLOWING, 0, 0)]
    car.step(1100, [FloorSensor(0, 0, True)])
    assert (car.wake_ms, car.drive.motor, car.drive.slow) == (1250, DOWN, True)
    assert car.step(1250) == [DriveReport(0, Phase.AT_REST, 0, 0)]


def test_a_dead_sensor_stops_the_car_at_the_floor_beyond():
    car = car_at(0)
    car.step(0, outputs=[Drive(0, UP, 1)])
    assert cross(car, 100, 0, 2)[-1] == (Phase.AT_REST, 2, 2)


def test_a_plain_command_ends_at_the_end_floor():
    car = car_at(2)
    car.step(0, outputs=[Drive(0, UP)])
    cross(car, 100, 2, 3)
    car.step(2000, outputs=[Drive(0, UP)])
    assert car.drive.motor == NO_DIRECTION


def test_a_lost_car_creeps_to_the_limit_pauses_and_finds_the_floor_above():
    car = car_at(None, reverse_pause_ms=300)
    car.step(0, outputs=[Drive(0, DOWN, NEXT_SENSOR)])
    assert (car.drive.motor, car.drive.slow) == (DOWN, True)
    assert car.step(500, [LimitSwitch(0, DOWN, True)])[-1] == HALTED
    car.step(510, outputs=[Drive(0, UP, NEXT_SENSOR)])
    assert (car.drive.motor, car.wake_ms) == (NO_DIRECTION, 800)
    car.step(800)
    assert car.drive.motor == UP
    assert car.step(900, [FloorSensor(0, 0, True)])[-1] == DriveReport(0, Phase.AT_REST, 0, 0)


def test_the_stop_key_halts_the_car_and_refuses_a_start():
    car = car_at(0)
    car.step(0, outputs=[Drive(0, UP, 2)])
    assert car.step(50, [KeySwitch(0, Key.STOP, True)])[-1] == HALTED
    assert car.step(60, outputs=[Drive(0, UP, 2)]) == [HALTED]
    assert car.state() == [
        FloorSensor(0, 0, True),
        KeySwitch(0, Key.STOP, True),
        DoorReport(0, DoorPosition.LOCKED, False),
        HALTED,
    ]


def test_the_door_and_the_motor_exclude_each_other():
    car = car_at(0)
    car.step(0, outputs=[OPEN, Drive(0, UP, 1)])
    assert (car.door.lamp, car.drive.motor) == (True, NO_DIRECTION)
    car.step(10, outputs=[CLOSE, Drive(0, UP, 1), OPEN])
    assert (car.door.lamp, car.drive.motor) == (False, UP)


def test_a_timed_door_reopens_from_where_it_had_got_to():
    car = car_at(0, TimedDoor(0, open_ms=1000, close_ms=2000))
    car.step(0, outputs=[OPEN])
    assert car.wake_ms == 1000
    assert car.step(1000) == [DoorReport(0, DoorPosition.OPEN, False)]
    car.step(5000, outputs=[CLOSE])
    car.step(5500, outputs=[OPEN])
    assert car.wake_ms == 5750


def test_a_blocked_door_stays_open_unless_nudged():
    car = car_at(0)
    car.step(0, outputs=[OPEN])
    car.door.blocked = True
    assert car.step(10, outputs=[CLOSE]) == [DoorReport(0, DoorPosition.OPEN, True)]
    assert car.door.lamp
    nudged = car.step(20, outputs=[Door(0, DoorAction.NUDGE)])
    assert nudged == [DoorReport(0, DoorPosition.LOCKED, True)]


def test_a_jammed_door_is_not_driven_for_ever():
    car = car_at(0, TimedDoor(0, open_ms=1000, close_ms=1000, closed_switch=False))
    assert (car.door.moving, car.wake_ms) == (-1, 3000)
    car.step(3000)
    assert (car.door.moving, car.wake_ms, car.door.position) == (0, NEVER, DoorPosition.AJAR)
