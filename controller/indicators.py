"""One car's display, lantern and status."""

from controller.context import Context, Sensed
from lift_model.signals import NO_DIRECTION, NO_FLOOR, Display, Lantern, Mode, Status


class Indicators:
    def __init__(self, context: Context, car: int, sensed: Sensed) -> None:
        self._car = car
        self._outbox = context.outbox
        self._sensed = sensed
        self._clock = context.clock
        self._arrow = NO_DIRECTION
        self._status = Status(car, Mode.OFFLINE)
        self.lantern_direction = NO_DIRECTION
        self.withdrawn = (NO_FLOOR, NO_DIRECTION, 0)  # the lantern's last offer, and when it ended

    def show_floor(self, floor: int) -> None:
        self._outbox.append(Display(self._car, floor, self._arrow))

    def show_arrow(self, arrow: int) -> None:
        self._arrow = arrow
        self._outbox.append(Display(self._car, self._sensed.floor, arrow))

    def lantern(self, direction: int) -> None:
        if self.lantern_direction:
            self.withdrawn = (self._sensed.floor, self.lantern_direction, self._clock.now_ms)
        self.lantern_direction = direction
        self._outbox.append(Lantern(self._car, self._sensed.floor, direction))

    def status(self, mode: Mode, parking: bool) -> None:
        status = Status(self._car, mode, parking)
        if status != self._status:
            self._status = status
            self._outbox.append(status)

    def repeat(self) -> None:
        if self._sensed.floor != NO_FLOOR:
            self.show_arrow(self._arrow)
            self.lantern(self.lantern_direction)
        self._outbox.append(self._status)
