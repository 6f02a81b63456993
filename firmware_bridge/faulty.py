"""A whole link on the virtual clock, over a wire that can be made to misbehave."""

from collections.abc import Sequence
from dataclasses import dataclass
from heapq import heappop, heappush
from itertools import count
from random import Random
from typing import Protocol

from firmware_bridge.rig import Rig
from firmware_bridge.session import ControllerEnd, EquipmentEnd
from lift_model.building import Building
from lift_model.signals import NEVER, ControlStep, Input, Output


@dataclass(frozen=True)
class WireFaults:
    """Chances are for each line, in each direction. Jitter lets a line overtake another."""

    delay_ms: int = 0
    jitter_ms: int = 0
    drop: float = 0.0
    duplicate: float = 0.0
    corrupt: float = 0.0
    cut: bool = False


PERFECT = WireFaults()


class Haltable(Protocol):
    def state(self) -> Sequence[Input]: ...

    def halt(self, car: int) -> None: ...


class FaultyWire:
    """One direction."""

    def __init__(self, random: Random) -> None:
        self._random = random
        self._order = count()
        self._in_flight: list[tuple[int, int, bytes]] = []

    @property
    def due_ms(self) -> int:
        return self._in_flight[0][0] if self._in_flight else NEVER

    def write(self, now_ms: int, data: bytes, faults: WireFaults) -> None:
        random = self._random
        for line in [] if faults.cut else data.splitlines(keepends=True):
            copies = (random.random() >= faults.drop) + (random.random() < faults.duplicate)
            for _ in range(copies):
                due_ms = now_ms + faults.delay_ms + random.randint(0, faults.jitter_ms)
                copy = self._with_a_bit_flipped(line) if random.random() < faults.corrupt else line
                heappush(self._in_flight, (due_ms, next(self._order), copy))

    def read(self, now_ms: int) -> bytes:
        data = b""
        while self.due_ms <= now_ms:
            data += heappop(self._in_flight)[2]
        return data

    def _with_a_bit_flipped(self, line: bytes) -> bytes:
        damaged = bytearray(line)
        damaged[self._random.randrange(len(line))] ^= 1 << self._random.randrange(8)
        return bytes(damaged)


class FaultyLink:
    """A `ControlStep`. Set `faults` between steps; when the lease runs out it halts every car.

    While the wire is perfect and quiet, beats could change nothing, so the link's own clock stands
    still and a long run costs no more than its signals.
    """

    def __init__(
        self, control: ControlStep, plant: Haltable, building: Building, seed: int = 0
    ) -> None:
        self.faults = PERFECT
        self._control = control
        self._plant = plant
        random, rig = Random(seed), Rig(len(building.cars), building.floors.count)
        self.equipment_end = EquipmentEnd(rig, plant.state, self._halt, random)
        self.controller_end = ControllerEnd(rig, building.safety.lease_ms, random)
        self._inwards, self._outwards = FaultyWire(random), FaultyWire(random)
        self._now_ms = self._link_ms = 0
        self._paused = True

    @property
    def wake_ms(self) -> int:
        if self._paused:
            quiet = self.faults == PERFECT and self.equipment_end.up
            return self._control.wake_ms if quiet else self._now_ms
        return min(self._control.wake_ms, self._link_wake_ms() - self._link_ms + self._now_ms)

    def step(self, now_ms: int, inputs: Sequence[Input]) -> Sequence[Output]:
        if not self._paused:
            self._link_ms += now_ms - self._now_ms
        self._now_ms = now_ms
        outputs = self._equipment_turn(inputs)
        self._controller_turn()
        while self._link_wake_ms() <= self._link_ms and not outputs:
            outputs = self._equipment_turn(())
            self._controller_turn()
        self._paused = self.faults == PERFECT and self._is_quiet()
        return outputs

    def _equipment_turn(self, inputs: Sequence[Input]) -> list[Output]:
        link_ms, end = self._link_ms, self.equipment_end
        # Inputs go first: they are older than the state with which a new session would open.
        data = end.send(link_ms, inputs) if inputs else b""
        outputs = end.receive(link_ms, self._outwards.read(link_ms))
        self._inwards.write(link_ms, data + end.send(link_ms), self.faults)
        return outputs

    def _controller_turn(self) -> None:
        link_ms, end = self._link_ms, self.controller_end
        inputs = end.receive(link_ms, self._inwards.read(link_ms))
        is_due = inputs or self._control.wake_ms <= self._now_ms
        outputs = self._control.step(self._now_ms, inputs) if is_due else ()
        self._outwards.write(link_ms, end.send(link_ms, outputs), self.faults)

    def _link_wake_ms(self) -> int:
        ends = self.equipment_end.wake_ms, self.controller_end.wake_ms
        return min(*ends, self._inwards.due_ms, self._outwards.due_ms)

    def _is_quiet(self) -> bool:
        one, other = self.equipment_end.channel, self.controller_end.channel
        return (
            bool(one and other and one.run == other.run and one.idle and other.idle)
            and self._inwards.due_ms == self._outwards.due_ms == NEVER
            and self.controller_end.wake_ms < self.equipment_end.wake_ms
        )

    def _halt(self) -> None:
        for car in range(self.equipment_end.rig.cars):
            self._plant.halt(car)
