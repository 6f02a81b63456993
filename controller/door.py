"""One car's door: dwelling, reopening, nudging, and noticing when it does not obey."""

from collections.abc import Callable
from enum import StrEnum
from typing import TYPE_CHECKING

from controller.context import Context
from controller.machine import TableMachine
from lift_model.signals import NEVER, Door, DoorAction, DoorPosition, DoorReport, Trouble
from lift_model.timers import to_ms

if TYPE_CHECKING:
    from controller.car import Car


class DoorState(StrEnum):
    CLOSED = "closed"
    OPENING = "opening"
    OPEN = "open"
    CLOSING = "closing"
    NUDGING = "nudging"


CLOSED, OPENING, OPEN, CLOSING, NUDGING = DoorState
LOCKED, FULLY_OPEN = DoorPosition.LOCKED, DoorPosition.OPEN

# fmt: off
DOOR: list[list[object]] = [
    # trigger         from                               to
    ["start_opening", [CLOSED, CLOSING, NUDGING],        OPENING],
    ["opened",        OPENING,                           OPEN],
    ["start_closing", [OPEN, OPENING, CLOSED],           CLOSING],
    ["start_nudging", OPEN,                              NUDGING],
    ["locked",        [CLOSING, NUDGING],                CLOSED],
    ["lost_link",     [OPENING, OPEN, CLOSING, NUDGING], CLOSED],
]
# fmt: on

# A door that would not open rests this long before the car takes calls again.
RETRY_OPENING_MS = 10_000


class CarDoor:
    state: DoorState
    start_opening: Callable[[], bool]
    opened: Callable[[], bool]
    start_closing: Callable[[], bool]
    start_nudging: Callable[[], bool]
    locked: Callable[[], bool]
    lost_link: Callable[[], bool]

    def __init__(self, context: Context, index: int, car: "Car") -> None:
        doors = context.building.doors
        self._clock = context.clock
        self._outbox = context.outbox
        self._sensed = car.sensed
        self._troubles = car.troubles
        self._car = car
        self._to_close, self._to_open, self._to_nudge = (Door(index, act) for act in DoorAction)
        # Even with no dwell, people get one turn to answer the lantern.
        self._dwell_ms = max(1, to_ms(doors.dwell_s))
        self._nudges = doors.nudge
        self._nudge_after_ms = to_ms(doors.nudge_after_s)
        # Nudging is at half speed, so this is twice the slowest movement, with time for the link.
        self._timeout_ms = to_ms(2 * max(doors.open_s, 2 * doors.close_s) + 2)
        self._timer = context.clock.timer(self._time_up)
        self._retry = context.clock.timer(lambda: car.troubles.end(Trouble.DOOR_WONT_OPEN))
        self._dwelt = False
        self.is_hurried = False  # someone has pressed door-close since it opened
        self.is_reopening = False  # from ajar, so only "fully open" can show that it has obeyed
        self.since_ms = 0  # when it last changed state
        self.busy_ms = 0  # when it began to open for a call, or the load last changed
        self.machine = TableMachine(self, DoorState, DOOR)

    def open(self) -> None:
        """Open for a call or a button, or stay open for another dwell."""
        self.busy_ms = self._clock.now_ms
        self._open()

    def close(self) -> None:
        self.start_closing()
        self._move(self._to_close)
        self._car.door_closing()

    def confirm_closed(self) -> None:
        """Equipment that was offline may still hold an old command."""
        self._outbox.append(self._to_close)

    def cut_dwell(self) -> None:
        self._dwelt = self.is_hurried = self.state is OPEN
        self.close_if_ready()

    def close_if_ready(self) -> None:
        if not self._dwelt or self.state is not OPEN:
            return
        if self._sensed.blocked:
            self._wait_for_doorway()
            return
        if self._troubles.active:
            self._troubles.end(Trouble.DOOR_BLOCKED)
        if self._car.may_close_door():
            self.close()

    def linger(self, span_ms: int = 1) -> None:
        """Put off closing, by default until the decisions of this step are made."""
        self._dwelt = False
        self._timer.start(self._clock.now_ms + span_ms)

    def forget(self) -> None:
        self._timer.cancel()
        if self.state is not CLOSED:
            self.lost_link()
        self._troubles.end(Trouble.DOOR_WONT_CLOSE)
        self._troubles.end(Trouble.DOOR_BLOCKED)

    def read(self, report: DoorReport) -> None:
        sensed, state = self._sensed, self.state
        before = sensed.door
        sensed.door = position = report.position
        sensed.blocked = report.blocked
        if state is OPEN:
            self.close_if_ready()
        elif state is CLOSING or state is NUDGING:
            if position is LOCKED:
                self._lock()
            elif report.blocked and state is CLOSING and self._car.motion.at_landing:
                self._open()
                self._car.door_changed()
        else:
            if position is FULLY_OPEN and state is OPENING:
                self.opened()
                self._dwell()
            is_reopened = self.is_reopening and self.state is OPEN
            if is_reopened or (before is LOCKED and position is not LOCKED):
                self.is_reopening = False
                self._car.door_unlocked()
            elif state is CLOSED and not self._car.motion.direction:
                self._car.door_changed()  # it may be waiting for the doorway, or for the lock

    def _open(self) -> None:
        if self.state is OPEN:
            self._dwell()
        elif self.state is not OPENING:
            self.start_opening()
            self._move(self._to_open)
            self.is_reopening = self._sensed.door is DoorPosition.AJAR
            if self._sensed.door is FULLY_OPEN:
                self.opened()
                self._dwell()

    def _move(self, command: Door) -> None:
        self.since_ms = now_ms = self._clock.now_ms
        self._outbox.append(command)
        self._timer.start(now_ms + self._timeout_ms)

    def _dwell(self) -> None:
        self.since_ms = now_ms = self._clock.now_ms
        self._dwelt = False
        self._timer.start(now_ms + self._dwell_ms)

    def _lock(self) -> None:
        self.locked()
        self.is_hurried = False
        self._timer.cancel()
        if self._troubles.active:
            self._troubles.end(Trouble.DOOR_WONT_CLOSE)
            self._troubles.end(Trouble.DOOR_BLOCKED)
        self._car.door_closed()

    def _wait_for_doorway(self) -> None:
        nudge_ms = self.busy_ms + self._nudge_after_ms
        if nudge_ms > self._clock.now_ms:
            if self._timer.due_ms == NEVER:
                self._timer.start(nudge_ms)
        elif not self._nudges:
            self._troubles.begin(Trouble.DOOR_BLOCKED, self._sensed.floor)
        elif self._car.may_close_door():
            self.start_nudging()
            self._move(self._to_nudge)
            self._car.door_closing()

    def _time_up(self) -> None:
        if self.state is OPEN:
            self._dwelt = True
            self.close_if_ready()
        elif self.state is OPENING:
            self._troubles.begin(Trouble.DOOR_WONT_OPEN, self._sensed.floor)
            self._retry.start(self._clock.now_ms + RETRY_OPENING_MS)
            self.close()
        elif self._sensed.door is LOCKED:
            self._lock()  # it never opened, so it had nothing new to report
        else:
            self._troubles.begin(Trouble.DOOR_WONT_CLOSE, self._sensed.floor)
            if self._car.motion.at_landing:
                self.open()
