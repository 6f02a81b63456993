"""Turning what happens in a simulation into events, for as long as someone wants them."""

from collections.abc import Callable, Sequence

from controller.door import CLOSED, LOCKED
from hoistway.bank import events
from hoistway.bank.events import Event, Traveler
from hoistway.simulation import Simulation
from lift_model.signals import LOAD_UNIT, DoorReport, Input, Output
from plant_sim.world import Entry, Happening, Person


class Feed:
    """Calls `deliver` between steps with each step's events, in order, until it is closed."""

    def __init__(self, simulation: Simulation, deliver: Callable[[Sequence[Event]], None]) -> None:
        self._deliver = deliver
        self._world = simulation.plant.world
        self._cars = simulation.controller.cars
        self._bank = simulation.building.name
        self._labels = simulation.building.floors.labels
        self._levels_m = simulation.building.floors.levels_m
        self._open = {car.index for car in simulation.plant.cars if car.door.position is not LOCKED}
        self._events: list[Event] = []
        self._finished: list[int] = []  # cars that stopped or closed in this step
        self._readers = {
            Happening.ARRIVED: self._arrived,
            Happening.ENTERED: self._entered,
            Happening.EXITED: self._exited,
            Happening.DEPARTED: self._departed,
            Happening.STOPPED: self._stopped,
        }
        self.travelers: dict[int, Traveler] = {}  # by id, while they are in the building
        self._world.journalling += 1
        self._stop_observing = simulation.observe(self._observe, every_edge=False)

    def close(self) -> None:
        self._stop_observing()
        self._world.journalling -= 1

    def _observe(self, now_ms: int, inputs: Sequence[Input], _: Sequence[Output]) -> None:
        for entry in self._world.news:
            self._readers[entry.what](entry.time_ms / 1000, entry)
        for signal in inputs:
            if type(signal) is DoorReport:
                if signal.position is not LOCKED:
                    self._open.add(signal.car)
                elif signal.car in self._open:
                    self._open.remove(signal.car)
                    self._finished.append(signal.car)
        if self._finished:
            self._find_idle(now_ms / 1000)
        if self._events:
            happened, self._events = self._events, []
            self._deliver(happened)

    def _find_idle(self, time_s: float) -> None:
        for index in self._finished:
            car = self._cars[index]
            if not car.calls and car.door.state is CLOSED and car.rule.in_group:
                self._events.append(events.Idle(time_s, index + 1, self._labels[car.floor]))
        self._finished.clear()

    def _traveler(self, person: Person | None) -> Traveler:
        assert person is not None
        traveler = self.travelers.get(person.id)
        if traveler is None:
            traveler = self.travelers[person.id] = Traveler(
                self._labels[person.origin],
                self._labels[person.destination],
                person.size / LOAD_UNIT,
                self._world.kinds[person.kind],
            )
            traveler.id = person.id
        return traveler

    def _arrived(self, time_s: float, entry: Entry) -> None:
        assert entry.person is not None
        traveler, z_m = self._traveler(entry.person), self._levels_m[entry.person.destination]
        self._events += (
            events.TravelerArrival(time_s, traveler, traveler.origin, traveler.destination, z_m),
            events.ElevatorBankArrival(time_s, traveler, self._bank, z_m),
        )

    def _entered(self, time_s: float, entry: Entry) -> None:
        traveler, car = self._traveler(entry.person), entry.car + 1
        self._events += (
            events.TravelerEntry(time_s, car, traveler, self._labels[entry.floor]),
            events.ElevatorEntry(time_s, traveler, car),
        )

    def _exited(self, time_s: float, entry: Entry) -> None:
        assert entry.person is not None
        traveler, car = self._traveler(entry.person), entry.car + 1
        floor = self._labels[entry.floor]
        self._events += (
            events.TravelerExit(time_s, car, traveler, floor),
            events.ElevatorExit(time_s, traveler, car),
        )
        if entry.floor == entry.person.destination:  # a fire recall puts people out elsewhere
            del self.travelers[entry.person.id]
            traveler.continued_s = time_s
            self._events += (
                events.TravelerContinue(time_s, traveler, floor),
                events.ElevatorBankContinue(time_s, traveler, self._bank),
            )

    def _departed(self, time_s: float, entry: Entry) -> None:
        labels, levels_m, last, to = self._labels, self._levels_m, entry.floor, entry.towards
        label, z_m = (None, None) if to is None or to < 0 else (labels[to], levels_m[to])
        self._events.append(
            events.FloorDeparture(time_s, entry.car + 1, label, z_m, labels[last], levels_m[last])
        )

    def _stopped(self, time_s: float, entry: Entry) -> None:
        floor, z_m = self._labels[entry.floor], self._levels_m[entry.floor]
        self._events.append(events.FloorArrival(time_s, entry.car + 1, floor, z_m))
        self._finished.append(entry.car)
