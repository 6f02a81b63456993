"""Links on the virtual clock, under a whole simulation."""

import pytest

from firmware_bridge.faulty import FaultyLink, WireFaults
from hoistway.simulation import Simulation
from plant_sim.arrival import Arrival
from tests.integration.rigs import Command, rig_building


def test_the_erc_day_is_the_same_byte_for_byte_on_every_link(broker, tmp_path):
    logs = set()
    for number, link in enumerate(["memory", "serial", broker.url]):
        with Command("run", "erc", "--link", link, "--out", tmp_path / str(number)) as run:
            assert run.finish() == 0
        logs.add((tmp_path / str(number) / "passengers.csv").read_bytes())
    [log] = logs
    assert log.count(b"\n") > 700


def with_faulty_link(seed=0, settings=None):
    building = rig_building({"cars.count": 2, "safety.lease_ms": 200} | (settings or {}))
    arrivals = [Arrival(n * 4000, n % 6, (n + 1 + n % 5) % 6) for n in range(20)]
    simulation = Simulation(building, arrivals)
    link = FaultyLink(simulation.far_end, simulation.plant, building, seed)
    simulation.far_end = link
    return simulation, link


def test_a_cut_link_stops_the_car_within_the_lease_and_it_finds_a_floor_afterwards():
    simulation, link = with_faulty_link()
    motors = [car.motor for car in simulation.plant.cars]
    assert simulation.run_until(lambda: any(motor.direction for motor in motors))
    link.faults = WireFaults(cut=True)
    simulation.run_until(simulation.now_s + 0.149)
    assert any(motor.direction for motor in motors)
    simulation.run_until(simulation.now_s + 0.051)
    assert not any(motor.direction for motor in motors)
    simulation.run_until(simulation.now_s + 30)
    link.faults = WireFaults()
    summary = simulation.run().summary
    assert (summary["served"], summary["violations"]) == (20, 0)


@pytest.mark.parametrize("keypads", [False, True])
@pytest.mark.parametrize("seed", range(6))
def test_everyone_is_delivered_safely_through_a_bad_wire(seed, keypads):
    simulation, link = with_faulty_link(seed, {"control.keypads": keypads})
    link.faults = WireFaults(delay_ms=2, jitter_ms=20, drop=0.25, duplicate=0.1, corrupt=0.1)
    simulation.run_until(90)
    assert link.equipment_end.sessions > 1
    link.faults = WireFaults()
    summary = simulation.run().summary
    assert (summary["served"], summary["violations"]) == (20, 0)
