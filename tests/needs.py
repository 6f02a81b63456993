"""System programs that tests use. A missing one skips the test; under CI=true a skip fails."""

import os
import shutil

import pytest


def program(name, debian_package):
    """The program's path. Debian keeps daemons in /usr/sbin, off an ordinary user's PATH."""
    path = shutil.which(name, path=os.pathsep.join([os.environ["PATH"], "/usr/sbin"]))
    return path or pytest.skip(f"{name} is not installed: apt-get install {debian_package}")
