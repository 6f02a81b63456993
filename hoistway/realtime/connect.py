"""The link for a URL. Each kind is imported only when it is used."""

from collections.abc import Callable

from firmware_bridge.link import EquipmentPort, FramedLink, Link, Wire
from firmware_bridge.rig import NO_WIRING, REAL_TIME, Rig
from firmware_bridge.session import ControllerEnd, EquipmentEnd
from firmware_bridge.urls import LinkUrl
from hoistway.realtime.routes import Share
from lift_model.signals import Input, Output


def control_link(url: LinkUrl, share: Share) -> Link[Input, Output]:
    building = share.building
    if url.scheme == "ttk4145":
        from firmware_bridge import ttk4145

        return ttk4145.control_link(url, building, share.cars[0])
    fingerprint = building.wiring.fingerprint() if building.wiring else NO_WIRING
    end = ControllerEnd(
        Rig(len(share.cars), building.floors.count, fingerprint),
        building.safety.lease_ms,
        cure=_cure(url, building.source),
    )
    return FramedLink(str(url), _wire(url, is_equipment=False), end)


def equipment_link(
    url: LinkUrl,
    share: Share,
    port: EquipmentPort,
    speed: float,
    fingerprint: int,
    clock: Callable[[], int],
) -> Link[Output, Input]:
    building = share.building
    if url.scheme == "ttk4145":
        from hoistway import lab

        return lab.plant_link(url, share.cars[0], port)
    rig = Rig(len(share.cars), building.floors.count, fingerprint, round(speed * REAL_TIME))

    def greet() -> list[Input]:
        port.connected()
        return list(port.state())

    end = EquipmentEnd(rig, greet, port.halt, clock=clock if speed > 1 else None)
    return FramedLink(str(url), _wire(url, is_equipment=True), end)


def _wire(url: LinkUrl, is_equipment: bool) -> Wire:
    if url.is_mqtt:
        from firmware_bridge.mqtt import MqttWire

        return MqttWire(url, *(("out", "in") if is_equipment else ("in", "out")))
    from firmware_bridge.serial_port import ListeningWire, SerialWire, SocketWire

    if url.scheme == "serial":
        return SerialWire(url)
    return ListeningWire(url) if is_equipment else SocketWire(url)


def _cure(url: LinkUrl, source: str) -> str:
    if url.scheme == "serial":
        return f"To load this one, run: hoistway board flash {source} --port {url}"
    return f"Restart it with this one: hoistway board gpio {source} --link {url}"
