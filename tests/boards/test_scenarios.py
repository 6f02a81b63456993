"""The bundled scenarios, through a board's link and pins, wherever its wiring allows."""

from dataclasses import replace

import pytest

from hoistway.testing.bench import Need
from hoistway.testing.runner import run_scenario
from hoistway.testing.scenario import load_scenarios
from hoistway.testing.virtual_bench import VirtualBench
from plant_sim.faults import FaultKind
from tests.boards.bench import BoardInTheLoop
from tests.boards.rigs import with_every_switch
from tests.verdicts import check_passed

# No wiring has a load sensor or keys. A board is one car, and its motor has no target to slip from.
CAN = frozenset(
    {
        *(Need.SETTINGS, Need.ANY_START, Need.PASSENGERS, Need.CLEARS_ONE_WAY, Need.LAMPS),
        *(Need.DISPLAYS, Need.LANTERNS, Need.STATUS, Need.LINK_FAULTS, Need.RESTART),
        *(Need.STOP_BUTTON, Need.DOOR_BUTTONS, Need.COMMANDS, Need.NUDGING, Need.LIGHT_CURTAIN),
        *set(FaultKind) - {FaultKind.OVERLOAD, FaultKind.POWER_LOSS, FaultKind.MOTOR_SLIPPING},
    }
)
NEEDS_A_LOAD_SENSOR = "door-crowd-not-nudged"
SCENARIOS = [
    scenario
    for scenario in load_scenarios(["bundled"])
    if scenario.needs <= CAN and scenario.source != NEEDS_A_LOAD_SENSOR
]


class BoardBench(VirtualBench):
    def __init__(self, building):
        super().__init__(building, wire=False)
        self.can = CAN

    def connect(self, control):
        self._loop = BoardInTheLoop(self.building, self.plant, control)
        return self._loop

    def restart_controller(self):
        self.control.restart()
        self._loop.bench.end.end("the controller was restarted")
        self.spoil_link(self._wire_faults)

    def spoil_link(self, faults):
        self._wire_faults = faults
        self._loop.bench.wire_faults = replace(faults, cut=faults.cut or not self.control.is_alive)


@pytest.mark.parametrize("board", ["mega", "pi"])
@pytest.mark.parametrize("scenario", SCENARIOS, ids=lambda scenario: scenario.source)
def test_a_bundled_scenario(scenario, board):
    check_passed(run_scenario(scenario, BoardBench, with_every_switch(scenario.building, board)))


def test_most_bundled_scenarios_fit_a_board():
    assert len(SCENARIOS) >= 40
