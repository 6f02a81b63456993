"""The two ends of a link: handshake, ordered delivery and the lease. See docs/protocol.md.

Neither end does I/O or reads a clock. A step is `receive`, then the controller's or the
equipment's own step, then `send`; take one when bytes arrive and at `wake_ms`. Times here are real
milliseconds, whatever the plant's speed.
"""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from random import Random, SystemRandom
from typing import Generic, TypeVar, cast

from firmware_bridge.channel import Channel
from firmware_bridge.frames import FRESH_START, INPUTS, OUTPUTS, Decoder, Frame, encode
from firmware_bridge.rig import REAL_TIME, VERSION, Rig
from lift_model.signals import (
    NEVER,
    CarButton,
    HallButton,
    Input,
    Keypad,
    Online,
    Output,
    Push,
    Signal,
)

ANNOUNCE_MS = 250
MAX_LEASE_MS = 60_000
MAX_ID = 999_999
MAX_WAITING_PRESSES = 1000

Heard = TypeVar("Heard", bound=Input | Output)
Said = TypeVar("Said", bound=Input | Output)


class End(ABC, Generic[Heard, Said]):
    """What both ends share.

    `rig` is the equipment as last announced, and `refusal` why it will not do, if it will not.
    `news` gathers sentences for a runner to log.
    """

    def __init__(
        self, rig: Rig, hears: str, kinds: Iterable[type[Signal]], random: Random | None
    ) -> None:
        self.rig = rig
        self.refusal: str | None = None
        self.sessions = 0
        self.told_ms: int | None = None  # a fast plant's own time, as last told in this session
        self.news: deque[str] = deque(maxlen=16)
        self.channel: Channel | None = None
        self.decoder = Decoder()
        self._hears = hears
        self._kinds = frozenset(kinds)
        self._random = random or SystemRandom()
        self._heard: list[Heard] = []
        self._lines = b""

    @property
    def up(self) -> bool:
        return self.channel is not None

    @property
    def speed(self) -> float:
        return self.rig.speed / REAL_TIME

    @property
    @abstractmethod
    def wake_ms(self) -> int: ...

    @abstractmethod
    def send(self, now_ms: int, signals: Iterable[Said] = (), /) -> bytes: ...

    def receive(self, now_ms: int, data: bytes = b"") -> list[Heard]:
        # The lease comes first: whatever waited in a buffer until it ran out is stale.
        if self.channel and now_ms >= self.channel.expires_ms:
            self.end(f"no answer for {self.channel.lease_ms} ms")
        for frame in self.decoder.feed(data):
            if self.channel and frame.word != "rig" and frame.numbers[:1] == (self.channel.run,):
                self._continue(now_ms, self.channel, frame)
            else:
                self._handshake(now_ms, frame)
        heard, self._heard = self._heard, []
        return heard

    def leave(self) -> bytes:
        """End the session for good, and return the last words."""
        self.end("stopping")
        return self._flush(0, ())

    def end(self, reason: str) -> None:
        """End the session, if there is one. The next `send` tells the other end."""
        if channel := self.channel:
            self.channel = self.told_ms = None
            self._lines += encode("bye", [channel.run])
            self.news.append(f"link down: {reason}")
            self._ended(channel)

    def _continue(self, now_ms: int, channel: Channel, frame: Frame) -> None:
        match frame.word, frame.numbers:
            case "ok", (_, number):
                channel.acknowledged(number)
            case "at", (_, time_ms):
                self.told_ms = max(time_ms, self.told_ms or 0)
            case "bye", (_,):
                self.end("the other end closed it")
            case self._hears, (_, number) if channel.accept(now_ms, number):
                self._heard += [cast(Heard, s) for s in frame.signals if type(s) in self._kinds]
                if frame.unread:
                    self.news.append(f"skipped {frame.unread[0][:40]!r}, which is not a signal")

    def _flush(self, now_ms: int, signals: Iterable[Signal]) -> bytes:
        lines, self._lines = self._lines, b""
        return lines + self.channel.send(now_ms, signals) if self.channel else lines

    def _new_id(self) -> int:
        return self._random.randint(1, MAX_ID)

    def _begin(self, channel: Channel) -> None:
        self.channel = channel
        self.sessions += 1
        self.news.append("link up")

    @abstractmethod
    def _handshake(self, now_ms: int, frame: Frame) -> None: ...

    @abstractmethod
    def _ended(self, channel: Channel) -> None: ...


