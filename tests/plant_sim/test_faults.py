"""What each fault does to the signals on the wire. In four-floors, floor 1's sensor spans 0.2 m."""

import pytest

from hoistway.buildings import load
from lift_model.errors import BadInput
from lift_model.signals import (
    DOWN,
    UP,
    CarButton,
    Door,
    DoorAction,
    DoorPosition,
    DoorReport,
    Drive,
    FloorSensor,
    HallButton,
    LimitSwitch,
    Load,
    Online,
    Push,
)
from plant_sim.faults import Fault, FaultKind, check_fault
from plant_sim.plant import Plant


@pytest.fixture
def plant():
    return Plant(load("four-floors"))


def heard(plant, outputs=(), kind=object, for_ms=20_000):
    now_ms = plant.clock.now_ms
    inputs = [*plant.step(now_ms, outputs), *plant.step(now_ms + for_ms, ())]
    return [signal for signal in inputs if isinstance(signal, kind)]


@pytest.mark.parametrize(
    ("kind", "readings"),
    [
        (FaultKind.SENSOR_DEAD, [False, False, False]),
        (FaultKind.SENSOR_STUCK, [True, True, True]),
        (FaultKind.SENSOR_BOUNCING, [True, False] * 5),
    ],
)
def test_a_faulty_sensor_as_the_car_passes(plant, kind, readings):
    plant.inject(Fault(kind, floor=1))
    sensors = heard(plant, [Drive(0, UP, 2)], FloorSensor)
    assert [sensor.active for sensor in sensors if sensor.floor == 1] == readings


def test_a_mended_sensor_tells_the_truth_at_once(plant):
    plant.inject(fault := Fault(FaultKind.SENSOR_STUCK, floor=2))
    assert FloorSensor(0, 2, True) in plant.state()
    heard(plant)
    plant.clear(fault)
    assert heard(plant) == [FloorSensor(0, 2, False)]


@pytest.mark.parametrize(
    ("kind", "pushes"),
    [
        (FaultKind.BUTTON_DEAD, []),
        (FaultKind.BUTTON_STUCK, [Push.HELD] * 2),
        (FaultKind.BUTTON_BOUNCING, [Push.TAPPED] * 3),
    ],
)
def test_a_faulty_button_leaves_its_neighbours_alone(plant, kind, pushes):
    plant.inject(Fault(kind, floor=1, direction=UP))
    for button in (HallButton(0, 1, UP), *(others := [HallButton(0, 1, DOWN), CarButton(0, 1)])):
        plant.send(button)
    signals = heard(plant)
    assert [signal.push for signal in signals if signal not in others] == pushes
    assert [signal for signal in signals if signal in others] == others


@pytest.mark.parametrize(
    ("fault", "signal"),
    [
        (Fault(FaultKind.LIMIT_STUCK, direction=UP), LimitSwitch(0, UP, True)),
        (Fault(FaultKind.LOCK_FAILED), DoorReport(0, DoorPosition.AJAR, False)),
        (Fault(FaultKind.DOOR_OBSTRUCTED), DoorReport(0, DoorPosition.LOCKED, True)),
        (Fault(FaultKind.OVERLOAD), Load(0, 4001)),
        (Fault(FaultKind.POWER_LOSS), Online(0, False)),
    ],
)
def test_a_fault_shows_at_once_and_to_a_new_controller(plant, fault, signal):
    healthy = plant.state()
    plant.inject(fault)
    assert heard(plant) == [signal]
    assert signal in plant.state()
    plant.clear(fault)
    assert plant.state() == healthy


@pytest.mark.parametrize(
    ("kind", "position_m"),
    [(FaultKind.MOTOR_STALLED, 0), (FaultKind.POWER_LOSS, 0), (FaultKind.MOTOR_SLIPPING, 3.9)],
)
def test_where_a_faulty_motor_leaves_the_car(plant, kind, position_m):
    plant.inject(Fault(kind))
    heard(plant, [Drive(0, UP, 2)])
    assert plant.cars[0].motor.position_m() == pytest.approx(position_m)


@pytest.mark.parametrize(
    ("kind", "position"),
    [
        (FaultKind.DOOR_JAMMED, DoorPosition.OPEN),
        (FaultKind.DOOR_BLOCKED, DoorPosition.AJAR),
        (FaultKind.DOOR_OBSTRUCTED, DoorPosition.LOCKED),
    ],
)
def test_how_far_nudging_closes_a_faulty_door(plant, kind, position):
    heard(plant, [Door(0, DoorAction.OPEN)])
    plant.inject(Fault(kind))
    heard(plant, [Door(0, DoorAction.NUDGE)])
    assert plant.cars[0].door.position is position


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (Fault(FaultKind.SENSOR_DEAD), "needs a floor"),
        (Fault(FaultKind.DOOR_JAMMED, floor=1), "takes no floor"),
        (Fault(FaultKind.LIMIT_STUCK), "needs a direction"),
        (Fault(FaultKind.BUTTON_DEAD, floor=3, direction=UP), "no such button"),
    ],
)
def test_a_fault_must_name_a_part_that_exists(plant, fault, message):
    with pytest.raises(BadInput, match=message):
        check_fault(fault, plant.building)
