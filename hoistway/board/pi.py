"""Serving a Raspberry Pi's pins to a controller."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager

from firmware_bridge.gpio import GpioBoard
from hoistway.board.wires import pin_map_of, with_one_car
from hoistway.extras import require
from hoistway.realtime import EquipmentRunner
from lift_model.building import Building
from lift_model.errors import BadInput
from lift_model.signals import Input, Output


class _InThePresent:
    """A runner that is late replays the steps that it missed. Real pins have no past to replay:
    that would make a bounce seem to last, and send a stepper its steps in a burst."""

    def __init__(self, board: GpioBoard, now_ms: Callable[[], int]) -> None:
        self._board = board
        self._now_ms = now_ms

    @property
    def wake_ms(self) -> int:
        return self._board.wake_ms

    def step(self, now_ms: int, outputs: Sequence[Output]) -> Sequence[Input]:
        return self._board.step(self._now_ms(), outputs)

    def state(self) -> Sequence[Input]:
        return self._board.state()

    def halt(self, car: int) -> None:
        self._board.halt()


@contextmanager
def serving_pins(building: Building, link: str) -> Iterator[EquipmentRunner]:
    """A runner for the pins. However the block ends, every output is left off."""
    pin_map = pin_map_of(building)
    if pin_map.board != "pi":
        raise BadInput(
            f'{building.source} has wiring.board = "{pin_map.board}", and this is for a Raspberry '
            f"Pi. For an Arduino, run: hoistway board flash {building.source} --port PORT"
        )
    require("pi", "gpiozero")
    with closing(GpioBoard(pin_map)) as board:
        runner: EquipmentRunner = EquipmentRunner(
            _InThePresent(board, lambda: runner.now_ms),
            with_one_car(building),
            [link],
            fingerprint=pin_map.fingerprint(),
            wait_for_controller=False,
        )
        yield runner
