"""Moving an untried rig, stopping at the first sign that it is not wired as its file says."""

from hoistway.board.probe import Probe
from hoistway.board.wires import describe, key_at, pin_map_of
from lift_model.building import Building
from lift_model.signals import (
    DIRECTION_NAMES,
    DOWN,
    NEXT_SENSOR,
    NO_DIRECTION,
    NO_FLOOR,
    UP,
    Door,
    DoorAction,
    DoorPosition,
    Drive,
    DriveReport,
    FloorSensor,
    Input,
    LimitSwitch,
    Phase,
)
from lift_model.wiring.pin_map import Senses

JOG_S = 0.3
SETTLE_S = 0.3
# The times in the file are still guesses, so a sensor is overdue only after this many of them.
PATIENCE = 5
_ENDS = {UP: "top", DOWN: "bottom"}


class Problem(Exception):
    """Something that must be mended before going on. The text says what."""


class TrialRuns:
    def __init__(self, building: Building, probe: Probe) -> None:
        self._building = building
        self._pin_map = pin_map_of(building)
        self._probe = probe
        self._top = building.floors.count - 1
        self._floor = NO_FLOOR
        gap_s = max(building.cars[0].run_s(floor + 1, floor) for floor in range(self._top))
        self._patience_s = PATIENCE * gap_s * (self._top if self._pin_map.has(Senses.HOME) else 1)

    def require_link(self) -> None:
        if self._probe.was_lost:
            raise Problem(
                "The link to the board was lost. If that happened as a motor started, the board "
                "has reset: give the motor a supply of its own."
            )

    def prepare(self) -> None:
        probe = self._probe
        if len(probe.floors) > 1 or len(probe.limits) > 1:
            raise Problem(
                "Switches at different heights are on together. "
                "Check them, and `active` in [wiring.sensors]."
            )
        if probe.is_stopped:
            raise Problem("The stop switch is on. Release it, or change its `active`.")
        self._move_door(DoorAction.CLOSE, DoorPosition.LOCKED)

    def jog(self) -> int:
        """A short run, which any limit switch ends. Returns the way that it should have gone."""
        probe, limits = self._probe, self._probe.limits
        direction = DOWN if self._top in probe.floors or UP in limits else UP
        probe.send(Drive(0, direction))
        try:
            probe.wait(JOG_S, lambda: probe.limits - limits)
        finally:
            self._stop()
        return direction

    def find_bottom(self) -> None:
        probe = self._probe
        if not probe.floors and DOWN not in probe.limits:
            self._run(DOWN, NEXT_SENSOR)
        if not probe.floors:
            self._run(UP, NEXT_SENSOR)
        if not probe.floors:
            raise Problem("The car found no floor. Check that it works each switch as it passes.")
        self._floor = min(probe.floors)
        self.run_to(0)

    def run_to(self, floor: int) -> float:
        """Returns the seconds that it took."""
        if floor == self._floor:
            return 0.0
        took_s = self._run(UP if floor > self._floor else DOWN, floor)
        if self._probe.floors != {floor}:
            raise Problem(
                f"The car did not come to rest at {self._sensor(floor)}. If it overshot, lower "
                "wiring.drive.approach_speed or run_on_s, or lengthen the sensor's flag."
            )
        return took_s

    def measure_motion(self) -> dict[str, object]:
        """From the bottom floor: a short and a long run each way, as a `[motion]` table."""
        return {**self._measure(0, UP), "down": self._measure(self._top, DOWN)}

    def cycle_door(self) -> None:
        self._move_door(DoorAction.OPEN, DoorPosition.OPEN)
        self._probe.wait(1.0)
        self._move_door(DoorAction.CLOSE, DoorPosition.LOCKED)

    def _measure(self, end: int, direction: int) -> dict[str, float]:
        """Both runs start and stop alike, so their difference is time at full speed."""
        floors, far_end = self._building.floors, self._top - end
        short_s = self.run_to(end + direction)
        short_m = abs(floors.levels_m[end + direction] - floors.levels_m[end])
        s_per_m = short_s / short_m
        if self._top > 1:
            self.run_to(end)
            s_per_m = (self.run_to(far_end) - short_s) / (floors.levels_m[-1] - short_m)
        return {
            "per_floor_s": round(s_per_m * floors.mean_gap_m, 2),
            "decelerate_s": round(max(0.0, short_s - s_per_m * short_m), 2),
        }

    def _run(self, direction: int, target: int) -> float:
        probe = self._probe
        began_ms, place = probe.now_ms(), len(probe.heard)
        probe.send(Drive(0, direction, target))
        try:
            while not self._is_over(self._hear(place, direction), direction, target):
                place += 1
            return (probe.now_ms() - began_ms) / 1000
        finally:
            self._stop()

    def _hear(self, place: int, direction: int) -> Input:
        if not self._probe.wait(self._patience_s, lambda: len(self._probe.heard) > place):
            raise Problem(
                f"The car went {DIRECTION_NAMES[direction]} for {self._patience_s:.0f} s and met "
                "no switch. Check the switches, or if it is just slow, give a slower [motion]."
            )
        self.require_link()
        return self._probe.heard[place]

    def _is_over(self, signal: Input, direction: int, target: int) -> bool:
        way, expected = DIRECTION_NAMES[direction], self._floor + direction
        match signal:
            case FloorSensor(floor=floor, active=True) if target != NEXT_SENSOR:
                if floor not in (expected, self._floor):
                    raise Problem(
                        f"Going {way} from {self._sensor(self._floor)}, the car should have met "
                        f"{self._sensor(expected)} but met {self._sensor(floor)}. Either sensors "
                        "are swapped in wiring.sensors.floor, or one is dead."
                    )
                self._floor = floor
            case LimitSwitch(end=end, active=True) if end != direction:
                raise Problem(
                    f"Going {way}, the car met the {_ENDS[end]} limit switch. Either the limit "
                    "switches are swapped, or the motor is reversed."
                )
            case LimitSwitch(active=True) if target != NEXT_SENSOR and self._floor != target:
                raise Problem(
                    f"The car met the {_ENDS[direction]} limit before {self._sensor(expected)}. "
                    "Either sensors are swapped in wiring.sensors.floor, or one is dead."
                )
        return isinstance(signal, DriveReport) and signal.phase == Phase.AT_REST

    def _stop(self) -> None:
        drive = self._pin_map.drive
        self._probe.send(Drive(0, NO_DIRECTION))
        self._probe.wait(SETTLE_S + (drive.reverse_pause_ms / 1000 if drive else 0))
        self.require_link()

    def _move_door(self, action: DoorAction, position: DoorPosition) -> None:
        probe, doors = self._probe, self._building.doors
        stroke_s = max(doors.open_s, doors.close_s)
        probe.send(Door(0, action))
        if probe.door is None:  # with no drive, a board reports nothing of its door
            probe.wait(stroke_s + SETTLE_S)
        elif not probe.wait(
            2 * stroke_s + 2, lambda: probe.door and probe.door.position == position
        ):
            self.require_link()
            raise Problem(
                f"The door did not {action.name.lower()}. Check its switches and the obstruction "
                "sensor. If its motor ran the wrong way, swap wiring.door.open and close."
            )

    def _sensor(self, floor: int) -> str:
        wired = describe(self._pin_map, key_at("sensors.floor", floor))
        return wired or f"floor {self._pin_map.labels[floor]}"
