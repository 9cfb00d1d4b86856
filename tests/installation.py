"""The whole installation under `play`, seen from outside."""

import contextlib
import json
import os
import socket
import subprocess
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPException
from pathlib import Path

import psutil

from tests.waiting import private_config, running, until
from wiring.service import HEARS

ROLES = tuple(HEARS)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def ask(port, method, path, body=None, seconds=60, **headers):
    """The console's status and body."""
    named = {name.replace("_", "-"): value for name, value in headers.items()}
    with contextlib.closing(HTTPConnection("127.0.0.1", port, seconds)) as link:
        link.request(method, path, json.dumps(body) if isinstance(body, dict) else body, named)
        answer = link.getresponse()
        return answer.status, answer.read()


def codes_in(health):
    return [fault["code"] for fault in health.get("faults", [])]


def sounds(health):
    return len(health.get("processes", ())) == len(ROLES) and health["notes_in_last_second"] > 0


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


@dataclass
class Installation:
    process: subprocess.Popen
    port: int
    config: Path
    state: Path
    log: Path

    def health(self):
        try:
            return json.loads(ask(self.port, "GET", "/health", seconds=1)[1])
        except (OSError, HTTPException):
            return {}

    def codes(self):
        return set(codes_in(self.health()))

    def playing(self):
        return sounds(self.health())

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
