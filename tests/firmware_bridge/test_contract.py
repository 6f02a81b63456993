"""The contract, against the simulated plant on every carrier."""

import os
import queue
import socket
import time
from contextlib import ExitStack, suppress

import pytest
from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion

from firmware_bridge.broker_access import NO_DELAY
from firmware_bridge.loopback import pseudo_terminal
from firmware_bridge.rig import Rig
from firmware_bridge.session import EquipmentEnd
from hoistway.realtime import EquipmentRunner
from lift_model.building import Building
from lift_model.shape import fits
from lift_model.signals import CarButton
from plant_sim.plant import Plant
from tests.broker import free_port
from tests.firmware_bridge.contract import EquipmentContract
from tests.integration.rigs import running

BUILDING = Building({"building": {"floors": 4}, "motion": {"per_floor_s": 60}})


class PlantBench:
    rig = Rig(1, 4)

    def __init__(self):
        self.plant = Plant(BUILDING)

    def motor(self):
        return self.plant.cars[0].motor.direction

    def lamp(self, floor):
        return self.plant.cars[0].buttons[floor].is_lit


class MemoryBench(PlantBench):
    def __init__(self):
        super().__init__()
        self._end = EquipmentEnd(self.rig, self.plant.state, lambda: self.plant.halt(0))
        self._now_ms = 0

    def tap(self, floor):
        self.plant.send(CarButton(0, floor))

    def exchange(self, data, ms):
        said = b""
        for _ in range(ms):
            self._now_ms += 1
            outputs = [
                each for each in self._end.receive(self._now_ms, data) if fits(each, BUILDING)
            ]
            said += self._end.send(self._now_ms, self.plant.step(self._now_ms, outputs))
            data = b""
        return said


class RunnerBench(PlantBench):
    lease_ms = 800

    def __init__(self, stack, url):
        super().__init__()
        self._runner = stack.enter_context(running(EquipmentRunner(self.plant, BUILDING, [url])))

    def tap(self, floor):
        self._runner.press(CarButton(0, floor))

    def exchange(self, data, ms):
        if data:
            self.write(data)
        time.sleep(ms / 1000)
        with suppress(BlockingIOError):
            return self.read()
        return b""


def over_serial(stack, request):
    near, name = stack.enter_context(pseudo_terminal())
    os.set_blocking(near, False)
    bench = RunnerBench(stack, name)
    bench.write, bench.read = lambda data: os.write(near, data), lambda: os.read(near, 4096)
    return bench


def over_socket(stack, request):
    port = free_port()
    bench = RunnerBench(stack, f"socket://127.0.0.1:{port}")
    near = stack.enter_context(socket.create_connection(("127.0.0.1", port)))
    near.setblocking(False)
    near.setsockopt(*NO_DELAY)
    bench.write, bench.read = near.sendall, lambda: near.recv(4096)
    return bench


def over_mqtt(stack, request):
    broker, arrived = request.getfixturevalue("broker"), queue.SimpleQueue()
    near = Client(CallbackAPIVersion.VERSION2)
    near.on_message = lambda _client, _data, message: arrived.put(message.payload)
    near.connect("127.0.0.1", broker.port)
    near.socket().setsockopt(*NO_DELAY)
    near.subscribe("lab/rig/in")
    near.loop_start()
    stack.callback(near.loop_stop)
    stack.callback(near.disconnect)
    bench = RunnerBench(stack, f"{broker.url}/lab/rig")
    bench.write = lambda data: near.publish("lab/rig/out", data)
    bench.read = lambda: b"".join(arrived.get() for _ in range(arrived.qsize()))
    return bench


def in_memory(stack, request):
    return MemoryBench()


class TestPlant(EquipmentContract):
    @pytest.fixture(params=[in_memory, over_serial, over_socket, over_mqtt])
    def bench(self, request):
        with ExitStack() as stack:
            yield request.param(stack, request)
