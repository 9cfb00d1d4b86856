"""The shipped table of solved chains: where its nodes lie, how it is stored, and looking one up.

A node holds a flow: how often each pair of symbols follows one another. Unlike matrices, flows can
be blended without upsetting how much each symbol is used.
"""

import math
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray

from generator.chains.measures import Floats
from generator.chains.slopes import normalised

Packed = NDArray[np.uint8]

VERSION = 1
FILE = files("generator.chains") / "table.npz"

LOOPS_BELOW = 0.05
PIR_LAYERS = (0.0, 0.25, 0.5, 0.75, 1.0)
STEPS = 24

# Nodes whose flows differ by this much (total variation) play different tunes, and never blend.
SEAM = 0.4
SPARE_NODES = 10
RARE = 2e-3


@cache
def grid(symbols: int) -> tuple[list[float], list[int]]:
    """Each row's entropy, and the number of its first node. Its nodes are evenly spaced."""
    side = math.log2(symbols)
    step = side / STEPS
    rows = [LOOPS_BELOW]
    # Chains change fastest near the loops, so nodes start close together.
    while (entropy := rows[-1] + min(step, 0.7 * rows[-1])) < side - step / 2:
        rows.append(entropy)
    rows.append(side)
    starts = [0]
    for entropy in rows:
        starts.append(starts[-1] + 1 + math.ceil((side - entropy) / min(step, 0.6 * entropy)))
    return rows, starts


@cache
def points(symbols: int) -> tuple[Floats, Floats]:
    """Each node's entropy and redundancy."""
    rows, starts = grid(symbols)
    entropy = np.repeat(rows, np.diff(starts))
    along = np.concatenate([np.linspace(0, 1, count) for count in np.diff(starts)])
    return entropy, along * (rows[-1] - entropy)


def packed(flows: Floats) -> Packed:
    """A byte for each flow. The fourth root keeps the rare transitions that join two loops."""
    return np.where(flows < 1e-5, 0, np.rint(255 * flows**0.25)).astype(np.uint8)


UNPACKED = (np.arange(256) / 255) ** 4


@cache
def stored(symbols: int) -> Packed:
    """Packed flows by PIR layer, node, symbol and next symbol."""
    with FILE.open("rb") as file, np.load(file) as table:
        if table["version"] != VERSION:
            raise ValueError(f"{FILE} belongs to another version. Install melody-triangle again.")
        flows: Packed = table[str(symbols)]
    return flows


def between(marks: Sequence[float], value: float) -> list[tuple[int, float]]:
    """The two marks around a value, each with its weight."""
    if len(marks) == 1:
        return [(0, 1.0)]
    upper = min(bisect_right(marks, value), len(marks) - 1)
    share = min(1.0, (value - marks[upper - 1]) / (marks[upper] - marks[upper - 1]))
    return [(upper - 1, 1 - share), (upper, share)]


def as_matrix(flow: Floats) -> Floats:
    use = flow.sum(0)
    # A trace of every transition keeps the chain in one piece, and gives Newton's steps a grip.
    flow = flow + 1e-6 * use * (use + 0.1)[:, None]
    # A voice keeps its symbol when its chain changes, so rare symbols must lead into the melody.
    flow[:, 0] += (RARE - use).clip(0)
    return normalised(flow)


def guesses(entropy: float, redundancy: float, pir: float, symbols: int) -> Iterator[Floats]:
    """Matrices close to a point: a blend of the nodes around it, then the nearest one by one."""
    rows, starts = grid(symbols)
    along = redundancy / max(rows[-1] - entropy, 1e-12)
    around = []
    for row, row_weight in between(rows, entropy):
        count = starts[row + 1] - starts[row]
        for column, weight in between(range(count), along * (count - 1)):
            for layer, layer_weight in between(PIR_LAYERS, pir):
                around.append((row_weight * weight * layer_weight, layer, starts[row] + column))
    weights, layers, nodes = map(np.array, zip(*sorted(around, reverse=True), strict=True))
    flows = UNPACKED[stored(symbols)[layers, nodes]]
    weights *= (2 - np.abs(flows - flows[0]).sum((1, 2)) / SEAM).clip(0, 1)
    yield as_matrix((flows * normalised(weights)[:, None, None]).sum(0))
    # Between two loops lie pockets that only slow chains reach, and a blend may be the wrong kind.
    entropies, redundancies = points(symbols)
    for node in np.hypot(entropies - entropy, redundancies - redundancy).argsort()[:SPARE_NODES]:
        yield as_matrix(UNPACKED[stored(symbols)[layers[0], node]])
