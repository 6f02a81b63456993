"""A recording as a scene, with any moment of it a few milliseconds away."""

import logging
import pickle
import zlib
from bisect import bisect_right
from collections import deque
from collections.abc import Iterator
from itertools import islice

from controller.group import Controller
from hoistway.panel import commands, sight
from hoistway.panel.reckoning import Reckoning
from hoistway.panel.scene import PacedScene
from hoistway.panel.sight import Mind
from hoistway.recording import Recording, Step
from hoistway.report.clock import clock_time
from lift_model.errors import BadInput

STEPS_A_CHAPTER = 500

log = logging.getLogger(__name__)


class Playback(PacedScene):
    """The recording is kept in compressed chapters, each with the state in which it begins."""

    def __init__(self, recording: Recording, speed: float = 1) -> None:
        super().__init__(recording.building, "Recording", speed)
        self._starts_ms: list[int] = []
        self._chapters: list[bytes] = []
        reckoning, steps = Reckoning(self.building), _with_minds(recording)
        while chapter := list(islice(steps, STEPS_A_CHAPTER)):
            self._starts_ms.append(chapter[0][0].now_ms)
            self._chapters.append(zlib.compress(pickle.dumps((reckoning, chapter)), 1))
            for step, _ in chapter:
                reckoning.read(step.now_ms, step.inputs, step.outputs)
            self._end_ms = chapter[-1][0].now_ms
        if not self._chapters:
            raise BadInput(f"{recording.path}: nothing happened in this recording.")
        self._mind: Mind | None = None
        self._chapter, self._now_ms = 0, 0
        self._open(0)
        self.go_to(self._starts_ms[0])
        self.powers[commands.Seek] = lambda seek: self.go_to(seek.time_ms)

    def layout(self) -> sight.Frame:
        return super().layout() | {"span_ms": (self._starts_ms[0], self._end_ms)}

    def go_to(self, time_ms: int) -> None:
        time_ms = min(max(time_ms, self._starts_ms[0]), self._end_ms)
        chapter = bisect_right(self._starts_ms, time_ms) - 1
        if chapter != self._chapter or time_ms < self._now_ms:
            self._open(chapter)
        while self._ahead and self._ahead[0][0].now_ms <= time_ms:
            step, self._mind = self._ahead.popleft()
            self._reckoning.read(step.now_ms, step.inputs, step.outputs)
        self._now_ms = time_ms

    def advance(self, by_ms: int) -> None:
        self.go_to(self._now_ms + by_ms)
        if self._now_ms == self._end_ms:
            self.pace.is_paused = True

    def advance_to_next_signal(self) -> None:
        ahead_ms = (step.now_ms for step, _ in self._ahead if step.inputs or step.outputs)
        later_chapters_ms = iter(self._starts_ms[self._chapter + 1 :])
        self.go_to(next(ahead_ms, next(later_chapters_ms, self._end_ms)))

    def look(self) -> sight.Frame:
        return sight.frame(self._reckoning, self._now_ms, self._mind)

    def _open(self, chapter: int) -> None:
        self._reckoning, steps = pickle.loads(zlib.decompress(self._chapters[chapter]))
        self._ahead: deque[tuple[Step, Mind | None]] = deque(steps)
        self._chapter, self._now_ms = chapter, self._starts_ms[chapter]


def _with_minds(recording: Recording) -> Iterator[tuple[Step, Mind | None]]:
    """States and plans are not recorded. A new controller has them, for as long as it agrees."""
    steps, mind = iter(recording), None
    try:
        controller = Controller(recording.building)
    except BadInput as error:
        log.warning("%s States and plans are left out.", error)
    else:
        for step in steps:
            if not _agrees(controller, step):
                when = clock_time(step.now_ms / 1000)
                log.warning("The controller now differs at %s. States and plans end there.", when)
                yield step, None
                break
            # An unchanged mind is one object, which a chapter then holds only once.
            mind = mind if (latest := Mind.of(controller)) == mind else latest
            yield step, mind
    yield from ((step, None) for step in steps)


def _agrees(controller: Controller, step: Step) -> bool:
    try:
        return list(controller.step(step.now_ms, step.inputs)) == list(step.outputs)
    except Exception:  # a recording that ends in a crash is well worth watching
        return False
