"""Many ranges as one array, for work that would otherwise be a loop in Python."""

import numpy as np

from repertoire.tune import Ints


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """range(start, start + length) for each pair, end to end."""
    return (starts - (np.cumsum(lengths) - lengths)).repeat(lengths) + np.arange(lengths.sum())
