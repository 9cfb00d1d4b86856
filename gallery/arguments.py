"""Arguments that several commands share."""

import math
from argparse import ArgumentTypeError

SOURCE = "kinect, openni, realsense, simulator[:SCENE], or the path of a recording"


def seconds(text: str) -> float:
    value = float(text)
    if not 0 < value < math.inf:
        raise ArgumentTypeError(f"{text} must be a number of seconds above 0")
    return value
