"""`hoistway board check` on rigs that are wired rightly and wrongly, on the virtual clock."""

import pytest

from hoistway.board.check import Check
from hoistway.board.probe import Probe
from hoistway.simulation import Simulation
from lift_model.wiring.pin_map import Senses, Shows
from plant_sim.monitors import Rule
from tests.boards.bench import BoardInTheLoop, as_simulated
from tests.boards.rigs import rig


class Workshop:
    """A rig, and a person who watches it and answers truthfully. `real` is how it is built."""

    def __init__(self, building, real=None, permits=True, start_m=0.3):
        real = real or building
        self._simulation = simulation = Simulation(as_simulated(real))
        self._motor = simulation.plant.cars[0].motor
        self._motor.place(start_m)
        self._probe = Probe(self._pause, lambda: simulation.now_ms)
        simulation.far_end = loop = BoardInTheLoop(building, simulation.plant, self._probe, real)
        self.bench, self._permits = loop.bench, permits
        self._jogged_from_m = start_m
        self.told, self.lit = [], []
        self.findings = Check(building, self._probe, self).run()
        violations = simulation.plant.monitors.violations
        # A lamp that the check lights is no call.
        self.violations = [each for each in violations if each.rule != Rule.CALL_DROPPED]

    def _pause(self):
        self._simulation.run_until(self._simulation.now_s + 0.01)
        lit = self.bench.circuit.lit(Shows.DOWN_CALL)
        if lit and (self.told[-1], lit) not in self.lit:
            self.lit.append((self.told[-1], lit))

    def tell(self, text):
        self.told.append(text.strip())

    def wait_for_enter(self, text):
        if "by hand" in text:
            for active in (True, False):
                self.bench.circuit.set(Senses.DOWN_BUTTON, active, 2)
                self._probe.wait(0.1)

    def confirm(self, question):
        risen_m = self._motor.position_m() - self._jogged_from_m
        if "move up" in question:
            return risen_m > 0.001
        if "other way" in question:
            return risen_m < -0.001
        if "level" in question:
            return abs(self._motor.position_m() - self.bench.building.floors.levels_m[1]) < 0.005
        return self._permits or "Go ahead" not in question


@pytest.fixture(autouse=True)
def quick_lamps(monkeypatch):
    monkeypatch.setattr("hoistway.board.check.LAMP_S", 0.05)


def test_it_shows_inputs_lights_lamps_and_moves_nothing_unless_allowed():
    shop = Workshop(rig("uno-dc"), permits=False, start_m=0.2)
    assert shop.told[0] == "Inputs that are on now: floor sensor 2 (D3)."
    assert shop.told[2:4] == ["down button 3 (A1:5): on", "down button 3 (A1:5): off"]
    assert ("down lamp 4 (OUT9)", [2]) in shop.lit
    assert (shop.bench.circuit.motions, shop.bench.circuit.servo_us()) == ([], 0)
    assert {"everything that moves", "down button 2 (A1:4)"} <= set(shop.findings.unchecked)
    assert "down button 3 (A1:5)" not in shop.findings.unchecked


def test_it_measures_the_floor_times_of_a_sound_rig():
    real = rig("pi").changed({"motion": {"per_floor_s": 1.2, "down": {"per_floor_s": 0.9}}})
    shop = Workshop(rig("pi"), real)
    motion = shop.findings.motion
    assert (shop.findings.problems, shop.violations) == ([], [])
    assert motion["per_floor_s"] == pytest.approx(1.2, abs=0.02)
    assert motion["down"]["per_floor_s"] == pytest.approx(0.9, abs=0.02)
    assert rig("pi").changed({"motion": motion}).cars[0].run_s(0, 3) == pytest.approx(3.6, abs=0.1)


def test_it_homes_a_stepper_and_works_its_door():
    shop = Workshop(rig("pi-stepper"), start_m=0.1)
    assert (shop.findings.problems, shop.violations) == ([], [])
    assert not [name for name in shop.findings.unchecked if "door" in name or "home" in name]


@pytest.mark.parametrize(
    ("really", "problem"),
    [
        ({"wiring.drive.up": 6, "wiring.drive.down": 5}, "The motor is reversed."),
        ({"wiring.drive.up": 4}, "The motor did not turn."),
        (
            {"wiring.sensors.floor": [17, 22, 27, 23]},
            "from floor sensor 3 (GPIO22), the car should have met floor sensor 2 (GPIO27) but met "
            "floor sensor 1 (GPIO17). Either sensors are swapped",
        ),
        ({"wiring.sensors.floor": [4, 27, 22, 23]}, "bottom limit before floor sensor 1 (GPIO17)"),
        (
            {"wiring.sensors.top_limit": 24, "wiring.sensors.bottom_limit": 25},
            "Switches at different heights are on together.",
        ),
    ],
)
def test_it_names_a_mistake_and_stops_before_harm(really, problem):
    shop = Workshop(rig("pi"), rig("pi").changed(really))
    [found] = shop.findings.problems
    assert problem in found
    assert (shop.bench.motor(), shop.violations) == (0, [])
