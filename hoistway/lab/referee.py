"""The course's rules that the plant's own monitors cannot see, since they concern one panel."""

from functools import partial

from hoistway.lab.plant import LabPlant
from lift_model.building import Building
from lift_model.signals import NEVER
from plant_sim.monitors import Rule, Violation

# Time for separate controllers to tell each other of a call.
AGREE_WITHIN_MS = 3000


class _Malformed(Violation):
    complaint: str

    def describe(self, building: Building) -> str:
        return f"Car {self.car + 1} {self.rule} at {self.time_ms / 1000:.3f} s, {self.complaint}."


class Referee:
    """Adds to the plant's violations. Call `watch` after its steps."""

    def __init__(self, plant: LabPlant) -> None:
        self._plant = plant
        self._dissent: dict[tuple[int, int, int], int] = {}  # when each will have lasted too long
        self._has_complained = False
        for stand in plant.stands:
            stand.listeners.append(partial(self._malformed, stand.car))

    def watch(self) -> None:
        plant, now_ms = self._plant, self._plant.clock.now_ms
        lamps = [lamp for hall in plant.halls for lamp in hall.dissent()]
        self._dissent = {lamp: self._dissent.get(lamp, now_ms + AGREE_WITHIN_MS) for lamp in lamps}
        for (car, kind, floor), due_ms in self._dissent.items():
            if now_ms >= due_ms:
                self._dissent[car, kind, floor] = NEVER
                plant.monitors.report(Rule.LAMPS_DISAGREE, car, floor)

    def _malformed(self, car: int, complaint: str) -> None:
        if not self._has_complained:
            self._has_complained = True
            violation = _Malformed(self._plant.clock.now_ms, Rule.MALFORMED_MESSAGE, car, 0)
            violation.complaint = complaint
            self._plant.monitors.violations.append(violation)
