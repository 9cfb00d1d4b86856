"""Many ranges as one array, for work that would otherwise be a loop in Python."""

import numpy as np

from repertoire.tune import Ints


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """range(start, start + length) for each pair, end to end."""
    return (starts - (np.cumsum(lengths) - lengths)).repeat(lengths) + np.arange(lengths.sum())


def spread(counts: Ints) -> tuple[Ints, Ints]:
    """For rows of unequal length, each item's row and its position in that row."""
    return np.arange(len(counts)).repeat(counts), ranges(np.zeros_like(counts), counts)
