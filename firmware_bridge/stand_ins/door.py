"""A door whose position is timed wherever no switch tells it."""

from dataclasses import dataclass

from lift_model.signals import NEVER, DoorAction, DoorPosition, DoorReport

OPENING, CLOSING, STILL = 1, -1, 0
FULL_TRAVEL = 1_000_000
# A door that has not reached its switch in twice its time, and this much more, is jammed.
JAM_GRACE_MS = 1000


@dataclass
class TimedDoor:
    """A motor, a servo, a lamp that stands for a door, or nothing at all.

    Set a switch to True or False as it changes, and leave it None if the door has none. A door
    that is `blocked` does not close unless nudged. Call `advance` before and after any change.
    """

    car: int
    open_ms: int = 0
    close_ms: int = 0
    pause_ms: int = 0
    """It rests this long before it reverses, and before it counts as locked with no switch."""
    open_switch: bool | None = None
    closed_switch: bool | None = None
    blocked: bool = False
    is_mechanical: bool = False
    """A motor or a servo moves it, so it may have been left anywhere, and it can jam."""

    def __post_init__(self) -> None:
        self.action = DoorAction.CLOSE
        self.found = not self.is_mechanical  # whether it has been to an end
        self.travel = 0 if self.found else FULL_TRAVEL  # how far open it should be by now
        self.moving = self._last_movement = STILL
        self._powered = True
        self._now_ms = self._moved_ms = self._last_moved_ms = 0

    @property
    def lamp(self) -> bool:
        """Whether a lamp that stands for the door is lit."""
        return self.action == DoorAction.OPEN or self._held_open()

    @property
    def is_secure(self) -> bool:
        """Whether the car may move."""
        has_settled = self.closed_switch or self._now_ms >= self._pause_ends_ms()
        return self.action != DoorAction.OPEN and self._is_closed() and has_settled

    @property
    def position(self) -> DoorPosition:
        # A report that it has begun to open puts out a call, so a jammed door must not make one.
        if self.is_secure or (self.is_mechanical and self.closed_switch):
            return DoorPosition.LOCKED
        return DoorPosition.OPEN if self._is_open() and self.lamp else DoorPosition.AJAR

    @property
    def wake_ms(self) -> int:
        if not self.moving:
            return self._pause_ends_ms() if self._pause_ends_ms() > self._now_ms else NEVER
        if self._switch_ahead() is not None:
            return self._now_ms + self._jam_ms() - self._moved_ms
        remaining = FULL_TRAVEL - self.travel if self.moving == OPENING else self.travel
        return self._now_ms - (-remaining * self._stroke_ms() // FULL_TRAVEL)

    def report(self) -> DoorReport:
        return DoorReport(self.car, self.position, self.blocked)

    def command(self, action: DoorAction) -> None:
        if action != self.action or not self._powered:
            self.action, self._powered, self._moved_ms = action, True, 0
            if not self.found:
                self.travel = 0 if action == DoorAction.OPEN else FULL_TRAVEL

    def halt(self) -> None:
        """Stay put until the next command."""
        self._powered, self.moving = False, STILL

    def advance(self, now_ms: int) -> None:
        elapsed_ms, self._now_ms = now_ms - self._now_ms, now_ms
        self._move(elapsed_ms)
        self.moving = self._wanted_movement()
        if self.moving and not self._stroke_ms():
            self._move(0)
            self.moving = self._wanted_movement()

    def _move(self, elapsed_ms: int) -> None:
        if not self.moving:
            return
        stroke_ms = self._stroke_ms()
        distance = -(-elapsed_ms * FULL_TRAVEL // stroke_ms) if stroke_ms else FULL_TRAVEL
        self.travel = min(max(self.travel + self.moving * distance, 0), FULL_TRAVEL)
        self._moved_ms += elapsed_ms
        self._last_movement, self._last_moved_ms = self.moving, self._now_ms

    def _wanted_movement(self) -> int:
        opening = self.action == DoorAction.OPEN
        if self._is_open() if opening else self._is_closed():
            self.travel, self._moved_ms, self.found = FULL_TRAVEL if opening else 0, 0, True
            return STILL
        if not self._powered or self._held_open() or self._moved_ms >= self._jam_ms():
            return STILL
        movement = OPENING if opening else CLOSING
        must_pause = movement == -self._last_movement and self._now_ms < self._pause_ends_ms()
        return STILL if must_pause else movement

    def _pause_ends_ms(self) -> int:
        return self._last_moved_ms + self.pause_ms if self._last_movement else 0

    def _held_open(self) -> bool:
        return self.blocked and self.action == DoorAction.CLOSE and not self._is_closed()

    def _is_open(self) -> bool:
        return self.travel == FULL_TRAVEL if self.open_switch is None else self.open_switch

    def _is_closed(self) -> bool:
        return self.travel == 0 if self.closed_switch is None else self.closed_switch

    def _switch_ahead(self) -> bool | None:
        return self.open_switch if self.moving == OPENING else self.closed_switch

    def _stroke_ms(self) -> int:
        return self.open_ms if self.moving == OPENING else self.close_ms

    def _jam_ms(self) -> int:
        return 2 * max(self.open_ms, self.close_ms) + JAM_GRACE_MS
