"""How quickly `hoistway control` answers a TTK4145 lift, with its calls kept on disk.

The lift here behaves as the course's simulator does on the wire: it leaves Nagle's algorithm on,
and sends each answer by itself.
"""

import random
import resource
import socket
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median, quantiles
from time import perf_counter

RUNS = 200
MOTOR, LAMP, READ_BUTTON, READ_FLOOR, CAB = 1, 2, 6, 7, 2


class Lift:
    """A switch changes at a moment set in advance, so at any point of the controller's poll."""

    def __init__(self, connection: socket.socket) -> None:
        self._connection = connection
        self._messages = connection.makefile("rb")
        self._random = random.Random(1)
        self.switches: dict[str, int | None] = {"floor": 0, "pressed": None}

    def time_ms(self, switch: str, value: int, answer: list[int]) -> float:
        """Change a switch soon, and measure from then until this message."""
        change_s = perf_counter() + self._random.uniform(0.02, 0.04)
        while True:
            sent = list(self._messages.read(4))
            if perf_counter() >= change_s:
                self.switches[switch] = value
                if sent == answer:
                    return (perf_counter() - change_s) * 1000
            self._answer(sent)

    def wait_for(self, awaited: list[int]) -> None:
        while (sent := list(self._messages.read(4))) != awaited:
            self._answer(sent)

    def _answer(self, sent: list[int]) -> None:
        code, floor = sent[0], self.switches["floor"]
        if code == READ_FLOOR:
            self._connection.send(bytes([code, floor is not None, floor or 0, 0]))
        elif code >= READ_BUTTON:
            is_pressed = sent[:3] == [READ_BUTTON, CAB, self.switches["pressed"]]
            self._connection.send(bytes([code, is_pressed, 0, 0]))


def shuttle(lift: Lift) -> tuple[list[float], list[float]]:
    lamps_ms, stops_ms = [], []
    lift.wait_for([LAMP, CAB, 3, 0])
    for run in range(RUNS):
        floor = 1 - run % 2
        lamps_ms.append(lift.time_ms("pressed", floor, [LAMP, CAB, floor, 1]))
        lift.switches.update(floor=None, pressed=None)
        stops_ms.append(lift.time_ms("floor", floor, [MOTOR, 0, 0, 0]))
        lift.wait_for([4, 0, 0, 0])
    return lamps_ms, stops_ms


def main() -> None:
    # Not in the usual temporary folder, which may be in memory.
    with (
        socket.create_server(("127.0.0.1", 0)) as server,
        tempfile.TemporaryDirectory(dir=Path.home()) as folder,
    ):
        command = [sys.executable, "-m", "hoistway", "control", "ttk4145"]
        command += ["--link", f"ttk4145://127.0.0.1:{server.getsockname()[1]}"]
        command += ["--state", f"{folder}/calls", "--set", "doors.dwell_s=0.1"]
        command += ["--set", "safety.lease_ms=5000"]
        began_s = perf_counter()
        with subprocess.Popen(command, stderr=subprocess.DEVNULL) as controller:
            try:
                server.settimeout(30)
                lamps_ms, stops_ms = shuttle(Lift(server.accept()[0]))
            finally:
                controller.terminate()
        usage, elapsed_s = resource.getrusage(resource.RUSAGE_CHILDREN), perf_counter() - began_s

    for name, times_ms, target_ms in (
        ("button to lamp, calls on disk", lamps_ms, 7),
        ("floor sensor to motor off", stops_ms, 5),
    ):
        print(
            f"TTK4145 {name}: median {median(times_ms):.1f} ms, "
            f"95% {quantiles(times_ms, n=20)[-1]:.1f} ms (target: median at most {target_ms} ms)"
        )
    share = (usage.ru_utime + usage.ru_stime) / elapsed_s
    print(f"TTK4145 controller, start-up included: {share:.1%} of a core (target: under 15%)")


if __name__ == "__main__":
    main()
