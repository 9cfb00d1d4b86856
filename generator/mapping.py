"""Which pitch each of a voice's symbols stands for. Knows nothing of time.

The mapping depends on the voice's seed and never on where it is in the triangle, so a visitor who
walks hears the same tune loosen or tighten.
"""

import itertools
import math
import random
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from generator.chains import chain_at
from generator.scales import is_drums, pitches
from wiring.settings.music import Music

# Entropy rate and redundancy, as shares, where a tune is clear enough for its shape to be heard.
TUNEFUL = ((0.0, 1.0), (0.0, 0.67), (0.15, 0.75), (0.3, 0.55))
EASY_DEGREES = 2  # a wider move is a leap
# The mean square of the degrees beyond that. Any smoother, and all voices would have the same arch.
SMOOTH_ENOUGH = 0.75


def mapping(music: Music, seed: int, octave: int) -> list[int | None]:
    """By symbol; None is the rest. That is never symbol 0, which the repetition corner plays."""
    count = music.symbols - music.rest
    dice = random.Random(f"pitches {seed}")
    notes = pitches(music, count, octave, shift=dice.randint(-1, 1))
    # Drums have no up and down.
    order = (
        dice.sample(range(count), count)
        if is_drums(music)
        else _contour(seed, count, music.symbols)
    )
    return [*(notes[degree] for degree in order), *[None] * music.rest]


@cache
def swappings(count: int, movable: range) -> NDArray[np.int64]:
    """The order 0, 1 ... as it is, then with each pair of `movable` places swapped."""
    pairs = [(0, 0), *itertools.combinations(movable, 2)]
    swaps = np.tile(np.arange(count), (len(pairs), 1))
    for swap, (one, other) in zip(swaps, pairs, strict=True):
        swap[one], swap[other] = other, one
    return swaps


@cache
def _traffic(symbols: int) -> NDArray[np.float64]:
    """How often each symbol follows each other one, where the chains are tuneful."""
    bits = math.log2(symbols)
    chains = [
        chain_at(entropy * bits, redundancy * bits, 1.0, symbols) for entropy, redundancy in TUNEFUL
    ]
    return np.asarray(
        np.mean([chain.stationary[:, None] * chain.matrix for chain in chains], axis=0)
    )


@lru_cache(maxsize=256)
def _contour(seed: int, count: int, symbols: int) -> list[int]:
    """A seeded shuffle of the degrees, with pairs swapped until its leaps are few."""
    order = np.array(random.Random(f"contour {seed}").sample(range(count), count))
    traffic = _traffic(symbols)[:count, :count]
    # Symbol 0 stays where chance put it, so voices at the repetition corner make a chord.
    swaps = swappings(count, range(1, count))
    for _ in range(count):
        tried = order[swaps]
        leaps = np.maximum(np.abs(tried[:, :, None] - tried[:, None, :]) - EASY_DEGREES, 0)
        # Rounded, so that ties fall the same way on every machine.
        costs = (leaps**2 * traffic).sum(axis=(1, 2)).round(6)
        if costs[0] <= SMOOTH_ENOUGH or not costs.argmin():
            break
        order = tried[costs.argmin()]
    return [int(degree) for degree in order]
