"""A board under direct command, in place of a controller, for the check at first power-up."""

import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from hoistway.board.wires import with_one_car
from hoistway.realtime import ControlRunner
from lift_model.building import Building
from lift_model.signals import (
    NEVER,
    DoorReport,
    DriveReport,
    FloorSensor,
    Input,
    Key,
    KeySwitch,
    LimitSwitch,
    Online,
    Output,
)

POLL_S = 0.002


class Probe:
    """A ControlStep that keeps what the board has said, and sends it whatever it is told to.

    `pause` lets a moment pass, during which something steps this probe. `now_ms` reads that clock.
    """

    def __init__(self, pause: Callable[[], None], now_ms: Callable[[], int]) -> None:
        self.now_ms = now_ms
        self.heard: list[Input] = []
        self.is_online = self.was_lost = self.is_stopped = False
        self.floors: set[int] = set()
        self.limits: set[int] = set()
        self.door: DoorReport | None = None
        self.drive: DriveReport | None = None
        self._pause = pause
        self._follower: Callable[[Input], None] = lambda signal: None
        self._outputs: deque[Output] = deque()

    @property
    def wake_ms(self) -> int:
        return 0 if self._outputs else NEVER

    def step(self, now_ms: int, inputs: Sequence[Input]) -> Sequence[Output]:
        for signal in inputs:
            self._note(signal)
            self.heard.append(signal)
            self._follower(signal)
        outputs = [self._outputs.popleft() for _ in range(len(self._outputs))]
        return () if self.was_lost else outputs

    def send(self, *outputs: Output) -> None:
        self._outputs.extend(outputs)
        self._pause()

    def follow(self, follower: Callable[[Input], None]) -> None:
        """Tell it all that has been heard, and from now on each input as it comes."""
        for signal in self.heard:
            follower(signal)
        self._follower = follower

    def lose(self) -> None:
        """Nothing is sent once the board has been lost: it may come back in any state."""
        self.was_lost = True

    def wait(self, limit_s: float, condition: Callable[[], object] = bool) -> bool:
        """Whether the condition came to hold in time. Losing the board ends the wait."""
        deadline_ms = self.now_ms() + limit_s * 1000
        while not condition():
            if self.now_ms() >= deadline_ms or self.was_lost:
                return False
            self._pause()
        return True

    def _note(self, signal: Input) -> None:
        match signal:
            case Online(on=on):
                self.is_online, self.was_lost = on, self.was_lost or not on
            case FloorSensor(floor=floor, active=active):
                self.floors = self.floors | {floor} if active else self.floors - {floor}
            case LimitSwitch(end=end, active=active):
                self.limits = self.limits | {end} if active else self.limits - {end}
            case KeySwitch(key=Key.STOP, on=on):
                self.is_stopped = on
            case DoorReport():
                self.door = signal
            case DriveReport():
                self.drive = signal


@contextmanager
def probing(building: Building, link: str) -> Iterator[Probe]:
    """The link runs in a thread, so that it holds its lease while a person thinks."""

    def pause() -> None:
        if running.done():
            running.result()  # raises whatever ended the link
        if probe.wake_ms != NEVER:
            runner.wake()
        time.sleep(POLL_S)

    probe = Probe(pause, lambda: runner.now_ms)
    runner: ControlRunner = ControlRunner(with_one_car(building), [link], control=probe)
    runner.shaft = None  # only what is really wired is checked
    with ThreadPoolExecutor(1, "link") as thread:
        running = thread.submit(runner.run)
        try:
            yield probe
        finally:
            runner.stop()
