"""Runs the parsers that can crash, hang or print in a process that can be lost."""

import importlib
import resource
import socket
import subprocess
import sys
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path

from repertoire.errors import Refusal
from repertoire.reading.melody import Score

PATIENCE_S = 60.0
MAX_MEMORY = 3 << 30


class Parser:
    """Starts its process when first needed, and again after losing it."""

    def __init__(self) -> None:
        self._child: tuple[subprocess.Popen[bytes], Connection] | None = None

    def read(self, module: str, path: Path) -> Score:
        """What `read(path)` of that module returns."""
        self._child = self._child or _start()
        _, line = self._child
        try:
            line.send((module, path))
            if not line.poll(PATIENCE_S):
                self.close()
                raise Refusal(f"reading it took more than {PATIENCE_S:.0f} s; save it as MIDI")
            answer: Score | Refusal = line.recv()
        except (EOFError, OSError):
            self.close()
            raise Refusal("it is damaged, and crashed the parser") from None
        if isinstance(answer, Refusal):
            raise answer
        return answer

    def close(self) -> None:
        if self._child:
            process, line = self._child
            process.kill()
            process.wait()
            line.close()
        self._child = None


def _start() -> tuple[subprocess.Popen[bytes], Connection]:
    ours, theirs = socket.socketpair()
    with theirs:
        process = subprocess.Popen(
            [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"],
            stdin=theirs.fileno(),
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
    return process, Connection(ours.detach())


def serve() -> None:
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY, MAX_MEMORY))
    line = Connection(0)
    while True:
        module, path = line.recv()
        try:
            answer = importlib.import_module(module).read(path)
        except Refusal as refusal:
            answer = refusal
        except Exception as error:
            detail = " ".join(str(error).split())[:120] or type(error).__name__
            answer = Refusal(f"it cannot be parsed ({detail})")
        line.send(answer)
