"""What led up to a failure, in words. Signals are kept as they are until then, which is cheap."""

from collections import deque
from collections.abc import Iterator, Sequence

from hoistway.testing.words import say
from lift_model.alarms import describe
from lift_model.building import Building
from lift_model.signals import (
    DIRECTION_NAMES,
    LOAD_UNIT,
    NO_FLOOR,
    CarLamp,
    Display,
    DoorAction,
    DoorPosition,
    DriveReport,
    HallLamp,
    Input,
    Output,
    Phase,
)
from plant_sim.car import Car
from plant_sim.plant import Plant

KEPT_STEPS = 2000
SHOWN_LINES = 60


class Timeline:
    def __init__(self, building: Building) -> None:
        self._building = building
        self.steps: deque[tuple[int, str, Sequence[Input], Sequence[Output]]]
        self.steps = deque(maxlen=KEPT_STEPS)

    def note(self, now_ms: int, text: str) -> None:
        self.steps.append((now_ms, text, (), ()))

    def add(self, now_ms: int, inputs: Sequence[Input], outputs: Sequence[Output]) -> None:
        self.steps.append((now_ms, "", inputs, outputs))

    def lines(self, most: int = SHOWN_LINES) -> list[str]:
        """The latest lines, and every action of the test's own that came before them."""
        told = list(self._tell())
        first = max(0, len(told) - most)
        earlier = [line for line in told[:first] if line[1] == "test"][-most:]
        lines = [
            f"{now_ms / 1000:10.3f} s  {who:<10}  {what}"
            for now_ms, who, what in (*earlier, *told[first:])
        ]
        if first:
            lines.insert(len(earlier), f"{'...':>10}")
        return lines

    def _tell(self) -> Iterator[tuple[int, str, str]]:
        lit: set[str] = set()
        for now_ms, text, inputs, outputs in self.steps:
            if text:
                yield now_ms, "test", text
            for signal in inputs:
                if not (type(signal) is DriveReport and signal.phase is not Phase.AT_REST):
                    yield now_ms, "plant", say(signal, self._building)
            for output in outputs:
                words = say(output, self._building)
                if isinstance(output, HallLamp | CarLamp):
                    # A handshake repeats every lamp, lit or not.
                    lamp = words.rpartition(" ")[0]
                    if output.lit == (lamp in lit):
                        continue
                    lit ^= {lamp}
                if type(output) is not Display:
                    yield now_ms, "controller", words


def snapshot(plant: Plant) -> list[str]:
    """The plant's true state."""
    labels = plant.building.floors.labels
    lines = [f"At {plant.clock.now_ms / 1000:.3f} s:"]
    lines += [f"  Car {car.index + 1} is {_describe_car(car, labels)}." for car in plant.cars]
    lines += [
        f"  Floor {labels[at.floor]} {DIRECTION_NAMES[at.direction]}: "
        f"lamp {'lit' if at.is_lit else 'out'}, {len(at.waiting)} waiting."
        for at in plant.all_landings()
        if at.is_lit or at.waiting
    ]
    return lines + [f"  {describe(alarm, plant.building)}" for alarm in plant.alarms.values()]


def _describe_car(car: Car, labels: Sequence[str]) -> str:
    motor, door = car.motor, car.door
    position_m = motor.position_m()
    nearest = motor.shaft.nearest_floor(position_m)
    offset_m = position_m - motor.shaft.levels_m[nearest]
    place = f"at floor {labels[nearest]}"
    if motor.floor == NO_FLOOR:
        place = (
            f"{abs(offset_m):.2f} m {'below' if offset_m < 0 else 'above'} floor {labels[nearest]}"
        )
    under_way = "opening" if door.action is DoorAction.OPEN else "closing"
    facts = [
        f"going {DIRECTION_NAMES[motor.direction]}, {place}" if motor.direction else place,
        f"door {under_way if door.position is DoorPosition.AJAR else door.position.name.lower()}",
        f"mode {car.status.mode.name.lower()}",
        f"{len(car.riders)} aboard, load {car.load / LOAD_UNIT:g}",
    ]
    if lit := [labels[floor] for floor, button in car.buttons.items() if button.is_lit]:
        facts.append(f"lit for {' '.join(lit)}")
    return ", ".join(facts)
