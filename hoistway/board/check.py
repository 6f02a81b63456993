"""The guided first power-up: inputs, then lamps, then, with permission, whatever moves."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Protocol

from hoistway.board.probe import Probe
from hoistway.board.trial_runs import Problem, TrialRuns
from hoistway.board.wires import describe, key_at, pin_map_of
from lift_model import signals as s
from lift_model.building import Building
from lift_model.errors import HoistwayError
from lift_model.signals import DOWN, NO_DIRECTION, UP
from lift_model.wiring.pin_map import Senses

CONNECT_S = 8.0
LAMP_S = 0.8


class Person(Protocol):
    def tell(self, text: str) -> None: ...
    def confirm(self, question: str) -> bool: ...
    def wait_for_enter(self, text: str) -> None: ...


@dataclass
class Findings:
    """`motion` is the measured `[motion]` table. `unchecked` names what was never tried."""

    problems: list[str] = field(default_factory=list)
    unchecked: list[str] = field(default_factory=list)
    motion: dict[str, object] | None = None


class Check:
    def __init__(self, building: Building, probe: Probe, person: Person) -> None:
        self._building = building
        self._pin_map = pin_map_of(building)
        self._probe = probe
        self._person = person
        self._runs = TrialRuns(building, probe)
        self._findings = Findings()
        self._switches_on: list[str] = []
        self._worked: set[str] = set()
        self._is_live = False

    def run(self) -> Findings:
        self._connect()
        try:
            for stage in (self._watch_inputs, self._light_lamps, self._try_machinery):
                stage()
                self._runs.require_link()
        except Problem as problem:
            self._findings.problems.append(str(problem))
        self._findings.unchecked += self._never_worked()
        return self._findings

    def _connect(self) -> None:
        if not self._probe.wait(CONNECT_S, lambda: self._probe.is_online):
            advice = f" Load it with: hoistway board flash {self._building.source} --port PORT"
            is_pi = self._pin_map.board == "pi"
            raise HoistwayError(f"No board with this wiring answers.{'' if is_pi else advice}")
        self._probe.wait(0.3)  # for the rest of its state
        self._probe.follow(self._note)

    def _watch_inputs(self) -> None:
        names = [describe(self._pin_map, key) for key in self._switches_on]
        self._person.tell(f"Inputs that are on now: {', '.join(filter(None, names)) or 'none'}.")
        self._person.tell('If any is wrong, change its `active` between "low" and "high".')
        self._worked.clear()
        self._is_live = True
        self._person.wait_for_enter("Work each button and switch by hand, then press Enter.")
        self._is_live = False

    def _note(self, signal: s.Input) -> None:
        for key, is_on in self._switches_in(signal):
            if (name := describe(self._pin_map, key)) and is_on != (key in self._switches_on):
                self._switches_on = sorted({*self._switches_on} ^ {key})
                self._worked.add(key)
                if self._is_live:
                    self._person.tell(f"  {name}: {'on' if is_on else 'off'}")

    def _never_worked(self) -> Iterator[str]:
        for key in self._pin_map.wires.values():
            if key.startswith(("buttons", "sensors")) and key not in self._worked:
                yield describe(self._pin_map, key) or key

    def _switches_in(self, signal: s.Input) -> Iterator[tuple[str, bool]]:
        match signal:
            case s.CarButton(_, floor, push):
                yield key_at("buttons.car", floor), bool(push)
            case s.HallButton(_, floor, direction, push):
                yield key_at(f"buttons.{s.DIRECTION_NAMES[direction]}", floor), bool(push)
            case s.DoorButton(_, action, push):
                yield f"buttons.{action.name.lower()}", bool(push)
            case s.KeySwitch(_, _, is_on):
                yield "buttons.stop", is_on
            case s.Reset():
                yield from (("buttons.reset", True), ("buttons.reset", False))
            case s.FloorSensor(_, floor, active):
                yield key_at("sensors.floor", floor), active
                yield "sensors.home", active and floor == 0
            case s.LimitSwitch(_, end, active):
                yield f"sensors.{'top' if end == UP else 'bottom'}_limit", active
            case s.DoorReport(_, position, blocked):
                yield "sensors.door_closed", position == s.DoorPosition.LOCKED
                yield "sensors.door_open", position == s.DoorPosition.OPEN
                yield "sensors.obstruction", blocked

    def _light_lamps(self) -> None:
        if not (lamps := list(self._lamps())):
            return
        self._person.wait_for_enter("Outputs. Press Enter, and watch each light as it is named.")
        for name, lit, dark in lamps:
            self._person.tell(f"  {name}")
            self._probe.send(lit)
            self._probe.wait(LAMP_S)
            self._probe.send(dark)
        if not self._person.confirm("Did each one light as it was named, and no other?"):
            self._findings.problems.append(
                "A lamp did not light as named. Check its pin, its LED's way round, and `active`."
            )

    def _lamps(self) -> Iterator[tuple[str, s.Output, s.Output]]:
        """Each wired lamp's name, with the signals that light it and put it out."""
        pin_map, blank = self._pin_map, s.Display(0, s.NO_FLOOR, NO_DIRECTION)
        trials: list[tuple[str, s.Output, s.Output]] = []
        for floor in range(len(pin_map.labels)):
            trials.append(
                (key_at("lamps.car", floor), s.CarLamp(0, floor, True), s.CarLamp(0, floor, False))
            )
            for way in (UP, DOWN):
                key = key_at(f"lamps.{s.DIRECTION_NAMES[way]}", floor)
                trials.append(
                    (key, s.HallLamp(0, floor, way, True), s.HallLamp(0, floor, way, False))
                )
        for way in (UP, DOWN):
            trials.append(
                (f"display.{s.DIRECTION_NAMES[way]}", s.Display(0, s.NO_FLOOR, way), blank)
            )
        trials.append(("lamps.fault", s.Status(0, s.Mode.FAULT), s.Status(0, s.Mode.NORMAL)))
        for key, lit, dark in sorted(trials, key=lambda trial: trial[0].partition("[")[0]):
            if name := describe(pin_map, key):
                yield name, lit, dark
        if any(key.startswith("display") for key in pin_map.wires.values()):
            for floor, label in enumerate(pin_map.labels):
                yield f"the display shows {label}", s.Display(0, floor, NO_DIRECTION), blank

    def _try_machinery(self) -> None:
        pin_map, person = self._pin_map, self._person
        if pin_map.drive is None and not pin_map.door.is_mechanical:
            return self._try_door()
        if not person.confirm(
            "Next, things move. Put the car near the middle of the shaft, keep clear, and be ready "
            "to cut the power. Go ahead?"
        ):
            return self._findings.unchecked.append("everything that moves")
        if pin_map.drive is not None:
            self._jog()
            self._run_the_shaft()
        return self._try_door()

    def _jog(self) -> None:
        self._runs.prepare()
        way = s.DIRECTION_NAMES[self._runs.jog()]
        if self._person.confirm(f"Did the car move {way}?"):
            return
        if not self._person.confirm("Did it move the other way?"):
            raise Problem(
                "The motor did not turn. Check its supply, and that the grounds are joined."
            )
        cure = "swap wiring.drive.up and wiring.drive.down"
        if self._pin_map.has(Senses.HOME):
            cure = "change `active` on wiring.drive.direction, or reverse wiring.drive.coils"
        raise Problem(f"The motor is reversed. Swap its wires, or {cure}.")

    def _run_the_shaft(self) -> None:
        runs, labels = self._runs, self._pin_map.labels
        if not self._person.confirm("Now the car finds the bottom floor and makes runs. Go ahead?"):
            return self._findings.unchecked.append("the runs from floor to floor")
        runs.find_bottom()
        if not self._pin_map.has(Senses.HOME):
            self._findings.motion = runs.measure_motion()
            return None
        runs.run_to(1)
        if not self._person.confirm(f"Is the car level with floor {labels[1]}?"):
            raise Problem(
                "The count does not match the shaft. Multiply wiring.drive.steps_per_m by the "
                "height that the car should have risen, and divide it by the height that it did."
            )
        return None

    def _try_door(self) -> None:
        is_wired = any(key.startswith("door") for key in self._pin_map.wires.values())
        if not is_wired:
            return
        if self._pin_map.drive is not None and not self._probe.floors:
            self._findings.unchecked.append("the door, which opens only at a floor")
            return
        self._person.tell("The door opens and closes.")
        self._runs.cycle_door()
        if not self._person.confirm("Did it open and close, or its lamp light and go out?"):
            raise Problem("The door did not work. Check its pins, or a servo's two angles.")
