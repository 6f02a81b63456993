"""Who listens to which events. The feed runs only while somebody does."""

from collections.abc import Callable, Sequence
from typing import Any

from hoistway.bank.events import ElevatorBankContinue, Event, Traveler
from hoistway.bank.feed import Feed
from hoistway.simulation import Simulation

Listener = Callable[[Any], object]
# A kind of event, and the car that it must be about, or None for any.
Topic = tuple[type[Event], int | None]
# A traveler, a traveler's id, or None for anyone.
Subject = Traveler | int | None


class Listeners:
    """Listeners are looked up, not searched, so a thousand travelers' own cost as much as one's."""

    def __init__(self, simulation: Simulation) -> None:
        self._simulation = simulation
        self._by_subject: dict[Subject, dict[Topic, dict[object, Listener]]] = {}
        self._feed: Feed | None = None
        self.is_calling = False

    def add(self, subject: Subject, topic: Topic, listener: Listener) -> Callable[[], None]:
        """Returns a way to stop listening. A traveler's listeners go when the traveler does."""
        ticket = object()
        topics = self._by_subject.setdefault(subject, {})
        listeners = topics.setdefault(topic, {})
        listeners[ticket] = listener
        self._open_feed()

        def stop() -> None:
            if listeners.pop(ticket, None) is not None and not any(topics.values()):
                self._by_subject.pop(subject, None)
                self._rest_if_unheard()

        return stop

    def follow(self, traveler: Traveler, number: int) -> None:
        """Have the events of the person with this id carry this very object."""
        traveler.id = number
        self._open_feed().travelers[number] = traveler

    def _open_feed(self) -> Feed:
        if self._feed is None:
            self._feed = Feed(self._simulation, self._deliver)
        return self._feed

    def _rest_if_unheard(self) -> None:
        if self._feed is not None and not self._by_subject and not self.is_calling:
            self._feed.close()
            self._feed = None

    def _deliver(self, events: Sequence[Event]) -> None:
        self.is_calling = True
        try:
            for event in events:
                self._call(event, None)
                if (traveler := getattr(event, "traveler", None)) is not None:
                    self._call_own(event, traveler)
        finally:
            self.is_calling = False
        self._rest_if_unheard()

    def _call_own(self, event: Event, traveler: Traveler) -> None:
        for subject in (traveler, traveler.id):
            if subject in self._by_subject:
                self._call(event, subject)
                if type(event) is ElevatorBankContinue:
                    self._by_subject.pop(subject, None)

    def _call(self, event: Event, subject: Subject) -> None:
        topics, car = self._by_subject.get(subject, {}), getattr(event, "car", None)
        for number in (None,) if car is None else (None, car):
            if listeners := topics.get((type(event), number)):
                for ticket, listener in [*listeners.items()]:
                    if ticket in listeners:  # an earlier one may have stopped it
                        listener(event)
