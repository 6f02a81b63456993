"""The plant: one synchronous step from the controller's outputs to its next inputs."""

from collections.abc import Callable, Sequence
from functools import partial
from heapq import heappop
from typing import Any

from msgspec.structs import astuple

from lift_model.alarms import follow
from lift_model.building import Building
from lift_model.signals import (
    DOWN,
    NEVER,
    NO_CAR,
    UP,
    Alarm,
    CarButton,
    CarLamp,
    Display,
    Door,
    DoorButton,
    Drive,
    FireKey,
    HallButton,
    HallLamp,
    Input,
    Key,
    KeypadAnswer,
    KeySwitch,
    Lantern,
    Output,
    Push,
    Recall,
    Status,
)
from plant_sim.arrival import Arrival
from plant_sim.car import Car
from plant_sim.crowd import Crowd
from plant_sim.faults import Fault, FaultKind, Faults
from plant_sim.landing import KeypadLanding, Landing
from plant_sim.world import Person, World

Obeyer = Callable[[Any], None]


class Plant:
    """With `lamp_doors`, a lamp stands for each door: people neither block it nor get caught."""

    def __init__(
        self,
        building: Building,
        arrivals: Sequence[Arrival] = (),
        start_ms: int | None = None,
        *,
        lamp_doors: bool = False,
    ) -> None:
        self.building = building
        self.start_ms = (arrivals[0].time_ms if arrivals else 0) if start_ms is None else start_ms
        self.world = world = World(building, self.start_ms, lamp_doors)
        self.clock, self.monitors = world.clock, world.monitors
        kind = KeypadLanding if building.has_keypads else Landing
        self.landings = [
            {
                floor: {way: kind(world, zone.index, floor, way) for way in (UP, DOWN)}
                for floor in zone.floors
            }
            for zone in building.zones
        ]
        self.cars = [Car(world, spec, self.landings[spec.zone]) for spec in building.cars]
        self.crowd = Crowd(world, arrivals, self.landings)
        self.faults = Faults(world, self.cars)
        self.alarms: dict[tuple[int, ...], Alarm] = {}
        self.switches: dict[object, Input] = {}  # keys that are turned and buttons that are held
        self._fire_key: list[Input] = []
        self._car_obeyers: dict[type, list[Obeyer]] = {
            Drive: [car.motor.obey for car in self.cars],
            Door: [car.door.obey for car in self.cars],
            CarLamp: [car.show_lamp for car in self.cars],
            Display: [car.show_display for car in self.cars],
            Lantern: [car.show_lantern for car in self.cars],
            Status: [car.show_status for car in self.cars],
        }
        self._obeyers: dict[type, Obeyer] = {
            HallLamp: self._show_hall_lamp,
            KeypadAnswer: self._show_answer,
            Alarm: partial(follow, self.alarms),
        }

    @property
    def wake_ms(self) -> int:
        return self.clock.now_ms if self.world.outbox else self.clock.next_due_ms()

    @property
    def finished(self) -> bool:
        """Everyone on the list, and everyone added since, has been delivered."""
        return self.world.delivered == self.crowd.expected

    @property
    def is_disturbed(self) -> bool:
        """A fault, a key or a held button is in force, so people may rightly be kept waiting."""
        return bool(self.faults.active or self.switches)

    def people(self) -> list[Person]:
        """Everyone who has arrived and is not yet delivered."""
        waiting = [person for landing in self.all_landings() for person in landing.waiting]
        return waiting + [person for car in self.cars for person in car.riders]

    def all_landings(self) -> list[Landing]:
        return [each for zone in self.landings for at in zone.values() for each in at.values()]

    def state(self) -> list[Input]:
        """All that a controller needs to be told when a link comes up."""
        cars = [signal for car in self.cars for signal in car.state()]
        keys = [each for each in self.switches.values() if not isinstance(each, FireKey)]
        return self.faults.distort([*self.faults.standing(), *self._fire_key, *keys, *cars])

    def announce(self) -> None:
        """Begin with the whole state, for a controller that is wired up without a handshake."""
        self.world.outbox[:0] = self.state()

    def step(self, now_ms: int, outputs: Sequence[Output]) -> Sequence[Input]:
        """Catch up to this time, then obey the outputs."""
        inputs: list[Input] = []
        while self.clock.now_ms < now_ms:
            self.world.journal.clear()
            inputs += self.advance((), now_ms)
        inputs += self.advance(outputs, now_ms)
        if self.world.unlit:
            self.crowd.watch_lamps()
        return inputs

    def advance(self, outputs: Sequence[Output], until_ms: int) -> Sequence[Input]:
        """Obey the outputs, then let time pass until there is something to say, or `until_ms`."""
        by_car = self._car_obeyers
        for output in outputs:
            kind = type(output)
            if kind in by_car:
                by_car[kind][output.car](output)  # type: ignore[union-attr]
            else:
                self._obeyers[kind](output)
        world, clock = self.world, self.clock
        outbox, queue = world.outbox, clock.queue
        if outbox or world.journal:
            until_ms = clock.now_ms
        elif world.unlit:
            self.crowd.watch_lamps()
        while queue[0][0] <= until_ms:
            due_ms, _, timer = heappop(queue)
            if due_ms == timer.due_ms:
                clock.now_ms, timer.due_ms = due_ms, NEVER
                timer.action()
                if outbox or world.journal:
                    until_ms = due_ms
        clock.now_ms = until_ms
        if world.lagging:
            for part in world.lagging:
                if part.news_ms <= until_ms:
                    part.catch_up()
        inputs = self.faults.distort(outbox) if self.faults.active else outbox.copy()
        outbox.clear()
        return inputs

    def let_progress_wait(self, can_wait: bool) -> None:
        """Hold back sensor edges and reports of progress until there is something else to say.

        Hoistway's controller answers those only with its displays. While nobody is looking at them,
        and nothing is broken, it can have them late: that halves the steps, and changes no result.
        """
        world = self.world
        can_wait = can_wait and not self.faults.active
        if can_wait != world.progress_can_wait:
            for part in world.lagging:
                part.catch_up()
            world.lagging.clear()
            world.progress_can_wait = can_wait
            for car in self.cars:
                car.motor.schedule()

    def send(self, signal: Input) -> None:
        """Press a button, turn a key, or pass on a command from outside."""
        if isinstance(signal, KeySwitch):
            self._keep(("key", signal.car, signal.key), signal, signal.on)
        elif isinstance(signal, FireKey):
            self._fire_key = [signal]
            self._keep("fire", signal, signal.recall is not Recall.OFF)
        elif isinstance(signal, HallButton | CarButton | DoorButton):
            button = (type(signal), *astuple(signal)[:-1])
            self._keep(button, signal, signal.push is Push.HELD)
        self.world.outbox.append(signal)

    def add_passenger(self, arrival: Arrival) -> Person | None:
        return self.crowd.add(arrival)

    def halt(self, car: int) -> None:
        """What equipment does by itself when its lease runs out."""
        self.cars[car].motor.halt()
        self.cars[car].door.halt()
        self.monitors.link_lost()
        # The end of an alarm or an answer would go unheard. Those that still stand are repeated.
        for landing in self.all_landings():
            if isinstance(landing, KeypadLanding):
                landing.car_closing(car)
        for name in [name for name, alarm in self.alarms.items() if alarm.car in (car, NO_CAR)]:
            del self.alarms[name]

    def inject(self, fault: Fault) -> None:
        self._set_fault(fault, True)

    def clear(self, fault: Fault) -> None:
        powers_up = fault.kind is FaultKind.POWER_LOSS and fault in self.faults.active
        self._set_fault(fault, False)
        if powers_up:
            car = fault.car
            self.world.outbox += [each for each in self.state() if getattr(each, "car", car) == car]

    def report_unserved_calls(self) -> None:
        """Count each call that is still lit, once the run is given up."""
        for landing in self.all_landings():
            landing.never_served()
        for car in self.cars:
            for button in car.buttons.values():
                button.never_served()

    def _set_fault(self, fault: Fault, on: bool) -> None:
        self.let_progress_wait(False)
        self.faults.set(fault, on)
        car = self.cars[fault.car]
        is_dead = self.faults.has(FaultKind.POWER_LOSS, car.index)
        for kind, part in ((Drive, car.motor), (Door, car.door)):
            self._car_obeyers[kind][car.index] = (lambda _: None) if is_dead else part.obey

    def _keep(self, name: object, signal: Input, is_on: bool) -> None:
        if is_on:
            self.switches[name] = signal
        else:
            self.switches.pop(name, None)
        self.monitors.allow_cancelling(
            any(
                isinstance(each, FireKey) or (isinstance(each, KeySwitch) and each.key != Key.STOP)
                for each in self.switches.values()
            )
        )

    def _show_hall_lamp(self, lamp: HallLamp) -> None:
        self.landings[lamp.zone][lamp.floor][lamp.direction].show_lamp(lamp.lit)

    def _show_answer(self, answer: KeypadAnswer) -> None:
        direction = UP if answer.destination > answer.floor else DOWN
        landing = self.landings[answer.zone][answer.floor][direction]
        if isinstance(landing, KeypadLanding):
            landing.show_answer(answer)
