"""Records a source to a file, through the running tracker if that holds the camera."""

import contextlib
import logging
import time
from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO

from tracker.recording import hatch
from tracker.recording.writer import Outcome, Recorder, create, shareable
from tracker.shell.keeper import ROOM
from tracker.sources import camera_in, open_source
from tracker.sources.usb import CANNOT_OPEN
from wiring.problem import Problem
from wiring.settings import Settings
from wiring.supervision import Pulse

HELD = "If the installed service has it, add: --state-dir /var/lib/melody-triangle"

log = logging.getLogger(__name__)


def _directly(
    name: str,
    file: BinaryIO,
    seconds: float,
    going: Callable[[], bool],
    state: Path,
    settings: Settings,
) -> Outcome:
    try:
        source = open_source(name)
    except Problem as problem:
        raise Problem(f"{problem}. {HELD}") if str(problem) == CANNOT_OPEN else problem from None
    with source:
        known = source.state
        if source.live:  # so that the replay has the floor coordinates of the installation
            with contextlib.suppress(OSError):
                known = (state / ROOM).read_bytes()
        recorder = Recorder(file, known, source.settings or shareable(settings), seconds)
        try:
            for frame in source:
                recorder.add(frame, patient=not source.live)
                if recorder.stopping or not going():
                    break
        except Problem as problem:
            log.warning("%s", problem)
            recorder.stop("the camera has gone")
        recorder.finish()
    return recorder.outcome


def record(name: str, path: Path, seconds: float, state: Path, settings: Settings) -> Outcome:
    """Until the source or the time ends, or Ctrl-C. A file that stays empty is removed."""
    pulse = Pulse()

    def going() -> bool:
        return pulse.beat(time.monotonic())

    file = create(path)
    try:
        if camera_in(name):
            log.info("Recording to %s. Ctrl-C ends it.", path)
            if outcome := hatch.ask(state, name, file, seconds, going):
                return outcome
        return _directly(name, file, seconds, going, state, settings)
    finally:
        file.close()
        if not path.stat().st_size:
            path.unlink()
