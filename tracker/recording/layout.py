"""What is in a recording, and a frame as bytes that compress well. Knows nothing of files.

A Kinect reports only about a thousand different depths, so each pixel becomes its depth's rank
among those in the frame, and then the change in rank from the pixel above.
"""

import struct
from dataclasses import astuple

import numpy as np

from tracker.frames import Frame, Lens

VERSION = 1
NAME = "melody-triangle"
TOPIC, ENCODING, STATE = "/depth", "melody-triangle-depth", "tracker-state"
# The time, then the fields of Lens.
HEAD = struct.Struct("<d2H5d")
DEPTHS = 2**16


def pack(frame: Frame) -> bytes:
    used = np.zeros(DEPTHS, bool)
    pixels = frame.depth.astype(np.intp)
    used[pixels] = True
    ranks = (used.cumsum(dtype=np.uint16) - np.uint16(1)).take(pixels)
    changes = np.diff(ranks, axis=0, prepend=np.uint16(0)).view(np.int16)
    # Small changes of either sign become small numbers, whose high bytes are zeros.
    folded = ((changes << 1) ^ (changes >> 15)).view(np.uint16)
    parts = np.packbits(used), folded.astype(np.uint8), (folded >> 8).astype(np.uint8)
    return b"".join([HEAD.pack(frame.t, *astuple(frame.lens)), *(part.tobytes() for part in parts)])


def unpack(data: bytes) -> Frame:
    t, *fields = HEAD.unpack_from(data)
    lens, body = Lens(*fields), np.frombuffer(data, np.uint8, offset=HEAD.size)
    depths = np.flatnonzero(np.unpackbits(body[: DEPTHS // 8])).astype(np.uint16)
    low, high = body[DEPTHS // 8 :].reshape(2, lens.height, lens.width).astype(np.uint16)
    folded = low | (high << 8)
    ranks = ((folded >> 1) ^ -(folded & 1)).cumsum(axis=0, dtype=np.uint16)
    return Frame(t, depths.take(ranks), lens)
