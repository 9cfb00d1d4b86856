"""A higher-order chain at a point of the triangle, leaning to a style. Knows nothing of pitches.

First the plain chain's symbols are given the notes that suit their moves. It is then bent towards
the style's pairs of notes, and brought back to its point.
Then longer contexts are fitted to the style under the constraint that the pairs stay as they are,
so the two measures, counted from pairs of notes, are still those of the point.
"""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from generator.chains import Chain, measure
from generator.chains.measures import TINY, Floats, surprise
from generator.chains.slopes import long_run, normalised
from generator.chains.solved import refined
from generator.mapping import swappings

# Scales the bits a note that a swap of symbols must save: twice this at the centre of 8 symbols.
WORTH = 0.01
FITTING_ROUNDS = 12
CLOSE_ENOUGH = 0.01
# The power on the style's chances, until it fades towards noise.
PAIRS, CONTEXTS = 2.0, 2.0
# How much of the plain chain's own shape is kept: all of it at the loops, and this far from them.
LEAST_SHAPE = 0.2
# Opens the moves that the plain chain never makes.
FLOOR = 0.05
FREEDOMS = np.array([1, 0.7, 0.45, 0.2])
# In notes. A chain that dwells on one group of notes, then on another, has redundancy that nobody
# can hear as a pattern.
DWELLING = 4.0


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


def lean(plain: Chain, habits: Sequence[Floats], rest: bool) -> tuple[Chain, Floats]:
    """The chain of pairs, and the chance of each symbol by the last `len(habits)` symbols."""
    room = leeway(plain)
    chain = _bent(_recast(plain, habits[0], rest), habits[0] ** (PAIRS * room))
    flow, rows = chain.stationary[:, None] * chain.matrix, chain.matrix
    # Where there is no redundancy, earlier notes must tell nothing of the next.
    memory = min(1.0, plain.redundancy / (plain.entropy + TINY))
    for habit in habits[1:]:
        liking = habit ** (CONTEXTS * room * memory) * rows
        flow = _fitted(liking, flow)
        # A context that never comes up, as after a step across the floor, follows the shorter one.
        rows = normalised(flow + 1e-12 * rows)
    return chain, rows


def _recast(plain: Chain, habit: Floats, rest: bool) -> Chain:
    """Swaps symbols while that saves enough. Near the loops none does, so the motif stays."""
    size, flow = len(habit), plain.stationary[:, None] * plain.matrix
    order, swaps, bits = np.arange(size), swappings(size, range(size - rest)), surprise(habit)
    enough = WORTH * (1 + plain.redundancy) / plain.entropy**2
    for _ in range(size):
        tried = order[swaps]
        # Rounded, so that ties fall the same way on every machine.
        costs = (bits[tried[:, :, None], tried[:, None, :]] * flow).sum(axis=(1, 2)).round(6)
        if costs[0] - costs.min() <= enough:
            break
        order = tried[costs.argmin()]
    back = order.argsort()
    return replace(plain, matrix=plain.matrix[back][:, back], stationary=plain.stationary[back])


def _dwelling(matrix: Floats) -> float:
    """Kemeny's constant, less that of noise: how many more notes it takes to get about."""
    return float(np.trace(long_run(matrix)[1])) - len(matrix)


def _bent(plain: Chain, liking: Floats) -> Chain:
    """Tries less and less freedom, and ends on the plain chain if none does well at the point."""
    loose = plain.entropy / (plain.entropy + plain.redundancy)
    use = plain.stationary + 1e-9
    slowest = max(_dwelling(plain.matrix), 0) + DWELLING
    for freedom in min(1.0, 2 * loose) * FREEDOMS:
        shape = (plain.matrix + FLOOR * freedom * use) ** (1 - freedom * (1 - LEAST_SHAPE))
        guess = normalised(_fitted(shape * liking**freedom, use))
        distance, matrix = refined(guess, plain.entropy, plain.redundancy)
        if distance < CLOSE_ENOUGH and _dwelling(matrix) < slowest:
            return measure(matrix)
    return plain
