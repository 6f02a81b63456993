"""A car's modes: which one wins, and what a car may do in each."""

from collections.abc import Callable
from typing import NamedTuple

from controller.context import Context
from lift_model.signals import HoldDoor, Mode, Reserve


class Rule(NamedTuple):
    mode: Mode
    moves: bool
    in_group: bool  # answers hall calls
    withdrawn: bool  # for an unknown time, so hall calls cannot be left to wait for it
    waits_open: bool  # stands with its door open when it has nowhere to go


# fmt: off
PRIORITY = (
    #    mode                 moves  in_group withdrawn waits_open
    Rule(Mode.OFFLINE,        False, False,   False,    False),
    Rule(Mode.STOPPED,        False, False,   False,    True),
    Rule(Mode.FAULT,          False, False,   False,    False),
    Rule(Mode.FIRE_RECALL,    True,  False,   True,     True),
    Rule(Mode.OUT_OF_SERVICE, True,  False,   True,     False),
    Rule(Mode.INDEPENDENT,    True,  False,   True,     True),
    Rule(Mode.RESERVED,       True,  False,   False,    False),
    Rule(Mode.NORMAL,         True,  True,    False,    False),
)
# fmt: on

ENDS_A_RESERVATION = frozenset({Mode.STOPPED, Mode.FIRE_RECALL})


class Modes:
    """The modes that are asked of one car. The first of them in PRIORITY rules."""

    def __init__(self, context: Context, changed: Callable[[Rule], None]) -> None:
        self._clock = context.clock
        self._changed = changed
        self._expiry = context.clock.timer(self._release)
        self.asked = {Mode.OFFLINE, Mode.NORMAL}
        self.rule = PRIORITY[0]
        self.holds_door = False

    def set(self, mode: Mode, on: bool) -> None:
        if on:
            self.asked.add(mode)
        else:
            self.asked.discard(mode)
        if self.asked & ENDS_A_RESERVATION:
            self.asked.discard(Mode.RESERVED)
        if Mode.RESERVED not in self.asked:
            self.holds_door = False
        self.rule = next(rule for rule in PRIORITY if rule.mode in self.asked)
        self._changed(self.rule)

    def reserve(self, reserve: Reserve) -> None:
        self._expiry.start(self._clock.now_ms + max(0, reserve.for_ms))
        self.set(Mode.RESERVED, reserve.for_ms > 0)

    def hold_door(self, hold: HoldDoor) -> None:
        self.holds_door = hold.on and Mode.RESERVED in self.asked
        self._changed(self.rule)

    def _release(self) -> None:
        self.set(Mode.RESERVED, False)
