"""One car's door: dwelling, reopening, nudging, and noticing when it does not obey."""

from collections.abc import Callable
from enum import StrEnum
from typing import Protocol

from controller.context import Context, Sensed
from controller.machine import TableMachine
from controller.supervision import Troubles
from lift_model.signals import NEVER, Door, DoorAction, DoorPosition, DoorReport, Trouble
from lift_model.timers import to_ms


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


class DoorListener(Protocol):
    def may_open_door(self) -> bool: ...
    def may_close_door(self) -> bool: ...
    def door_unlocked(self) -> None: ...
    def door_closing(self) -> None: ...
    def door_closed(self) -> None: ...


class CarDoor:
    state: DoorState
    start_opening: Callable[[], bool]
    opened: Callable[[], bool]
    start_closing: Callable[[], bool]
    start_nudging: Callable[[], bool]
    locked: Callable[[], bool]
    lost_link: Callable[[], bool]

    def __init__(
        self, context: Context, car: int, sensed: Sensed, troubles: Troubles, listener: DoorListener
    ) -> None:
        doors = context.building.doors
        self._clock = context.clock
        self._send = context.outbox.append
        self._sensed = sensed
        self._troubles = troubles
        self._listener = listener
        self._commands = [Door(car, action) for action in DoorAction]
        # Even with no dwell, people get one turn to answer the lantern.
        self._dwell_ms = max(1, to_ms(doors.dwell_s))
        self._nudges = doors.nudge
        self._nudge_after_ms = to_ms(doors.nudge_after_s)
        # Nudging is at half speed, so this is twice the slowest movement, with time for the link.
        self._timeout_ms = to_ms(2 * max(doors.open_s, 2 * doors.close_s) + 2)
        self._timer = context.clock.timer(self._time_up)
        self._retry = context.clock.timer(lambda: troubles.end(Trouble.DOOR_WONT_OPEN))
        self._dwelt = False
        self.since_ms = 0  # when it last changed state
        self.busy_ms = 0  # when it began to open for a call, or the load last changed
        self.machine = TableMachine(self, DoorState, DOOR)

    def open(self) -> None:
        """Open for a call or a button, or stay open for another dwell."""
        self.busy_ms = self._clock.now_ms
        self._open()

    def close(self) -> None:
        self.start_closing()
        self._move(DoorAction.CLOSE)
        self._listener.door_closing()

    def confirm_closed(self) -> None:
        """Equipment that was offline may still hold an old command."""
        self._send(self._commands[DoorAction.CLOSE])

    def cut_dwell(self) -> None:
        self._dwelt = self.state is OPEN
        self.close_if_ready()

    def close_if_ready(self) -> None:
        if self.state is not OPEN or not self._dwelt:
            return
        if self._sensed.blocked:
            self._wait_for_doorway()
            return
        if self._troubles.active:
            self._troubles.end(Trouble.DOOR_BLOCKED)
        if self._listener.may_close_door():
            self.close()

    def linger(self) -> None:
        """Put off closing until the decisions of this step are made."""
        self._timer.start(self._clock.now_ms + 1)

    def forget(self) -> None:
        self._timer.cancel()
        if self.state is not CLOSED:
            self.lost_link()
        self._troubles.end(Trouble.DOOR_WONT_CLOSE)
        self._troubles.end(Trouble.DOOR_BLOCKED)

    def read(self, report: DoorReport) -> None:
        sensed, position, state = self._sensed, report.position, self.state
        was_locked = sensed.door is LOCKED
        sensed.door, sensed.blocked = position, report.blocked
        if state is OPEN:
            if self._dwelt:
                self.close_if_ready()
        elif state is CLOSING or state is NUDGING:
            if position is LOCKED:
                self._lock()
            elif report.blocked and state is CLOSING and self._listener.may_open_door():
                self._open()
        else:
            if state is OPENING and position is FULLY_OPEN:
                self.opened()
                self._dwell()
            if was_locked and position is not LOCKED:
                self._listener.door_unlocked()

    def _open(self) -> None:
        if self.state is OPEN:
            self._dwell()
        elif self.state is not OPENING:
            self.start_opening()
            self._move(DoorAction.OPEN)
            if self._sensed.door is FULLY_OPEN:
                self.opened()
                self._dwell()

    def _move(self, action: DoorAction) -> None:
        self.since_ms = now_ms = self._clock.now_ms
        self._send(self._commands[action])
        self._timer.start(now_ms + self._timeout_ms)

    def _dwell(self) -> None:
        self.since_ms = now_ms = self._clock.now_ms
        self._dwelt = False
        self._timer.start(now_ms + self._dwell_ms)

    def _lock(self) -> None:
        self.locked()
        self._timer.cancel()
        if self._troubles.active:
            self._troubles.end(Trouble.DOOR_WONT_CLOSE)
            self._troubles.end(Trouble.DOOR_BLOCKED)
        self._listener.door_closed()

    def _wait_for_doorway(self) -> None:
        nudge_ms = self.busy_ms + self._nudge_after_ms
        if nudge_ms > self._clock.now_ms:
            if self._timer.due_ms == NEVER:
                self._timer.start(nudge_ms)
        elif not self._nudges:
            self._troubles.begin(Trouble.DOOR_BLOCKED, self._sensed.floor)
        elif self._listener.may_close_door():
            self.start_nudging()
            self._move(DoorAction.NUDGE)
            self._listener.door_closing()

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
            if self._listener.may_open_door():
                self.open()
