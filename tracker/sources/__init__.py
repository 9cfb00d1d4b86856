"""Where frames come from. Importing this is quick: a source's libraries load when it is opened.

with open_source("kinect") as source:
    for frame in source: ...
"""

import os
from pathlib import Path

from tracker.sources.source import Source
from tracker.sources.usb import plugged_in
from wiring.problem import Problem

__all__ = ["CAMERAS", "Source", "camera_in", "is_recording", "open_source", "path_in", "plugged_in"]

# Each is a module here with `frames(device)`, which only ever runs in a child process.
CAMERAS = ("kinect", "openni", "realsense")
NAMES = f"{', '.join(CAMERAS)}, simulator[:SCENE], or the path of a recording"
ONI, MCAP = b"NI10", b"\x89MCAP"


def camera_in(name: str) -> str | None:
    kind = name.partition(":")[0].strip().casefold()
    return kind if kind in CAMERAS else None


def path_in(name: str) -> Path:
    return Path(os.path.expanduser(name))  # noqa: PTH111, as this one never raises


def _start_of(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(len(MCAP))


def is_recording(path: Path) -> bool:
    """Or a file without which a recording's folder is useless."""
    try:
        return path.is_file() and (
            path.name in ("depth.txt", "camera.json") or _start_of(path).startswith((ONI, MCAP))
        )
    except OSError:
        return False


def _open_path(path: Path) -> Source:
    if path.is_dir() or (path.name == "depth.txt" and path.exists()):
        from tracker.sources.folder import Folder

        return Folder(path if path.is_dir() else path.parent)
    if not path.is_file():
        raise Problem(f"There is no recording at {path}. A source is {NAMES}.")
    start = _start_of(path)
    if start.startswith(ONI):
        from tracker.sources.native import OniFile

        return OniFile(path)
    if start == MCAP:
        from tracker.recording.reader import RecordingFile

        return RecordingFile(path)
    raise Problem(
        f"{path} is {'not a recording' if start else 'empty'}. "
        "Give a folder with a depth.txt, an .oni file, or a file made by: melody-triangle record"
    )


def open_source(name: str) -> Source:
    """A name or a file that cannot be a source raises Problem here, and not while iterating."""
    kind, _, detail = name.partition(":")
    if camera := camera_in(name):
        from tracker.sources.native import Camera

        return Camera(camera, detail)
    if kind.strip().casefold() == "simulator":
        from tracker.sources.simulated import Simulated

        return Simulated(detail.strip().casefold())
    if not name:
        raise Problem(f"No source was given. A source is {NAMES}.")
    try:
        return _open_path(path_in(name))
    except OSError as error:
        raise Problem(f"Cannot read {error.filename or name}: {error.strerror}.") from None