class ControllerEnd(End[Input, Output]):
    """Tells the start and end of a session as `Online` inputs.

    `cure` is added to the refusal of a board, to say how to set it up for this building.
    """

    def __init__(
        self, expected: Rig, lease_ms: int, random: Random | None = None, cure: str = ""
    ) -> None:
        super().__init__(expected, "in", INPUTS.values(), random)
        self._expected = expected
        self._cure = cure
        self._lease_ms = lease_ms
        self._challenge: int | None = None
        self._run: int | None = None
        self._last_run: int | None = None
        self._asked_ms = -NEVER

    @property
    def wake_ms(self) -> int:
        return self.channel.wake_ms if self.channel else NEVER

    def send(self, now_ms: int, outputs: Iterable[Output] = ()) -> bytes:
        """Call this only after a control step has completed: its lines renew the lease."""
        return self._flush(now_ms, outputs)

    def _handshake(self, now_ms: int, frame: Frame) -> None:
        match frame.word, frame.numbers:
            case "rig", (version, challenge, *shape) if version == VERSION:
                if rig := Rig.from_numbers(shape):
                    self._answer(now_ms, challenge, rig)
            case "rig", (version, *_) if not self.up:
                self.refusal = f"it speaks protocol version {version}, and this is {VERSION}."
            case "in", (self._run, 0) if not self.up:
                self._start(now_ms, frame)
            case "ok", (run, _) if not self.up and run not in (self._run, self._last_run):
                self.news.append("another controller is driving this rig; waiting for it to stop")

    def _answer(self, now_ms: int, challenge: int, rig: Rig) -> None:
        if challenge != self._challenge:
            self.end("the equipment started afresh")
        if self.up:
            return  # it crossed with our answer
        if challenge != self._challenge or self._run is None:
            self._challenge, self._run, self._asked_ms = challenge, self._new_id(), -NEVER
        self.rig, self.refusal = rig, rig.difference_from(self._expected)
        if self.refusal and rig.fingerprint and self._cure:
            self.refusal += f" {self._cure}"
        if not self.refusal and now_ms - self._asked_ms >= ANNOUNCE_MS // 2:
            self._asked_ms = now_ms
            self._lines += FRESH_START + encode("go", [self._run, challenge, self._lease_ms])

    def _start(self, now_ms: int, frame: Frame) -> None:
        run = frame.numbers[0]
        channel = Channel("out", run, self._lease_ms, now_ms, self.speed, self.rig.buffer)
        self._begin(channel)
        self._heard += [Online(car, True) for car in range(self.rig.cars)]
        self._continue(now_ms, channel, frame)

    def _ended(self, channel: Channel) -> None:
        self._run, self._last_run = None, channel.run
        self._heard += [Online(car, False) for car in range(self.rig.cars)]


class EquipmentEnd(End[Output, Input]):
    """Calls `state` when a session starts, and `halt` when it ends for any reason.

    Equipment that runs faster than real time gives its `clock`, for the controller to follow.
    """

    def __init__(
        self,
        rig: Rig,
        state: Callable[[], Sequence[Input]],
        halt: Callable[[], None],
        random: Random | None = None,
        clock: Callable[[], int] | None = None,
    ) -> None:
        super().__init__(rig, "out", OUTPUTS.values(), random)
        self._clock = clock
        self._state = state
        self._halt = halt
        self._challenge = self._new_id()
        self._announce_ms = 0
        self._waiting: dict[Signal, None] = {}

    @property
    def wake_ms(self) -> int:
        return self.channel.wake_ms if self.channel else self._announce_ms

    def send(self, now_ms: int, inputs: Iterable[Input] = ()) -> bytes:
        if not self.up:
            self._keep_presses(inputs)
            if now_ms >= self._announce_ms:
                self._announce_ms = now_ms + ANNOUNCE_MS
                self._lines += FRESH_START + encode("rig", [VERSION, self._challenge, *self.rig])
        lines = self._flush(now_ms, inputs)
        if lines and self.channel and self._clock:
            lines += encode("at", [self.channel.run, self._clock()])
        return lines

    def _handshake(self, now_ms: int, frame: Frame) -> None:
        match frame.word, frame.numbers:
            case "go", (run, self._challenge, lease_ms) if not self.up:
                if 0 < run <= MAX_ID and 0 < lease_ms <= MAX_LEASE_MS:
                    self._start(Channel("in", run, lease_ms, now_ms, self.speed))

    def _start(self, channel: Channel) -> None:
        self._begin(channel)
        channel.queue([*self._state(), *self._waiting])
        self._waiting.clear()

    def _ended(self, channel: Channel) -> None:
        self._heard.clear()  # or a command that came just before `bye` would follow the halt
        self._halt()
        self._challenge = self._challenge % MAX_ID + 1
        self._announce_ms = 0
        self._keep_presses(channel.undelivered())

    def _keep_presses(self, signals: Iterable[Signal]) -> None:
        """The state that opens a session tells everything else, but not a call that was tapped."""
        for signal in signals:
            if len(self._waiting) < MAX_WAITING_PRESSES and (tap := _as_tap(signal)):
                self._waiting[tap] = None


def _as_tap(signal: Signal) -> Signal | None:
    match signal:
        case HallButton(zone, floor, direction, push) if push != Push.RELEASED:
            return HallButton(zone, floor, direction)
        case CarButton(car, floor, push) if push != Push.RELEASED:
            return CarButton(car, floor)
        case Keypad():
            return signal
    return None
