"""People passing through a car's door: all who leave, then all who enter."""

from operator import itemgetter
from typing import TYPE_CHECKING

from lift_model.signals import DOWN, NO_CAR, UP, Load
from plant_sim.door import FULLY_OPEN
from plant_sim.world import NOT_YET, Happening, Person, World

if TYPE_CHECKING:
    from plant_sim.car import Car

IN, OUT = 0, 1
_THROUGH_MS = itemgetter(0)


class Doorway:
    """One person starts every `transfer / simultaneous`, and is through a whole transfer later."""

    def __init__(self, world: World, car: "Car") -> None:
        self._world = world
        self._clock = world.clock
        self._car = car
        self._door = car.door
        self._width = world.building.doors.simultaneous_transfers
        self._timer = world.clock.timer(self.proceed)
        self._next_start_ms = self._counted_ms = 0
        # When each will be through, who it is, and the floor that they are leaving at, if they are.
        self._crossing: list[tuple[int, Person, int | None]] = []
        self._flow = IN
        self._spent_ms = [0, 0]

    @property
    def leaving(self) -> list[Person]:
        return [person for _, person, floor in self._crossing if floor is not None]

    def spent_ms(self, flow: int) -> int:
        """For how long people have been getting IN, or OUT."""
        is_under_way = self._crossing and flow == self._flow
        under_way_ms = self._clock.now_ms - self._counted_ms if is_under_way else 0
        return self._spent_ms[flow] + under_way_ms

    def proceed(self) -> None:
        """Let through whoever is due, start whoever may, and wake for the next of either."""
        crossing, now_ms = self._crossing, self._clock.now_ms
        if crossing:
            self._spent_ms[self._flow] += now_ms - self._counted_ms
        self._counted_ms = now_ms
        while True:
            if crossing and crossing[0][0] <= now_ms:
                _, person, floor = crossing.pop(0)
                if floor is not None:
                    self._finish_leaving(person, floor)
            elif now_ms < self._next_start_ms or not self._start_next(now_ms):
                break
        if not crossing:
            self._door.feel(False)
            return
        due_ms = crossing[0][0]
        self._timer.start(self._next_start_ms if now_ms < self._next_start_ms < due_ms else due_ms)
        self._door.feel(True)

    def _start_next(self, now_ms: int) -> bool:
        car, crossing = self._car, self._crossing
        floor = car.open_at
        if floor is None or self._door.position is not FULLY_OPEN:
            return False
        if crossing and len(crossing) == self._width:
            return False
        person = car.next_to_leave(floor)
        if person is not None:
            self._flow = OUT
        elif (crossing and self._flow == OUT) or (person := car.next_to_board(floor)) is None:
            return False
        else:
            self._flow, floor = IN, None
            self._step_in(person, now_ms)
        self._next_start_ms = now_ms + person.transfer_ms // self._width
        crossing.append((now_ms + person.transfer_ms, person, floor))
        if self._width > 1:  # quicker than insort for the usual single file
            crossing.sort(key=_THROUGH_MS)
        return True

    def _step_in(self, person: Person, now_ms: int) -> None:
        car, world = self._car, self._world
        person.car = car.index
        if person.boarded_ms == NOT_YET:
            person.boarded_ms = now_ms
            person.opened_ms = max(person.arrived_ms, car.opened_ms)
        car.load = load = car.load + person.size
        car.logbook.boarded(person.size, load)
        world.outbox.append(Load(car.index, load))
        car.buttons[person.destination].add_rider(person)
        if world.journalling:
            world.note(Happening.ENTERED, car.motor.floor, car.index, person)

    def _finish_leaving(self, person: Person, floor: int) -> None:
        car, world = self._car, self._world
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
        world.journeys.add([
            person.id, person.origin, floor, person.kind, car.index, person.arrived_ms,
            person.opened_ms, person.boarded_ms, car.opened_ms, world.clock.now_ms,
        ])  # fmt: skip
