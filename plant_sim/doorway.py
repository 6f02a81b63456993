"""People passing through a car's door: all who leave, then all who enter."""

from bisect import insort
from operator import itemgetter
from typing import TYPE_CHECKING

from lift_model.signals import DOWN, NEVER, NO_CAR, UP, Load
from plant_sim.door import FULLY_OPEN
from plant_sim.logbook import ENTERING, EXITING, IDLE
from plant_sim.world import NOT_YET, Happening, Person, World

if TYPE_CHECKING:
    from plant_sim.car import Car

_THROUGH_MS = itemgetter(0)


class Doorway:
    """One person starts every `transfer / simultaneous`, and is through a whole transfer later."""

    def __init__(self, world: World, car: "Car") -> None:
        self._world = world
        self._clock = world.clock
        self._car = car
        self._width = world.building.doors.simultaneous_transfers
        self._timer = world.clock.timer(self.proceed)
        self._next_start_ms = 0
        # When each will be through, who it is, and the floor that they are leaving at, if they are.
        self._crossing: list[tuple[int, Person, int | None]] = []
        self._leaving = 0

    @property
    def leaving(self) -> list[Person]:
        return [person for _, person, floor in self._crossing if floor is not None]

    def proceed(self) -> None:
        """Let through whoever is due, start whoever may, and wake for the next of either."""
        car, crossing, now_ms = self._car, self._crossing, self._clock.now_ms
        door = car.door
        is_open = door.position is FULLY_OPEN and car.open_at is not None
        while True:
            if crossing and crossing[0][0] <= now_ms:
                _, person, floor = crossing.pop(0)
                if floor is not None:
                    self._finish_leaving(person, floor)
            elif not (
                is_open
                and now_ms >= self._next_start_ms
                and len(crossing) < self._width
                and self._start_next(now_ms)
            ):
                break
        if crossing:
            due_ms = crossing[0][0]
            if now_ms < self._next_start_ms < due_ms:
                due_ms = self._next_start_ms
            if due_ms != self._timer.due_ms:
                self._timer.start(due_ms)
        elif self._timer.due_ms != NEVER:
            self._timer.cancel()
        if is_open:
            car.logbook.enter((EXITING if self._leaving else ENTERING) if crossing else IDLE)
        door.has_person = bool(crossing)
        door.doorway_changed()

    def _start_next(self, now_ms: int) -> bool:
        car = self._car
        leaving_at: int | None = car.motor.floor
        person = car.next_to_leave()
        if person is not None:
            self._leaving += 1
        elif self._leaving or (person := car.next_to_board()) is None:
            return False
        else:
            leaving_at = None
            self._step_in(person, now_ms)
        self._next_start_ms = now_ms + person.transfer_ms // self._width
        insort(self._crossing, (now_ms + person.transfer_ms, person, leaving_at), key=_THROUGH_MS)
        return True

    def _step_in(self, person: Person, now_ms: int) -> None:
        car, world = self._car, self._world
        person.car = car.index
        if person.boarded_ms == NOT_YET:
            person.boarded_ms = now_ms
            person.opened_ms = max(person.arrived_ms, car.opened_ms)
        car.load += person.size
        car.logbook.boarded(person.size, car.load)
        world.outbox.append(Load(car.index, car.load))
        car.buttons[person.destination].add_rider(person)
        if world.journalling:
            world.note(Happening.ENTERED, car.motor.floor, car.index, person)

    def _finish_leaving(self, person: Person, floor: int) -> None:
        car, world = self._car, self._world
        self._leaving -= 1
        car.load -= person.size
        car.logbook.left(person.size)
        world.outbox.append(Load(car.index, car.load))
        if world.journalling:
            world.note(Happening.EXITED, floor, car.index, person)
        if floor != person.destination:
            # Put out by a fire recall. Their wait is over, but their ride is not.
            person.car = NO_CAR
            car.landings[floor][UP if person.destination > floor else DOWN].arrive(person)
            return
        world.delivered += 1
        trip = [person.id, person.origin, floor, person.kind, car.index, person.arrived_ms]
        trip += person.opened_ms, person.boarded_ms, car.opened_ms, self._clock.now_ms
        world.journeys.add(trip)
