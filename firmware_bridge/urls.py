"""Where a link goes: a serial port, a TCP socket or an MQTT broker."""

from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from lift_model.errors import BadInput, suggest

DEFAULT_PREFIX = "hoistway"
_DEFAULT_PORTS = {"socket": None, "mqtt": 1883, "mqtts": 8883, "ttk4145": 15657}
_PYSERIAL_SCHEMES = ("alt", "hwgrep", "spy")


class LinkUrl(NamedTuple):
    """The scheme of a serial port is "serial". `text` never holds a password."""

    text: str
    scheme: str
    host: str = ""
    port: int = 0
    user: str | None = None
    prefix: str = DEFAULT_PREFIX

    @property
    def is_mqtt(self) -> bool:
        return self.scheme in ("mqtt", "mqtts")

    def __str__(self) -> str:
        return self.text


def parse_url(text: str) -> LinkUrl:
    scheme, is_url, rest = text.partition("://")
    scheme = scheme.lower()
    if "@" in rest and ":" in rest.rpartition("@")[0] and scheme not in _PYSERIAL_SCHEMES:
        raise BadInput(
            "Leave the password out of the URL, where other users can see it. "
            "Set HOISTWAY_MQTT_PASSWORD or HOISTWAY_MQTT_PASSWORD_FILE instead."
        )
    if text.strip() in ("", "memory", "serial", "mqtt") or not text.isprintable():
        raise BadInput(
            f"{text!r} is not a link. Give a port such as /dev/ttyACM0 or COM3, "
            "or a URL such as socket://127.0.0.1:7000 or mqtt://localhost:1883."
        )
    if not is_url or scheme in _PYSERIAL_SCHEMES:
        return LinkUrl(text, "serial")
    if scheme not in _DEFAULT_PORTS:
        raise BadInput(f'{text}: there is no link "{scheme}". {suggest(scheme, _DEFAULT_PORTS)}')
    return _network_url(text, scheme)


def parse_urls(texts: Sequence[str]) -> list[LinkUrl]:
    urls = [parse_url(text) for text in texts]
    places = [url.text if url.scheme == "serial" else url._replace(text="") for url in urls]
    for number, url in enumerate(urls):
        if places[number] in places[:number]:
            advice = " Give each car a /PREFIX of its own." if url.is_mqtt else ""
            raise BadInput(f"{url} is given twice.{advice}")
    return urls


def _network_url(text: str, scheme: str) -> LinkUrl:
    try:
        parts = urlsplit(text)
        port = _DEFAULT_PORTS[scheme] if parts.port is None else parts.port
        if not (port and parts.hostname and parts.hostname.encode("idna")):
            raise ValueError
    except ValueError:
        raise BadInput(
            f"{text}: write it as {scheme}://HOST:PORT, with a port up to 65535."
        ) from None
    prefix = parts.path.strip("/") or DEFAULT_PREFIX
    if set("+#?") & set(text.partition("://")[2].partition("/")[2]) or prefix.startswith("$"):
        raise BadInput(f"{text}: a prefix cannot hold +, # or ?, nor start with $.")
    user = unquote(parts.username) if parts.username else None
    return LinkUrl(text, scheme, parts.hostname, port, user, prefix)
