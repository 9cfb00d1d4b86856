"""The whole installation under `play`, seen from outside."""

import contextlib
import json
import os
import socket
import subprocess
from http.client import HTTPConnection, HTTPException

import psutil

from tests.waiting import private_config, running, until
from wiring.service import HEARS

ROLES = tuple(HEARS)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def alive(processes):
    def lives(process):
        with contextlib.suppress(psutil.Error):
            return process.status() != psutil.STATUS_ZOMBIE

    return list(filter(lives, processes))


def note_lengths(messages):
    """How long each note sounded, from timed MIDI, and the notes that still do."""
    held, lengths = {}, []
    for message in messages:
        if message.type == "note_on" and message.velocity:
            held.setdefault((message.channel, message.note), message.time)
            continue
        if message.type in ("note_on", "note_off"):
            ended = held.keys() & {(message.channel, message.note)}
        else:
            ended = [key for key in held if message.is_cc(120) and key[0] == message.channel]
        lengths += [message.time - held.pop(key) for key in ended]
    return lengths, held


class Installation:
    def __init__(self, process, port, config, state, log):
        self.process, self.port, self.config, self.state, self.log = (
            process,
            port,
            config,
            state,
            log,
        )

    def health(self):
        console = HTTPConnection("127.0.0.1", self.port, timeout=1)
        try:
            console.request("GET", "/health")
            return json.load(console.getresponse())
        except (OSError, HTTPException):
            return {}
        finally:
            console.close()

    def codes(self):
        return {fault["code"] for fault in self.health().get("faults", [])}

    def playing(self):
        told = self.health()
        return len(told.get("processes", ())) == len(ROLES) and told["notes_in_last_second"] > 0

    def family(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def child(self, role):
        def find():
            for child in alive(psutil.Process(self.process.pid).children()):
                with contextlib.suppress(psutil.Error):
                    if child.cmdline()[4:6] == [role, "--state-dir"]:
                        return child
            return None

        return until(find)


@contextlib.contextmanager
def installation(folder, *arguments, more="", env=os.environ, state=None):
    config, port, log = private_config(folder, more), free_port(), folder / "play.log"
    state = state or folder / "state"
    places = ("--config", config, "--state-dir", state, "--port", port)
    with (
        log.open("w") as out,
        running("play", *arguments, *places, env=env, stdout=out, stderr=subprocess.STDOUT) as play,
    ):
        yield Installation(play, port, config, state, log)
    assert "Traceback" not in log.read_text(), log.read_text()
