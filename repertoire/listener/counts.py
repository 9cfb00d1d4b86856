"""What has followed each context: in a corpus, or so far in one tune. Knows nothing of music."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from repertoire.listener.viewpoints import mix
from repertoire.ranges import ranges
from repertoire.tune import Ints

Rows = NDArray[np.float32]

# A key is 40 bits of context, 5 of symbol and 18 of tune.
SYMBOL_BITS, TUNE_BITS = 5, 18
# Counts are whole numbers of this part of one, so that taking some away leaves exactly nothing.
PARTS = 16


def _short(contexts: Ints) -> Ints:
    return (contexts & (1 << 40) - 1) << SYMBOL_BITS


class Counts(NamedTuple):
    keys: Ints
    weights: NDArray[np.int32]

    @classmethod
    def of(cls, contexts: Ints, symbols: Ints, tunes: Ints) -> "Counts":
        """A tune that does something n times adds the root of n: one tune is not yet a style."""
        packed = np.sort((_short(contexts) | symbols) << TUNE_BITS | tunes)
        starts = np.flatnonzero(np.diff(packed, prepend=-1))
        weights = (PARTS * np.sqrt(np.diff(starts, append=len(packed)))).astype(np.int32)
        keys = packed[starts] >> TUNE_BITS
        starts = np.flatnonzero(np.diff(keys, prepend=-1))
        return cls(keys[starts], np.add.reduceat(weights, starts))

    def after(self, contexts: Ints, size: int) -> Rows:
        """A row for each context, and a column for each symbol."""
        wanted, places = np.unique(_short(contexts), return_inverse=True)
        first = np.searchsorted(self.keys, wanted)
        many = np.searchsorted(self.keys, wanted + size) - first
        found = ranges(first, many)
        rows = np.zeros((len(wanted), size), dtype=np.float32)
        symbols = self.keys[found] & (1 << SYMBOL_BITS) - 1
        rows[np.arange(len(wanted)).repeat(many), symbols] = self.weights[found] / PARTS
        return rows[places]


def so_far(contexts: Ints, symbols: Ints, tunes: Ints, size: int) -> Rows:
    """For each note, what followed its context earlier in its tune."""
    keys = mix(contexts, tunes)
    order = np.argsort(keys, kind="stable")
    places = np.arange(len(order))
    starts = np.maximum.accumulate(np.where(keys[order] != np.roll(keys[order], 1), places, 0))
    sums = np.zeros((len(order) + 1, size), dtype=np.float32)
    sums[places + 1, symbols[order]] = 1
    np.cumsum(sums, axis=0, out=sums)
    rows = np.empty((len(order), size), dtype=np.float32)
    rows[order] = sums[:-1] - sums[starts]
    return rows


def smooth(orders: Iterable[Rows], escape: float) -> list[Rows]:
    """A distribution for each order, interpolated with the one below (Witten and Bell 1991)."""
    found: list[Rows] = []
    for counts in orders:
        ones = np.ones(counts.shape[1], dtype=np.float32)
        novelty = (escape * (np.sign(counts) @ ones) + 1e-3)[:, None]
        shorter = found[-1] if found else ones / len(ones)
        found.append((counts + novelty * shorter) / ((counts @ ones)[:, None] + novelty))
    return found
