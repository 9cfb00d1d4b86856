"""Finds settings of the same tune, in any key, so that none is on both sides of a test."""

from collections.abc import Sequence

import numpy as np

from repertoire.errors import Refusal
from repertoire.sections import bags
from repertoire.sections.notes import Notes
from repertoire.sections.section import Pair, Section, sides

MAX_PAIRS = 30_000
RUN = 6
# Shares of the runs of intervals that two tunes have in common: over both sections, or in either.
BOTH, EITHER = 0.25, 0.4
BLOCK = 1000


def without_variants(pairs: Sequence[Pair]) -> list[Pair]:
    """Each pair that resembles no earlier one, even with its sections exchanged."""
    if len(pairs) > MAX_PAIRS:
        raise Refusal(f"There are more than {MAX_PAIRS:,} tunes with two sections. Name fewer.")
    starts = range(0, len(pairs), BLOCK)
    blocks = [[_runs(side) for side in sides(pairs[start : start + BLOCK])] for start in starts]
    variant = np.zeros(len(pairs), dtype=bool)
    for late, (a, b) in enumerate(blocks):
        for early, (other_a, other_b) in enumerate(blocks[: late + 1]):
            alike = _alike(a, other_a, b, other_b) | _alike(a, other_b, b, other_a)
            alike = np.tril(alike, -1) if early == late else alike
            variant[starts[late] :][:BLOCK] |= alike.any(axis=1)
    return [pair for pair, dropped in zip(pairs, variant, strict=True) if not dropped]


def _runs(sections: Sequence[Section]) -> bags.Bags:
    notes = Notes(sections)
    inner = np.diff(notes.owner) == 0
    return bags.grams(np.diff(notes.steps)[inner], notes.owner[1:][inner], notes.count, RUN)


def _alike(a: bags.Bags, x: bags.Bags, b: bags.Bags, y: bags.Bags) -> np.ndarray:
    first, second = bags.likeness(a, x), bags.likeness(b, y)
    return np.asarray((first + second > 2 * BOTH) | (np.maximum(first, second) > EITHER))
