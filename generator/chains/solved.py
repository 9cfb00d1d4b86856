"""The chain for a point of the triangle: a guess from the table and a few Newton steps.

Keeps no memory of earlier calls, so the same point always gives the same chain.
"""

import math

import numpy as np

from generator.chains.measures import Chain, Floats, measure
from generator.chains.slopes import Slopes
from generator.chains.table import LOOPS_BELOW, guesses

SYMBOLS = range(2, 17)

EXACT = 1e-4
CLOSE_ENOUGH = 2e-3
NEWTON_STEPS = 8


def nearest_point(entropy: float, redundancy: float, symbols: int) -> tuple[float, float]:
    """The point itself, or the nearest one in the triangle."""
    if symbols not in SYMBOLS:
        raise ValueError(f"A chain has {SYMBOLS[0]} to {SYMBOLS[-1]} symbols, not {symbols}.")
    if not math.isfinite(entropy + redundancy):
        raise ValueError(f"Entropy {entropy} and redundancy {redundancy} must both be finite.")
    side = math.log2(symbols)
    entropy -= max(0.0, entropy + redundancy - side) / 2
    entropy = min(max(entropy, 0.0), side)
    return entropy, min(max(redundancy, 0.0), side - entropy)


def loop(redundancy: float, symbols: int) -> Floats:
    """The loop 0, 1, ... k - 1 whose redundancy, log2 k, is nearest. Other symbols lead to 0."""
    length = min(range(1, symbols + 1), key=lambda k: abs(math.log2(k) - redundancy))
    following = np.arange(1, symbols + 1)
    return np.eye(symbols)[np.where(following < length, following, 0)]


def refined(matrix: Floats, entropy: float, redundancy: float) -> tuple[float, Floats]:
    """The best matrix on Newton's way to a point, after its distance from the point."""
    best = math.inf, matrix
    for _ in range(NEWTON_STEPS):
        slopes = Slopes(matrix)
        missing = entropy - slopes.entropy, redundancy - slopes.redundancy
        distance = math.hypot(*missing)
        if distance < best[0]:
            best = distance, matrix
        if distance < EXACT:
            break
        matrix = slopes.moved(slopes.newton(*missing), reach=0.3)
    return best


def chain_at(entropy: float, redundancy: float, pir: float = 1.0, symbols: int = 8) -> Chain:
    """The chain with this entropy rate and redundancy, in bits, or the nearest that exists.

    `pir` runs from 0, for a low predictive information rate, to 1, for the highest.
    """
    entropy, redundancy = nearest_point(entropy, redundancy, symbols)
    if not 0 <= pir <= 1:
        raise ValueError(f"pir must be between 0 and 1, not {pir}.")
    if entropy < LOOPS_BELOW - 1e-9:
        return measure(loop(redundancy, symbols))
    tries = []
    for guess in guesses(max(entropy, LOOPS_BELOW), redundancy, pir, symbols):
        tries.append(refined(guess, entropy, redundancy))
        if tries[-1][0] < CLOSE_ENOUGH:
            break
    return measure(min(tries, key=lambda attempt: attempt[0])[1])
