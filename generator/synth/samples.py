"""The sample format, and the curves and levels that tones and drums share."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

Samples = NDArray[np.float32]
Floats = NDArray[np.float64]

RATE = 48_000
BLOCK = 960  # 20 ms are mixed at a time
CHUNK = 16_384  # a note is computed a third of a second at a time, so its length costs no memory

# At velocity 80, before panning: the weighted RMS of a note's first chunk, and its highest peak.
LOUDNESS = 0.09
PEAK = 0.42


def audibility(hertz: Floats) -> Floats:
    """How much of a sine a listener gets from a small loudspeaker, relative to 1 kHz."""
    square = hertz**2
    return np.sqrt(square / (square + 150.0**2)) * (1 + 0.5 * square / (square + 2500.0**2))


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
