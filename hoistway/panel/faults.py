"""The faults that the page offers: their names, and where each can be."""

from lift_model.building import Building
from lift_model.errors import BadInput
from lift_model.signals import DIRECTION_NAMES, NO_FLOOR, UP
from plant_sim.faults import Fault, FaultKind, check_fault

# A name, and what sort of place it needs besides a car.
KINDS = {
    FaultKind.MOTOR_STALLED: ("Motor stalled", "car"),
    FaultKind.MOTOR_SLIPPING: ("Rope slipping", "car"),
    FaultKind.POWER_LOSS: ("Power lost", "car"),
    FaultKind.OVERLOAD: ("Overload", "car"),
    FaultKind.DOOR_JAMMED: ("Door jammed", "car"),
    FaultKind.DOOR_BLOCKED: ("Object in the doorway", "car"),
    FaultKind.DOOR_OBSTRUCTED: ("Light curtain broken", "car"),
    FaultKind.LOCK_FAILED: ("Lock contact failed", "car"),
    FaultKind.SENSOR_DEAD: ("Sensor dead", "floor"),
    FaultKind.SENSOR_STUCK: ("Sensor stuck", "floor"),
    FaultKind.SENSOR_BOUNCING: ("Sensor bouncing", "floor"),
    FaultKind.LIMIT_STUCK: ("Limit switch stuck", "end"),
    FaultKind.BUTTON_DEAD: ("Button dead", "button"),
    FaultKind.BUTTON_STUCK: ("Button stuck", "button"),
    FaultKind.BUTTON_BOUNCING: ("Button bouncing", "button"),
}
MENU = [{"kind": kind, "name": name, "place": place} for kind, (name, place) in KINDS.items()]


def check(fault: Fault, building: Building) -> None:
    name, place = KINDS[fault.kind]
    if not (
        fault.car in range(len(building.cars))
        and fault.floor in range(NO_FLOOR, building.floors.count)
        and fault.direction in DIRECTION_NAMES
    ):
        raise BadInput(f"{name}: the building has no such {place}.")
    check_fault(fault, building)


def describe(fault: Fault, building: Building) -> str:
    (name, place), where = KINDS[fault.kind], f"car {fault.car + 1}"
    if place == "end":
        where += ", top" if fault.direction == UP else ", bottom"
    elif place != "car":
        floor = f"floor {building.floors.labels[fault.floor]}"
        way = DIRECTION_NAMES[fault.direction]
        where = f"{floor}, {way}" if fault.direction else f"{where}, {floor}"
    return f"{name}: {where}"
