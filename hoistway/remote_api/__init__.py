"""A JSON API on MQTT, for robots and home automation. See docs/api.md."""

from hoistway.remote_api.service import beside

__all__ = ["beside"]
