"""What the speaker and its player process say to each other.

Notes go down a pipe as records of one size, each written whole. Reports come back as JSON.
"""

import struct
from dataclasses import astuple

from generator.notes import Note

RECORD = struct.Struct("=ddqqqqdq?")
SILENCE = bytes(RECORD.size)  # no note has velocity 0
STOPPED = "The sound card stopped answering. Check its cable and power; sound returns by itself."


def pack(note: Note) -> bytes:
    return RECORD.pack(*astuple(note))


def unpack(record: bytes) -> Note:
    return Note(*RECORD.unpack(record))
