"""The layout of a style file, and its limits. Knows nothing of what the contents mean.

A line with the version, then one zlib stream: a line of JSON, and little-endian arrays end to end.
"""

import json
import math
import re
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from repertoire.errors import Refusal

VERSION = 1
FIRST_LINE = re.compile(rb"melody-triangle style (\d{1,9})\n")
MOST_BYTES, MOST_JSON = 24 << 20, 2 << 20


class Column(NamedTuple):
    dtype: str
    low: float
    high: float


def require(holds: object, what: str) -> None:
    if not holds:
        raise ValueError(what)


def pack(
    header: dict[str, Any], arrays: Mapping[str, np.ndarray], columns: Mapping[str, Column]
) -> bytes:
    shapes = {name: arrays[name].shape for name in columns}
    parts = [json.dumps(header | {"shapes": shapes}).encode() + b"\n"]
    parts += [arrays[name].astype(column.dtype).tobytes() for name, column in columns.items()]
    return b"melody-triangle style %d\n" % VERSION + zlib.compress(b"".join(parts))


def unpack(
    path: Path, columns: Mapping[str, Column]
) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    """Each array is within its bounds. Damage raises zlib.error or a built-in exception."""
    with path.open("rb") as file:
        if not (first := FIRST_LINE.fullmatch(file.readline(64))):
            raise Refusal(f"{path} is not a style. Make one with: melody-triangle learn")
        if int(first[1]) > VERSION:
            raise Refusal(
                f"{path} is a style of version {int(first[1])}, but this program reads up to "
                f"{VERSION}. Upgrade Melody Triangle, or learn the style again."
            )
        stream = zlib.decompressobj()
        content = stream.decompress(file.read(MOST_BYTES), MOST_BYTES)
    require(stream.eof, f"it is cut short, or holds more than {MOST_BYTES >> 20} MB")
    start = content.find(b"\n", 0, MOST_JSON) + 1
    require(start, "its header is too long")
    header = json.loads(content[:start])
    arrays = {}
    for name, (dtype, low, high) in columns.items():
        shape = header["shapes"][name]
        whole = len(shape) <= 2 and all(type(side) is int and side > 0 for side in shape)
        require(whole, f"the shape of {name} is wrong")
        array = np.frombuffer(content, dtype, math.prod(shape), start).reshape(shape)
        require(((low <= array) & (array <= high)).all(), f"{name} is out of range")
        arrays[name] = array.astype(np.int64 if array.dtype.kind == "u" else array.dtype)
        start += array.nbytes
    return header, arrays


def is_style(path: Path) -> bool:
    """Whether it begins like one, of any version."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return bool(FIRST_LINE.fullmatch(file.readline(64)))
