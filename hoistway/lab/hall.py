"""One set of landings, from the hall buttons and lamps that each lab lift has of its own."""

from typing import TYPE_CHECKING

from firmware_bridge.ttk4145.messages import CAB, DIRECTION_OF_KIND, Button
from lift_model.signals import HallLamp, Output

if TYPE_CHECKING:
    from hoistway.lab.stand import Stand


class Hall:
    def __init__(self) -> None:
        self.stands: list[Stand] = []
        self._lit: set[Button] = set()
        self._turns: dict[Button, int] = {}

    def press(self, now_ms: int, button: Button) -> None:
        """People press one lift's button, and take the lifts in turn."""
        alive = [stand for stand in self.stands if stand.has_controller] or self.stands
        self._turns[button] = turn = self._turns.get(button, button[1] - 1) + 1
        alive[turn % len(alive)].tap(now_ms, button)

    def dissent(self) -> list[tuple[int, int, int]]:
        """The car, kind and floor of each hall lamp that is out, but lit on another lift."""
        running = [stand for stand in self.stands if stand.is_polled]
        lit = {button for stand in running for button in stand.lit if button[0] != CAB}
        return [(stand.car, *button) for stand in running for button in sorted(lit - stand.lit)]

    def lamp(self, button: Button) -> list[Output]:
        """A landing is lit while any running controller lights it."""
        is_lit = any(button in stand.promised for stand in self.stands)
        if is_lit == (button in self._lit):
            return []
        self._lit ^= {button}
        return [HallLamp(0, button[1], DIRECTION_OF_KIND[button[0]], is_lit)]
