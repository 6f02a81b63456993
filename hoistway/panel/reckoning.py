"""Where a car and its door probably are, between the moments at which their switches say so.

The building file's timings fill the gaps, but never carry either past an unchanged switch.
"""

from collections.abc import Sequence

from hoistway.overview import Overview
from lift_model.building import Building, CarSpec
from lift_model.flight import flight
from lift_model.signals import (
    NO_DIRECTION,
    UP,
    Door,
    DoorAction,
    DoorPosition,
    DoorReport,
    Drive,
    FloorSensor,
    Input,
    Output,
)

# A door that is neither locked nor fully open is drawn at least this far from both.
AJAR_SHARE = 0.06


class Reckoning(Overview):
    """An overview that can also be drawn. `shafts` and `doors` have one for each car."""

    def __init__(self, building: Building) -> None:
        super().__init__(building)
        sensor_length_m, doors = building.floors.sensor_length_m, building.doors
        self.shafts = [ShaftReckoning(car, sensor_length_m) for car in building.cars]
        self.doors = [DoorReckoning(doors.open_s, doors.close_s) for _ in building.cars]

    def read(self, now_ms: int, inputs: Sequence[Input], outputs: Sequence[Output]) -> None:
        super().read(now_ms, inputs, outputs)
        for signal in (*inputs, *outputs):
            match signal:
                case FloorSensor():
                    self.shafts[signal.car].read_sensor(now_ms, signal)
                case Drive():
                    self.shafts[signal.car].read_drive(now_ms, signal)
                case DoorReport():
                    self.doors[signal.car].read_report(now_ms, signal)
                case Door():
                    self.doors[signal.car].read_command(now_ms, signal)


class ShaftReckoning:
    def __init__(self, spec: CarSpec, sensor_length_m: float) -> None:
        self._spec = spec
        self._half_m = sensor_length_m / 2
        self._direction, self._target = NO_DIRECTION, spec.home
        self._from_m = spec.levels_m[spec.home]
        self._between_m = (spec.levels_m[0], spec.levels_m[-1])  # what the sensors allow
        self._sensor: int | None = None
        self._fix = (0, self._from_m)  # the last time at which the position was sure
        self.is_known = False

    def read_drive(self, now_ms: int, drive: Drive) -> None:
        if drive.direction != self._direction:
            self._from_m = self.position_m(now_ms)
            if self._sensor is not None and not drive.direction:
                self._from_m = self._spec.levels_m[self._sensor]
            delay_s = self._spec.drive[drive.direction].start_delay_s if drive.direction else 0
            self._fix = (now_ms + round(1000 * delay_s), self._from_m)
        end = len(self._spec.levels_m) - 1 if drive.direction == UP else 0
        self._direction, self._target = drive.direction, end if drive.target < 0 else drive.target

    def read_sensor(self, now_ms: int, sensor: FloorSensor) -> None:
        levels_m, edge_m = self._spec.levels_m, self._direction * self._half_m
        level_m = levels_m[sensor.floor]
        if sensor.active:
            self._sensor, self.is_known = sensor.floor, True
            self._between_m = (level_m - self._half_m, level_m + self._half_m)
            self._fix = (now_ms, level_m - edge_m)
            if not self._direction:
                self._from_m = level_m
        elif sensor.floor == self._sensor:
            next_m = levels_m[min(max(sensor.floor + self._direction, 0), len(levels_m) - 1)]
            ends_m = (level_m + edge_m, next_m - edge_m)
            self._sensor, self._between_m = None, (min(ends_m), max(ends_m))
            self._fix = (now_ms, level_m + edge_m)

    def position_m(self, now_ms: int) -> float:
        direction, (fix_ms, fix_m) = self._direction, self._fix
        if not direction:
            return self._from_m
        distance_m = (self._spec.levels_m[self._target] - self._from_m) * direction
        position_m = fix_m
        if distance_m > 0:
            path = flight(self._spec.drive[direction], distance_m)
            covered_m = min(max((fix_m - self._from_m) * direction, 0), distance_m)
            flown_s = path.time_s(covered_m) + (now_ms - fix_ms) / 1000
            position_m = self._from_m + direction * path.position_m(flown_s)
        return min(max(position_m, self._between_m[0]), self._between_m[1])


class DoorReckoning:
    def __init__(self, open_s: float, close_s: float) -> None:
        self._travel_s = {
            DoorAction.OPEN: open_s,
            DoorAction.CLOSE: close_s,
            DoorAction.NUDGE: 2 * close_s,
        }
        self._action, self._position = DoorAction.CLOSE, DoorPosition.LOCKED
        self._fix = (0, 0.0)

    def read_command(self, now_ms: int, door: Door) -> None:
        self._fix, self._action = (now_ms, self.openness(now_ms)), door.action

    def read_report(self, now_ms: int, report: DoorReport) -> None:
        self._fix, self._position = (now_ms, self.openness(now_ms)), report.position

    def openness(self, now_ms: int) -> float:
        """From 0, locked, to 1, fully open."""
        if self._position is not DoorPosition.AJAR:
            return float(self._position is DoorPosition.OPEN)
        fix_ms, openness = self._fix
        moved = (now_ms - fix_ms) / max(1, 1000 * self._travel_s[self._action])
        openness += moved if self._action is DoorAction.OPEN else -moved
        return min(max(openness, AJAR_SHARE), 1 - AJAR_SHARE)
