"""How quickly a board cuts its motor, in milliseconds of the emulated chip's own time."""

from lift_model.signals import UP, CarLamp, Drive
from lift_model.wiring.pin_map import Senses
from tests.boards.bench import Bench


def running(building, target=2, floor=0):
    """A bench whose car has just left this floor on its way up."""
    bench = Bench(building, floor).ready()
    bench.run_until(lambda: bench.motor() == UP, Drive(0, UP, target))
    bench.run(400)
    bench.circuit.set(Senses.FLOOR, False, floor)
    bench.circuit.set(Senses.HOME, False)
    bench.run(20)
    return bench


def cut_after_silence_ms(building, after_ms):
    bench = running(building)
    bench.run(after_ms)
    silent_us = bench.board.now_us
    bench.exchange(b"", 400)
    return _last_motion_ms(bench, silent_us)


def cut_after_switch_ms(building, senses, after_us):
    """The switch makes this long into a burst of lamp signals, the board's busiest moment."""
    bench = running(building, target=1)
    bench.tick([CarLamp(0, floor, True) for floor in range(4)], after_us / 1000)
    assert bench.motor() == UP
    made_us = bench.board.now_us
    bench.circuit.set(senses, True, 1 if senses == Senses.FLOOR else 0)
    bench.exchange(b"", 50)
    return _last_motion_ms(bench, made_us)


def _last_motion_ms(bench, since_us):
    assert bench.motor() == 0
    return (bench.circuit.motions[-1][1] - since_us) / 1000
