"""The pins of each kind of board, and what they can do."""

from typing import NamedTuple


class Board(NamedTuple):
    """Pins have the numbers that the Arduino core, or on a Pi the Broadcom chip, gives them."""

    title: str
    prefix: str
    names: dict[str, int]
    reserved: dict[int, str]
    pwm: tuple[int, ...]
    max_steps_s: int
    live_at_boot: dict[int, str]
    """Pins that go high while the board starts, before any of our code runs."""
    analogue: tuple[int, ...] = ()
    analogue_only: tuple[int, ...] = ()
    servo_timer_pwm: tuple[int, ...] = ()
    i2c: tuple[int, ...] = ()
    fixed_pull_up: tuple[int, ...] = ()
    no_pull_up: tuple[int, ...] = ()

    @property
    def is_arduino(self) -> bool:
        return self.prefix == "D"

    def name(self, pin: int) -> str:
        """The name printed on the board."""
        return [name for name, number in self.names.items() if number == pin][-1]


def _arduino(
    title: str, digital: int, analogue: int, pwm: tuple[int, ...], i2c: tuple[int, ...]
) -> Board:
    return Board(
        title=title,
        prefix="D",
        names={f"D{n}": n for n in range(digital + analogue)}
        | {f"A{n}": digital + n for n in range(analogue)},
        reserved=dict.fromkeys((0, 1), "carries the serial link"),
        pwm=pwm,
        max_steps_s=8000,
        live_at_boot={13: "the bootloader blinks at every reset"},
        analogue=tuple(range(digital, digital + analogue)),
        i2c=i2c,
    )


_UNO_PWM = (3, 5, 6, 9, 10, 11)
BOARDS = {
    "uno": _arduino("Uno", 14, 6, _UNO_PWM, (18, 19))._replace(servo_timer_pwm=(9, 10)),
    "nano": _arduino("Nano", 14, 8, _UNO_PWM, (18, 19))._replace(
        servo_timer_pwm=(9, 10), analogue_only=(20, 21), no_pull_up=(13,)
    ),
    "mega": _arduino("Mega", 54, 16, (*range(2, 14), 44, 45, 46), (20, 21))._replace(
        servo_timer_pwm=(11, 12), fixed_pull_up=(20, 21)
    ),
    "pi": Board(
        title="Raspberry Pi",
        prefix="GPIO",
        names={f"GPIO{n}": n for n in range(28)},
        reserved=dict.fromkeys((0, 1), "is kept for a HAT's memory"),
        pwm=tuple(range(28)),
        max_steps_s=500,
        live_at_boot=dict.fromkeys(range(2, 9), "is pulled high while the Pi boots")
        | {14: "a serial console holds high"},
        fixed_pull_up=(2, 3),
    ),
}
