"""The lifts as one object in someone else's model: its events, its requests and its ride times."""

from hoistway.bank.log import event_log

__all__ = ["event_log"]
