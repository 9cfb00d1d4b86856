"""A melody as a sampled signal: the paper's three representations and three segmentations.

Velarde, Meredith and Weyde (2016), sections 12.2.1 and 12.2.2.1. Scales here are in samples.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from repertoire.errors import Refusal
from repertoire.tune import Floats, Ints, Tune

MOST_SAMPLES = 1_000_000
# Quarter notes. An onset written with five decimals must not fall just after its sample.
ROUNDING = 1e-4


def origin(tune: Tune) -> float:
    """The whole quarter note at which a signal starts, so that constant segments keep to beats."""
    return float(np.floor(tune.onsets[0] + ROUNDING))


def pitch_signal(tune: Tune, rate: int) -> Floats:
    """`rate` samples to a quarter note. A pitch is held through a rest."""
    length = tune.end - origin(tune)
    if length * rate > MOST_SAMPLES:
        raise Refusal(
            f"{tune.source} lasts {length:,.0f} quarter notes, but the wavelet method takes up to "
            f"{MOST_SAMPLES // rate:,}. Split it, or check that its times are in quarter notes."
        )
    times = origin(tune) + np.arange(max(round(length * rate), 1)) / rate
    sounding = np.searchsorted(tune.onsets[1:], times + ROUNDING)
    return np.asarray(tune.pitches[sounding], dtype=np.float64)


def haar(signal: Floats, scale: int) -> Floats:
    """The Haar transform at one scale: the half before each sample, less the half from it on."""
    half = max(scale // 2, 1)
    # Sums of whole pitches are exact, so equal passages get equal coefficients and true zeros.
    sums = np.concatenate([[0], np.cumsum(np.pad(signal, half, "symmetric"))])
    before, middle, after = (sums[at : at + len(signal)] for at in (0, half, 2 * half))
    return np.asarray((2 * middle - before - after) / np.sqrt(2 * half))


def _zero_crossings(signal: Floats, scale: int) -> Ints:
    signs = np.sign(haar(signal, scale))
    return np.flatnonzero((signs[1:] != signs[:-1]) & (signs[:-1] != 0)) + 1


def _absolute_maxima(signal: Floats, scale: int) -> Ints:
    slopes = np.diff(np.abs(haar(signal, scale)))
    # A flat top counts once, where it begins.
    moves = np.flatnonzero(slopes)
    rising = slopes[moves] > 0
    return moves[:-1][rising[:-1] & ~rising[1:]] + 1


SEGMENTATIONS: dict[str, Callable[[Floats, int], Ints]] = {
    "constant": lambda signal, scale: np.arange(0, len(signal), scale),
    "zero-crossings": _zero_crossings,
    "maxima": _absolute_maxima,
}


class Representation(NamedTuple):
    filter: Callable[[Floats, int], Floats]
    normalise: Callable[[Floats], Floats]
    """Done to each segment or unit once it is cut out."""
    blur: float
    """Quarter notes over which the filter mixes a passage with whatever came before it."""


def _centred(piece: Floats) -> Floats:
    # From the first pitch, so that transpositions come out equal to the last bit.
    return np.asarray(piece - piece[0] - np.mean(piece - piece[0]))


REPRESENTATIONS = {
    "pitch": Representation(lambda signal, _: signal, _centred, 0),
    "wavelet": Representation(haar, np.asarray, 1),
    "absolute": Representation(lambda signal, scale: np.abs(haar(signal, scale)), np.asarray, 1),
}


def cut(signal: Floats, spans: Ints, representation: str, scale: int) -> tuple[list[Floats], Ints]:
    """The different shapes that the spans have, and the number of each span's shape."""
    whole, each, _ = REPRESENTATIONS[representation]
    filtered = whole(signal, scale)
    numbers: dict[bytes, int] = {}
    which = [
        numbers.setdefault(each(filtered[start:stop]).tobytes(), len(numbers))
        for start, stop in spans.tolist()
    ]
    return [np.frombuffer(shape) for shape in numbers], np.array(which, dtype=np.int64)
