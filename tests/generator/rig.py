"""A real generator process, with the test in the place of the mapper and the console."""

import contextlib
import os
import subprocess
import time

import mido

from tests.waiting import private_config, running, until
from wiring.codec import decode
from wiring.files import replace
from wiring.link import Outbox, drain, listen
from wiring.messages import Fault, Played, Playing, Voice
from wiring.settings.layers import load

# No machine has such a card, so no test is ever heard.
NO_CARD = '[sound]\ncard = "no such card"\n'


def voice(id=1, entropy=0.0, redundancy=1.0, **more):
    return Voice(**{"seed": id} | more, id=id, entropy=entropy, redundancy=redundancy)


def struck(messages):
    return [message for message in messages if message.type == "note_on"]


def hanging(messages):
    held = set()
    for message in messages:
        if message.type in ("note_on", "note_off"):
            (held.add if message.type == "note_on" else held.discard)(
                (message.channel, message.note)
            )
    return held


def logged(path):
    return [message.note for message in struck(mido.MidiFile(path))]


class Rig(contextlib.ExitStack):
    def __init__(self, folder, settings=NO_CARD, env=os.environ):
        super().__init__()
        folder.mkdir(exist_ok=True)
        self.config, self.env = private_config(folder), env
        self._addresses = self.config.read_text()
        self.set(settings)
        self.options = ["--config", self.config, "--state-dir", folder / "state"]
        self.network = load(self.config).network
        self._link = self.enter_context(listen(self.network.console))
        self._mapper = self.enter_context(contextlib.closing(Outbox("mapper")))
        self._console = self.enter_context(contextlib.closing(Outbox("console")))
        self.voices, self.requests, self.played, self.latest = [], [], {}, None

    def set(self, settings):
        replace(self.config, (self._addresses + settings).encode())

    def start(self, *arguments):
        self.process = self.enter_context(
            running("generator", *self.options, *arguments, env=self.env, stderr=subprocess.PIPE)
        )
        before = self.latest and self.latest.header.run
        self.until(lambda: self.latest and self.latest.header.run != before)
        return self

    def stop(self):
        self.process.terminate()
        assert self.process.wait(30) == 0, self.process.stderr.read()

    def until(self, look):
        """Wait, and meanwhile keep the generator told."""

        def turn():
            self._mapper.send(self.network.generator, self.voices)
            self._console.send(self.network.generator, self.requests)
            for datagram in drain(self._link):
                self.latest = decode(datagram)
                for note in self.latest.all(Played):
                    self.played[self.latest.header.run, note.number] = note
            return look()

        return until(turn)

    def notes(self, count):
        """Wait for so many more."""
        before = len(self.played)
        self.until(lambda: len(self.played) >= before + count)
        return list(self.played.values())[before:]

    def listen(self, seconds):
        """The notes in a stretch of time, for showing that there are none."""
        before, end = len(self.played), time.monotonic() + seconds
        self.until(lambda: time.monotonic() > end)
        return list(self.played.values())[before:]

    @property
    def playing(self):
        return self.latest.one(Playing)

    def fault(self, code="no_sound"):
        return next((f.sentence for f in self.latest.all(Fault) if f.code == code), "")
