"""The shell that the four processes share: settings, snapshots, requests, health and stopping."""

import logging
import select
import socket
import time
from collections.abc import Iterable
from pathlib import Path

from wiring.files import claim, state_folder
from wiring.inbox import Inbox
from wiring.link import Outbox, drain, listen
from wiring.messages import Done, Entry, Fault, Health, Request, Snapshot
from wiring.problem import Problem
from wiring.settings import Settings
from wiring.settings.watch import Watch
from wiring.supervision import Pulse, supervised

HEARS = {
    "tracker": ("console",),
    "mapper": ("tracker", "console"),
    "generator": ("mapper", "console"),
    "console": ("tracker", "mapper", "generator"),
}
SETTINGS_EVERY_S = 0.1
# A fault that comes and goes is logged no more often than this.
LOG_AGAIN_S = 600.0

log = logging.getLogger(__name__)


class Service:
    """Use as: `while service.turn(0.02): ...; service.report(entries, faults)`."""

    def __init__(self, role: str, config: Path | None, state: Path | None) -> None:
        self.config, self.state = config, state_folder(state)
        self._lock = claim(self.state, role)
        self._watch = Watch(role, config, self.state)
        if self._watch.fault and not (supervised() or self._watch.has_last_good):
            raise Problem(self._watch.problem)
        self.network = self.settings.network
        self.link = listen(getattr(self.network, role))
        name = self.settings.camera.name if role == "tracker" else ""
        self.outbox = Outbox(f"{role}:{name}" if name else role)
        self.inbox = Inbox(HEARS[role])
        self.pulse = Pulse()
        self.now = self._looked = time.monotonic()
        self.heard: dict[str, Snapshot] = {}
        self._done: tuple[Done, ...] = ()
        self._logged: dict[str, float] = {}

    @property
    def settings(self) -> Settings:
        """The same object until a file changes."""
        return self._watch.settings

    def turn(self, wait_s: float, *others: socket.socket | int) -> bool:
        """Wait for a datagram, for `others` or for `wait_s`. False once the process should end."""
        select.select([self.link, *others], [], [], max(wait_s, 0))
        self.now = time.monotonic()
        for datagram in drain(self.link):
            self.inbox.take(datagram, self.now)
        self.heard = self.inbox.latest(self.now)
        if self.now - self._looked > SETTINGS_EVERY_S:
            self._looked = self.now
            self._watch.refresh()
        return self.pulse.beat(self.now)

    def requests(self) -> list[Request]:
        """What the console asks for, each request once."""
        if not (console := self.heard.get("console")):
            return []
        run = console.header.run
        last = max((done.number for done in self._done if done.run == run), default=-1)
        fresh = [request for request in console.all(Request) if request.number > last]
        if fresh:
            self._done = (Done(run=run, number=max(request.number for request in fresh)),)
        return fresh

    def faults(self, own: Iterable[Fault]) -> list[Fault]:
        """The process's own faults and that of its settings. New ones are logged."""
        faults = [*own, *filter(None, [self._watch.fault])]
        for fault in faults:
            if self.now - self._logged.get(fault.code, -LOG_AGAIN_S) >= LOG_AGAIN_S:
                log.warning("%s", fault.sentence)
            self._logged[fault.code] = self.now
        return faults

    def report(self, entries: Iterable[Entry], faults: Iterable[Fault] = ()) -> None:
        """Tell the console."""
        health = Health(dropped=self.inbox.dropped % 2**31)
        self.outbox.send(
            self.network.console, (*entries, *self.faults(faults), *self._done, health)
        )
