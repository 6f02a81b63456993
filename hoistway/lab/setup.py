"""How an outside controller is reached and started: its links, and its processes."""

import sys
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from uuid import uuid4

import tomli_w

from firmware_bridge.loopback import LOOPBACK, free_urls, pseudo_terminal_pair
from firmware_bridge.urls import parse_url, parse_urls
from hoistway.lab.command import Command, Process
from hoistway.testing.bench import Need
from lift_model.building import Building
from lift_model.errors import BadInput

LAB, SERIAL = "ttk4145", "serial"
_ONE_LINK = {"link", "port"}


class Ends(NamedTuple):
    """One link, as each side opens it."""

    plant: str
    controller: str


class Setup:
    """The options of `hoistway test`. A link of just "ttk4145" or "serial" is made afresh."""

    def __init__(
        self, links: Sequence[str], command: str | None, speed: float, clears_both: bool
    ) -> None:
        self.speed = speed
        self._clears = Need.CLEARS_BOTH_WAYS if clears_both else Need.CLEARS_ONE_WAY
        self._command = None if command is None else Command(command)
        self._names = self._command.names if self._command else frozenset()
        self._is_told = not self._names.isdisjoint({*_ONE_LINK, "links"})
        self._links = list(links) or [LAB]
        if self._links == [LAB] and not self._is_told:
            self._links = [f"{LAB}://{LOOPBACK}:15657"]
        self.is_ttk4145 = self._check_links() == {LAB}

    @property
    def starts_controller(self) -> bool:
        return self._command is not None

    @property
    def has_process_a_car(self) -> bool:
        return "links" not in self._names and not self._names.isdisjoint({*_ONE_LINK, "car"})

    def can(self, building: Building) -> frozenset[str]:
        """The needs that depend on the options, whatever the protocol."""
        takes_group = self._has_link_a_car or (self._is_told_cars and not self.is_ttk4145)
        met = {
            self._clears: True,
            Need.RESTART: self.starts_controller,
            Need.SETTINGS: "building" in self._names,
            Need.SEVERAL_CARS: takes_group and not 1 < len(self._links) < len(building.cars),
        }
        return frozenset(need for need, is_met in met.items() if is_met)

    def open_links(self, building: Building, exits: ExitStack) -> list[Ends]:
        count = len(building.cars) if self._has_link_a_car else 1
        if len(self._links) > 1:
            return [Ends(link, link) for link in self._links[:count]]
        if self._links == [LAB]:
            return [Ends(url, url) for url in free_urls(LAB, count)]
        return [self._open_link(self._links[0], index, exits) for index in range(count)]

    def processes(self, building: Building, links: list[Ends], exits: ExitStack) -> list[Process]:
        """Not yet started. Their files last as long as `exits`, so across restarts."""
        if self._command is None:
            return []
        folder = Path(exits.enter_context(TemporaryDirectory(prefix="hoistway-")))
        file = folder / "building.toml"
        file.write_text(tomli_w.dumps(building.tables), encoding="utf-8")
        urls, processes = [link.controller for link in links], []
        for car, link in enumerate(urls if self.has_process_a_car else urls[:1], 1):
            url = parse_url(link)
            values = {"link": link, "host": url.host, "port": url.port, "building": file}
            values |= {"car": car, "cars": len(building.cars), "state": folder / f"state-{car}"}
            processes.append(Process(self._command.filled(values, urls), folder / f"output-{car}"))
            exits.callback(processes[-1].kill)
        return processes

    @property
    def _has_link_a_car(self) -> bool:
        return len(self._links) > 1 or not self._names.isdisjoint({"car", "links"})

    @property
    def _is_told_cars(self) -> bool:
        return not self._names.isdisjoint({"cars", "building"})

    def _check_links(self) -> set[str]:
        """Returns their schemes."""
        if self._links == [SERIAL] and (sys.platform == "win32" or not self._is_told):
            raise BadInput(
                "--link serial makes a pseudo-terminal, which needs Linux or macOS, and a "
                "--controller with {link} in it. Or give a port, or socket://HOST:PORT."
            )
        if self._links in ([LAB], [SERIAL]):
            return set(self._links)
        schemes = {url.scheme for url in parse_urls(self._links)}
        if LAB in schemes and len(schemes) > 1:
            raise BadInput("Give only ttk4145:// links, or none: a controller speaks one protocol.")
        return schemes

    def _open_link(self, link: str, index: int, exits: ExitStack) -> Ends:
        if link == SERIAL:
            return Ends(*exits.enter_context(pseudo_terminal_pair()))
        url = parse_url(link)
        if url.is_mqtt and self._is_told:
            link = f"{link.rstrip('/')}/{uuid4().hex}"
        elif index and (url.is_mqtt or not url.port):
            raise BadInput(f"{link} reaches one car. Give a --link for each.")
        elif index:
            host = f"[{url.host}]" if ":" in url.host else url.host
            link = f"{url.scheme}://{host}:{url.port + index}"
        return Ends(link, link)
