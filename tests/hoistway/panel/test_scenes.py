"""What each kind of scene shows, without a browser."""

import asyncio
from contextlib import ExitStack, contextmanager
from random import Random

import msgspec
import pytest

import hoistway
from hoistway.demand import arrivals_for
from hoistway.panel import commands, faults, pace, sight
from hoistway.panel.linked import AtController, AtPlant
from hoistway.panel.playback import STEPS_A_CHAPTER, Playback
from hoistway.panel.reckoning import Reckoning
from hoistway.panel.simulated import Simulated
from hoistway.realtime import ControlRunner, EquipmentRunner, controlling
from hoistway.recording import Recorder, Recording
from hoistway.simulation import Simulation
from lift_model import signals as s
from lift_model.errors import BadInput
from plant_sim.arrival import Arrival
from plant_sim.faults import Fault, FaultKind
from plant_sim.plant import Plant
from tests.broker import free_port
from tests.integration.rigs import eventually, outputs_of, rig_building, running

BUSY = {"cars.count": 2, "traffic.per_hour": 600, "traffic.minutes": 15}


def plain(frame):
    return msgspec.to_builtins(frame | {"hall_lamps": sorted(frame["hall_lamps"])})


def record(path, building):
    """Returns what the signals showed of the live run, every 7 s."""
    simulation = Simulation(building, arrivals_for(building), start_ms=0)
    simulation.observe((reckoning := Reckoning(building)).read)
    seen = {}
    with Recorder(simulation.far_end, building, path) as simulation.far_end:
        for time_ms in range(0, 800_000, 7000):
            simulation.run_until(time_ms / 1000)
            mind = sight.Mind.of(simulation.controller)
            seen[time_ms] = plain(sight.frame(reckoning, time_ms, mind))
        simulation.run()
    return seen


@pytest.mark.parametrize("name", ["erc", "office"])
def test_cars_and_doors_reckoned_from_the_signals_are_where_the_plant_has_them(name):
    building = hoistway.load(name, {"control.dispatcher": "collective"})
    simulation = Simulation(building, arrivals_for(building)[:60])
    simulation.observe((reckoning := Reckoning(building)).read)
    while not simulation.plant.finished and simulation.now_ms < simulation.plant.start_ms + 2e6:
        simulation.run_until(simulation.now_s + 0.7)
        cars = zip(reckoning.shafts, reckoning.doors, simulation.plant.cars, strict=True)
        for shaft, door, car in cars:
            position_m = shaft.position_m(simulation.now_ms)
            assert position_m == pytest.approx(car.motor.position_m(), abs=0.02)
            assert door.openness(simulation.now_ms) == pytest.approx(car.door.openness(), abs=0.1)


def test_a_slow_car_is_not_drawn_at_a_floor_before_its_sensor_says_so():
    reckoning = Reckoning(rig_building())
    reckoning.read(0, [s.FloorSensor(0, 0, True)], [s.Drive(0, s.UP, 3)])
    reckoning.read(500, [s.FloorSensor(0, 0, False)], [])
    assert reckoning.shafts[0].position_m(60_000) == pytest.approx(3.5 - 0.1)


def test_a_recording_shows_at_any_moment_in_any_order_what_the_run_showed(tmp_path):
    seen = record(tmp_path / "run", rig_building(BUSY))
    assert len(list(Recording(tmp_path / "run"))) > 3 * STEPS_A_CHAPTER
    playback = Playback(Recording(tmp_path / "run"))
    for time_ms in Random(1).sample(list(seen), len(seen)):
        playback.obey(commands.Seek(time_ms))
        assert plain(playback.look()) == seen[time_ms]


def test_stepping_through_a_recording_misses_no_signal_and_pauses_at_the_end(tmp_path):
    record(tmp_path / "run", rig_building(BUSY))
    steps = list(Recording(tmp_path / "run"))
    playback, visited_ms = Playback(Recording(tmp_path / "run")), {0}
    for _ in steps:
        playback.obey(commands.Step())
        visited_ms.add(playback.look()["time_ms"])
    assert visited_ms >= {step.now_ms for step in steps if step.inputs or step.outputs}
    playback.obey(commands.Pause(False))
    assert asyncio.run(playback.frame())["is_paused"]


