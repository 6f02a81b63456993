"""The user's command for a controller, and the process that it starts."""

import os
import re
import shlex
import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from lift_model.errors import BadInput, suggest

PLACEHOLDERS = ("link", "links", "host", "port", "car", "cars", "building", "state")
_PLACEHOLDER = re.compile(r"(?<!\$)\{([a-z]+)\}")
SHOWN_BYTES = 2000


class Command:
    """It is split into words before anything is filled in, and no shell ever sees it."""

    def __init__(self, text: str) -> None:
        try:
            # On Windows a backslash is part of a path.
            self._words = shlex.split(text.replace("\\", "\\\\") if os.name == "nt" else text)
        except ValueError as error:
            raise BadInput(f"--controller: {str(error).lower()}.") from None
        if not self._words:
            raise BadInput("--controller is empty. Give the command that starts the controller.")
        self.names = frozenset(_PLACEHOLDER.findall(text))
        for name in sorted(self.names.difference(PLACEHOLDERS)):
            raise BadInput(f"--controller has {{{name}}}. {suggest(name, PLACEHOLDERS)}")

    def filled(self, values: Mapping[str, object], links: Sequence[str]) -> list[str]:
        """A word with {links} in it is repeated for each link."""

        def fill(word: str, link: str) -> str:
            known = {**values, "links": link}
            return _PLACEHOLDER.sub(lambda found: str(known[found[1]]), word)

        return [
            fill(word, link)
            for word in self._words
            for link in (links if "{links}" in word else links[:1])
        ]


class Process:
    """A controller and whatever it starts in turn. What they print goes to `output`."""

    def __init__(self, words: Sequence[str], output: Path) -> None:
        self._words = words
        self._output = output
        self._popen: subprocess.Popen[bytes] | None = None

    def start(self) -> None:
        self.kill()
        with self._output.open("wb") as output:
            try:
                self._popen = subprocess.Popen(
                    self._words,
                    stdin=subprocess.PIPE,  # some controllers run until their input ends
                    stdout=output,
                    stderr=output,
                    start_new_session=True,
                )
            except OSError as error:
                raise BadInput(f"Cannot start {self._words[0]}: {error.strerror}.") from None

    def kill(self) -> None:
        if (popen := self._popen) is None:
            return
        self._popen = None
        if sys.platform == "win32":
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(popen.pid)], capture_output=True)
        else:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(popen.pid, signal.SIGKILL)
        popen.communicate()

    @property
    def has_crashed(self) -> bool:
        """A script that leaves the controller running, and exits with 0, has not."""
        return self._popen is not None and bool(self._popen.poll())

    def report(self) -> str:
        """The command, how it stands, and the last that it printed."""
        status = self._popen.poll() if self._popen else None
        standing = "is still running" if status is None else f"exited with {status}"
        with self._output.open("rb") as output:
            output.seek(max(0, self._output.stat().st_size - SHOWN_BYTES))
            printed = output.read(SHOWN_BYTES).decode(errors="replace").strip()
        said = f"It last printed:\n{printed}" if printed else "It printed nothing."
        return f"`{shlex.join(self._words)}` {standing}. {said}"
