"""How one car serves the calls that it is given: which way it goes, and where it opens."""

from typing import TYPE_CHECKING

from controller.calls import Call
from controller.context import Context, Sensed
from controller.door import CLOSED, CLOSING, LOCKED, OPEN, OPENING, CarDoor
from controller.indicators import Indicators
from controller.modes import PRIORITY
from controller.motion import IDLE, Motion
from controller.parking import Parking
from controller.steering import steer
from controller.supervision import Troubles
from controller.trip_plan import TripPlan
from lift_model.building import CarSpec
from lift_model.signals import DOWN, NO_CAR, NO_DIRECTION, UP, CarLamp, Mode, Trouble

if TYPE_CHECKING:
    from controller.zone import Zone

# A dispatcher that holds a door for more riders is asked again this often.
HOLD_MS = 1000


class Car:
    """Also the `CarView` that dispatchers read, where its public names are described."""

    def __init__(self, context: Context, spec: CarSpec, zone: "Zone", troubles: Troubles) -> None:
        self.index = spec.index
        self.spec = spec
        self._context = context
        self._decisions = context.decisions
        self._zone = zone
        self.troubles = troubles
        self.sensed = Sensed(spec)
        self.indicators = Indicators(context, spec.index, self.sensed)
        self.motion = Motion(context, spec, self)
        self.door = CarDoor(context, spec.index, self)
        self.parking = Parking(context, self)
        self._plan: TripPlan | None = None
        self.rule = PRIORITY[0]
        self.door_held = False  # by a button, a reservation or an overload
        self.is_routine = False  # in normal service, with nothing holding the door
        self.direction = NO_DIRECTION
        self.calls: list[Call] = []
        self.car_calls: dict[int, Call] = {}
        self.is_full = False
        self.errand: Call | None = None  # a fire recall, which replaces every other call
        self.answered = False
        self.shut_on = NO_DIRECTION  # what the lantern showed when the door closed at this stop
        self._has_reopened = False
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
    def reach(self) -> int:
        if self.motion.direction:
            return self.motion.reach
        if self.car_calls and self.shut_on == self.direction and not self._may_reopen():
            return self.sensed.floor + self.direction
        return self.sensed.floor

    @property
    def plan(self) -> TripPlan:
        """Drawn up when it is needed, since the calls may change many times during one stop."""
        if self._plan is None:
            motion = self.motion
            first = motion.reach if motion.direction else self.sensed.floor + self.direction
            self._plan = TripPlan(self.calls, self.direction, first)
        return self._plan

    def accepts(self, call: Call) -> bool:
        locked = self._locked_calls
        return (locked is None or call in locked) and call.too_small < self.spec.capacity

    def press_floor(self, floor: int) -> None:
        if floor in self.car_calls or self.errand is not None:
            return
        context = self._context
        self.car_calls[floor] = call = Call(floor, NO_DIRECTION, context.clock.now_ms, self.index)
        self.weigh()
        context.outbox.append(CarLamp(self.index, floor, True))
        if floor == self.sensed.floor:
            self._decisions.append(self.act)
        self._zone.dispatcher.notice_call(call.since_ms, call)
        self._zone.reconsider()

    def weigh(self) -> None:
        """With no button lit, whatever the load is, it is not people on their way."""
        self.is_full = self.sensed.nearly_full and len(self.car_calls) > 0

    def take(self, calls: list[Call]) -> None:
        """Serve these calls from now on, instead of those given before."""
        if self._locked_calls is not None:
            calls = [call for call in calls if not call.direction or call in self._locked_calls]
        index = self.index
        for call in self.calls:
            if call.direction and call.car == index:
                call.car = NO_CAR
        for call in calls:
            call.car = index
        self.calls, self._plan = calls, None
        if self.parking.is_active and calls:
            self.parking.cancel()
        self._decisions.append(self.act)

    def act(self) -> None:
        """Do what the calls, the mode and the reports call for. Doing it again is harmless."""
        if not self.motion.at_landing:
            steer(self)
            return
        door, floor = self.door, self.sensed.floor
        if not self.answered and (direction := self._next_direction(floor)) != self.direction:
            reverses = direction == -self.direction
            self.turn(direction)
            if reverses and (floor, direction) in self._zone.hall_calls.at:
                # Someone here wants the new direction, so wait for the dispatcher's word.
                self._decisions.insert(0, self.act)
                return
        if self._is_wanted_here(floor) if self.is_routine else self._must_open(floor):
            door.open()
        state = door.state
        if state is CLOSED:
            self._leave(floor)
        elif state is OPEN or state is OPENING:
            self.shut_on = NO_DIRECTION
            if self.direction != self.indicators.lantern_direction and self.rule.in_group:
                self.indicators.lantern(self.direction)
            if self.sensed.door is not LOCKED and not door.is_reopening:
                self._answer(floor)
                door.close_if_ready()

    def turn(self, direction: int) -> None:
        """End one trip, and begin another if there is a direction."""
        has_riders_going_on = len(self.car_calls) > (self.sensed.floor in self.car_calls)
        if self.direction and (self._zone.hall_calls.at or has_riders_going_on):
            self._zone.reconsider()
        self.direction, self._locked_calls, self._plan = direction, None, None
        self.indicators.show_arrow(direction)

    def _next_direction(self, floor: int) -> int:
        """Carry on while anything lies ahead; else a hall call here decides, or the first call."""
        onward = self.direction
        here = towards = NO_DIRECTION
        for call in self.calls:
            if call.floor == floor:
                # Whoever called again was left behind, and waits until the riders are out.
                is_passed = call.direction == self.shut_on == onward and self.door.state is CLOSED
                way = NO_DIRECTION if is_passed and self.car_calls else call.direction
                here = here or way
            else:
                way = UP if call.floor > floor else DOWN
                towards = towards or way
            if way == onward and way:
                return onward
        if here or towards or not self.car_calls:
            return here or towards
        # A dispatcher may hand out riders' floors one at a time.
        farthest = max(self.car_calls) if onward == UP else min(self.car_calls)
        return onward if (farthest - floor) * onward > 0 else NO_DIRECTION

    def _is_wanted_here(self, floor: int) -> bool:
        if floor in self.car_calls:
            return True
        waiting = self._zone.hall_calls.at
        if waiting and (landing := (floor, self.direction)) in waiting:
            for call in waiting[landing].values():
                if call.car == self.index:
                    return self._opens_for_hall_call()
        return False

    def _opens_for_hall_call(self) -> bool:
        """At most one reopening a stop, or someone who does not fit holds the car for ever."""
        state = self.door.state
        if state is OPEN or state is OPENING:
            return True
        if state is CLOSED:
            shut_with_riders = self.shut_on == self.direction and self.car_calls
            return not shut_with_riders or self.plan.next_stop() is None
        reopens = self._may_reopen()
        self._has_reopened |= reopens
        return reopens

    def _may_reopen(self) -> bool:
        is_allowed = self._context.building.doors.reopen_on_call and not self._has_reopened
        return is_allowed and self.door.state is CLOSING

    def _must_open(self, floor: int) -> bool:
        if self._is_kept_open(floor):
            return self.door.state is not OPEN and self.troubles.active.keys() <= {Trouble.OVERLOAD}
        return self.rule.moves and self._is_wanted_here(floor)

    def _is_kept_open(self, floor: int) -> bool:
        calls = [self.errand] if self.errand else self.calls  # even before the dispatcher's word
        has_somewhere_to_go = self.rule.moves and any(call.floor != floor for call in calls)
        return self.door_held or (self.rule.waits_open and not has_somewhere_to_go)

    def _answer(self, floor: int) -> None:
        """Put out the lamps that this open door satisfies. Only its report proves that it is."""
        zone = self._zone
        if floor in self.car_calls:
            call = self.car_calls.pop(floor)
            self.weigh()
            self._context.outbox.append(CarLamp(self.index, floor, False))
            if call in self.calls:
                self.calls.remove(call)
            if self.car_calls or zone.hall_calls.at:
                zone.reconsider()
        landing = (floor, self.indicators.lantern_direction)
        if landing in zone.hall_calls.at and zone.answer(self, landing):
            self.answered = True
            self.door.open()

    def _leave(self, floor: int) -> None:
        if self.sensed.door is not LOCKED:
            self.door.open()  # found open, perhaps with someone in the doorway
            self._decisions.append(self.act)
        elif not self.rule.moves:
            return
        elif self.calls and (stop := self.plan.next_stop()) is not None:
            if self._locks_plan and self._locked_calls is None:
                self._locked_calls = frozenset(self.calls)
            self.shut_on = NO_DIRECTION
            self.motion.start(self.direction, stop)
        elif self.parking.may_move and (stop := self.parking.next_stop()) is not None:
            self.shut_on = NO_DIRECTION
            self.turn(UP if stop > floor else DOWN)
            self.motion.start(self.direction, stop)

    # What the motion and the door tell the car, and ask of it.

    def target_missed(self) -> None:
        self._plan = None
        self._decisions.append(self.act)
        self._zone.reconsider()

    def stopped(self) -> None:
        plan = self._plan
        if plan is not None and plan.next_stop() == self.sensed.floor:
            plan.drop_next_stop()
        else:
            self._plan = None
        self._decisions.append(self.act)

    def doubt_changed(self) -> None:
        self._zone.regroup()

    def may_close_door(self) -> bool:
        if not self.is_routine and self._is_kept_open(self.sensed.floor):
            return False
        if self.answered and not self.car_calls and self._zone.hall_calls.at:
            # Nobody boarded, so the car may turn for a call the other way without closing first.
            self.answered = False
            self.door.linger()
            self._decisions.append(self.act)
            return False
        may_hold = self.car_calls and self.is_routine and not self.door.is_hurried
        if may_hold and self._zone.dispatcher.holds_door(self._context.clock.now_ms, self):
            self.door.linger(HOLD_MS)
            return False
        return True

    def door_unlocked(self) -> None:
        if self.motion.direction:
            self.troubles.begin(Trouble.DOOR_UNLOCKED, self.sensed.floor)
        elif self.door.state is CLOSED:
            self._decisions.append(self.act)
        elif self.motion.at_landing:
            self._answer(self.sensed.floor)

    def door_changed(self) -> None:
        """It has reopened by itself, or reported something while it should be closed."""
        self._decisions.append(self.act)

    def door_closing(self) -> None:
        self.shut_on = self.indicators.lantern_direction
        if self.shut_on:
            self.indicators.lantern(NO_DIRECTION)
        if self.answered and not self.car_calls:
            self._decisions.append(self.act)
        self.answered = False

    def door_closed(self) -> None:
        self._has_reopened = False
        self._decisions.append(self.act)
        if self._zone.hall_calls.at or (self.car_calls and not self.calls):
            self._zone.reconsider()
