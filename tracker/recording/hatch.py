"""How `record` reaches a tracker that holds the camera: a Unix socket in the state folder.

`record` creates the file and passes it, open, so the service needs no rights to that folder.
The tracker records until the time is up or `record` hangs up, and then answers with the outcome.
"""

import contextlib
import json
import logging
import os
import select
import socket
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import BinaryIO

from tracker.recording.writer import Outcome
from tracker.sources import camera_in
from wiring.problem import Problem

SOCKET = "tracker.socket"
LONGEST_BYTES, LONGEST_PATH = 2**15, 100
MOST_CALLERS = 4
ANSWER_S = 10.0

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Order:
    file: BinaryIO
    path: str
    seconds: float
    caller: socket.socket


@contextlib.contextmanager
def _address(state: Path) -> Iterator[str]:
    """A socket's path has to be short, so a long one is reached from inside its folder."""
    if len(bytes(state / SOCKET)) < LONGEST_PATH:
        yield str(state / SOCKET)
    else:
        with contextlib.chdir(state):
            yield SOCKET


def _readable(link: socket.socket, seconds: float = 0.0) -> bool:
    return bool(select.select([link], [], [], seconds)[0])


def hung_up(caller: socket.socket) -> bool:
    return _readable(caller)


def answer(caller: socket.socket, outcome: Outcome | None) -> None:
    with caller, contextlib.suppress(OSError):
        caller.sendall(json.dumps(outcome and asdict(outcome)).encode())


class Hatch:
    """The tracker's side. It never waits."""

    def __init__(self, state: Path) -> None:
        self._path = state / SOCKET
        self._link = socket.socket(socket.AF_UNIX)
        self._link.setblocking(False)
        self._callers: deque[socket.socket] = deque(maxlen=MOST_CALLERS)
        try:
            self._path.unlink(missing_ok=True)
            with _address(state) as address:
                self._link.bind(address)
            self._path.chmod(0o600)
            self._link.listen()
        except OSError as error:
            log.warning("record will not work while this runs: %s: %s.", self._path, error.strerror)

    def order(self, holding: str | None) -> Order | None:
        with contextlib.suppress(OSError):
            self._callers.append(self._link.accept()[0])
        if not (caller := next(filter(_readable, self._callers), None)):
            return None
        self._callers.remove(caller)
        with contextlib.suppress(OSError, ValueError, TypeError):
            data, numbers, _, _ = socket.recv_fds(caller, LONGEST_BYTES, 1)
            [file] = [os.fdopen(number, "wb") for number in numbers]
            name, path, seconds = json.loads(data)
            if holding and name in (holding, camera_in(holding)):
                return Order(file, str(path), float(seconds), caller)
            file.close()
        answer(caller, None)
        return None

    def close(self) -> None:
        self._link.close()
        with contextlib.suppress(OSError):
            self._path.unlink()


def ask(
    state: Path, name: str, file: BinaryIO, seconds: float, going: Callable[[], bool]
) -> Outcome | None:
    """Have the tracker record, for as long as `going`. None if it does not hold that camera."""
    with socket.socket(socket.AF_UNIX) as link:
        try:
            with _address(state) as address:
                link.connect(address)
        except PermissionError:
            raise Problem(f"{state} belongs to another user. Run this with sudo.") from None
        except OSError:
            return None
        order = json.dumps([name, str(Path(file.name).absolute()), seconds]).encode()
        socket.send_fds(link, [order], [file.fileno()])
        while going() and not _readable(link, 0.1):
            pass
        try:
            with contextlib.suppress(OSError):
                link.shutdown(socket.SHUT_WR)
            link.settimeout(ANSWER_S)
            told = json.loads(link.recv(LONGEST_BYTES))
        except (OSError, ValueError):
            raise Problem(
                f"The tracker stopped while recording. {file.name} has the frames until then."
            ) from None
    return Outcome(**told) if told else None
