"""`hoistway plant` on a ttk4145:// link, as a client on a real socket finds it."""

import asyncio
import logging

import pytest
from hypothesis import given
from hypothesis import strategies as st

import hoistway
from hoistway.lab import LabPlant
from hoistway.realtime import EquipmentRunner
from lift_model.errors import BadInput, HoistwayError
from lift_model.signals import UP, CarButton, Door, DoorAction, Drive, HallButton, HallLamp
from plant_sim.arrival import Arrival
from plant_sim.faults import Fault, FaultKind
from plant_sim.monitors import Rule
from tests.broker import free_port
from tests.integration.rigs import PATIENCE_S
from tests.lab.waiting import until

BUILDING = hoistway.load("ttk4145")


class Client:
    def __init__(self, reader, writer):
        self.reader, self.writer = reader, writer

    def tell(self, *message):
        self.writer.write(bytes(message))

    async def ask(self, *message):
        self.tell(*message)
        return list(await asyncio.wait_for(self.reader.readexactly(4), PATIENCE_S))

    async def ask_until(self, message, answer):
        async with asyncio.timeout(PATIENCE_S):
            while await self.ask(*message) != answer:
                await asyncio.sleep(0.002)


class Lab:
    def __init__(self):
        self.plant, self.port = LabPlant(BUILDING), free_port()
        self.car, self.violations = self.plant.cars[0], self.plant.monitors.violations
        self.runner = EquipmentRunner(self.plant, BUILDING, [f"ttk4145://127.0.0.1:{self.port}"])
        self.clients = []

    async def connect(self):
        async with asyncio.timeout(PATIENCE_S):
            while True:
                try:
                    streams = await asyncio.open_connection("127.0.0.1", self.port)
                except ConnectionRefusedError:
                    await asyncio.sleep(0.01)
                else:
                    self.clients.append(Client(*streams))
                    return self.clients[-1]


@pytest.fixture
async def lab():
    lab = Lab()
    serving = asyncio.create_task(lab.runner.serve())
    yield lab
    lab.runner.stop()
    await serving
    for client in lab.clients:
        client.writer.close()


async def test_the_motor_moves_the_car_and_a_disconnect_stops_it(lab):
    client = await lab.connect()
    client.tell(0, 0, 0, 0)  # the course's drivers begin with this
    assert await client.ask(7, 0, 0, 0) == [7, 1, 0, 0]
    client.tell(1, 1, 0, 0)
    await client.ask_until((7, 0, 0, 0), [7, 0, 0, 0])
    client.writer.close()
    await until(lambda: not lab.car.motor.direction)
    assert lab.car.motor.position_m() >= 0.025
    assert not lab.violations  # so it was not the buffer that stopped it


async def test_a_second_client_waits_for_the_first_to_go(lab):
    first = await lab.connect()
    await first.ask(7, 0, 0, 0)
    second = await lab.connect()
    second.tell(4, 1, 0, 0)
    asking = asyncio.create_task(second.ask(8, 0, 0, 0))
    await asyncio.sleep(0.2)
    assert not asking.done() and lab.car.open_at is None
    first.writer.close()
    assert await asking == [8, 0, 0, 0]
    await until(lambda: lab.car.open_at == 0)


async def test_people_never_work_the_obstruction_switch_and_finish_their_transfer(lab):
    client = await lab.connect()
    client.tell(4, 1, 0, 0)
    lab.plant.add_passenger(Arrival(0, 0, 1, transfer_ms=600_000))
    await until(lambda: lab.car.riders)
    assert await client.ask(9, 0, 0, 0) == [9, 0, 0, 0]
    client.tell(4, 0, 0, 0, 1, 1, 0, 0)
    await client.ask_until((7, 0, 0, 0), [7, 0, 0, 0])
    assert len(lab.car.riders) == 1 and not lab.violations
    lab.plant.inject(Fault(FaultKind.DOOR_OBSTRUCTED))
    lab.runner.wake()
    await client.ask_until((9, 0, 0, 0), [9, 1, 0, 0])


async def test_moving_with_the_door_lamp_lit_is_a_violation(lab):
    (await lab.connect()).tell(4, 1, 0, 0, 1, 1, 0, 0)
    await until(lambda: lab.violations)
    assert lab.violations[0].rule in (Rule.MOVED_UNLOCKED, Rule.OPENED_BETWEEN_FLOORS)


async def test_leaving_an_end_floor_outwards_is_a_violation(lab):
    (await lab.connect()).tell(1, 255, 0, 0)
    await until(lambda: lab.violations)
    assert [violation.rule for violation in lab.violations] == [Rule.OVERTRAVEL]


