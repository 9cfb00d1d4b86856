"""Writes a recording on a thread of its own, so that a slow disk never delays a frame."""

import contextlib
import json
import math
import os
import queue
import threading
import time
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

from mcap.writer import Writer

from tracker.frames import Frame
from tracker.recording import layout
from wiring.problem import Problem
from wiring.settings import Settings

RESERVE_BYTES = 500 * 10**6
SYNC_S = 0.5
MOST_WAITING = 120
FULL = "the disk is nearly full"


def shareable(settings: Settings) -> dict[str, Any]:
    """Recordings get passed around, so addresses and the webhook stay out."""
    return settings.model_dump(mode="json", include={"camera", "floor", "music", "style"})


def _has_room(file: BinaryIO) -> bool:
    disk = os.fstatvfs(file.fileno())
    return disk.f_bavail * disk.f_frsize > RESERVE_BYTES


def create(path: Path) -> BinaryIO:
    try:
        file = path.open("xb")
    except FileExistsError:
        raise Problem(f"{path} exists, and is never overwritten. Choose another name.") from None
    except OSError as error:
        raise Problem(f"Cannot record to {path}: {error.strerror}.") from None
    if not _has_room(file):
        file.close()
        path.unlink()
        raise Problem(
            f"Cannot record to {path}: {FULL}. Keep over {RESERVE_BYTES / 1e6:g} MB free."
        )
    return file


@dataclass
class Outcome:
    """`trouble` says why a recording stopped before it was asked to."""

    frames: int = 0
    seconds: float = 0.0
    trouble: str = ""

    def sentence(self, path: object) -> str:
        early = f"The recording stopped early, as {self.trouble}. " if self.trouble else ""
        return f"{early}{path} has {self.frames} frames, over {self.seconds:.1f} seconds."


class Recorder:
    """Owns `file`. Its `outcome` is final once it is `done`."""

    def __init__(
        self,
        file: BinaryIO,
        state: bytes | None,
        settings: dict[str, Any],
        longest_s: float = math.inf,
    ) -> None:
        self.outcome, self.stopping = Outcome(), False
        self._file, self._longest_s = file, longest_s
        self._first: float | None = None
        self._waiting: queue.SimpleQueue[Frame | None] = queue.SimpleQueue()
        self._thread = threading.Thread(target=self._run, args=(state, settings), daemon=True)
        self._thread.start()

    @property
    def done(self) -> bool:
        return not self._thread.is_alive()

    def add(self, frame: Frame, patient: bool = False) -> None:
        """A recording has no holes: unless `patient`, it ends when the disk cannot keep up."""
        while patient and self._waiting.qsize() > MOST_WAITING // 10 and not self.stopping:
            time.sleep(0.002)
        self._first = frame.t if self._first is None else self._first
        if frame.t - self._first >= self._longest_s:
            self.stop()
        elif self._waiting.qsize() >= MOST_WAITING:
            self.stop("the disk is too slow")
        elif not self.stopping:
            self._waiting.put(frame)

    def stop(self, trouble: str = "") -> None:
        if not self.stopping:
            self.stopping, self.outcome.trouble = True, trouble
            self._waiting.put(None)

    def finish(self, seconds: float | None = None) -> None:
        self.stop()
        self._thread.join(seconds)

    def _run(self, state: bytes | None, settings: dict[str, Any]) -> None:
        try:
            with ThreadPoolExecutor(1) as syncer:
                self._write(state, settings, syncer)
        except OSError as error:
            self.stopping, self.outcome.trouble = True, f"writing failed ({error.strerror})"
        with contextlib.suppress(OSError):
            self._file.close()

    def _write(self, state: bytes | None, settings: dict[str, Any], syncer: Executor) -> None:
        mcap = Writer(self._file, chunk_size=0)
        mcap.start()
        about = {"version": str(layout.VERSION), "settings": json.dumps(settings)}
        mcap.add_metadata(layout.NAME, about)
        if state:
            mcap.add_attachment(0, 0, layout.STATE, "application/octet-stream", state)
        channel, synced = mcap.register_channel(layout.TOPIC, layout.ENCODING, 0), time.monotonic()
        # A memory card can take seconds to sync, and frames that waited for it would die in a kill.
        syncing = syncer.submit(os.fsync, self._file.fileno())
        while frame := self._waiting.get():
            ns = min(max(round(frame.t * 1e9), 0), 2**63)
            mcap.add_message(channel, ns, layout.pack(frame), ns, self.outcome.frames)
            self._file.flush()
            self.outcome.frames += 1
            self.outcome.seconds = frame.t - (self._first or 0.0)
            if time.monotonic() - synced > SYNC_S:
                synced = time.monotonic()
                if syncing.done():
                    syncing.result()
                    syncing = syncer.submit(os.fsync, self._file.fileno())
                if not _has_room(self._file):
                    self.stop(FULL)
        mcap.finish()  # type: ignore[no-untyped-call]
        self._file.flush()
        os.fsync(self._file.fileno())
