"""What makes one chain better than another at the same point. Used only to remake the table.

Each aim gives its value for every chain of a stack, and the move that raises that value.
"""

import numpy as np

from generator.chains.measures import Floats, surprise
from generator.chains.slopes import Slopes

HEARD_NOTES = 512


def pir(at: Slopes) -> tuple[Floats, Floats]:
    """The predictive information rate, in bits."""
    two_steps = at.matrix @ at.matrix
    surprises = surprise(two_steps)
    per_visit = np.vecdot(two_steps, surprises)
    as_first = surprises @ at.matrix.mT
    as_second = at.flow.mT @ surprises / at.stationary[..., None]
    value = np.vecdot(at.stationary, per_visit) - at.entropy
    return value, at.raising(as_first + as_second, per_visit) - at.more_entropy


def counting_error(at: Slopes) -> tuple[Floats, Floats]:
    """How far entropy and redundancy stray when counted from a stretch of notes, in bits.

    It is large for a chain that mixes slowly. The variance of a counted measure is the mean square
    of its slope, over the number of notes.
    """
    h, r = at.more_entropy, at.more_redundancy
    squares = h * h + r * r
    per_visit = np.vecdot(at.matrix, squares)
    error = np.sqrt(np.vecdot(at.stationary, per_visit) / HEARD_NOTES + 1e-5)
    # The slopes shift with the chain too: through the fundamental matrix, and through surprises.
    into_h, into_r = (2 * (at.flow * slope).sum(-2, keepdims=True) for slope in (h, r))
    back_h, back_r = into_h @ at.fundamental, into_r @ at.fundamental
    shift = (back_h.mT * h + back_r.mT * r) / at.stationary[..., None] + 2 * (r - h) / np.log(2)
    per_visit -= (into_r + back_r @ at.matrix)[..., 0, :] / at.stationary / np.log(2)
    move = at.raising(squares + shift, per_visit)
    return error, move / (2 * HEARD_NOTES * error)[..., None, None]


def repetition(at: Slopes) -> tuple[Floats, Floats]:
    """The share of notes that repeat the one before."""
    return np.trace(at.flow, axis1=-2, axis2=-1), at.raising(np.eye(at.matrix.shape[-1]))


def disorder(at: Slopes) -> tuple[Floats, Floats]:
    """How far higher symbols are used more than lower ones: the squared excess, over all pairs."""
    excess = np.triu(at.stationary[..., None, :] - at.stationary[..., None]).clip(0)
    reward = 2 * (excess.sum(-2) - excess.sum(-1))
    return (excess**2).sum((-2, -1)), at.raising(reward[..., None, :])


def unlikeness(flow: Floats, other: Floats) -> tuple[Floats, Floats]:
    """The triangular discrimination of flows (0 to 2), and each transition's contrast (-1 to 1)."""
    difference = flow - other
    contrast = difference / (flow + other + 1e-4)
    return np.vecdot(difference, contrast).sum(-1), contrast
