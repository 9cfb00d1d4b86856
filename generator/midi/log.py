"""Keeps what was played, for a MIDI file at the end.

Notes go to a journal in the state folder as they sound. So memory stays flat, and a generator that
`play` restarts goes on where the last one was killed.
"""

import json
import math
import os
import struct
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import astuple
from pathlib import Path
from typing import Any

from generator.grid import BEATS_A_BAR
from generator.midi.file import write_midi
from generator.midi.messages import Switches
from generator.notes import Note
from wiring.files import check_writable
from wiring.problem import Problem
from wiring.supervision import PARENT

VERSION = 1
JOURNAL = "midi-log.journal"
RECORD = struct.Struct("<ddBBIBdB?")  # the fields of a note


def _play_run() -> str:
    """Tells one run of `play` from another, even where process ids repeat. Empty without one."""
    parent = os.environ.get(PARENT, "")
    return parent and parent + os.environ.get("NOTIFY_SOCKET", "")


class Log:
    def __init__(self, path: Path, state: Path, tempo: float) -> None:
        check_writable(path)
        self._path, self._journal = path, state / JOURNAL
        self._coming: list[Note] = []
        # The file starts on a bar of the grid, so that its notes line up in a DAW.
        bar_s = BEATS_A_BAR * 60 / tempo
        self._heading: dict[str, Any] = {
            "version": VERSION,
            "path": str(path.absolute()),
            "play": _play_run(),
            "origin": math.floor(time.monotonic() / bar_s) * bar_s,
            "tempo": tempo,
        }
        self._unwritten = bytearray(self._resume())
        self._file = self._journal.open("a+b", buffering=0)
        self.trouble: str | None = None

    def _resume(self) -> bytes:
        """Take up this run's journal, or clear away another's. Gives what is yet to be written."""
        heading, records = _read(self._journal.read_bytes() if self._journal.exists() else b"")
        if heading.get("version", VERSION) != VERSION:
            raise Problem(f"{self._journal} is from a newer release. Delete it, or upgrade.")
        ours = all(heading.get(key) == self._heading[key] for key in ("path", "play"))
        if ours and heading["play"]:
            self._heading = heading
            os.truncate(self._journal, self._journal.stat().st_size - len(records) % RECORD.size)
            return b""
        if len(records) >= RECORD.size and not self._was_saved(heading):
            rescued = self._path.with_suffix(f".recovered-{time.strftime('%Y%m%d-%H%M%S')}.mid")
            write_midi(_notes(heading, records, math.inf), rescued, heading["tempo"])
        self._journal.unlink(missing_ok=True)
        return json.dumps(self._heading).encode() + b"\n"

    def _was_saved(self, heading: dict[str, Any]) -> bool:
        path = Path(heading["path"])
        return path.exists() and path.stat().st_mtime >= self._journal.stat().st_mtime

    def play(self, notes: Sequence[Note]) -> None:
        now = time.monotonic()
        self._coming += notes
        for note in self._coming:
            if note.start <= now:
                self._unwritten += RECORD.pack(*astuple(note))
        self._coming = [note for note in self._coming if note.start > now]
        try:
            if self._unwritten:
                del self._unwritten[: self._file.write(self._unwritten)]
            self.trouble = None
        except OSError as error:  # the notes wait in memory
            self.trouble = f"The MIDI log cannot be kept: {error.strerror}. Free some disk space."

    def silence(self) -> None:
        self.play([])
        self._coming = []

    def save(self, switches: Switches) -> None:
        with self._file:
            self._file.seek(0)
            heading, records = _read(self._file.readall() + self._unwritten)
        notes = _notes(heading, records, time.monotonic())
        write_midi(notes, self._path, heading["tempo"], switches)
        if not heading["play"]:  # `play` may yet start another generator
            self._journal.unlink(missing_ok=True)


def _read(journal: bytes) -> tuple[dict[str, Any], bytes]:
    line, _, records = journal.partition(b"\n")
    with suppress(ValueError):
        return json.loads(line), records
    return {}, b""


def _notes(heading: dict[str, Any], records: bytes, end: float) -> Iterator[Note]:
    whole = len(records) - len(records) % RECORD.size
    for start, length, *rest in RECORD.iter_unpack(records[:whole]):
        # A power cut can leave zeros at the end of a file.
        if length:
            yield Note(start - heading["origin"], min(length, end - start), *rest)
