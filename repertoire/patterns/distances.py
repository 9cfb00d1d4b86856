"""The paper's three distances between signals of unequal length (section 12.2.2.2).

Signals of like length are padded into one block, and blocks are compared whole.
"""

from collections.abc import Callable, Sequence
from functools import partial
from math import ceil, sqrt
from typing import NamedTuple

import numpy as np

from repertoire.errors import Refusal
from repertoire.progress import Progress
from repertoire.tune import Floats, Ints

MOST_PAIRS = 36_000_000
MOST_WARPING_CELLS = 1e12
# Past this many, warping takes every second, third... sample, to stay within seconds.
EXACT_WARPING_CELLS = 1e9
CELLS_AT_ONCE = 50_000  # Stays in the processor's cache.
# Warping counts in these steps, so that its sums are exact.
STEPS = 1024


class Block(NamedTuple):
    members: Ints
    lengths: Ints
    padded: Floats


def _padded(power: int, ones: Block, others: Block) -> Floats:
    """City block or Euclidean, with zeros after the shorter signal, over the shorter's length."""
    from scipy.spatial.distance import cdist  # Slow to load, and the default method needs none.

    width = min(ones.padded.shape[1], others.padded.shape[1])
    sums = cdist(ones.padded[:, :width], others.padded[:, :width], "minkowski", p=power) ** power
    sums += np.add.outer(*((np.abs(b.padded[:, width:]) ** power).sum(1) for b in (ones, others)))
    # Dividing outside the root would make short units the outliers, and spend the clusters on them.
    return np.asarray((sums / np.minimum.outer(ones.lengths, others.lengths)) ** (1 / power))


def _warped(ones: Block, others: Block) -> Floats:
    """Dynamic time warping: the cheapest path's cost over its length (the shortest, in a tie)."""
    if ones.padded.shape[1] > others.padded.shape[1]:
        return _warped(others, ones).T
    # One number holds a path's cost in its high digits and its length in the low ones.
    base = ones.padded.shape[1] + others.padded.shape[1]
    xs, ys = (np.rint(block.padded * STEPS).astype(np.int64) * base for block in (ones, others))
    ends = np.empty(len(xs) * len(ys), dtype=np.int64)
    together = max(CELLS_AT_ONCE // ys.shape[1], 1)
    for at in range(0, len(ends), together):
        pairs = np.arange(at, min(at + together, len(ends)))
        one, other = np.divmod(pairs, len(ys))
        x, y, heights, widths = xs[one], ys[other], ones.lengths[one], others.lengths[other]
        for row in range(heights.max()):
            costs = np.abs(y - x[:, row, None]) + 1
            along = np.cumsum(costs, axis=1)
            if row == 0:
                paths = along
            else:
                paths[:, 1:] = np.minimum(paths[:, 1:], paths[:, :-1])
                # Enter this row at the best cell so far, and walk along it from there.
                paths = np.minimum.accumulate(paths + costs - along, axis=1) + along
            done = np.flatnonzero(heights == row + 1)
            ends[pairs[done]] = paths[done, widths[done] - 1]
    cost, length = np.divmod(ends.reshape(len(xs), len(ys)), base)
    return np.asarray(cost / STEPS / length)


DISTANCES: dict[str, Callable[[Block, Block], Floats]] = {
    "cityblock": partial(_padded, 1),
    "euclidean": partial(_padded, 2),
    "dtw": _warped,
}


def between(
    ones: Sequence[Floats],
    others: Sequence[Floats],
    distance: str,
    progress: Progress | None = None,
) -> Floats:
    """A matrix of normalised distances. Giving the same list twice halves the work."""
    if len(ones) * len(others) > MOST_PAIRS:
        raise Refusal(
            f"Comparing {len(ones):,} passages with {len(others):,} is past the limit of "
            f"{MOST_PAIRS:,} pairs. Use a larger scale or less music."
        )
    cells = sum(map(len, ones)) * sum(map(len, others))
    if distance == "dtw" and cells > MOST_WARPING_CELLS:
        raise Refusal(
            f"Time warping would compare {cells:.1e} pairs of samples, and the limit is "
            f"{MOST_WARPING_CELLS:.0e}. Use the cityblock distance or less music."
        )
    matrix = np.empty((len(ones), len(others)))
    stride = ceil(sqrt(cells / EXACT_WARPING_CELLS)) if distance == "dtw" and cells else 1
    rows, columns = (_blocks([signal[::stride] for signal in side]) for side in (ones, others))
    for number, row in enumerate(rows):
        for column in columns[number if ones is others else 0 :]:
            found = DISTANCES[distance](row, column)
            matrix[np.ix_(row.members, column.members)] = found
            if ones is others:
                matrix[np.ix_(column.members, row.members)] = found.T
            if progress:
                progress(number + 1, len(rows))
    return matrix


def _blocks(signals: Sequence[Floats], most: int = 1000) -> list[Block]:
    lengths = np.array([len(signal) for signal in signals], dtype=np.int64)
    classes = np.ceil(2 * np.log2(lengths))
    blocks = []
    for each in np.unique(classes):
        alike = np.flatnonzero(classes == each)
        for members in np.split(alike, range(most, len(alike), most)):
            padded = np.zeros((len(members), lengths[members].max()))
            for row, member in zip(padded, members, strict=True):
                row[: lengths[member]] = signals[member]
            blocks.append(Block(members, lengths[members], padded))
    return blocks
