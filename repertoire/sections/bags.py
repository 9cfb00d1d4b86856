"""Sets of hashed n-grams, and how much two sets share. Knows nothing of music."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from repertoire.ranges import ranges
from repertoire.tune import Ints

# A key that joins more pairs than this share of all is cheaper in a matrix product.
CROWDED = 0.001


class Bags(NamedTuple):
    """Which owner has which key: each such pair once, in order of key."""

    keys: Ints
    owners: Ints
    size: int


def grams(values: Ints, owners: Ints, size: int, n: int, tags: Ints | None = None) -> Bags:
    """Every run of n values within an owner, told apart also by the tag of its first."""
    runs = max(len(values) - n + 1, 0)
    keys = np.ones(runs, dtype=np.int64) if tags is None else tags[:runs] + 1
    for offset in range(n):
        keys = (keys * 1_000_003 + values[offset : offset + runs]) * 0x2545F4914F6CDD1D
    whole = owners[:runs] == owners[n - 1 :]
    packed = np.sort((((keys >> 24) & (1 << 38) - 1) << 24 | owners[:runs])[whole])
    packed = packed[np.diff(packed, prepend=-1) > 0]
    return Bags(packed >> 24, packed & 0xFFFFFF, size)


def shared(a: Bags, b: Bags, weights: NDArray[np.floating]) -> NDArray[np.float32]:
    """For each owner in `a` and each in `b`, the summed weight of the keys that both have.

    `weights` goes with `a.keys`.
    """
    first = np.searchsorted(b.keys, a.keys)
    matches = np.searchsorted(b.keys, a.keys, side="right") - first
    holders = np.searchsorted(a.keys, a.keys, side="right") - np.searchsorted(a.keys, a.keys)
    crowded = holders * matches > max(CROWDED * a.size * b.size, 1000)
    matches[crowded] = 0
    partners = b.owners[ranges(first, matches)]
    cells = (a.owners * b.size).repeat(matches) + partners
    total = np.bincount(cells, weights.repeat(matches), a.size * b.size).astype(np.float32)
    total = total.reshape(a.size, b.size)
    if crowded.any():
        keys, column = np.unique(a.keys[crowded], return_inverse=True)
        left, right = (np.zeros((size, len(keys)), np.float32) for size in (a.size, b.size))
        left[a.owners[crowded], column] = weights[crowded]
        held = np.isin(b.keys, keys)
        right[b.owners[held], np.searchsorted(keys, b.keys[held])] = 1
        total += left @ right.T
    return total


def likeness(a: Bags, b: Bags) -> NDArray[np.float32]:
    """The cosines when every key counts the same."""
    return cosines(a, b, np.ones(len(a.keys)), np.ones(len(b.keys)))


def cosines(
    a: Bags, b: Bags, a_weights: NDArray[np.floating], b_weights: NDArray[np.floating]
) -> NDArray[np.float32]:
    rows, columns = (
        np.sqrt(np.bincount(bags.owners, weights, bags.size) + 1e-6).astype(np.float32)
        for bags, weights in ((a, a_weights), (b, b_weights))
    )
    return np.asarray(shared(a, b, a_weights) / rows[:, None] / columns)
