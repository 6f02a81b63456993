import re
from pathlib import Path

import pytest
from transitions import Event, MachineError

import hoistway
from controller.machine import TableMachine
from tests.watched import Watched

ARCHITECTURE = Path(__file__).parents[2] / "docs" / "architecture.md"


def states_of_a_run(lift, floor):
    motion, states = lift.controller.cars[0].motion, []
    motion.machine.watch(lambda: states.append(motion.state))
    lift.press_car(floor)
    lift.run_until(60)
    return " ".join(states)


def test_the_sensors_take_a_car_through_s1_to_s5():
    assert states_of_a_run(Watched(), 7) == "S2 S4 S3 S4 S3 S4 S5 S1"


def test_a_short_run_of_a_fast_car_never_reaches_speed():
    fast = Watched({"motion": {"speed_m_s": 4.0, "acceleration_m_s2": 1.0}})
    assert states_of_a_run(fast, 6) == "S2 S5 S1"


def test_the_machine_refuses_a_trigger_that_its_table_lacks():
    with pytest.raises(MachineError):
        Watched().controller.cars[0].motion.came_to_rest()


def test_a_whole_day_is_the_same_with_the_stock_event_class(monkeypatch):
    direct = hoistway.simulate("erc")
    monkeypatch.setattr(TableMachine, "event_cls", Event)
    stock = hoistway.simulate("erc")
    assert (list(stock.journeys), stock.summary) == (list(direct.journeys), direct.summary)


def diagram(machine):
    arrows = [
        f"    {row.source} --> {row.dest}: {trigger}"
        for trigger, event in machine.events.items()
        for rows in event.transitions.values()
        for row in rows
    ]
    return "\n".join(["stateDiagram-v2", *arrows, ""])


def test_the_diagrams_in_the_docs_are_drawn_from_the_tables():
    car = Watched().controller.cars[0]
    drawn = [diagram(car.motion.machine), diagram(car.door.machine)]
    shown = re.findall(r"```mermaid\n(.*?)```", ARCHITECTURE.read_text(), re.DOTALL)
    assert shown == drawn, "Paste these into docs/architecture.md:\n" + "\n".join(drawn)
