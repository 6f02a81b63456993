"""Passengers and button presses, as people name them, for a plant on either clock."""

from hoistway.demand import check_arrival
from lift_model.building import Building
from lift_model.errors import BadInput, suggest
from lift_model.rides import check_capacity_is_people
from lift_model.shape import fits
from lift_model.signals import DOWN, LOAD_UNIT, UP, CarButton, HallButton, Input
from lift_model.timers import to_ms
from plant_sim.arrival import Arrival
from plant_sim.plant import Plant
from plant_sim.world import Person

FloorLabel = int | str

DIRECTIONS = {"up": UP, "down": DOWN}


class Presses:
    """Floors are labels here, cars count from 1, and times are seconds."""

    building: Building
    plant: Plant

    @property
    def now_ms(self) -> int:
        return self.plant.clock.now_ms

    @property
    def now_s(self) -> float:
        return self.now_ms / 1000

    def add_passenger(
        self,
        origin: FloorLabel,
        destination: FloorLabel,
        *,
        at_s: float | None = None,
        size: float | None = None,
        transfer_s: float | None = None,
        kind: str = "",
    ) -> Person | None:
        """Someone arrives now, and is returned, or at a later time."""
        floors = self.building.floors
        arrival = Arrival(
            self.now_ms if at_s is None else to_ms(at_s),
            floors.index(origin, "origin"),
            floors.index(destination, "destination"),
            LOAD_UNIT if size is None else round(size * LOAD_UNIT),
            None if transfer_s is None else to_ms(transfer_s),
            kind,
        )
        if arrival.time_ms < self.now_ms:
            raise BadInput(f"at_s is {at_s}, but it is already {self.now_s} s.")
        if size is None:
            check_capacity_is_people(self.building)
        check_arrival(self.building, arrival)
        return self.plant.add_passenger(arrival)

    def press(self, signal: Input) -> None:
        """Send the controller any input, as the plant's own buttons and keys would."""
        if not fits(signal, self.building):
            raise BadInput(f"{self.building.name} has no such car, floor or button: {signal}.")
        self.plant.send(signal)

    def press_hall(self, floor: FloorLabel, direction: str, zone: int | None = None) -> None:
        """Press "up" or "down". Zones count from 1; the default is the first with that button."""
        if direction not in DIRECTIONS:
            raise BadInput(f'The direction is "{direction}". {suggest(direction, DIRECTIONS)}')
        index, way = self.building.floors.index(floor), DIRECTIONS[direction]
        zones = [each.index for each in self.building.zones if each.has_button(index, way)]
        if not zones or (zone is not None and zone - 1 not in zones):
            raise BadInput(f"Floor {floor} has no {direction} button.")
        self.press(HallButton(zones[0] if zone is None else zone - 1, index, way))

    def press_car(self, floor: FloorLabel, car: int = 1) -> None:
        button = CarButton(car - 1, self.building.floors.index(floor))
        if not fits(button, self.building):
            raise BadInput(f"There is no button for floor {floor} in a car {car}.")
        self.press(button)
