"""Arguments that several commands share."""

import math
from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction

SOURCE = "kinect, openni, realsense, simulator[:SCENE], or the path of a recording"
# The arguments of add_camera, which are settings under [camera].
CAMERA = ("source", "speed", "loop", "start")


def seconds(text: str) -> float:
    value = float(text)
    if not 0 < value < math.inf:
        raise ArgumentTypeError(f"{text} must be a number of seconds above 0")
    return value


def add_camera(parser: ArgumentParser, default: str) -> None:
    add = parser.add_argument
    about = f"{SOURCE}; none for the screen alone (default: {default})"
    add("source", nargs="?", metavar="SOURCE", help=about)
    add("--speed", type=float, metavar="X", help="replay a recording this many times faster")
    add("--loop", action=BooleanOptionalAction, help="replay a recording again when it ends")
    add("--start", type=float, metavar="S", help="begin this many seconds into a recording")
