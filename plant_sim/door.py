"""A car's door and its operator, with the switches and the light curtain that report on it."""

from typing import TYPE_CHECKING

from lift_model.signals import NEVER, Door, DoorAction, DoorPosition, DoorReport
from lift_model.timers import to_ms
from plant_sim.world import World

if TYPE_CHECKING:
    from plant_sim.car import Car

CLOSE, OPEN, NUDGE = DoorAction
LOCKED, AJAR, FULLY_OPEN = DoorPosition

# A door may begin to close just as someone steps in. It has this long to give way.
CAUGHT_AFTER_MS = 500


class CarDoor:
    def __init__(self, world: World, car: "Car") -> None:
        doors = world.building.doors
        self._world = world
        self._clock = world.clock
        self._outbox = world.outbox
        self._car = car
        self._feels_people = not world.lamp_doors
        self._reports_if_clear, self._reports_if_blocked = (
            {at: DoorReport(car.index, at, is_blocked) for at in DoorPosition}
            for is_blocked in (False, True)
        )
        self._reports = self._reports_if_clear
        # Nudging is at half speed, and so at a force that does no harm.
        travel_s = {CLOSE: doors.close_s, OPEN: doors.open_s, NUDGE: 2 * doors.close_s}
        self._travel_ms = {action: to_ms(span_s) for action, span_s in travel_s.items()}
        self._moved_ms = dict.fromkeys(DoorAction, 0)
        self._timer = world.clock.timer(self._arrive)
        self._pinch = world.clock.timer(self._check_pinch)
        self._from, self._since_ms = 0.0, 0
        self._is_halted = self._is_pressing = self._has_person = False
        self.news_ms = NEVER
        self.action = CLOSE
        self.position = LOCKED
        self.has_object = self.is_obstructed = self.is_jammed = False
        self.report = self._reports[LOCKED]  # the last one sent

    def openness(self) -> float:
        """From 0, closed, to 1, fully open."""
        due_ms = self._timer.due_ms
        if due_ms == NEVER or due_ms == self._since_ms:
            return self._from
        done = (self._clock.now_ms - self._since_ms) / (due_ms - self._since_ms)
        return self._from + ((self.action is OPEN) - self._from) * done

    def moved_ms(self, action: DoorAction) -> int:
        is_moving = action is self.action and self._timer.due_ms != NEVER
        return self._moved_ms[action] + (self._clock.now_ms - self._since_ms if is_moving else 0)

    def obey(self, door: Door) -> None:
        action = door.action
        if action is self.action and not self._is_halted:
            return
        if self.position is AJAR:
            self._freeze()
        self.action, self._is_halted = action, False
        if not self.is_jammed:
            if action is OPEN:
                self._open()
            else:
                self._close()
        elif self.position is AJAR and action is OPEN:
            self._car.door_opening(was_locked=False)  # as if it had jammed a moment later
        elif self.position is AJAR:
            self._car.door_closing()

    def halt(self) -> None:
        """Without a controller to reopen it, a closing door stops where it is."""
        if self.action is not OPEN and self.position is not LOCKED:
            self._freeze()
            self._is_halted = True

    def jam(self, is_jammed: bool) -> None:
        self.is_jammed = is_jammed
        if is_jammed:
            self._freeze()
        elif not self._is_halted:
            (self._open if self.action is OPEN else self._close)()

    def feel(self, has_person: bool) -> None:
        """Someone or something may have entered or left the doorway."""
        self._has_person = has_person = has_person and self._feels_people
        is_blocked = has_person or self.has_object or self.is_obstructed
        self._reports = self._reports_if_blocked if is_blocked else self._reports_if_clear
        if self._is_pressing:
            self._lock()
        self._report()

    def catch_up(self) -> None:
        self.news_ms = NEVER
        self._report()

    def _report(self) -> None:
        report = self._reports[self.position]
        if report is not self.report:
            self.report = report
            self._outbox.append(report)

    def _freeze(self) -> None:
        self._from, self._moved_ms[self.action] = self.openness(), self.moved_ms(self.action)
        self._is_pressing = False
        self._timer.cancel()
        self._pinch.cancel()

    def _open(self) -> None:
        if self.position is FULLY_OPEN:
            return
        was_locked, travel_ms = self.position is LOCKED, self._travel_ms[OPEN]
        if not was_locked:  # most doors go the whole way, and round() is slow
            travel_ms = round((1 - self._from) * travel_ms)
        self._since_ms = now_ms = self._clock.now_ms
        self._timer.start(now_ms + travel_ms)
        self.position = AJAR
        self._report()
        self._car.door_opening(was_locked)

    def _close(self) -> None:
        if self.position is LOCKED:
            return
        travel_ms = self._travel_ms[self.action]
        if self.position is AJAR:
            travel_ms = round(self._from * travel_ms)
        self._since_ms = now_ms = self._clock.now_ms
        self._timer.start(now_ms + travel_ms)
        self.position = AJAR
        if self._world.progress_can_wait:
            self._world.lagging[self], self.news_ms = None, now_ms
        else:
            self._report()
        if self._has_person and self.action is CLOSE:
            self._pinch.start(now_ms + CAUGHT_AFTER_MS)
        self._car.door_closing()

    def _arrive(self) -> None:
        action = self.action
        self._moved_ms[action] += self._clock.now_ms - self._since_ms
        if action is OPEN:
            self._from, self.position = 1.0, FULLY_OPEN
            self._car.doorway.proceed()
        else:
            self._from = 0.0
            self._lock()

    def _lock(self) -> None:
        """Or press against whatever is in the way, until it is gone."""
        self._is_pressing = self._has_person or self.has_object
        if not self._is_pressing:
            self.position = LOCKED
            self._world.lagging.pop(self, None)
            self._report()

    def _check_pinch(self) -> None:
        if self.action is CLOSE and self._has_person:
            self._car.door_caught_someone()
