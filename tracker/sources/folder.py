"""Recording folders in the TUM RGB-D layout: depth.txt, 16-bit images and maybe camera.json."""

import bisect
import json
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from pydantic import AliasChoices, BaseModel, Field, ValidationError

from tracker.frames import Frame, Lens
from tracker.sources.source import BadFrame, Reading, Source
from wiring.problem import Problem

LARGEST_BYTES, LONGEST_LINE = 2**27, 1000
PROBES = 12
SLOWEST_S = 5.0
# Notepad adds the .txt, and Windows hides it.
CAMERA_FILES = ("camera.json", "Camera.json", "camera.json.txt")
LINE = re.compile(r"""["']?([-+]?\d*[.,]?\d+(?:[eE][-+]?\d+)?)["']?[\s,;]+["']?(.+?)["']?[\s,;]*""")
FURTHER_COLUMNS = re.compile(r"""(?i)(?<=\.png)["']?[\s,;]+[^/]*$""")

cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)


class CameraFile(BaseModel, allow_inf_nan=False):
    width: int = Field(ge=16, le=4096)
    height: int = Field(ge=16, le=4096)
    fx: float = Field(ge=1)
    fy: float = Field(ge=1)
    cx: float
    cy: float
    depth_unit_m: float = Field(ge=1e-5, le=0.1)
    mirrored: bool = Field(False, validation_alias=AliasChoices("mirrored", "mirror"))

    @property
    def in_pixels(self) -> bool:
        """Not so for a lens in millimetres, in shares of the image, or for another size of it."""
        centred = 1 < self.cx < self.width - 1 or 1 < self.cy < self.height - 1
        return centred and min(self.fx, self.fy) > self.width / 10

    @property
    def lens(self) -> Lens:
        cx = self.width - 1 - self.cx if self.mirrored else self.cx
        return Lens(self.width, self.height, self.fx, self.fy, cx, self.cy, self.depth_unit_m)


TUM = CameraFile(width=640, height=480, fx=525, fy=525, cx=319.5, cy=239.5, depth_unit_m=1 / 5000)


@dataclass(frozen=True)
class Row:
    line: int
    t: float
    image: str


def _text(path: Path) -> str:
    if path.stat().st_size > LARGEST_BYTES:
        raise Problem(f"{path} is over 128 MB, which is too large for a recording folder.")
    return path.read_text(encoding="utf-8-sig", errors="replace")


def _named(pairs: list[tuple[str, object]]) -> dict[str, object]:
    return {name.strip().casefold(): value for name, value in pairs if value is not None}


def _camera(folder: Path) -> CameraFile:
    if not (path := next(filter(Path.exists, map(folder.joinpath, CAMERA_FILES)), None)):
        return TUM
    try:
        camera = CameraFile.model_validate(json.loads(_text(path), object_pairs_hook=_named))
    except ValidationError as errors:
        error = errors.errors()[0]
        cause = ": ".join([*map(str, error["loc"]), error["msg"].lower()])
    except (ValueError, RecursionError) as error:
        cause = f"not JSON in UTF-8 ({error})"
    else:
        if camera.in_pixels:
            return camera
        size = f"{camera.width}x{camera.height}"
        raise Problem(f"{path}: fx, fy, cx and cy must be in pixels of the {size} image.")
    raise Problem(f"{path}: {cause}. It needs {', '.join(CameraFile.model_fields)}.")


def _rows(path: Path) -> Iterator[Row]:
    for number, line in enumerate(_text(path).split("\n"), 1):
        line = re.sub(r"(^|\s)#.*", "", line[:LONGEST_LINE]).strip()
        if (match := LINE.fullmatch(line)) and {".", "/", "\\"} & set(match[2]):
            image = FURTHER_COLUMNS.sub("", match[2].replace("\\", "/"))
            yield Row(number, float(match[1].replace(",", ".")), image)
        # Anything else that looks like half a frame keeps its place; the rest are headings.
        elif re.search(r"^[\d.]+$|\.png", line, re.IGNORECASE):
            yield Row(number, math.nan, "")


def in_order(times: list[float]) -> set[int]:
    """The most places whose times rise, so that one wild time costs one frame and not the rest."""
    ends: list[int] = []
    before: dict[int, int | None] = {}
    for place, t in enumerate(times):
        length = bisect.bisect_left(ends, t, key=times.__getitem__)
        if math.isfinite(t) and not (length < len(ends) and times[ends[length]] == t):
            before[place] = ends[length - 1] if length else None
            ends[length : length + 1] = [place]
    kept, last = set(), ends[-1] if ends else None
    while last is not None:
        kept.add(last)
        last = before[last]
    return kept


class Folder(Source):
    def __init__(self, path: Path) -> None:
        self._list = path / "depth.txt"
        if not self._list.is_file():
            raise Problem(f"{path} is not a recording: it has no depth.txt.")
        self._camera = _camera(path)
        self._rows = list(_rows(self._list))
        self._ordered = in_order([row.t for row in self._rows])
        usable = [self._rows[place] for place in sorted(self._ordered)]
        if not usable:
            raise Problem(
                f"{self._list} lists no frames. It needs lines like 0.033 depth/1.png, in UTF-8."
            )
        if len(usable) > 2 and np.median(np.diff([row.t for row in usable])) > SLOWEST_S:
            raise Problem(
                f"{self._list} has frames over {SLOWEST_S:g} seconds apart. "
                "Its times must be in seconds, not milliseconds or nanoseconds."
            )
        self._first = usable[0].t
        causes = []
        for row in usable[:: max(len(usable) // PROBES, 1)]:
            if not isinstance(reading := self._load(row), BadFrame):
                return
            causes.append(reading.cause)
        raise Problem(f"{causes[0]}. No other frame that was tried can be read either.")

    def read(self, start: float) -> Iterator[Reading]:
        t = self._first
        for place, row in enumerate(self._rows):
            t = row.t if place in self._ordered else t
            if t - self._first < start:
                continue
            if place in self._ordered:
                yield self._load(row)
            else:
                cause = (
                    f"the time {row.t} is out of order" if row.image else "not seconds and a file"
                )
                yield BadFrame(t, f"{self._list}, line {row.line}: {cause}")

    def _load(self, row: Row) -> Reading:
        path, lens = self._list.parent / row.image, self._camera.lens
        try:
            image = cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_UNCHANGED)
        except FileNotFoundError:
            return BadFrame(row.t, f"{path} is missing")
        except OSError as error:
            return BadFrame(row.t, f"{path} cannot be read: {error.strerror}")
        except (cv2.error, ValueError):
            image = None
        if image is None:
            return BadFrame(row.t, f"{path} is truncated, damaged or not an image")
        if image.dtype != np.uint16 or image.ndim != 2:
            kind = f"{8 * image.itemsize}-bit {'greyscale' if image.ndim == 2 else 'colour'}"
            return BadFrame(row.t, f"{path} is {kind}, but depth must be 16-bit greyscale")
        if image.shape != (lens.height, lens.width):
            told = "a folder with no camera.json is" if self._camera is TUM else "camera.json says"
            size = f"{image.shape[1]}x{image.shape[0]}"
            return BadFrame(row.t, f"{path} is {size}, but {told} {lens.width}x{lens.height}")
        depth = cv2.flip(image, 1) if self._camera.mirrored else image
        return Frame(row.t, np.asarray(depth, np.uint16), lens)
