"""A product of experts, each with a power. Opinions are logs, by expert, choice and case."""

import numpy as np

from repertoire.listener.counts import Rows
from repertoire.tune import Floats, Ints

# Draws the powers towards an even share, which matters only when there are few cases.
PRIOR = 10.0
STEPS, SETTLED = 20, 1e-4
# The curvature only steers the search, so some of the cases are enough for it.
CURVED_CASES = 2_000


def chances(opinions: Rows, powers: Floats) -> Floats:
    """Indexed by choice and case. None is 0."""
    logs = np.tensordot(powers.astype(np.float32), opinions, 1)
    odds = np.exp(np.maximum(logs - logs.max(axis=0), -40), dtype=np.float64)
    return np.asarray(odds / odds.sum(axis=0))


def fit(opinions: Rows, truths: Ints) -> Floats:
    """The likeliest powers, by Newton's method. The problem is convex."""
    experts, _, count = opinions.shape
    cases, stride = np.arange(count), -(-count // CURVED_CASES)
    even = np.full(experts, 1 / experts)
    wanted = opinions[:, truths, cases].sum(axis=1, dtype=np.float64)
    some = np.ascontiguousarray(opinions[..., ::stride])

    def judge(powers: Floats) -> tuple[float, Rows]:
        found = chances(opinions, powers)
        cost = PRIOR / 2 * ((powers - even) ** 2).sum() - np.log(found[truths, cases]).sum()
        return cost, found.astype(np.float32)

    powers = even
    cost, found = judge(powers)
    for _ in range(STEPS):
        slope = opinions.reshape(experts, -1) @ found.ravel() - wanted + PRIOR * (powers - even)
        centred = some - np.einsum("ekn,kn->en", some, found[:, ::stride])[:, None]
        scaled = (centred * np.sqrt(found[:, ::stride])).reshape(experts, -1)
        step = np.linalg.solve(stride * (scaled @ scaled.T) + PRIOR * np.eye(experts), slope)
        if step @ slope < SETTLED * count:
            break
        for size in 0.5 ** np.arange(8):
            tried, tried_found = judge(powers - size * step)
            if tried < cost:
                powers, cost, found = powers - size * step, tried, tried_found
                break
    return powers
