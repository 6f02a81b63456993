"""How one car serves the calls that it is given: which way it goes, and where it opens."""

from typing import TYPE_CHECKING

from controller.calls import Call
from controller.context import Context, Sensed
from controller.door import CLOSED, CLOSING, LOCKED, OPEN, OPENING, CarDoor
from controller.indicators import Indicators
from controller.modes import PRIORITY
from controller.motion import AT_REST, IDLE, Motion
from controller.parking import Parking
from controller.supervision import Troubles
from controller.trip_plan import TripPlan
from lift_model.building import CarSpec
from lift_model.signals import DOWN, NEXT_SENSOR, NO_CAR, NO_DIRECTION, UP, CarLamp, Mode, Trouble

if TYPE_CHECKING:
    from controller.zone import Zone

# Load weighing passes hall calls from this share of the capacity, as is usual in the trade.
FULL_SHARE = 0.8


class Car:
    """Also the `CarView` that dispatchers read, where its public names are described."""

    def __init__(self, context: Context, spec: CarSpec, zone: "Zone", troubles: Troubles) -> None:
        self.index = spec.index
        self.spec = spec
        self._context = context
        self._zone = zone
        self.troubles = troubles
        self.sensed = Sensed(spec)
        self.motion = Motion(context, spec, self.sensed, troubles, self)
        self.door = CarDoor(context, spec.index, self.sensed, troubles, self)
        self.indicators = Indicators(context, spec.index)
        self.parking = Parking(context, self)
        self.plan = TripPlan()
        self.rule = PRIORITY[0]
        self.door_held = False
        self.direction = NO_DIRECTION
        self.calls: list[Call] = []
        self.car_calls: dict[int, Call] = {}
        self.errand: Call | None = None  # a fire recall, which replaces every other call
        self.answered = False
        self.shut_on = NO_DIRECTION  # what the lantern showed when the door closed at this stop
        self._reopens = context.building.doors.reopen_on_call
        self._may_reopen = False
        self._locks_plan = context.building.control.trip_plan == "locked"
        self._locked_calls: frozenset[Call] | None = None

    @property
    def mode(self) -> Mode:
        return self.rule.mode

    @property
    def floor(self) -> int:
        return self.sensed.floor

    @property
    def load(self) -> int | None:
        return self.sensed.load

    @property
    def is_moving(self) -> bool:
        return self.motion.state is not IDLE

    @property
    def is_free(self) -> bool:
        return not (self.calls or self.car_calls) and self.door.state is CLOSED

    @property
    def is_full(self) -> bool:
        return bool(self.car_calls) and (self.sensed.load or 0) >= FULL_SHARE * self.spec.capacity

    @property
    def reach(self) -> int:
        if self.motion.state is not IDLE:
            return self.motion.reach
        must_leave = self.car_calls and self.shut_on == self.direction and not self._may_reopen
        return self.sensed.floor + self.direction if must_leave else self.sensed.floor

    def accepts(self, call: Call) -> bool:
        locked = self._locked_calls
        return (locked is None or call in locked) and call.too_small < self.spec.capacity

    def press_floor(self, floor: int) -> None:
        if floor in self.car_calls or self.errand is not None:
            return
        context = self._context
        self.car_calls[floor] = call = Call(floor, NO_DIRECTION, context.clock.now_ms, self.index)
        context.outbox.append(CarLamp(self.index, floor, True))
        if floor == self.sensed.floor:
            context.decisions.append(self.act)
        self._zone.add_car_call(call)

    def take(self, calls: list[Call]) -> None:
        """Serve these calls from now on, instead of those given before."""
        if self._locked_calls is not None:
            calls = [call for call in calls if not call.direction or call in self._locked_calls]
        for call in self.calls:
            if call.direction and call.car == self.index:
                call.car = NO_CAR
        for call in calls:
            call.car = self.index
            if call.ticket is not None:
                self._zone.tell(call, self.index)
        self.calls = calls
        if calls and self.parking.is_active:
            self.parking.cancel()
        self._replan()
        self._context.decisions.append(self.act)

    def act(self) -> None:
        """Do what the calls, the mode and the latest reports call for. Doing it again is harmless."""
        sensed, door = self.sensed, self.door
        if self.motion.state is not IDLE:
            if self.rule.moves and self.motion.target >= 0:
                self._steer()
        elif sensed.phase is not AT_REST:
            return
        elif self.may_open_door():
            self._serve_floor()
        elif door.state is not CLOSED:
            door.close_if_ready()
        elif sensed.door is not LOCKED:
            door.close()
        elif self.rule.moves:
            self._find_floor()

    # At a floor.

    def _serve_floor(self) -> None:
        door, floor = self.door, self.sensed.floor
        if not self.answered:
            direction = self._next_direction(floor)
            if direction != self.direction:
                self._turn(direction)
        if self._is_wanted_here(floor):
            door.open()
        if door.state is OPEN or door.state is OPENING:
            self.shut_on = NO_DIRECTION
            self.indicators.lantern(floor, self.direction if self.rule.in_group else NO_DIRECTION)
            if self.sensed.door is not LOCKED:
                self._answer(floor)
                door.close_if_ready()
        elif door.state is CLOSED and self.rule.moves:
            self._leave(floor)

    def _next_direction(self, floor: int) -> int:
        """Carry on while anything lies ahead; else a hall call here decides, or the first call."""
        onward, here, towards = self.direction, NO_DIRECTION, NO_DIRECTION
        for call in self.calls:
            if call.floor != floor:
                way = UP if call.floor > floor else DOWN
                towards = towards or way
            else:
                way = call.direction
                here = here or way
            if way and way == onward:
                return onward
        if here or towards:
            return here or towards
        # A dispatcher may hand out riders' floors one at a time.
        for rider_floor in self.car_calls:
            if (rider_floor - floor) * onward > 0:
                return onward
        return NO_DIRECTION

    def _turn(self, direction: int) -> None:
        """End one trip, and begin another if there is a direction."""
        had_trip = self.direction
        self.direction, self._locked_calls = direction, None
        self.indicators.display(self.sensed.floor, direction)
        self._replan()
        if had_trip and self._zone.hall_calls.at:
            self._zone.reconsider()

    def _is_wanted_here(self, floor: int) -> bool:
        state = self.door.state
        if state is CLOSED and self.sensed.door is not LOCKED:
            return True  # found open, perhaps with someone in the doorway
        if self.door_held or self.sensed.overloaded or self._waits_open(floor):
            return state is not OPEN and not self.troubles.active.keys() - {Trouble.OVERLOAD}
        if not self.rule.moves:
            return False
        if floor in self.car_calls:
            return True
        for call in self.calls:
            if call.floor == floor and call.direction == self.direction:
                return self._opens_for_hall_call()
        return False

    def _opens_for_hall_call(self) -> bool:
        """At most one reopening a stop, or someone who does not fit holds the car for ever."""
        state = self.door.state
        if state is OPEN or state is OPENING:
            return True
        if state is CLOSED:
            has_riders_to_take = self.car_calls and self.plan.next_stop() is not None
            return not (self.shut_on == self.direction and has_riders_to_take)
        reopens, self._may_reopen = self._may_reopen and state is CLOSING, False
        if reopens:
            self._reopens = False
        return reopens

    def _waits_open(self, floor: int) -> bool:
        rule = self.rule
        return rule.waits_open and (not rule.moves or all(c.floor == floor for c in self.calls))

    def _answer(self, floor: int) -> None:
        """Put out the lamps that this open door satisfies. Only its report proves that it is."""
        zone = self._zone
        car_call = self.car_calls.pop(floor, None)
        if car_call is not None:
            self._context.outbox.append(CarLamp(self.index, floor, False))
            if car_call in self.calls:
                self.calls.remove(car_call)
            if self.car_calls or zone.hall_calls.at:
                zone.reconsider()
        direction = self.indicators.lantern_direction
        if (floor, direction) in zone.hall_calls.at and zone.answer(self, floor, direction):
            self.answered = True
            self.door.open()

    def _leave(self, floor: int) -> None:
        stop = self.plan.next_stop()
        if stop is None:
            stop = self.parking.next_stop()
            if stop is None:
                return
            self._turn(UP if stop > floor else DOWN)
        elif self._locks_plan and self._locked_calls is None:
            self._locked_calls = frozenset(self.calls)
        self.shut_on = NO_DIRECTION
        self.motion.start(self.direction, stop)

    # Between floors.

    def _steer(self) -> None:
        stop = self.plan.next_stop()
        if stop is None:
            stop = self._first_served(self.motion.reach, self.direction)
            parking = self.parking.floor
            if parking is not None and (parking - stop) * self.direction > 0:
                stop = parking
        self.motion.aim(stop)

    def _find_floor(self) -> None:
        """Creep to a sensor. From one that is doubted, or has no landing, run to the next stop."""
        sensed, floors = self.sensed, self.spec.floors
        if not sensed.at_floor:
            self._turn(UP if DOWN in sensed.limits else DOWN)
            self.motion.start(self.direction, NEXT_SENSOR)
            return
        inwards = UP if sensed.floor <= floors[0] else DOWN
        self._turn((floors[0] < sensed.floor < floors[-1] and self.direction) or inwards)
        next_floor = sensed.floor + self.direction
        self.motion.start(self.direction, self._first_served(next_floor, self.direction))

    def _first_served(self, floor: int, direction: int) -> int:
        in_order = self.spec.floors[::direction]
        return next((each for each in in_order if (each - floor) * direction >= 0), in_order[-1])

    def _replan(self) -> None:
        motion = self.motion
        first = self.sensed.floor + self.direction if motion.state is IDLE else motion.reach
        self.plan.draw_up(self.calls, self.direction, first)

    # What the motion and the door tell the car, and ask of it.

    def floor_changed(self) -> None:
        self.indicators.display(self.sensed.floor, self.direction)

    def target_missed(self) -> None:
        if self.motion.target != NEXT_SENSOR:
            self._replan()
            self._context.decisions.append(self.act)
            self._zone.reconsider()

    def stopped(self) -> None:
        self.plan.reached(self.sensed.floor)
        self._context.decisions.append(self.act)

    def may_open_door(self) -> bool:
        sensed, motion = self.sensed, self.motion
        return sensed.at_floor and sensed.floor in sensed.served and not motion.doubted

    def may_close_door(self) -> bool:
        if self.door_held or self.sensed.overloaded or self._waits_open(self.sensed.floor):
            return False
        if self.answered and not self.car_calls and self._zone.hall_calls.at:
            # Nobody boarded, so the car may turn for a call the other way without closing first.
            self.answered = False
            self.door.linger()
            self._context.decisions.append(self.act)
            return False
        return True

    def door_unlocked(self) -> None:
        if self.motion.state is not IDLE:
            self.troubles.begin(Trouble.DOOR_UNLOCKED, self.sensed.floor)
        elif self.door.state is CLOSED:
            self._context.decisions.append(self.act)
        else:
            self._answer(self.sensed.floor)

    def door_closing(self) -> None:
        self.shut_on, self._may_reopen = self.indicators.lantern_direction, self._reopens
        self.indicators.lantern(self.sensed.floor, NO_DIRECTION)
        if self.answered:
            self.answered = False
            if not self.car_calls:
                self._context.decisions.append(self.act)

    def door_closed(self) -> None:
        self._reopens, self._may_reopen = self._context.building.doors.reopen_on_call, False
        self._context.decisions.append(self.act)
        if self._zone.hall_calls.at:
            self._zone.reconsider()
