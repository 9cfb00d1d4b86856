"""Track files: a line of JSON for each frame."""

import json
import logging
import time
from contextlib import ExitStack, closing
from pathlib import Path
from typing import TextIO

from tracker.offline import Seen, follow, resume
from tracker.sources import Source
from tracker.sources.source import BadFrame, Reading
from tracker.video import Video
from wiring.problem import Problem

VERSION = 1
KEYS = {"id", "x", "y", "height", "speed", "crouching"}
PROGRESS_S = 10.0

log = logging.getLogger(__name__)


def _line(seen: Seen, reading: Reading, explain: bool, settings: object) -> str:
    sight = seen.sight
    always = {
        "frame": seen.number,
        "t": seen.t,
        "visitors": [visitor.model_dump(include=KEYS) for visitor in sight.visitors],
        "gestures": [{"id": id, "name": name} for id, name in sight.gestures],
        "ms": round(seen.ms, 3),
    }
    sometimes = {
        "version": VERSION if seen.number == 0 else None,
        "settings": settings if seen.number == 0 else None,
        "skipped": reading.cause if isinstance(reading, BadFrame) else None,
        "faults": [fault.code for fault in sight.faults],
        "explanations": sight.explanations if explain else None,
    }
    return json.dumps(always | {key: value for key, value in sometimes.items() if value}) + "\n"


def write_tracks(
    source: Source, out: TextIO, video_path: Path | None, explain: bool, duration: float
) -> None:
    """Ctrl-C ends a camera's track file, and abandons that of a recording."""
    tracker, told = resume(source.state), time.monotonic()
    frames, gestures, ids = 0, 0, set()
    with ExitStack() as opened:
        video = video_path and opened.enter_context(closing(Video(video_path, tracker.pixel)))
        followed = opened.enter_context(closing(follow(source, tracker, duration)))
        try:
            for seen, reading in followed:
                out.write(_line(seen, reading, explain, source.settings))
                if video and not isinstance(reading, BadFrame):
                    video.add(seen, reading)
                for reason in seen.sight.explanations if explain else ():
                    log.info("Frame %d, %.2f s: %s", seen.number, seen.t, reason)
                frames, gestures = frames + 1, gestures + len(seen.sight.gestures)
                ids |= {visitor.id for visitor in seen.sight.visitors}
                if time.monotonic() - told > PROGRESS_S:
                    told = time.monotonic()
                    log.info("%d frames so far.", frames)
        except KeyboardInterrupt:
            if not source.live:
                raise
        except Problem as problem:  # the camera has gone, but what it saw is kept
            log.warning("%s", problem)
    log.info("Frames: %d. Visitors: %d. Gestures: %d.", frames, len(ids), gestures)
