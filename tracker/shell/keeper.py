"""Keeps what the tracker knows of the room in the state folder, writing on a thread."""

import logging
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from tracker.core import Tracker
from wiring.files import replace
from wiring.messages import Fault
from wiring.problem import Problem

ROOM = "room.state"
EVERY_S = 30.0
# A new calibration settles for a few seconds, and is worth keeping soon after.
SOON_S = 5.0

log = logging.getLogger(__name__)


class Keeper:
    def __init__(self, state: Path) -> None:
        self.fault: Fault | None = None
        self._path = state / ROOM
        self._writer = ThreadPoolExecutor(1)
        self._writing: Future[None] | None = None
        self._due, self._calibration = 0.0, ""

    def load(self) -> Tracker:
        try:
            return Tracker(self._path.read_bytes())
        except FileNotFoundError:
            pass
        except (OSError, Problem) as cause:
            # It may be from a newer release, so it is set aside and not written over.
            aside = self._path.with_suffix(".unread")
            log.warning("%s For now it is kept as %s, and the tracker starts afresh.", cause, aside)
            self._writer.submit(self._path.replace, aside)
        return Tracker()

    def _write(self, state: bytes) -> None:
        try:
            replace(self._path, state, 0o600)
            self.fault = None
        except OSError as error:
            self.fault = Fault(
                code="not_stored",
                sentence=f"The calibration cannot be stored ({error.strerror}), so a restart may "
                "move the triangle. Check that the disk has room.",
            )

    def store(self, tracker: Tracker) -> None:
        self._writing = self._writer.submit(self._write, tracker.state_without_pictures())

    def now_and_then(self, tracker: Tracker, calibration: str, now: float) -> None:
        if calibration != self._calibration:
            self._calibration, self._due = calibration, now + SOON_S
        if now >= self._due and not (self._writing and not self._writing.done()):
            self._due = now + EVERY_S
            self.store(tracker)

    def close(self) -> None:
        self._writer.shutdown()