@pytest.mark.parametrize("change", [{"doors.dwell_s": 9.0}, {"control.dispatcher": "gone:Mine"}])
def test_a_recording_that_the_controller_cannot_repeat_plays_without_states(tmp_path, change):
    seen = record(tmp_path / "run", rig_building(BUSY))[700_000]
    playback = Playback(Recording(tmp_path / "run", change))
    playback.go_to(700_000)
    for car, live in zip(playback.look()["cars"], seen["cars"], strict=True):
        assert "state" not in car
        assert (car["at"], car["lamps"]) == (live["at"], live["lamps"])


def test_an_empty_recording_is_refused(tmp_path):
    with Recorder(None, rig_building(), tmp_path / "run"), pytest.raises(BadInput, match="nothing"):
        Playback(Recording(tmp_path / "run"))


def test_the_clock_runs_at_its_speed_stands_while_paused_and_ignores_a_long_sleep(monkeypatch):
    times_s = iter([0, 0.25, 10, 10.125, 5000])
    monkeypatch.setattr(pace, "monotonic", lambda: next(times_s))
    clock = pace.Pace(40)
    assert clock.elapsed_ms() == 10_000
    clock.is_paused = True
    assert clock.elapsed_ms() == 0
    clock.is_paused = False
    assert [clock.elapsed_ms(), clock.elapsed_ms()] == [5000, 20_000]


def test_a_step_goes_to_the_next_arrival_and_nowhere_if_nothing_will_happen():
    scene = Simulated(Simulation(rig_building(), [Arrival(90_000, 2, 0)], start_ms=0))
    scene.obey(commands.Step())
    assert scene.look()["time_ms"] == 90_000
    idle = Simulated(Simulation(rig_building()))
    idle.obey(commands.Step())
    assert idle.look()["time_ms"] == 0


def test_a_frame_stays_small_however_many_wait():
    building = rig_building({"control.dispatcher": "destination"})
    scene = Simulated(Simulation(building, [Arrival(0, 3, 0)] * 500))
    scene.advance(0)
    seen = scene.look()
    assert seen["queues"][0]["count"] == 500
    assert len(msgspec.json.encode(seen)) < 5000


@pytest.mark.parametrize("kind", FaultKind)
def test_every_kind_of_fault_can_be_injected_named_and_cleared(kind):
    name, place = faults.KINDS[kind]
    where = {"car": (), "floor": (2,), "end": (s.NO_FLOOR, s.UP), "button": (2, s.DOWN)}[place]
    scene, fault = Simulated(Simulation(rig_building())), Fault(kind, 0, *where)
    for is_on, names in [(True, [name]), (False, [])]:
        scene.obey(commands.Inject(fault, is_on))
        scene.advance(1000)
        assert [each["text"].partition(":")[0] for each in scene.look()["faults"]] == names


def test_a_passenger_weighs_75_where_the_capacity_is_in_kilograms():
    simulation = Simulation(rig_building({"cars.capacity": 630}))
    Simulated(simulation).obey(commands.Arrive(1, 2))
    assert [person.size for person in simulation.plant.people()] == [75 * s.LOAD_UNIT]


def test_a_page_releases_its_own_stop_switch_but_never_the_one_at_the_rig():
    building, links = rig_building(), [f"socket://127.0.0.1:{free_port()}"]
    rig, control = EquipmentRunner(Plant(building), building, links), ControlRunner(building, links)
    scene, car = AtController(control), control.controller.cars[0]

    def turn(on):
        scene.obey(commands.Press(s.KeySwitch(0, s.Key.STOP, on)))

    def becomes(mode):
        eventually(lambda: seen and seen[-1] is mode)

    seen = []
    control.observe(lambda *_: seen.append(car.mode))
    with running(rig), running(control):
        becomes(s.Mode.NORMAL)
        turn(True)
        becomes(s.Mode.STOPPED)
        turn(False)
        becomes(s.Mode.NORMAL)
        rig.press(s.KeySwitch(0, s.Key.STOP, True))
        becomes(s.Mode.STOPPED)
        with pytest.raises(BadInput, match="on at the rig"):
            turn(False)


