"""Getting into an MQTT broker: the password, TLS, and what to say when it fails."""

import os
import socket
import ssl
from pathlib import Path

from paho.mqtt.packettypes import PacketTypes
from paho.mqtt.properties import Properties

from firmware_bridge.link import LinkError
from firmware_bridge.urls import LinkUrl
from lift_model.errors import BadInput
from lift_model.text import read_text

PASSWORD = "HOISTWAY_MQTT_PASSWORD"
PASSWORD_FILE = "HOISTWAY_MQTT_PASSWORD_FILE"
CA_FILE = "HOISTWAY_MQTT_CA_FILE"

# The shorter, because it is what closes the socket of an attempt that aiomqtt has given up.
KEEPALIVE_S = 4
TIMEOUT_S = 6
MAX_PACKET_BYTES = 8192
NO_DELAY = (socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)


def password(url: LinkUrl) -> str | None:
    if url.user is None:
        return None
    if path := os.environ.get(PASSWORD_FILE):
        return read_text(Path(path), 4096).rstrip("\r\n")
    return os.environ.get(PASSWORD)


def tls_context(url: LinkUrl) -> ssl.SSLContext | None:
    """It always verifies the broker's certificate and name."""
    if url.scheme != "mqtts":
        return None
    path = os.environ.get(CA_FILE) or None
    try:
        return ssl.create_default_context(cafile=path)
    except OSError as error:
        raise BadInput(f"{CA_FILE}: cannot load {path}: {error.strerror}.") from None


def small_packets_only() -> Properties:
    """Asks the broker to drop a larger message, which we would have to read whole to refuse."""
    properties = Properties(PacketTypes.CONNECT)  # type: ignore[no-untyped-call]
    properties.MaximumPacketSize = MAX_PACKET_BYTES
    return properties


def cannot_connect(url: LinkUrl, cause: object) -> LinkError:
    """The clients give only a text for most causes, so the advice is chosen by its words."""
    text = str(cause).lower()
    if "certificate" in text:
        advice = f"Use the name in its certificate, and set {CA_FILE} if you run your own CA."
    elif "authorized" in text or "password" in text:
        advice = f"Give a user as {url.scheme}://USER@HOST, and set {PASSWORD} or {PASSWORD_FILE}."
    else:
        advice = (
            "Check the host and port, and whether that port is for mqtt:// or mqtts://. "
            f"To start a broker here: mosquitto -p {url.port}"
        )
    return LinkError(f"Cannot connect to the broker at {url}: {str(cause).rstrip('.')}. {advice}")
