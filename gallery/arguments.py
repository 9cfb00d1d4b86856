"""Arguments that several commands share."""

import math
from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction
from pathlib import Path

from tracker.sources import is_recording
from wiring.files import check_writable
from wiring.problem import Problem

SOURCE = "kinect, openni, realsense, simulator[:SCENE], or the path of a recording"
# The arguments of add_camera, which are settings under [camera].
CAMERA = ("source", "speed", "loop", "start")


def seconds(text: str) -> float:
    value = float(text)
    if not 0 < value < math.inf:
        raise ArgumentTypeError(f"{text} must be a number of seconds above 0")
    return value


def check_outputs(*given: Path | None) -> None:
    """`play --midi-log room.mcap` is an easy slip, and must cost no recording."""
    paths = [path for path in given if path]
    if len({path.resolve() for path in paths}) < len(paths):
        raise Problem("Each output needs a file of its own.")
    for path in paths:
        if is_recording(path):
            raise Problem(f"That would replace the recording {path}. Choose another name.")
        check_writable(path)


def add_camera(parser: ArgumentParser, default: str) -> None:
    add = parser.add_argument
    about = f"{SOURCE}; none for the screen alone (default: {default})"
    add("source", nargs="?", metavar="SOURCE", help=about)
    add("--speed", type=float, metavar="X", help="replay a recording this many times faster")
    add("--loop", action=BooleanOptionalAction, help="replay a recording again when it ends")
    add("--start", type=float, metavar="S", help="begin this many seconds into a recording")
