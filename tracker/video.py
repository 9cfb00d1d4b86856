"""The video of `track --video`: depth beside the plan, playing at the recording's own speed."""

import textwrap
from pathlib import Path

import cv2
import numpy as np
from cv2.typing import MatLike

from tracker.frames import Frame
from tracker.offline import Seen
from tracker.pictures import Pixel, depth_picture, plan_picture, write
from wiring.problem import Problem

DEPTH, SIDE = (640, 480), 480
CAPTION_S = 1.2
LONGEST_PAUSE_S = 2.0
# A video has one frame rate, which these first frames decide.
SAMPLE = 9


class Video:
    def __init__(self, path: Path, pixel: Pixel) -> None:
        cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
        self._path, self._pixel = path, pixel
        self._writer: cv2.VideoWriter | None = None
        self._waiting: list[tuple[float, MatLike]] = []
        self._gestures: dict[int, tuple[float, str]] = {}
        self._first: float | None = None
        self._fps, self._owed = 30.0, 0.0

    def _draw(self, seen: Seen, frame: Frame) -> MatLike:
        sight, t = seen.sight, frame.t
        self._first = t if self._first is None else self._first
        self._gestures = {id: old for id, old in self._gestures.items() if t - old[0] < CAPTION_S}
        self._gestures |= {id: (t, gesture.value) for id, gesture in sight.gestures}
        captions = {id: name for id, (_, name) in self._gestures.items()}
        depth = depth_picture(frame, sight, self._pixel, DEPTH, captions)
        plan = plan_picture(sight, SIDE)
        write(depth, f"frame {seen.number}   {t - self._first:.2f} s", (6, DEPTH[1] - 8))
        lines = [line for fault in sight.faults for line in textwrap.wrap(fault.sentence, 56)]
        if mount := sight.mount:
            lines.insert(0, f"camera {mount.height:.2f} m up, {mount.pitch:.0f} degrees down")
        for row, line in enumerate(lines):
            write(plan, line, (6, 18 + 20 * row))
        return cv2.hconcat([depth, plan])

    def add(self, seen: Seen, frame: Frame) -> None:
        self._waiting.append((frame.t, self._draw(seen, frame)))
        if self._writer or len(self._waiting) == SAMPLE:
            self._flush()

    def _flush(self) -> cv2.VideoWriter:
        """Write all but the last picture, as often as each takes to last until the next."""
        gaps = np.diff([t for t, _ in self._waiting]).clip(0, LONGEST_PAUSE_S)
        if not self._writer:
            self._fps = round(1 / np.median(gaps).clip(1 / 60, 1)) if gaps.size else self._fps
            codec, size = cv2.VideoWriter.fourcc(*"mp4v"), (DEPTH[0] + SIDE, SIDE)
            self._writer = cv2.VideoWriter(str(self._path.absolute()), codec, self._fps, size)
            if not self._writer.isOpened():
                raise Problem("OpenCV cannot write MPEG-4 video here. Leave out --video.")
        for gap in gaps:
            self._owed += gap * self._fps
            _, picture = self._waiting.pop(0)
            for _ in range(times := max(round(self._owed), 1)):
                self._writer.write(picture)
            self._owed = max(self._owed - times, -1)
        return self._writer

    def close(self) -> None:
        writer = self._flush()
        for _, picture in self._waiting:
            writer.write(picture)
        writer.release()
