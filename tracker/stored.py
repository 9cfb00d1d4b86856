"""All that the tracker remembers, and its form as bytes. Knows nothing of files."""

import zlib
from dataclasses import dataclass, field
from functools import cache

from pydantic import TypeAdapter

from tracker.calibration import Calibration
from tracker.crowd import Crowd
from tracker.frames import Lens
from tracker.geometry import Array
from tracker.room import Room
from wiring.problem import Problem

MAGIC, VERSION = b"melody-triangle room", 1
LARGEST_BYTES = 64 << 20


@dataclass
class Memory:
    t: float | None = None  # of the last frame
    lens: Lens | None = None
    calibration: Calibration | None = None
    room: Room | None = None
    crowd: Crowd = field(default_factory=Crowd)
    farthest: Array | None = None  # of each pixel, while there is no room yet
    watched_s: float = 0.0  # since the room, or the search for it, began
    unlearnt_s: float = 0.0
    blind_s: float = 0.0


@cache
def _adapter() -> TypeAdapter[Memory]:
    return TypeAdapter(Memory)


def pack(memory: Memory) -> bytes:
    return b"%s %d\n%s" % (MAGIC, VERSION, zlib.compress(_adapter().dump_json(memory), 1))


def unpack(state: bytes) -> Memory:
    head, _, body = state.partition(b"\n")
    magic, _, version = head.rpartition(b" ")
    if magic == MAGIC and version.isdigit() and version != b"%d" % VERSION:
        raise Problem(
            f"The stored room is in format {version[:9].decode()}, and this version reads format "
            f"{VERSION}. Upgrade melody-triangle, or recalibrate."
        )
    try:
        if magic != MAGIC or not version.isdigit():
            raise ValueError("not a stored room")
        unpacker = zlib.decompressobj()
        text = unpacker.decompress(body, LARGEST_BYTES)
        if not unpacker.eof:
            raise ValueError("cut short")
        return _adapter().validate_json(text)
    except (ValueError, TypeError, EOFError, zlib.error) as error:
        raise Problem("The stored room is damaged. Recalibrate to make a new one.") from error
