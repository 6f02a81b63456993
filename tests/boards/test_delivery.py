"""The unchanged controller carries passengers through a board's link and pins."""

import pytest

from controller.group import Controller
from hoistway.simulation import Simulation
from lift_model.signals import UP, Drive, HallButton
from lift_model.wiring.pin_map import Senses
from plant_sim.arrival import Arrival
from tests.boards.bench import Bench, BoardInTheLoop, as_simulated
from tests.boards.bench.arduino import firmware
from tests.boards.rigs import MOTORS, STEPPERS, rig

# Up past a floor, down from the top, and one who is picked up on the way.
PEOPLE = [Arrival(0, 0, 2), Arrival(4000, 3, 0), Arrival(9000, 1, 0)]


def deliver(building, people, start_m=None):
    simulation = Simulation(as_simulated(building), people, start_ms=0)
    if start_m is not None:
        simulation.plant.cars[0].motor.place(start_m)
    simulation.far_end = loop = BoardInTheLoop(building, simulation.plant, Controller(building))
    assert simulation.run_until(lambda: simulation.plant.finished, timeout_s=90)
    assert not simulation.plant.alarms
    assert loop.bench.end.sessions == 1
    return simulation.run().summary, loop.bench


@pytest.mark.parametrize("name", MOTORS + STEPPERS)
def test_passengers_are_delivered_from_a_start_between_floors(name):
    summary, _ = deliver(rig(name), PEOPLE, start_m=0.05)
    assert (summary["served"], summary["violations"]) == (3, 0)


def test_a_car_below_the_bottom_sensor_turns_at_the_limit():
    summary, _ = deliver(rig("nano-relays"), [Arrival(0, 0, 1)], start_m=-0.015)
    assert (summary["served"], summary["violations"]) == (1, 0)


@pytest.mark.parametrize("board", ["uno", "pi"])
def test_a_rig_with_only_a_motor_its_switches_and_one_button_a_floor_works(board):
    wiring = {
        "board": board,
        "drive": {"type": "h-bridge", "up": 11, "down": 12},
        "sensors": {"floor": [2, 3, 4, 5]},
        "buttons": {"car": [6, 7, 8, 9]},
    }
    building = rig("uno-dc").changed({"wiring": wiring, "doors.dwell_s": 0.5})
    simulation = Simulation(building)
    simulation.far_end = BoardInTheLoop(building, simulation.plant, simulation.controller)
    motor = simulation.plant.cars[0].motor
    simulation.press_car(2)
    simulation.press_car(3)
    for floor in (1, 2):
        assert simulation.run_until(lambda floor=floor: motor.floor == floor, timeout_s=10)
    assert not simulation.plant.monitors.violations


def test_the_fullest_uno_keeps_a_quarter_of_its_ram_free():
    buttons = [f"IN{n}" for n in range(64)] + [f"R{r}C{c}" for r in "1234" for c in "1234"]
    buttons += [f"A{pin}:{key}" for pin in (0, 1) for key in range(1, 8)]
    ohms = [0, 1500, 3300, 6800, 12_000, 22_000, 47_000]
    wiring = {
        "board": "uno",
        "drive": {"type": "stepper", "step": 2, "direction": 3, "steps_per_m": 20_000},
        "sensors": {"home": 4},
        "shift_in": {"load": 5, "clock": 6, "data": 7, "chips": 8},
        "matrix": {"rows": [8, 9, 10, 11], "columns": [12, 13, "A2", "A3"]},
        "ladder": [{"pin": pin, "ohms": ohms} for pin in ("A0", "A1")],
        "buttons": {"car": buttons[:32], "up": buttons[32:63], "down": buttons[63:]},
        "display": {"lcd_address": 0x27},
    }
    bench = Bench(rig("mega-stepper").changed({"building.floors": 32, "wiring": wiring})).ready()
    bench.press(Senses.DOWN_BUTTON, 31)
    bench.run_until(bench.motor, Drive(0, UP, 31))
    assert bench.heard(HallButton)[0].floor == 31
    assert bench.board.untouched_ram() >= 2048 // 4


def test_the_uno_keeps_a_quarter_of_its_ram_free_with_the_stack_at_its_deepest():
    _, bench = deliver(rig("uno-dc"), PEOPLE[:1])
    free_bytes = bench.board.untouched_ram()
    assert 2048 // 4 <= free_bytes < 2048 - firmware(rig("uno-dc").wiring.pin_map).ram_bytes
