"""Sources whose native code can hang or crash, so it runs in a child that can be killed."""

import contextlib
import os
import pickle
import socket
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from tracker.frames import Frame
from tracker.sources.source import BadFrame, Reading, Source, log
from wiring.problem import Problem

CHILD = [sys.executable, "-P", "-m", "tracker.sources.child"]
FIRST_FRAME_S = 10.0
CAMERA_SILENT_S = 2.0
# Time for a driver to switch its projector off.
PARTING_S = 0.3
REPLUG = "If this stays, unplug its USB and power cables, and plug them in again."


class Child:
    """Runs one driver. It has given a first frame by the time it is made."""

    def __init__(self, driver: str, device: str, what: str, advice: str, silent_s: float) -> None:
        self._what, self._advice = what, advice
        self._link, theirs = socket.socketpair()
        with theirs:
            self._process = subprocess.Popen(
                [*CHILD, driver, device, str(os.getpid())],
                stdin=theirs.fileno(),
                # Camera libraries print a line for each lost packet.
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )
        self._stream = self._link.makefile("rb")
        try:
            self._first = self._next(FIRST_FRAME_S)
        except BaseException:
            self.close()
            raise
        self._silent_s = silent_s

    def _next(self, seconds: float) -> Frame | None:
        self._link.settimeout(seconds)
        try:
            told: Frame | str | None = pickle.load(self._stream)
        except TimeoutError:
            self._process.kill()
            raise Problem(
                f"{self._what} sent no picture for {seconds:g} seconds. {self._advice}"
            ) from None
        except (EOFError, OSError, pickle.UnpicklingError):
            raise Problem(f"{self._what} made its driver crash. {self._advice}") from None
        if isinstance(told, str):
            raise Problem(told)
        return told

    def __iter__(self) -> Iterator[Frame]:
        frame = self._first
        while frame:
            yield frame
            frame = self._next(self._silent_s)

    def close(self) -> None:
        self._stream.close()
        self._link.close()
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(PARTING_S)
        self._process.kill()
        # Stuck in a USB call, even a killed process can linger.
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(1)


class Camera(Source):
    """Reading raises Problem when the camera goes."""

    live = True

    def __init__(self, driver: str, device: str) -> None:
        self._child = Child(driver, device, "The camera", REPLUG, CAMERA_SILENT_S)

    def read(self, start: float) -> Iterator[Reading]:
        return iter(self._child)

    def close(self) -> None:
        self._child.close()


class OniFile(Source):
    def __init__(self, path: Path) -> None:
        self._path, self._child, self._fresh = path, self._open(path), True

    @staticmethod
    def _open(path: Path) -> Child:
        return Child(
            "openni", str(path.absolute()), f"The file {path}", "Copy it again.", FIRST_FRAME_S
        )

    def read(self, start: float) -> Iterator[Reading]:
        if not self._fresh:  # OpenNI2 hangs when asked to seek
            self._child.close()
            self._child = self._open(self._path)
        self._fresh = False
        first, last = None, -1.0
        try:
            for frame in self._child:
                first = frame.t if first is None else first
                if frame.t <= last:
                    yield BadFrame(last, f"{self._path}: the time {frame.t} is out of order")
                elif frame.t - first >= start:
                    yield frame
                last = max(last, frame.t)
        except Problem as problem:
            log.warning("%s", problem)

    def close(self) -> None:
        self._child.close()
