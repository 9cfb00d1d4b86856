"""Tests of whether counts could be chance. Knows nothing of chords."""

from collections.abc import Sequence
from functools import lru_cache
from math import comb

import numpy as np


@lru_cache(maxsize=100_000)
def fisher(mine: int, theirs: int, my_total: int, their_total: int) -> float:
    """The chance that at least `mine` of the hits fall in my group."""
    hits, total = mine + theirs, my_total + their_total
    ways = term = comb(hits, mine) * comb(total - hits, my_total - mine)
    for k in range(mine, min(hits, my_total)):
        term = term * (hits - k) * (my_total - k) // ((k + 1) * (their_total - hits + k + 1))
        ways += term
    return ways / comb(total, my_total)


def two_by_two(mine: int, theirs: int, my_total: int, their_total: int) -> float:
    """Pearson's chi-squared for the same table."""
    hits, total = mine + theirs, my_total + their_total
    spread = my_total * their_total * hits * (total - hits)
    return total * (mine * their_total - theirs * my_total) ** 2 / spread if spread else 0.0


def fit(observed: Sequence[int], reference: Sequence[int]) -> tuple[float, float]:
    """Chi-squared and p for counts against the proportions of `reference`."""
    # Here, so that reading a chart does not wait for SciPy.
    from scipy.special import chdtrc

    expected = np.array(reference) * sum(observed) / sum(reference)
    statistic = float(((np.array(observed) - expected) ** 2 / expected).sum())
    return statistic, float(chdtrc(len(reference) - 1, statistic)) if reference[1:] else 1.0
