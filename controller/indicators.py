"""One car's display, lantern and status, sent only when they change."""

from controller.context import Context
from lift_model.signals import NO_DIRECTION, NO_FLOOR, Display, Lantern, Mode, Status


class Indicators:
    def __init__(self, context: Context, car: int) -> None:
        self._car = car
        self._send = context.outbox.append
        self._display = Display(car, NO_FLOOR, NO_DIRECTION)
        self._lantern = Lantern(car, NO_FLOOR, NO_DIRECTION)
        self._status = Status(car, Mode.OFFLINE)
        self.lantern_direction = NO_DIRECTION

    def display(self, floor: int, arrow: int) -> None:
        self._display = Display(self._car, floor, arrow)
        self._send(self._display)

    def lantern(self, floor: int, direction: int) -> None:
        if direction != self.lantern_direction:
            self.lantern_direction = direction
            self._lantern = Lantern(self._car, floor, direction)
            self._send(self._lantern)

    def status(self, mode: Mode, parking: bool) -> None:
        status = Status(self._car, mode, parking)
        if status != self._status:
            self._status = status
            self._send(status)

    def repeat(self) -> None:
        for shown in (self._display, self._lantern):
            if shown.floor != NO_FLOOR:
                self._send(shown)
        self._send(self._status)
