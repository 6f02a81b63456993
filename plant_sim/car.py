"""One simulated car: its motor, door, buttons and riders, and what its signs show."""

from lift_model.building import CarSpec
from lift_model.signals import (
    NO_DIRECTION,
    NO_FLOOR,
    CarLamp,
    Display,
    Input,
    Lantern,
    Load,
    Mode,
    Status,
)
from plant_sim.door import FULLY_OPEN, LOCKED, CarDoor
from plant_sim.doorway import Doorway
from plant_sim.floor_button import FloorButton
from plant_sim.landing import Landing, Landings
from plant_sim.logbook import Logbook
from plant_sim.monitors import Rule
from plant_sim.motor import Motor
from plant_sim.world import Happening, Person, World

NORMAL, FIRE_RECALL = Mode.NORMAL, Mode.FIRE_RECALL


class Car:
    def __init__(self, world: World, spec: CarSpec, landings: dict[int, Landings]) -> None:
        self._world = world
        self._has_lanterns = world.building.has_lanterns
        self._open_cars = world.open_cars[spec.zone]
        self.index = spec.index
        self.spec = spec
        self.landings = landings
        self.logbook = Logbook(world.clock)
        self.motor = Motor(world, self)
        self.door = CarDoor(world, self)
        self.doorway = Doorway(world, self)
        self.buttons = {floor: FloorButton(world, self, floor) for floor in spec.floors}
        self.load = 0
        self.open_at: int | None = None  # the landing at which it is open or opening
        self.opened_ms = 0  # when the door first began to open at this stop
        self.display = Display(spec.index, NO_FLOOR, NO_DIRECTION)
        self.lantern = NO_DIRECTION
        self.status = Status(spec.index, NORMAL)

    @property
    def riders(self) -> list[Person]:
        aboard = [person for button in self.buttons.values() for person in button.riders]
        return aboard + self.doorway.leaving

    def state(self) -> list[Input]:
        *switches, drive_report = self.motor.state()
        return [*switches, Load(self.index, self.load), self.door.report, drive_report]

    # What the controller shows.

    def show_lamp(self, lamp: CarLamp) -> None:
        if lamp.floor in self.buttons:
            self.buttons[lamp.floor].show_lamp(lamp.lit)

    def show_display(self, display: Display) -> None:
        self.display = display
        if not display.arrow:
            self.logbook.had_nothing_to_do = True
            if self.status.mode is FIRE_RECALL:
                self.doorway.proceed()

    def show_lantern(self, lantern: Lantern) -> None:
        before, self.lantern = self.lantern, lantern.direction
        if self.open_at is not None and self.lantern != before:
            self._offer_changed(self.open_at, before)

    def show_status(self, status: Status) -> None:
        before, self.status = self.status, status
        self._world.monitors.link_heard()  # every session begins with a status
        self.logbook.set_parking(status.parking)
        if self.open_at is not None and status.mode is not before.mode:
            self._offer_changed(self.open_at, NO_DIRECTION if status.mode is NORMAL else None)

    # What people see and do.

    def offers(self, landing: Landing) -> bool:
        """Whether people at this landing take this open car to be going their way."""
        if self.status.mode is not NORMAL:
            return False
        if self._has_lanterns:
            return self.lantern == landing.direction
        if self._world.building.has_keypads:
            return True  # each takes the car that they were told, whoever else is still unanswered
        return not landing.is_lit and landing not in self._world.unlit

    def next_to_leave(self, floor: int) -> Person | None:
        riders = self.buttons[floor].riders
        if not riders and self.status.mode is FIRE_RECALL and not self.display.arrow:
            # A recalled car that is going no further puts everyone out.
            riders = next((each.riders for each in self.buttons.values() if each.riders), riders)
        return riders.popleft() if riders else None

    def next_to_board(self, floor: int) -> Person | None:
        for landing in self.landings[floor].values():
            if landing.waiting and self.offers(landing):
                person = landing.next_to_board(self.index, self.spec.capacity - self.load)
                if person is not None:
                    return person
        return None

    def _offer_changed(self, floor: int, withdrawn: int | None) -> None:
        """Those whose direction is no longer offered call again. None withdraws both."""
        if self.door.position is FULLY_OPEN:
            self.doorway.proceed()
        if withdrawn == NO_DIRECTION:
            return
        for direction, landing in self.landings[floor].items():
            if landing.waiting and withdrawn in (direction, None):
                landing.car_closing(self.index)

    # What the door and the motor do.

    def door_opening(self, was_locked: bool) -> None:
        floor = self.motor.floor
        if floor not in self.landings:
            self._break(Rule.OPENED_BETWEEN_FLOORS)
            return
        if was_locked:
            self.opened_ms = self._world.clock.now_ms
        if self.open_at is None:
            self.open_at = floor
            self._open_cars[floor].append(self)

    def door_caught_someone(self) -> None:
        self._break(Rule.CAUGHT_IN_DOOR)

    def door_closing(self) -> None:
        floor, self.open_at = self.open_at, None
        if floor is None:
            return
        self._open_cars[floor].remove(self)
        for landing in self.landings[floor].values():
            if landing.waiting:
                landing.car_closing(self.index)
        if self.buttons[floor].riders:
            self.buttons[floor].press_again()

    def started(self) -> None:
        motor, floor = self.motor, self.motor.floor
        if self.door.position is not LOCKED:
            self._break(Rule.MOVED_UNLOCKED)
            self.door_closing()
        if floor == NO_FLOOR:
            floor = self._nearest_floor()
        elif self.load > self.spec.capacity:
            self._break(Rule.OVERLOAD)
        self.logbook.departed(floor, motor.direction)
        if self._world.journalling:
            self._world.note(Happening.DEPARTED, floor, self.index, towards=motor.target)

    def stopped(self, distance_m: float) -> None:
        floor = self.motor.floor
        if floor == NO_FLOOR:
            floor = self._nearest_floor()
        elif self._world.journalling:
            self._world.note(Happening.STOPPED, floor, self.index)
        self.logbook.stopped(floor, distance_m)

    def _nearest_floor(self) -> int:
        return self.motor.shaft.nearest_floor(self.motor.position_m())

    def _break(self, rule: Rule) -> None:
        self._world.monitors.report(rule, self.index, self._nearest_floor())
