"""Equipment on the wall clock, under whichever controller comes over its links."""

import logging
from collections.abc import Sequence
from typing import Protocol

from firmware_bridge.link import FramedLink
from firmware_bridge.rig import MAX_SPEED, NO_WIRING
from firmware_bridge.urls import LinkUrl, parse_urls
from hoistway.realtime.clock import LiftClock
from hoistway.realtime.connect import equipment_link
from hoistway.realtime.routes import Route, Share, share_out
from hoistway.realtime.runner import Runner
from lift_model.building import Building
from lift_model.signals import NEVER, Input, Output

# A machine too slow for the speed asked lets the clock slip, rather than starve the links.
MAX_STEPS_BEHIND = 100
# A fast clock runs no further than this past an unanswered signal. At 100 times real time a hiccup
# of the machine would otherwise leave a door closing on someone for seconds.
MAX_BLIND_MS = 100

log = logging.getLogger(__name__)


class Equipment(Protocol):
    """A simulated plant, or the pins of a board."""

    @property
    def wake_ms(self) -> int: ...

    def step(self, now_ms: int, outputs: Sequence[Output]) -> Sequence[Input]: ...

    def state(self) -> Sequence[Input]:
        """Everything that is active or held, the door reports and, last, the drive reports."""

    def halt(self, car: int) -> None:
        """Turn the motor off now."""


class EquipmentRunner(Runner[Output, Input]):
    """With `wait_for_controller`, its clock stands at `start_ms` until the first handshake."""

    def __init__(
        self,
        equipment: Equipment,
        building: Building,
        urls: Sequence[str],
        speed: float = 1.0,
        fingerprint: int = NO_WIRING,
        start_ms: int = 0,
        wait_for_controller: bool = True,
    ) -> None:
        super().__init__(building, LiftClock(start_ms, 0))
        self.equipment = equipment
        self._speed = min(speed, MAX_SPEED)
        self._stepped_ms = start_ms
        self._blind_at_ms = NEVER
        self._waits = wait_for_controller
        self._ports: list[_Port] = []
        parsed = parse_urls(urls)
        for url, share in zip(parsed, share_out(building, parsed), strict=True):
            self._add_link(url, share, fingerprint)

    @property
    def speed(self) -> float:
        return self._speed

    @property
    def connected(self) -> bool:
        """Whether every link has a controller."""
        return all(port.has_controller for port in self._ports)

    def start_clock(self) -> None:
        if not self._clock.speed:
            self._clock.set(self._stepped_ms, self._speed)
            self.wake()

    def _add_link(self, url: LinkUrl, share: Share, fingerprint: int) -> None:
        self._ports.append(port := _Port(self, share))
        link = equipment_link(url, share, port, self._speed, fingerprint, lambda: self._stepped_ms)
        self._routes.append(Route(link, share))

    def _start(self) -> None:
        if not self._waits:
            self.start_clock()
        names = ", ".join(route.link.name for route in self._routes)
        log.info("%s is ready for a controller on %s", self.building.name, names)

    def _step(self) -> int:
        if self._clock.speed:
            # If this process was frozen, the car stopped when the lease ran out, not at the thaw.
            lease_ms = round(self.building.safety.lease_ms * self._speed)
            self._catch_up(min(self.now_ms, self._stepped_ms + max(1, lease_ms)))
        outputs = [output for route in self._routes for output in route.receive()]
        if not self._awaits_answer():
            self._blind_at_ms = NEVER
        if self._clock.speed:
            self._catch_up(self.now_ms)
            self._exchange(self._stepped_ms, outputs, self._press_all())
        for route in self._routes:
            route.send(())
        wake_ms = self.equipment.wake_ms
        return wake_ms if wake_ms <= self._blind_at_ms else NEVER

    def _awaits_answer(self) -> bool:
        links = (route.link for route in self._routes)
        return any(isinstance(link, FramedLink) and link.awaits_answer for link in links)

    def _catch_up(self, now_ms: int) -> None:
        """Step at each wake time, so that a late loop does not stretch the equipment's timings."""
        for _ in range(MAX_STEPS_BEHIND):
            next_ms = min(self.equipment.wake_ms, now_ms, self._blind_at_ms)
            self._exchange(max(self._stepped_ms, next_ms))
            if self._stepped_ms >= now_ms:
                return
            if self._stepped_ms >= self._blind_at_ms:
                break
        self._clock.set(self._stepped_ms, self._speed)

    def _press_all(self) -> list[Input]:
        """A plant takes a press as its own. For other equipment it goes straight to the link."""
        presses = self._pressed()
        if (send := getattr(self.equipment, "send", None)) is None:
            return presses
        for press in presses:
            send(press)
        return []

    def _exchange(
        self, now_ms: int, outputs: Sequence[Output] = (), presses: Sequence[Input] = ()
    ) -> None:
        self._stepped_ms = now_ms
        if inputs := [*self.equipment.step(now_ms, outputs), *presses]:
            for route in self._routes:
                route.send(inputs)
            if self._speed > 1 and self._awaits_answer():
                self._blind_at_ms = min(self._blind_at_ms, now_ms + MAX_BLIND_MS)
        self._report(now_ms, inputs, outputs)

    def _stop_motors(self) -> None:
        for car in self.building.cars:
            self.equipment.halt(car.index)


class _Port:
    def __init__(self, runner: EquipmentRunner, share: Share) -> None:
        self._runner = runner
        self._share = share
        self.equipment = runner.equipment
        self.has_controller = False

    def state(self) -> Sequence[Input]:
        return self._share.to_link(self.equipment.state())

    def connected(self) -> None:
        self.has_controller = True
        self._runner.start_clock()

    def halt(self) -> None:
        self.has_controller = False
        for car in self._share.cars:
            self.equipment.halt(car.index)
        self._runner.wake()
