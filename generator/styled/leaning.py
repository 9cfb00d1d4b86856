"""A higher-order chain at a point of the triangle, leaning to a style. Knows nothing of pitches.

First the plain chain is bent towards the style's pairs of notes and brought back to its point.
Then longer contexts are fitted to the style under the constraint that the pairs stay as they are,
so the two measures, counted from pairs of notes, are still those of the point.
"""

import math
from collections.abc import Sequence

import numpy as np

from generator.chains import Chain, measure
from generator.chains.measures import TINY, Floats
from generator.chains.slopes import normalised
from generator.chains.solved import refined

FITTING_ROUNDS = 12
CLOSE_ENOUGH = 0.01
# The power on the style's chances, until it fades towards noise.
PAIRS, CONTEXTS = 2.5, 1.25
# How much of the plain chain's own shape is kept: all of it at the loops, and this far from them.
LEAST_SHAPE = 0.2
# Opens the moves that the plain chain never makes.
FLOOR = 0.05


def leeway(chain: Chain) -> float:
    """How far notes may be favoured: from 1 down to 0 at the noise corner, where none is."""
    return min(1.0, 2 * (1 - chain.entropy / math.log2(len(chain.matrix))))


def _fitted(liking: Floats, shorter: Floats) -> Floats:
    """The flow nearest to `liking` that sums to `shorter` over either end (Sinkhorn)."""
    shape, size = liking.shape, len(liking)
    tables = np.ascontiguousarray(liking.reshape(size, -1, size).swapaxes(0, 1))
    rows, columns = shorter.reshape(size, -1).T[..., None], shorter.reshape(-1, 1, size)
    down = rows
    for _ in range(FITTING_ROUNDS):
        across = columns / (down.mT @ tables + TINY)
        down = rows / (tables @ across.mT + TINY)
    return np.asarray((down * tables * across).swapaxes(0, 1).reshape(shape))


def lean(plain: Chain, habits: Sequence[Floats]) -> tuple[Chain, Floats]:
    """The chain of pairs, and the chance of each symbol by the last `len(habits)` symbols."""
    room = leeway(plain)
    chain = _bent(plain, habits[0] ** (PAIRS * room))
    flow, rows = chain.stationary[:, None] * chain.matrix, chain.matrix
    # Where there is no redundancy, earlier notes must tell nothing of the next.
    memory = min(1.0, plain.redundancy / (plain.entropy + TINY))
    for habit in habits[1:]:
        liking = habit ** (CONTEXTS * room * memory) * rows
        flow = _fitted(liking, flow)
        # A context that never comes up, as after a step across the floor, follows the shorter one.
        rows = normalised(flow + 1e-12 * rows)
    return chain, rows


def _bent(plain: Chain, liking: Floats) -> Chain:
    """Tries less and less freedom, and ends on the plain chain if none reaches the point."""
    loose = plain.entropy / (plain.entropy + plain.redundancy)
    use = plain.stationary + 1e-9
    for freedom in (min(1.0, 2 * loose), loose / 2):
        shape = (plain.matrix + FLOOR * freedom * use) ** (1 - freedom * (1 - LEAST_SHAPE))
        guess = normalised(_fitted(shape * liking**freedom, use))
        distance, matrix = refined(guess, plain.entropy, plain.redundancy)
        if distance < CLOSE_ENOUGH:
            return measure(matrix)
    return plain
