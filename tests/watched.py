"""A simulation that remembers every signal, for tests of the controller and the plant."""

import hoistway
from lift_model.signals import Door, DoorAction, Drive, DriveReport, Phase

ONE_CAR = {"cars.count": 1, "control.return_home_after_s": None, "traffic": None}


class Watched(hoistway.Simulation):
    """The ERC building from time 0: n floors take 5n + 4 s, doors 3 s, and the dwell 4 s."""

    def __init__(self, settings=None):
        super().__init__(hoistway.load("erc", ONE_CAR | (settings or {})))
        self.signals = []
        self.observe(self._remember)

    def sent(self, kind, **fields):
        """The time in seconds and the signal, for each of this kind with these fields."""
        return [
            (time_s, signal)
            for time_s, signal in self.signals
            if type(signal) is kind and all(getattr(signal, k) == v for k, v in fields.items())
        ]

    def times(self, kind, **fields):
        return [time_s for time_s, _ in self.sent(kind, **fields)]

    def stops(self, car=0):
        """The labels of the floors at which a car has come to rest after a run."""
        rests = self.sent(DriveReport, car=car, phase=Phase.AT_REST)[1:]
        return [int(self.building.floors.labels[r.target]) for _, r in rests if r.target >= 0]

    def starts(self, car=0):
        return [time_s for time_s, drive in self.sent(Drive, car=car) if drive.direction]

    def openings(self, car=0):
        return self.times(Door, car=car, action=DoorAction.OPEN)

    def closings(self, car=0):
        return self.times(Door, car=car, action=DoorAction.CLOSE)[1:]

    def _remember(self, now_ms, inputs, outputs):
        self.signals += [(now_ms / 1000, signal) for signal in (*inputs, *outputs)]
