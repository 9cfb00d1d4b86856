"""Which pitch each of a voice's symbols stands for. Knows nothing of time.

The mapping depends on the voice's seed and never on where it is in the triangle, so a visitor who
walks hears the same tune loosen or tighten.
"""

import itertools
import math
import random
from collections import Counter
from collections.abc import Iterable
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from generator.chains import chain_at
from generator.scales import is_drums, pitches
from wiring.messages import Voice
from wiring.settings.music import Music

# Entropy rate and redundancy, as shares, where a tune is clear enough for its shape to be heard.
TUNEFUL = ((0.0, 1.0), (0.0, 0.67), (0.15, 0.75), (0.3, 0.55))
EASY_DEGREES = 2  # a wider move is a leap
# The mean square of the degrees beyond that. Any smoother, and all voices would have the same arch.
SMOOTH_ENOUGH = 0.75
SEEDS_TRIED = 12


def mapping(music: Music, seed: int, octave: int) -> list[int | None]:
    """By symbol; None is the rest. That is never symbol 0, which the repetition corner plays."""
    notes, order = _dealt(music, seed, octave)
    if not is_drums(music):  # which have no up and down
        order = _smoothed(order, music.symbols)
    return [*(notes[degree] for degree in order), *[None] * music.rest]


def seed_apart(music: Music, voice: Voice, others: Iterable[Voice]) -> int:
    """The voice's seed, or one just after it, so that it does not double another's first symbol.

    People come in by the same door, and in unison nobody can tell which sound is theirs.
    """

    def home(seed: int, octave: int) -> int:
        notes, order = _dealt(music, seed, octave)
        return notes[order[0]]

    taken = Counter(home(other.seed, other.octave) for other in others)
    seeds = ((voice.seed + step) % 2**31 for step in range(SEEDS_TRIED))
    return min(seeds, key=lambda seed: taken[home(seed, voice.octave)])


@lru_cache(maxsize=256)
def _dealt(music: Music, seed: int, octave: int) -> tuple[list[int], tuple[int, ...]]:
    """A voice's notes, and a seeded shuffle of their degrees."""
    count = music.symbols - music.rest
    notes = pitches(music, count, octave, shift=random.Random(f"pitches {seed}").randint(-1, 1))
    return notes, tuple(random.Random(f"contour {seed}").sample(range(count), count))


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
def _smoothed(shuffle: tuple[int, ...], symbols: int) -> tuple[int, ...]:
    """With pairs swapped until its leaps are few."""
    order, count = np.array(shuffle), len(shuffle)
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
    return tuple(order.tolist())
