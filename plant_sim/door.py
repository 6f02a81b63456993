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
    def door_locked(self) -> None: ...
    def door_caught_someone(self) -> None: ...


class CarDoor:
    def __init__(self, world: World, car: int, listener: DoorListener) -> None:
        doors = world.building.doors
        self._car = car
        self._clock = world.clock
        self._send = world.outbox.append
        self._listener = listener
        self._feels_people = not world.lamp_doors
        # By action. Nudging is at half speed, and so at a force that does no harm.
        self._travel_ms = (to_ms(doors.close_s), to_ms(doors.open_s), to_ms(2 * doors.close_s))
        self._timer = world.clock.timer(self._arrive)
        self._pinch = world.clock.timer(self._check_pinch)
        self._from, self._since_ms = 0.0, 0
        self._is_halted = False
        self.action = CLOSE
        self.position = LOCKED
        self.has_person = False
        self.has_object = self.is_obstructed = self.is_jammed = False
        self.report = DoorReport(car, LOCKED, False)

    def openness(self) -> float:
        """From 0, closed, to 1, fully open."""
        due_ms = self._timer.due_ms
        if due_ms == NEVER or due_ms == self._since_ms:
            return self._from
        done = (self._clock.now_ms - self._since_ms) / (due_ms - self._since_ms)
        return self._from + ((self.action is OPEN) - self._from) * done

    def obey(self, door: Door) -> None:
        if door.action is not self.action or self._is_halted:
            self._from = self.openness()
            self.action, self._is_halted = door.action, False
            if not self.is_jammed:
                self._move()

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
            self._move()

    def doorway_changed(self) -> None:
        blocked = (self.has_person and self._feels_people) or self.has_object or self.is_obstructed
        if self.action is not OPEN and self._is_pressing():
            self._arrive()
        report = self.report
        if blocked != report.blocked or self.position is not report.position:
            self.report = DoorReport(self._car, self.position, blocked)
            self._send(self.report)

    def _is_pressing(self) -> bool:
        """Closed as far as whatever is in the doorway lets it."""
        stopped = self._timer.due_ms == NEVER and not (self.is_jammed or self._is_halted)
        return stopped and self.position is AJAR

    def _freeze(self) -> None:
        self._from = self.openness()
        self._timer.cancel()
        self._pinch.cancel()

    def _move(self) -> None:
        action, before = self.action, self.position
        if before is (FULLY_OPEN if action is OPEN else LOCKED):
            return
        self._since_ms = now_ms = self._clock.now_ms
        share = 1 - self._from if action is OPEN else self._from
        self._timer.start(now_ms + round(share * self._travel_ms[action]))
        if before is not AJAR:
            self.position = AJAR
            self.report = DoorReport(self._car, AJAR, self.report.blocked)
            self._send(self.report)
        if action is OPEN:
            self._listener.door_opening(before is LOCKED)
            return
        if self.has_person and action is CLOSE and self._feels_people:
            self._pinch.start(now_ms + CAUGHT_AFTER_MS)
        self._listener.door_closing()

    def _arrive(self) -> None:
        if self.action is OPEN:
            self._from, self.position = 1.0, FULLY_OPEN
            self._listener.door_opened()
            return
        self._from = 0.0
        if not (self.has_object or (self.has_person and self._feels_people)):
            self.position = LOCKED
            self.report = DoorReport(self._car, LOCKED, self.is_obstructed)
            self._send(self.report)
            self._listener.door_locked()

    def _check_pinch(self) -> None:
        if self.action is CLOSE and self.has_person:
            self._listener.door_caught_someone()
