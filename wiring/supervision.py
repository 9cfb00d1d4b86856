"""A process's side of being supervised, by systemd or by `play`, which speaks the same protocol."""

import contextlib
import os
import signal
import socket

PARENT = "MELODY_TRIANGLE_PARENT"
FEED_S = 0.5


def supervised() -> bool:
    return "NOTIFY_SOCKET" in os.environ


def unattended() -> bool:
    """Under systemd, where a process that gives up has nobody to tell why."""
    return supervised() and PARENT not in os.environ


def notify(message: str) -> None:
    if address := os.environ.get("NOTIFY_SOCKET"):
        with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as link, contextlib.suppress(OSError):
            link.setblocking(False)
            link.sendto(message.encode(), "\0" + address[1:] if address[0] == "@" else address)


class Pulse:
    """Feeds the watchdog from the work loop, and knows when to stop."""

    def __init__(self) -> None:
        self._stopping = False
        self._fed: float | None = None
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            signal.signal(number, self.stop)

    def stop(self, *_: object) -> None:
        self._stopping = True

    def beat(self, now: float) -> bool:
        """Call on each turn of the loop. False once the process should end."""
        if self._fed is None or now - self._fed > FEED_S:
            notify("WATCHDOG=1" if self._fed else "READY=1\nWATCHDOG=1")
            self._fed = now
        orphan = PARENT in os.environ and int(os.environ[PARENT]) != os.getppid()
        return not (self._stopping or orphan)
