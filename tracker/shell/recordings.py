"""The recordings that a running tracker makes: for the console, and for `record`."""

import contextlib
import logging
import socket
import time
from dataclasses import dataclass
from pathlib import Path

from tracker.core import Tracker
from tracker.frames import Frame
from tracker.recording import hatch
from tracker.recording.writer import Recorder, create, shareable
from wiring.messages import Fault, Recording
from wiring.problem import Problem
from wiring.settings import Settings

FOLDER = "recordings"
LONGEST_S = 30 * 60.0
FAULT_S = 60.0
FINISH_S = 3.0

log = logging.getLogger(__name__)


@dataclass
class Take:
    recorder: Recorder
    path: str
    # The `record` command that waits for it, unless the console asked.
    caller: socket.socket | None = None
    began: float = 0.0


class Recordings:
    def __init__(self, state: Path) -> None:
        self._folder, self._hatch = state / FOLDER, hatch.Hatch(state)
        self._takes: list[Take] = []
        self._fault: Fault | None = None
        self._fault_ends = 0.0

    def _running(self) -> list[Take]:
        return [take for take in self._takes if not take.recorder.stopping]

    @property
    def entries(self) -> list[Recording]:
        return [
            Recording(path=take.path[-600:], seconds=int(take.recorder.outcome.seconds))
            for take in self._running()[:1]
        ]

    @property
    def fault(self) -> Fault | None:
        return self._fault if time.monotonic() < self._fault_ends else None

    def _complain(self, sentence: str) -> None:
        self._fault = Fault(code="recording", sentence=sentence[-600:])
        self._fault_ends = time.monotonic() + FAULT_S

    def start(self, tracker: Tracker, settings: Settings) -> None:
        if any(not take.caller for take in self._running()):
            return
        # The clock may have jumped back, or this may be the second within a second.
        stem = time.strftime("%Y-%m-%d_%H-%M-%S")
        path = self._folder / f"{stem}.mcap"
        while path.exists():
            path = path.with_stem(f"{path.stem}+")
        with contextlib.suppress(OSError):  # create names the cause
            self._folder.mkdir(0o700, exist_ok=True)
        try:
            recorder = Recorder(create(path), tracker.state(), shareable(settings), LONGEST_S)
        except Problem as problem:
            self._complain(str(problem))
            return
        self._fault = None
        self._takes.append(Take(recorder, str(path), began=time.monotonic()))
        log.info("Recording to %s.", path)

    def stop(self, trouble: str = "") -> None:
        for take in self._takes:
            take.recorder.stop(trouble)

    def add(self, frame: Frame) -> None:
        for take in self._takes:
            take.recorder.add(frame)

    def tend(self, tracker: Tracker, settings: Settings, camera: str | None) -> None:
        """Start what `record` asks for, and see off the recordings that have ended."""
        if order := self._hatch.order(camera):
            recorder = Recorder(order.file, tracker.state(), shareable(settings), order.seconds)
            self._takes.append(Take(recorder, order.path, order.caller))
            log.info("Recording to %s.", order.path)
        for take in self._takes:
            if take.caller:
                if hatch.hung_up(take.caller):
                    take.recorder.stop()
                elif not camera:
                    take.recorder.stop("the camera has gone")
            # With no camera, no frame would ever end it.
            elif time.monotonic() - take.began > LONGEST_S:
                take.recorder.stop()
        self._see_off()

    def _see_off(self) -> None:
        for take in [take for take in self._takes if take.recorder.done]:
            self._takes.remove(take)
            outcome = take.recorder.outcome
            log.info("%s", outcome.sentence(take.path))
            if take.caller:
                hatch.answer(take.caller, outcome)
            elif outcome.trouble:
                self._complain(outcome.sentence(take.path))

    def close(self) -> None:
        self.stop("the tracker has stopped")
        for take in self._takes:
            take.recorder.finish(FINISH_S)
        self._see_off()
        self._hatch.close()