def test_a_stop_from_the_page_holds_without_a_break_when_the_rig_restarts():
    building, links = rig_building(), [f"socket://127.0.0.1:{free_port()}"]
    control = ControlRunner(building, links)
    scene, car = AtController(control), control.controller.cars[0]
    with ExitStack() as first_rig:
        first_rig.enter_context(running(EquipmentRunner(Plant(building), building, links)))
        with running(control):
            eventually(lambda: car.mode is s.Mode.NORMAL)
            scene.obey(commands.Press(s.KeySwitch(0, s.Key.STOP, True)))
            scene.obey(commands.Press(s.CarButton(0, 3)))
            eventually(lambda: car.mode is s.Mode.STOPPED)
            first_rig.close()
            eventually(lambda: car.mode is s.Mode.OFFLINE)
            seen = outputs_of(control)
            with running(EquipmentRunner(Plant(building), building, links)):
                eventually(lambda: car.mode is s.Mode.STOPPED)
    assert s.Status(0, s.Mode.NORMAL) not in seen


@pytest.mark.parametrize(
    ("on", "off", "mode"),
    [
        (s.KeySwitch(0, s.Key.STOP, True), s.KeySwitch(0, s.Key.STOP, False), s.Mode.STOPPED),
        (
            s.KeySwitch(0, s.Key.OUT_OF_SERVICE, True),
            s.KeySwitch(0, s.Key.OUT_OF_SERVICE, False),
            s.Mode.OUT_OF_SERVICE,
        ),
        (s.FireKey(s.Recall.ALTERNATE), s.FireKey(s.Recall.OFF), s.Mode.FIRE_RECALL),
    ],
)
def test_a_key_from_the_page_outlives_the_controller_until_it_is_turned_off(
    tmp_path, on, off, mode
):
    building, links = rig_building(), [f"socket://127.0.0.1:{free_port()}"]
    plant = Plant(building)
    plant.send(off)  # a rig may report that its own key is off

    @contextmanager
    def page_of_a_controller_that_starts_in(first_mode, reset=False):
        with controlling(building, links, str(tmp_path / "calls"), reset=reset) as control:
            scene, seen = AtController(control), outputs_of(control)

            def modes():
                told = (each.mode for each in seen if isinstance(each, s.Status))
                return [mode for mode in told if mode is not s.Mode.OFFLINE]

            def turn(key, then):
                scene.obey(commands.Press(key))
                eventually(lambda: modes()[-1] is then)

            with running(control):
                assert eventually(modes)[0] is first_mode
                yield scene, turn

    with running(EquipmentRunner(plant, building, links)):
        with page_of_a_controller_that_starts_in(s.Mode.NORMAL) as (_, turn):
            turn(on, then=mode)
        with page_of_a_controller_that_starts_in(mode) as (scene, turn):
            shown = asyncio.run(scene.frame())
            assert shown["recall"] or shown["cars"][0]["keys"] == [on.key]
            turn(off, then=s.Mode.NORMAL)
        with page_of_a_controller_that_starts_in(s.Mode.NORMAL) as (_, turn):
            turn(on, then=mode)
        with page_of_a_controller_that_starts_in(s.Mode.NORMAL, reset=True):
            pass
        with page_of_a_controller_that_starts_in(s.Mode.NORMAL):
            pass


def test_a_plants_page_drops_an_alarm_that_ended_while_no_controller_was_there():
    building, links = rig_building(), [f"socket://127.0.0.1:{free_port()}"]
    plant = Plant(building, [Arrival(0, 3, 0)])
    plant.inject(Fault(FaultKind.MOTOR_STALLED))
    scene = AtPlant(rig := EquipmentRunner(plant, building, links, speed=100), plant)
    with running(rig), running(ControlRunner(building, links)):
        eventually(lambda: plant.alarms)
    assert asyncio.run(scene.frame())["alarms"] == []
