"""Stands in for the mapper and the console beside a real tracker process."""

import contextlib

import psutil

from tests import needs
from tests.waiting import private_config, running, until
from wiring.codec import decode
from wiring.link import Outbox, listen
from wiring.messages import (
    Done,
    Fault,
    Request,
)
from wiring.settings import layers


class Others:
    def __init__(self, folder, more=""):
        self.config, self.state = private_config(folder, more), folder / "state"
        self.options = ["--config", self.config, "--state-dir", self.state]
        self.network = layers.load(self.config).network
        self.links = {role: listen(getattr(self.network, role)) for role in ("mapper", "console")}
        self.heard = {role: [] for role in self.links}
        self.outbox, self.asking = Outbox("console"), []

    def listen(self):
        self.outbox.send(self.network.tracker, self.asking)
        for role, link in self.links.items():
            with contextlib.suppress(BlockingIOError):
                while True:
                    self.heard[role].append(decode(link.recv(2**16)))

    def until(self, test, role="console"):
        """The first true value that `test` gives for a snapshot from now on."""
        self.listen()
        start = len(self.heard[role])
        return until(
            lambda: self.listen() or next(filter(None, map(test, self.heard[role][start:])), None)
        )

    def entry(self, kind, role="console"):
        return self.until(lambda snapshot: snapshot.one(kind), role)

    def fault(self, code):
        return self.until(lambda told: [f.sentence for f in told.all(Fault) if f.code == code])[0]

    def ask(self, number, action):
        self.asking = [Request(number=number, action=action)]
        self.until(lambda told: any(done.number == number for done in told.all(Done)))

    @contextlib.contextmanager
    def tracker(self, *arguments, kinect=None):
        """The process of the tracker itself, even under fakenect's script."""
        line = kinect.line if kinect else needs.PROGRAM
        with running("tracker", *arguments, *self.options, line=line) as process:
            own = psutil.Process(process.pid)
            self.until(bool)
            own = own.children()[0] if kinect else own
            try:
                yield own
            finally:
                with contextlib.suppress(psutil.NoSuchProcess):
                    own.terminate()
                process.wait(20)
