"""`hoistway control` on a ttk4145:// link, against a lift written from the protocol alone."""

import asyncio
from contextlib import asynccontextmanager, suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

import hoistway
from firmware_bridge.link import LinkError
from firmware_bridge.ttk4145.lift import LabLift
from hoistway.realtime import ControlRunner
from lift_model.shape import fits
from lift_model.signals import NO_FLOOR, UP, CarLamp, Display, HallLamp, Mode
from tests.broker import free_port
from tests.integration.rigs import PATIENCE_S
from tests.lab.waiting import until

OFF, DOWN_MESSAGE = (1, 0, 0, 0), (1, 255, 0, 0)


class Rig:
    """Nothing moves by itself. `told` is every message but the reads."""

    def __init__(self, floor=0):
        self.floor, self.stop, self.pressed = floor, False, set()
        self.told, self.writers, self.is_silent, self.babble = [], [], False, None

    async def serve(self, reader, writer):
        self.writers.append(writer)
        with suppress(asyncio.IncompleteReadError, ConnectionError):
            while True:
                code, first, second, _ = sent = tuple(await reader.readexactly(4))
                answers = {
                    6: [(first, second) in self.pressed, 0],
                    7: [self.floor is not None, self.floor or 0],
                    8: [self.stop, 0],
                    9: [0, 0],
                }
                if code not in answers:
                    self.told.append(sent)
                elif not self.is_silent:
                    writer.write(self.babble or bytes([code, *answers[code], 0]))
        writer.close()

    @property
    def motor(self):
        return next((sent for sent in reversed(self.told) if sent[0] == 1), None)


@asynccontextmanager
async def driving(rig, lease_ms=20_000, listen_after_s=0):
    port = free_port()
    settings = {"safety.lease_ms": lease_ms, "safety.run_timeout_s": 60, "motion.per_floor_s": 60}
    runner = ControlRunner(hoistway.load("ttk4145", settings), [f"ttk4145://127.0.0.1:{port}"])
    runner.serving = asyncio.create_task(runner.serve())
    await asyncio.sleep(listen_after_s)
    async with await asyncio.start_server(rig.serve, "127.0.0.1", port):
        try:
            yield runner
        finally:
            runner.stop()
            await asyncio.wait([runner.serving])
            await until(lambda: all(writer.is_closing() for writer in rig.writers))


async def test_a_call_is_served_in_the_messages_of_the_protocol():
    rig = Rig()
    async with driving(rig, listen_after_s=0.1):
        await until(lambda: {(3, 0, 0, 0), (4, 0, 0, 0)} <= set(rig.told))
        assert rig.told[0] == OFF
        rig.told.clear()
        rig.pressed = {(1, 1)}
        await until(lambda: {(1, 1, 0, 0), (2, 1, 1, 1)} <= set(rig.told))
        rig.told.clear()
        rig.floor = 1
        await until(lambda: (2, 1, 1, 0) in rig.told)
        moves = [sent for sent in rig.told if sent[0] != 3]
        assert moves == [OFF, (4, 1, 0, 0), (2, 1, 1, 0)]
        assert (3, 1, 0, 0) in rig.told


async def test_the_stop_button_cuts_the_motor_and_lights_its_lamp_until_released():
    rig = Rig(floor=None)
    async with driving(rig):
        await until(lambda: rig.motor == DOWN_MESSAGE)
        rig.stop = True
        await until(lambda: (5, 1, 0, 0) in rig.told)
        assert rig.motor == OFF
        rig.told.clear()
        rig.stop = False
        await until(lambda: rig.motor == DOWN_MESSAGE)
        assert (5, 0, 0, 0) in rig.told
    assert rig.motor == OFF  # on the way out


async def test_a_lift_that_falls_silent_is_told_to_stop_and_rejoins_when_it_answers():
    rig = Rig(floor=None)
    async with driving(rig, lease_ms=300) as runner:
        await until(lambda: rig.motor == DOWN_MESSAGE)
        rig.is_silent = True
        await until(lambda: runner.controller.cars[0].mode is Mode.OFFLINE and rig.motor == OFF)
        rig.is_silent = False
        await until(lambda: rig.motor == DOWN_MESSAGE)


@pytest.mark.parametrize(
    ("floor", "babble", "advice"),
    [(6, None, "--set building.floors"), (0, b"HTTP", "not those of a TTK4145 lift")],
)
async def test_a_lift_that_is_not_the_buildings_is_refused(floor, babble, advice):
    rig = Rig(floor)
    rig.babble = babble
    async with driving(rig) as runner:
        with pytest.raises(LinkError, match=advice):
            await asyncio.wait_for(runner.serving, PATIENCE_S)
    assert set(rig.told) == {OFF}


def lift():
    building = hoistway.load("ttk4145")
    return building, LabLift(building, building.cars[0])


def test_no_floor_out_of_range_is_ever_sent():
    _, lab = lift()
    messages = [lab.poll[at : at + 4] for at in range(0, len(lab.poll), 4)]
    assert len(messages) == 3 + 4 + 3 + 3  # switches, then car, up and down buttons
    assert max(sent[2] for sent in messages) == 3
    lab.read(0, b"".join(bytes([sent[0], 0, 0, 0]) for sent in messages))
    lab.commands()
    lab.obey(0, [Display(0, NO_FLOOR, 0), Display(0, 4, 0), CarLamp(0, 4, True)])
    lab.obey(0, [HallLamp(0, 3, UP, True)])
    assert lab.commands() == b""


@given(st.lists(st.lists(st.integers(0, 4), min_size=52, max_size=52), max_size=6))
def test_any_answers_give_signals_that_fit_the_building_or_an_error(answers):
    building, lab = lift()
    with suppress(LinkError):
        for answer in answers:
            answer[::4] = lab.poll[::4]
            lab.read(0, bytes(answer))
    assert all(fits(signal, building) for signal in lab.heard)
