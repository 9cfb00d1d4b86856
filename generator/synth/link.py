"""What the speaker and its player process say to each other.

Notes go down a pipe as records of one size, each written whole, so a new player can take over the
pipe. Reports come back as lines of JSON.
"""

import struct
from dataclasses import astuple
from typing import TypedDict

from generator.notes import Note

RECORD = struct.Struct("=ddqqqqdq?")
SILENCE = bytes(RECORD.size)  # no note has velocity 0
STOPPED = "The sound card stopped answering. Check its cable and power; sound returns by itself."


class Report(TypedDict):
    card: str | None
    trouble: str | None


def pack(note: Note) -> bytes:
    return RECORD.pack(*astuple(note))


def unpack(record: bytes) -> Note:
    return Note(*RECORD.unpack(record))
