"""State machines on `transitions`, with a short cut for rows that only change the state."""

from collections.abc import Callable, Sequence
from enum import Enum
from functools import partial
from typing import Any

from transitions import Event, Machine, Transition


class DirectEvent(Event):
    """Sets the state at once for a row with no callback or condition. Others take the stock path.

    A stock trigger costs about a hundred times as much, and a passenger causes over a dozen.
    """

    def __init__(self, name: str, machine: Machine) -> None:
        super().__init__(name, machine)
        self.direct: dict[object, object] = {}

    def add_transition(self, transition: Transition) -> None:
        super().add_transition(transition)
        hooks = transition.conditions or transition.prepare or transition.before or transition.after
        if not hooks and transition.dest and len(self.transitions[str(transition.source)]) == 1:
            source, destination = map(self.machine.get_state, (transition.source, transition.dest))
            self.direct[source.value] = destination.value

    def trigger_for(self, model: Any) -> Callable[[], bool]:
        direct = self.direct

        def trigger() -> bool:
            try:
                model.state = direct[model.state]
            except KeyError:
                return self.trigger(model)
            return True

        return trigger


class TableMachine(Machine):
    """A flat machine that starts in the first of its states, and gives its model each trigger."""

    event_cls = DirectEvent

    def __init__(self, model: Any, states: type[Enum], table: Sequence[list[Any]]) -> None:
        model.state = next(iter(states))
        super().__init__(None, states, model.state, table, auto_transitions=False)
        for name, event in self.events.items():
            if isinstance(event, DirectEvent):
                setattr(model, name, event.trigger_for(model))
            else:
                setattr(model, name, partial(event.trigger, model))

    def watch(self, changed: Callable[[], None]) -> None:
        """Call this after every change of state."""
        self.after_state_change = [*self.after_state_change, changed]
        for event in self.events.values():
            if isinstance(event, DirectEvent):
                event.direct.clear()
