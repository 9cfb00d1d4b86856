"""The three measures of a Markov chain, in bits (Ekeus, Abdallah, Plumbley, McOwan 2012).

Knows nothing of where chains come from.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]

# Stands in for 0 under a logarithm, where it is always multiplied by 0.
TINY = 1e-30


@dataclass(frozen=True, eq=False)
class Chain:
    """`matrix[i, j]` is the chance that symbol j follows symbol i. The arrays are read-only."""

    matrix: Floats
    stationary: Floats
    entropy: float
    redundancy: float
    pir: float


def surprise(chances: Floats) -> Floats:
    return -np.log2(chances + TINY)


def spread(chances: Floats) -> Floats:
    """The entropy of each distribution along the last axis."""
    bits: Floats = (chances * surprise(chances)).sum(-1)
    return bits


def rates(matrix: Floats, stationary: Floats) -> tuple[Floats, Floats, Floats]:
    """Entropy rate, redundancy and predictive information rate, of one chain or a stack."""
    entropy = (stationary * spread(matrix)).sum(-1)
    # With the chain's own weights: the square of a periodic chain has no unique ones.
    two_steps = (stationary * spread(matrix @ matrix)).sum(-1)
    return entropy, spread(stationary) - entropy, two_steps - entropy


def measure(matrix: ArrayLike) -> Chain:
    """Measure any transition matrix. If it has several closed parts, each gets some weight."""
    rows = np.array(matrix, dtype=float)
    if rows.ndim != 2 or rows.shape[0] != rows.shape[1] or not rows.size:
        raise ValueError(f"A transition matrix must be square, but its shape is {rows.shape}.")
    if not (rows.min() >= 0 and np.abs(rows.sum(1) - 1).max() < 1e-6):
        raise ValueError("Each row of a transition matrix must hold chances that sum to 1.")
    size = len(rows)
    balance = np.vstack([rows.T - np.eye(size), np.ones(size)])
    stationary = np.linalg.lstsq(balance, np.eye(size + 1)[size])[0].astype(float)
    stationary[stationary < 1e-13] = 0
    stationary /= stationary.sum()
    rows.flags.writeable = stationary.flags.writeable = False
    # Rounding would otherwise show a loop's entropy as -1e-16.
    entropy, redundancy, pir = (max(0.0, round(float(x), 13)) for x in rates(rows, stationary))
    return Chain(rows, stationary, entropy, redundancy, pir)
