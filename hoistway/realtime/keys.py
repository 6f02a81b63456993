"""A key can be turned in two places: at the rig, and here at the controller, as from a page."""

from collections.abc import Iterator, Sequence

from hoistway.lit_calls import Turn, button_of, is_on
from lift_model.signals import Input, KeySwitch, Online


class Keys:
    """A key is on while it is on in either place. Those that are on are held by `button_of`."""

    def __init__(self) -> None:
        self._here: dict[Turn, Turn] = {}
        self._at_rig: dict[Turn, Turn] = {}

    def is_on_at_rig(self, turn: Turn) -> bool:
        return button_of(turn) in self._at_rig

    def join(self, pressed: Sequence[Input], from_rig: Sequence[Input]) -> Iterator[Input]:
        for place, signals in (self._here, pressed), (self._at_rig, from_rig):
            for signal in signals:
                yield self._turn(place, signal) if isinstance(signal, Turn) else signal
                if isinstance(signal, Online):
                    # The car has forgotten its keys, and must not decide anything without these.
                    yield from _of_car(self._here, signal.car)
                    for turn in _of_car(self._at_rig, signal.car):
                        del self._at_rig[button_of(turn)]

    def _turn(self, place: dict[Turn, Turn], turn: Turn) -> Turn:
        key = button_of(turn)
        if is_on(turn):
            place[key] = turn
        else:
            place.pop(key, None)
        return self._at_rig.get(key) or self._here.get(key) or turn


def _of_car(place: dict[Turn, Turn], car: int) -> list[KeySwitch]:
    return [turn for turn in place.values() if isinstance(turn, KeySwitch) and turn.car == car]
