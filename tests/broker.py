"""A real Mosquitto on a free loopback port."""

import getpass
import socket
import subprocess
import time

import pytest

from tests import needs


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


class Broker:
    """`settings` are further lines of mosquitto.conf. It restarts on the same port."""

    def __init__(self, folder, settings="allow_anonymous true"):
        self._program = needs.program("mosquitto", "mosquitto")
        self.port = free_port()
        self.url = f"mqtt://127.0.0.1:{self.port}"
        self._config = folder / f"mosquitto-{self.port}.conf"
        # Started by root it would become another user, who cannot read the test's folder.
        self._config.write_text(
            f"user {getpass.getuser()}\nset_tcp_nodelay true\n"
            f"listener {self.port} 127.0.0.1\n{settings}\n"
        )

    def start(self):
        self.process = subprocess.Popen(
            [self._program, "-c", self._config],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        while self.process.poll() is None:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", self.port)) == 0:
                    return self
            time.sleep(0.01)
        raise RuntimeError(f"Mosquitto did not start with {self._config}")

    def stop(self):
        self.process.kill()
        self.process.wait()

    __enter__ = start

    def __exit__(self, *exception):
        self.stop()


@pytest.fixture
def broker(tmp_path):
    with Broker(tmp_path) as running:
        yield running
