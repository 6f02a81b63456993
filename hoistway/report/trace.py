"""A line for each change of a car's state, with the clock time, the queues and the trip plan."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

from controller.calls import Call
from controller.car import Car
from hoistway.report.clock import clock_time
from hoistway.simulation import Simulation
from lift_model.alarms import describe
from lift_model.signals import DIRECTION_NAMES, DOWN, NO_FLOOR, UP, Alarm, Input, Output
from plant_sim.world import Entry, Happening


class Trace:
    def __init__(self, simulation: Simulation, write: Callable[[str], None]) -> None:
        self._simulation = simulation
        self._labels = simulation.building.floors.labels
        self._write = write
        self._plans = {car.index: list[int]() for car in simulation.controller.cars}
        self._lines: list[str] = []
        for car in simulation.controller.cars:
            car.motion.machine.watch(partial(self._motion_changed, car))
            car.door.machine.watch(partial(self._door_changed, car))
        simulation.plant.world.journalling += 1
        simulation.observe(self._stepped)

    def _motion_changed(self, car: Car) -> None:
        state = car.motion.state
        self._note(car, f"{state.value} {state.name.lower().replace('_', ' ')}")

    def _door_changed(self, car: Car) -> None:
        self._note(car, f"{car.motion.state.value} door {car.door.state}")

    def _stepped(self, now_ms: int, _: Sequence[Input], outputs: Sequence[Output]) -> None:
        simulation = self._simulation
        for car in simulation.controller.cars:
            if set(car.plan) - set(self._plans[car.index]):
                self._note(car, f"{car.motion.state.value} plan updated")
            self._plans[car.index] = list(car.plan)
        people = [self._tell(entry) for entry in simulation.plant.world.news if entry.person]
        alarms = [describe(each, simulation.building) for each in outputs if type(each) is Alarm]
        for line in (*people, *self._lines, *alarms):
            self._write(f"{clock_time(now_ms / 1000, milliseconds=True)}  {line}")
        self._lines.clear()

    def _note(self, car: Car, what: str) -> None:
        queues = self._simulation.controller.zones[car.spec.zone].hall_calls.queues
        floor = "?" if car.floor == NO_FLOOR else self._labels[car.floor]
        self._plans[car.index] = list(car.plan)
        self._lines.append(
            f"car {car.index + 1}  {what:<18} floor {floor:<3} "
            f"hall up {self._calls(queues[UP])} down {self._calls(queues[DOWN])}  "
            f"car {self._floors(car.car_calls)}  "
            f"plan {DIRECTION_NAMES[car.direction]} {self._floors(car.plan)}"
        )

    def _tell(self, entry: Entry) -> str:
        person, floor = entry.person, self._labels[entry.floor]
        assert person is not None
        if entry.what is Happening.ARRIVED:
            return f"P{person.id} arrives at {floor}, for {self._labels[person.destination]}"
        if entry.what is Happening.ENTERED:
            wait_s = (entry.time_ms - person.arrived_ms) / 1000
            return f"P{person.id} boards car {entry.car + 1} at {floor}, after {wait_s:.1f} s"
        ride_s = (entry.time_ms - person.boarded_ms) / 1000
        return f"P{person.id} has left car {entry.car + 1} at {floor}, a ride of {ride_s:.1f} s"

    def _calls(self, calls: Iterable[Call]) -> str:
        return self._floors(call.floor for call in calls)

    def _floors(self, floors: Iterable[int]) -> str:
        return f"[{' '.join(self._labels[floor] for floor in floors)}]"
