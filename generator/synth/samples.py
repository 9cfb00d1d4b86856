"""The sample format, and the curves that tones and drums share."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

Samples = NDArray[np.float32]
Floats = NDArray[np.float64]

RATE = 48_000
BLOCK = 960  # 20 ms are mixed at a time
CHUNK = 16_384  # a note is computed a third of a second at a time, so its length costs no memory


@cache
def rise(seconds: float) -> Samples:
    """From 0 to 1 with no corner, since a corner is heard as a click."""
    x = np.linspace(0, 1, round(seconds * RATE), dtype=np.float32)
    return x * x * (3 - 2 * x)


@cache
def fall(seconds: float) -> Samples:
    """From 1 to 0, like a damped string, but ending at exactly nothing."""
    x = np.linspace(0, 1, round(seconds * RATE), dtype=np.float32)
    return np.square(np.square(1 - x)) * (1 + 4 * x)
