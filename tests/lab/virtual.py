"""The lab's bytes on a virtual clock: both ends of the protocol, without the sockets."""

from controller.group import Controller
from firmware_bridge.ttk4145.lift import LabLift
from hoistway.lab import LabPlant
from hoistway.lab.bench import LAB_CAN
from hoistway.lab.referee import Referee
from hoistway.realtime.routes import Share
from hoistway.testing.bench import Bench, Need
from hoistway.testing.virtual_bench import MortalController
from lift_model.signals import Online

TICK_MS = 25


class Ours:
    """Our controller, with a LabLift for each stand."""

    def __init__(self, building):
        self.building = building
        self.control = MortalController(Controller(building))

    def start(self, stands):
        self.control.restart()
        self.stands, self.lifts = stands, {}

    def poll(self, now_ms):
        inputs = []
        for stand, car in zip(self.stands, self.building.cars, strict=True):
            if stand.has_controller:
                if car.index not in self.lifts:
                    self.lifts[car.index] = LabLift(self.building, car)
                lift = self.lifts[car.index]
                lift.read(now_ms, stand.serve(now_ms, lift.poll))
            elif self.lifts.pop(car.index, None):
                inputs.append(Online(car.index, False))
        shares = {car: Share(self.building, [self.building.cars[car]]) for car in self.lifts}
        while True:
            for car, lift in self.lifts.items():
                inputs += map(shares[car].from_link, lift.heard)
                lift.heard.clear()
            outputs, inputs = self.control.step(now_ms, inputs), []
            for car, lift in self.lifts.items():
                lift.obey(now_ms, shares[car].to_link(outputs))
                self.stands[car].serve(now_ms, lift.commands())
            if not any(lift.heard for lift in self.lifts.values()):
                return


class Students:
    """One that `make(send, car)` gives for each stand. They know nothing of each other."""

    def __init__(self, make):
        self.make = make

    def start(self, stands):
        def wire(stand):
            return lambda *message: stand.serve(self.now_ms, bytes(message))

        self.students = [self.make(wire(stand), stand.car) for stand in stands]

    def poll(self, now_ms):
        self.now_ms = now_ms
        for student in self.students:
            student.poll(now_ms / 1000)


class VirtualLab(Bench):
    def __init__(self, building, controller, can=(Need.CLEARS_ONE_WAY,)):
        super().__init__(building, LabPlant(building), LAB_CAN | {Need.RESTART, *can})
        self.controller = controller
        self.shares = [Share(building, [car]) for car in building.cars]
        self.referee = Referee(self.plant)
        self.observers = []

    def observe(self, observer):
        self.observers.append(observer)

    def start(self):
        self.is_alive = True
        self.controller.start(self.plant.stands)

    def kill_controller(self):
        self.is_alive = False
        for stand in self.plant.stands:
            stand.disconnect()

    def restart_controller(self):
        self.kill_controller()
        self.start()

    def run_until(self, end_ms, is_done):
        while not is_done():
            if (now_ms := self.plant.clock.now_ms) >= end_ms:
                return False
            self.tick(min(end_ms, now_ms + TICK_MS))
        return True

    def tick(self, now_ms):
        wired = list(zip(self.plant.stands, self.shares, strict=True))
        for stand, share in wired:
            if stand.has_controller and not stand.has_power:
                stand.disconnect()
            elif self.is_alive and stand.has_power and not stand.has_controller:
                stand.connect(share.to_link(self.plant.state()), now_ms)
        if self.is_alive:
            self.controller.poll(now_ms)
        outputs = []
        for stand, share in wired:
            outputs += map(share.from_link, stand.outputs)
            stand.outputs.clear()
        inputs = self.plant.step(now_ms, outputs)
        for stand, share in wired:
            stand.sense(now_ms, share.to_link(inputs))
        self.referee.watch()
        for observer in self.observers:
            observer(now_ms, inputs, outputs)
