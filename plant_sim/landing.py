"""People waiting at one floor for one direction, and the button or keypad that they use."""

from collections import deque

from lift_model.signals import NO_CAR, HallButton, Keypad, KeypadAnswer
from plant_sim.door import FULLY_OPEN
from plant_sim.monitors import Rule
from plant_sim.world import Person, World

# People wait this long for a keypad to answer before they key their floor in again.
KEYPAD_PATIENCE_MS = 5000
# With this many still to be told a car, the rest of a crowd queues for the keypads.
MOST_UNANSWERED = 20


class Landing:
    def __init__(self, world: World, zone: int, floor: int, direction: int) -> None:
        self._world = world
        self._button = HallButton(zone, floor, direction)
        self.zone, self.floor, self.direction = zone, floor, direction
        self._open_cars = world.open_cars[zone][floor]
        self.waiting: deque[Person] = deque()
        self.is_lit = False
        self._no_fit = 0  # nobody waiting fits in this much room, so a long queue need not be asked

    def arrive(self, person: Person) -> None:
        self.waiting.append(person)
        if person.size <= self._no_fit:
            self._no_fit = person.size - 1
        if not self._world.building.has_lanterns or not self._invite():
            self._press()

    def next_to_board(self, car: int, room: int) -> Person | None:
        """The first who fits, passing anyone who does not."""
        if room > self._no_fit:
            for place, person in enumerate(self.waiting):
                if person.size <= room:
                    del self.waiting[place]
                    return person
            self._no_fit = room
        return None

    def show_lamp(self, is_lit: bool) -> None:
        was_lit, self.is_lit = self.is_lit, is_lit
        if is_lit:
            self._world.unlit.pop(self, None)
        elif was_lit:
            if not self._open_cars:
                self._world.monitors.lamp_out_unanswered(NO_CAR, self.floor, self._is_answered)
            if self.waiting and not self._invite():
                self._world.unlit[self] = None

    def press_again(self) -> None:
        if self.waiting and not self._invite():
            self._press()

    def car_closing(self, car: int) -> None:
        self.press_again()

    def never_served(self) -> None:
        if self.is_lit:
            self._world.monitors.report(Rule.CALL_NEVER_SERVED, NO_CAR, self.floor)

    def _is_answered(self) -> bool:
        return self.is_lit or bool(self._open_cars)

    def _press(self) -> None:
        world = self._world
        if not self.is_lit and self not in world.unlit:
            world.unlit[self] = None
            world.outbox.append(self._button)

    def _invite(self) -> bool:
        """Start people boarding any open car that is going their way, and say if there is one."""
        is_offered = False
        for car in self._open_cars:
            if car.offers(self):
                is_offered = True
                if car.door.position is FULLY_OPEN:
                    car.doorway.proceed()
        return is_offered


class KeypadLanding(Landing):
    """Each person keys in a floor, is told a car, and boards only that one."""

    def __init__(self, world: World, zone: int, floor: int, direction: int) -> None:
        super().__init__(world, zone, floor, direction)
        self._queue: deque[Person] = deque()  # those who have yet to key in
        self._by_ticket: dict[int, Person] = {}
        self._keyed_ms: dict[int, int] = {}  # by ticket, until answered
        self._standing: dict[int, int] = {}  # the car that each ticket shows

    def arrive(self, person: Person) -> None:
        self.waiting.append(person)
        self._queue.append(person)
        self._move_queue_up()

    def next_to_board(self, car: int, room: int) -> Person | None:
        for person in self._by_ticket.values():
            if person.told == car and person.size <= room:
                self.waiting.remove(person)
                del self._by_ticket[person.id]
                return person
        return None

    def show_answer(self, answer: KeypadAnswer) -> None:
        ticket, person = answer.ticket, self._by_ticket.get(answer.ticket)
        if answer.car != NO_CAR:
            self._standing[ticket] = answer.car
            self._keyed_ms.pop(ticket, None)
            self._move_queue_up()
            if not self._keyed_ms:
                self._world.unlit.pop(self, None)
            if person is not None:
                person.told = answer.car
                self._invite()
            return
        told = self._standing.pop(ticket, None)
        if told is not None and all(car.index != told for car in self._open_cars):
            self._world.monitors.lamp_out_unanswered(told, self.floor, self._is_answered)
            if person is not None:
                self._key_in(person)

    def show_lamp(self, is_lit: bool) -> None:
        super().show_lamp(is_lit)
        if self._keyed_ms:
            self._world.unlit[self] = None

    def press_again(self) -> None:
        overdue_ms = self._world.clock.now_ms - KEYPAD_PATIENCE_MS
        for ticket in [each for each, keyed_ms in self._keyed_ms.items() if keyed_ms <= overdue_ms]:
            self._key_in(self._by_ticket[ticket])
        if self._keyed_ms:
            self._world.unlit[self] = None

    def car_closing(self, car: int) -> None:
        for person in self._by_ticket.values():
            if person.told == car:
                self._key_in(person)

    def never_served(self) -> None:
        super().never_served()
        for car in self._standing.values():
            self._world.monitors.report(Rule.CALL_NEVER_SERVED, car, self.floor)

    def _move_queue_up(self) -> None:
        while self._queue and len(self._keyed_ms) < MOST_UNANSWERED:
            person = self._queue.popleft()
            self._by_ticket[person.id] = person
            self._key_in(person)

    def _key_in(self, person: Person) -> None:
        person.told = NO_CAR
        self._keyed_ms[person.id] = self._world.clock.now_ms
        self._world.unlit[self] = None
        self._world.outbox.append(Keypad(self.zone, self.floor, person.destination, person.id))


Landings = dict[int, Landing]
"""One zone's landings at one floor, by direction."""
