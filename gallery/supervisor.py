"""Keeps `play`'s children running, as systemd would. Knows nothing of what they do."""

import contextlib
import logging
import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

from wiring.supervision import PARENT

PROGRAM = (sys.executable, "-P", "-m", "gallery")
WATCHDOG_S = 6.0
START_S = 30.0
STOP_S = 8.0
# A child that keeps dying is not started more often than this.
RESTART_S = 1.0

log = logging.getLogger(__name__)


class Child:
    def __init__(
        self, arguments: Sequence[str], environment: Mapping[str, str], sockets: Path
    ) -> None:
        self.name, self._arguments = arguments[0], arguments
        self.link = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
        self.link.bind(str(sockets / self.name))
        self.link.setblocking(False)
        told = {"NOTIFY_SOCKET": str(sockets / self.name), PARENT: str(os.getpid())}
        self._environment = {**os.environ, **environment, **told}
        self.has_run = False
        self.start()

    def start(self) -> None:
        # In a group of its own: Ctrl-C reaches only `play`, and the kernel ends a frozen orphan.
        self._process = subprocess.Popen(
            [*PROGRAM, *self._arguments],
            env=self._environment,
            stdin=subprocess.DEVNULL,
            process_group=0,
        )
        self._started = time.monotonic()
        self._due = self._started + START_S

    def status(self) -> int | None:
        """Its exit status once it is time to act on that. A frozen child is killed."""
        now = time.monotonic()
        with contextlib.suppress(BlockingIOError):
            while self.link.recv(256):
                self.has_run, self._due = True, now + WATCHDOG_S
        if now > self._due and self._process.poll() is None:
            log.warning("The %s has stopped answering.", self.name)
            self.kill()
        return self._process.poll() if now - self._started > RESTART_S else None

    def ask_to_stop(self) -> None:
        self._process.terminate()
        self._process.send_signal(signal.SIGCONT)

    def kill(self, grace_s: float = 0.0) -> None:
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(grace_s)
        self._process.kill()
        self._process.wait()


def stop(children: Sequence[Child]) -> None:
    for child in children:
        child.ask_to_stop()
    deadline = time.monotonic() + STOP_S
    for child in children:
        child.kill(deadline - time.monotonic())
        child.link.close()
