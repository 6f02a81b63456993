"""The lifts as one object in someone else's model: its events, its requests and its ride times."""

from hoistway.bank.bank import Bank
from hoistway.bank.events import Event, Traveler
from hoistway.bank.log import event_log
from hoistway.bank.requests import Request

__all__ = ["Bank", "Event", "Request", "Traveler", "event_log"]
