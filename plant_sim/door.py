"""A car's door and its operator, with the switches and the light curtain that report on it."""

from typing import Protocol

from lift_model.signals import NEVER, Door, DoorAction, DoorPosition, DoorReport
from lift_model.timers import to_ms
from plant_sim.world import World

CLOSE, OPEN, NUDGE = DoorAction
LOCKED, AJAR, FULLY_OPEN = DoorPosition

# A door may begin to close just as someone steps in. It has this long to give way.
CAUGHT_AFTER_MS = 500


class DoorListener(Protocol):
    def door_opening(self, was_locked: bool) -> None: ...
    def door_opened(self) -> None: ...
    def door_closing(self) -> None: ...
    def door_caught_someone(self) -> None: ...


class CarDoor:
    def __init__(self, world: World, car: int, listener: DoorListener) -> None:
        doors = world.building.doors
        self._world = world
        self._clock = world.clock
        self._listener = listener
        self._feels_people = not world.lamp_doors
        self._reports = [
            [DoorReport(car, at, False), DoorReport(car, at, True)] for at in DoorPosition
        ]
        # By action. Nudging is at half speed, and so at a force that does no harm.
        self._travel_ms = (to_ms(doors.close_s), to_ms(doors.open_s), to_ms(2 * doors.close_s))
        self._moved_ms = [0] * len(DoorAction)
        self._timer = world.clock.timer(self._arrive)
        self._pinch = world.clock.timer(self._check_pinch)
        self._from, self._since_ms = 0.0, 0
        self._is_halted = self._is_pressing = self._has_person = self._is_blocked = False
        self.action = CLOSE
        self.position = LOCKED
        self.has_object = self.is_obstructed = self.is_jammed = False
        self.report = self._reports[LOCKED][False]  # the last one sent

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
        if door.action is not self.action or self._is_halted:
            if self.position is AJAR:
                self._freeze()
            self.action, self._is_halted = door.action, False
            if not self.is_jammed:
                (self._open if door.action is OPEN else self._close)()
            elif self.position is AJAR and door.action is OPEN:
                self._listener.door_opening(was_locked=False)  # as if it had jammed a moment later
            elif self.position is AJAR:
                self._listener.door_closing()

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
        self._is_blocked = has_person or self.has_object or self.is_obstructed
        if self._is_pressing:
            self._lock()
        self._report()

    def catch_up(self) -> None:
        del self._world.lagging[self]
        self._report()

    def _report(self) -> None:
        report = self._reports[self.position][self._is_blocked]
        if report is not self.report:
            self.report = report
            self._world.outbox.append(report)

    def _freeze(self) -> None:
        self._from, self._moved_ms[self.action] = self.openness(), self.moved_ms(self.action)
        self._is_pressing = False
        self._timer.cancel()
        self._pinch.cancel()

    def _open(self) -> None:
        before = self.position
        if before is not FULLY_OPEN:
            self._since_ms = now_ms = self._clock.now_ms
            self._timer.start(now_ms + round((1 - self._from) * self._travel_ms[OPEN]))
            self.position = AJAR
            self._report()
            self._listener.door_opening(before is LOCKED)

    def _close(self) -> None:
        if self.position is LOCKED:
            return
        self._since_ms = now_ms = self._clock.now_ms
        self._timer.start(now_ms + round(self._from * self._travel_ms[self.action]))
        self.position = AJAR
        if self._world.progress_can_wait:
            self._world.lagging[self] = None
        else:
            self._report()
        if self._has_person and self.action is CLOSE:
            self._pinch.start(now_ms + CAUGHT_AFTER_MS)
        self._listener.door_closing()

    def _arrive(self) -> None:
        self._moved_ms[self.action] += self._clock.now_ms - self._since_ms
        if self.action is OPEN:
            self._from, self.position = 1.0, FULLY_OPEN
            self._listener.door_opened()
        else:
            self._from = 0.0
            self._lock()

    def _lock(self) -> None:
        """Or press against whatever is in the way, until it is gone."""
        self._is_pressing = self._has_person or self.has_object
        if not self._is_pressing:
            self.position = LOCKED
            self._report()

    def _check_pinch(self) -> None:
        if self.action is CLOSE and self._has_person:
            self._listener.door_caught_someone()
