"""People coming to the landings at their times."""

from collections.abc import Sequence

from lift_model.signals import DOWN, NEVER, UP
from lift_model.timers import to_ms
from plant_sim.arrival import Arrival
from plant_sim.landing import Landing, Landings
from plant_sim.world import Happening, Person, World

# People give a lamp this long to light before they press again.
PATIENCE_MS = 1000


class Crowd:
    def __init__(
        self, world: World, arrivals: Sequence[Arrival], landings: list[dict[int, Landings]]
    ) -> None:
        self._world = world
        self._landings = landings
        self._transfer_ms = to_ms(world.building.doors.transfer_s)
        self._later = iter(arrivals)
        self._next = next(self._later, None)
        self._landing_for: dict[tuple[int, int], Landing] = {}
        self._kind_indexes: dict[str, int] = {}
        self._timer = world.clock.timer(self._arrive_next)
        self._patience = world.clock.timer(self._press_again)
        self.arrived = 0
        self.expected = len(arrivals)
        self.last_scheduled_ms = arrivals[-1].time_ms if arrivals else -NEVER
        if arrivals:
            self._timer.start(max(arrivals[0].time_ms, world.clock.now_ms))

    def add(self, arrival: Arrival) -> Person | None:
        """Someone who was not on the list. If their time has come, they arrive at once."""
        self.expected += 1
        if arrival.time_ms <= self._world.clock.now_ms:
            return self._arrive(arrival)

        def arrive() -> None:
            self._arrive(arrival)

        self._world.clock.timer(arrive).start(arrival.time_ms)
        return None

    def watch_lamps(self) -> None:
        if self._patience.due_ms == NEVER:
            self._patience.start(self._world.clock.now_ms + PATIENCE_MS)

    def _arrive_next(self) -> None:
        assert self._next is not None
        self._arrive(self._next)
        self._next = coming = next(self._later, None)
        if coming is not None:
            self._timer.start(coming.time_ms)

    def _arrive(self, arrival: Arrival) -> Person:
        world, origin, destination = self._world, arrival.origin, arrival.destination
        kind = self._kind_indexes.get(arrival.kind)
        if kind is None:
            kind = self._kind_indexes[arrival.kind] = len(world.kinds)
            world.kinds.append(arrival.kind)
        self.arrived += 1
        transfer_ms = self._transfer_ms if arrival.transfer_ms is None else arrival.transfer_ms
        person = Person(
            self.arrived, origin, destination, arrival.size, transfer_ms, kind, world.clock.now_ms
        )
        if world.journalling:
            world.note(Happening.ARRIVED, origin, person=person)
        landing = self._landing_for.get((origin, destination))
        (landing or self._find_landing(origin, destination)).arrive(person)
        return person

    def _find_landing(self, origin: int, destination: int) -> Landing:
        zone = self._world.building.zone_between(origin, destination)
        assert zone is not None, "trips are checked on loading"
        landing = self._landings[zone.index][origin][UP if destination > origin else DOWN]
        self._landing_for[origin, destination] = landing
        return landing

    def _press_again(self) -> None:
        unlit = list(self._world.unlit)
        self._world.unlit.clear()
        for button in unlit:
            button.press_again()
        if self._world.unlit:
            self.watch_lamps()
