"""How to move a chain towards a point of the triangle. Works on one matrix or on a stack.

A move multiplies each chance by 2 to a small power, so chances stay positive and a chain keeps its
shape. Slopes are natural gradients: the least audible move that has a given effect.
"""

import numpy as np

from generator.chains.measures import Floats, spread, surprise

# Keeps Newton's step finite on the triangle's edges, where a measure is at its extreme.
DAMPING = 1e-6


def normalised(weights: Floats) -> Floats:
    rows: Floats = weights / weights.sum(-1, keepdims=True)
    return rows


def long_run(matrix: Floats) -> tuple[Floats, Floats]:
    """The stationary distribution and the fundamental matrix of chains with one closed part."""
    size = matrix.shape[-1]
    fundamental = np.linalg.inv(np.eye(size) + 1 / size - matrix).astype(float, copy=False)
    return np.maximum(fundamental.sum(-2) / size, 1e-12), fundamental


class Slopes:
    """A chain's place in the triangle, and the moves that raise its entropy and its redundancy."""

    def __init__(self, matrix: Floats) -> None:
        self.matrix = matrix
        self.stationary, self.fundamental = long_run(matrix)
        self.flow = self.stationary[..., None] * matrix
        surprises = surprise(matrix)
        self.entropy = (self.flow * surprises).sum((-2, -1))
        self.redundancy = spread(self.stationary) - self.entropy
        self.more_entropy = self.raising(surprises)
        self.more_redundancy = self.raising(surprise(self.stationary)[..., None, :] - surprises)

    def raising(self, reward: Floats, per_visit: Floats | None = None) -> Floats:
        """The move that raises the long-run mean of a reward for each transition."""
        if per_visit is None:
            per_visit = np.vecdot(self.matrix, reward)
        worth = reward + np.vecdot(self.fundamental, per_visit[..., None, :])[..., None, :]
        move: Floats = worth - np.vecdot(self.matrix, worth)[..., None]
        return move

    def effect(self, slope: Floats, move: Floats) -> Floats:
        """How far a move changes the measure that has this slope, to first order."""
        change: Floats = np.vecdot(self.flow * slope, move).sum(-1) * np.log(2)
        return change

    def newton(self, entropy_by: Floats, redundancy_by: Floats) -> Floats:
        """The smallest move that changes the two measures by these amounts."""
        h, r = self.more_entropy, self.more_redundancy
        hh, hr, rr = self.effect(h, h) + DAMPING, self.effect(h, r), self.effect(r, r) + DAMPING
        determinant = hh * rr - hr * hr
        along_h = (rr * entropy_by - hr * redundancy_by) / determinant
        along_r = (hh * redundancy_by - hr * entropy_by) / determinant
        return along_h[..., None, None] * h + along_r[..., None, None] * r

    def shortened(self, move: Floats, reach: float) -> Floats:
        """The move, cut short where first order is no longer a guide."""
        size = np.sqrt(self.effect(move, move))
        return move * (reach / np.maximum(size, reach))[..., None, None]

    def moved(self, move: Floats, reach: float) -> Floats:
        return normalised(self.matrix * np.exp2(self.shortened(move, reach).clip(-2, 2)))