async def test_malformed_messages_are_reported_once_each_and_nothing_hangs(lab, caplog):
    client = await lab.connect()
    with caplog.at_level(logging.WARNING):
        client.tell(*[3, 255, 0, 0] * 50, 2, 3, 0, 1, 4, 2, 0, 0, 77, 0, 0, 0)
        assert await client.ask(6, 2, 4, 0) == [6, 0, 0, 0]
        client.tell(1, 1)
        await until(lambda: len(caplog.messages) == 6)
    assert [message.partition("malformed message, ")[2] for message in caplog.messages] == [
        "3 255 0 0: the floors are 0 to 3",
        "2 3 0 1: the kinds of button are 0, 1 and 2",
        "4 2 0 0: a lamp is 0 or 1",
        "77 0 0 0: messages begin with 0 to 9",
        "6 2 4 0: the floors are 0 to 3",
        "1 1: a message has 4 bytes",
    ]
    assert await client.ask(7, 0, 0, 0) == [7, 1, 0, 0]


async def test_a_port_in_use_is_an_error_that_says_so(lab):
    await lab.connect()
    again = EquipmentRunner(LabPlant(BUILDING), BUILDING, [f"ttk4145://127.0.0.1:{lab.port}"])
    with pytest.raises(HoistwayError, match="Cannot listen on"):
        await again.serve()


def stands(cars=1):
    plant = LabPlant(BUILDING.changed({"cars.count": cars}))
    for stand in plant.stands:
        stand.connect([], -1000)
        stand.serve(-1000, bytes([6, 0, 0, 0]))
    return plant.stands


def test_a_press_lasts_200_ms():
    [stand] = stands()
    stand.sense(1000, [CarButton(0, 3)])
    assert stand.serve(1199, bytes([6, 2, 3, 0, 6, 2, 2, 0])) == bytes([6, 1, 0, 0, 6, 0, 0, 0])
    assert stand.serve(1200, bytes([6, 2, 3, 0])) == bytes([6, 0, 0, 0])


def test_a_press_waits_for_the_end_of_a_controllers_first_poll():
    [stand] = LabPlant(BUILDING).stands
    stand.connect([], 0)
    stand.sense(0, [CarButton(0, 3)])
    seen = [stand.serve(now_ms, bytes([6, 2, 3, 0]))[1] for now_ms in (5, 104, 105, 304, 305)]
    assert seen == [0, 0, 1, 1, 0]


def test_a_message_may_come_in_pieces():
    [stand] = stands()
    answers = [stand.serve(0, bytes([byte])) for byte in (8, 0, 0, 0)]
    assert answers == [b"", b"", b"", bytes([8, 0, 0, 0])]


def test_the_door_and_the_motor_may_be_set_in_either_order():
    [stand] = stands()
    stand.serve(0, bytes([1, 1, 0, 0]))
    stand.serve(100, bytes([4, 1, 0, 0]))
    stand.serve(149, bytes([1, 0, 0, 0]))
    moves = [output for output in stand.outputs if isinstance(output, Drive | Door)]
    assert moves == [Drive(0, UP), Drive(0, 0), Door(0, DoorAction.OPEN)]


def test_a_hall_press_is_made_on_one_running_lift_and_each_in_turn():
    three = stands(3)
    three[0].disconnect()
    seen = []
    for now_ms in (0, 1000):
        for stand in three:
            stand.sense(now_ms, [HallButton(0, 0, UP)])
        seen.append([stand.serve(now_ms, bytes([6, 0, 0, 0]))[1] for stand in three])
    assert seen == [[0, 1, 0], [0, 0, 1]]


def test_a_landing_is_lit_until_the_last_running_lift_puts_it_out():
    one, two, three = stands(3)
    for stand in (one, two, three):
        stand.serve(0, bytes([2, 0, 1, 1]))
    three.disconnect()
    for stand in (one, two):
        stand.serve(0, bytes([2, 0, 1, 0]))
    assert (one.outputs, two.outputs) == ([HallLamp(0, 1, UP, True)], [HallLamp(0, 1, UP, False)])


@given(st.lists(st.binary(max_size=9) | st.lists(st.integers(0, 9), max_size=40).map(bytes)))
def test_any_bytes_get_one_answer_a_read_and_leave_the_plant_running(chunks):
    plant = LabPlant(BUILDING)
    [stand], answers = plant.stands, b""
    for turn, chunk in enumerate(filter(None, chunks)):
        answers += stand.serve(turn * 300, chunk)
        stand.sense(turn * 300, plant.step(turn * 300, stand.outputs))
        stand.outputs.clear()
    sent = b"".join(chunks)
    codes = sent[: len(sent) - len(sent) % 4 : 4]
    assert list(answers[::4]) == [code for code in codes if 6 <= code <= 9]


def test_keypads_are_refused():
    with pytest.raises(BadInput, match="only up and down buttons"):
        LabPlant(BUILDING.changed({"control.dispatcher": "destination"}))
