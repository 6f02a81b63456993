"""A small controller for one lab lift, which shares no code with ours. It can be given one flaw.

python student.py PORT STATE_FILE FLAW [SPEED]
"""

import json
import socket
import sys
import time
from pathlib import Path

TOP, CAB = 3, 2
KIND = {1: 0, -1: 1}
BUTTONS = [(kind, floor) for kind in range(3) for floor in range(TOP + 1)]


class Student:
    """`send` takes a message's four numbers, and returns the answer to a read."""

    def __init__(self, send, state, flaw):
        self.send, self.state, self.flaw = send, state, flaw
        remembers = state.exists() and flaw != "forgets-in-a-crash"
        self.calls = set(map(tuple, json.loads(state.read_text()))) if remembers else set()
        self.floor, self.way, self.motor = None, -1, 0
        self.close_s = None
        self.shown = None

    def poll(self, now_s):
        for button in BUTTONS:
            if self.send(6, *button, 0)[1]:
                self.calls.add(button)
        _, at_floor, floor, _ = self.send(7, 0, 0, 0)
        if at_floor and floor != self.floor:
            self.floor = floor
            self.send(3, floor, 0, 0)
            if self.flaw == "drops-calls" and self.motor:
                self.calls = {call for call in self.calls if (call[1] - floor) * self.way >= 0}
        if self.send(8, 0, 0, 0)[1]:
            self.drive(0)
        elif not at_floor:
            self.drive(self.way)
        elif not self.holds_door(now_s):
            self.decide(now_s)
        self.show()

    def holds_door(self, now_s):
        if self.close_s is None:
            return False
        is_obstructed = self.send(9, 0, 0, 0)[1] and self.flaw != "ignores-obstruction"
        if is_obstructed or now_s < self.close_s:
            self.calls -= self.answerable()
            return True
        return False

    def decide(self, now_s):
        if self.flaw == "overruns-the-top" and self.floor == TOP and self.motor == 1:
            return
        ahead = any((floor - self.floor) * self.way > 0 for _, floor in self.calls)
        if not ahead and (KIND[self.way], self.floor) not in self.calls:
            self.way = -self.way
            ahead = any((floor - self.floor) * self.way > 0 for _, floor in self.calls)
        if self.answerable():
            self.drive(0)
            self.send(4, 1, 0, 0)
            self.close_s = now_s + (2 if self.flaw == "hurries-the-door" else 3)
            self.calls -= self.answerable()
            return
        if self.close_s is not None:
            self.send(4, 0, 0, 0)
            self.close_s = None
        self.drive(self.way if ahead else 0)

    def answerable(self):
        kinds = range(3) if self.flaw == "clears-both" else (CAB, KIND[self.way])
        return self.calls & {(kind, self.floor) for kind in kinds}

    def drive(self, way):
        if way != self.motor:
            self.motor = way
            self.send(1, way % 256, 0, 0)

    def show(self):
        if self.calls != self.shown:
            self.shown = set(self.calls)
            self.state.with_suffix(".new").write_text(json.dumps(list(self.calls)))
            self.state.with_suffix(".new").replace(self.state)
            for button in BUTTONS:
                self.send(2, *button, button in self.calls)
            if self.flaw == "counts-from-one":
                self.send(2, CAB, TOP + 1, 0)


def main(port, state, flaw, speed="1"):
    lift = socket.create_connection(("127.0.0.1", int(port)))

    def send(*message):
        lift.sendall(bytes(message))
        return lift.recv(4, socket.MSG_WAITALL) if message[0] >= 6 else None

    student = Student(send, Path(state), flaw)
    while True:
        student.poll(time.monotonic() * float(speed))
        time.sleep(0.01)


if __name__ == "__main__":
    main(*sys.argv[1:])
