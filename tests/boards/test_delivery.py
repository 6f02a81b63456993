"""The unchanged controller carries passengers through a board's link and pins."""

import pytest

from controller.group import Controller
from hoistway.simulation import Simulation
from plant_sim.arrival import Arrival
from tests.boards.bench import BoardInTheLoop, as_simulated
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


def test_the_uno_keeps_a_quarter_of_its_ram_free_with_the_stack_at_its_deepest():
    _, bench = deliver(rig("uno-dc"), PEOPLE[:1])
    free_bytes = bench.board.untouched_ram()
    assert 2048 // 4 <= free_bytes < 2048 - firmware(rig("uno-dc").wiring.pin_map).ram_bytes
