"""How long a style's notes are, and where in the bar they fall. Times are quarter notes."""

from dataclasses import dataclass

import numpy as np

from repertoire.listener.corpus import TICKS, Corpus
from repertoire.tune import Floats

USUAL_LENGTHS = np.array([1 / 4, 1 / 3, 1 / 2, 2 / 3, 3 / 4, 1, 1.5, 2, 3, 4])
FEWEST_LENGTHS, MOST_LENGTHS = 3, 6
RARE = 0.005
SIXTEENTH = TICKS // 4


@dataclass(frozen=True, eq=False)
class Rhythm:
    bar: float
    """The commonest length of a bar, in whole sixteenths from 1 to 12 quarter notes."""
    lengths: Floats
    """Three to six times from one onset to the next, the commonest first."""
    shares: Floats
    """How common each is. They sum to 1."""
    chain: Floats
    """From each length to the next. Rows sum to 1, and no entry is 0."""
    accents: Floats
    """For each sixteenth of the bar, how much of the music starts there: 1 at most, and never 0."""

    @classmethod
    def of(cls, corpus: Corpus) -> "Rhythm":
        bars = np.clip(corpus.bars // SIXTEENTH, 4, 48)
        bar = int(np.bincount(bars).argmax())
        edges = np.sqrt(USUAL_LENGTHS[1:] * USUAL_LENGTHS[:-1]) * TICKS
        kinds = np.searchsorted(edges, corpus.spans)
        # Halves and doubles of the commonest stand in when the tunes have too few lengths.
        counts = np.bincount(kinds, minlength=len(USUAL_LENGTHS)).astype(float)
        octaves = np.log2(USUAL_LENGTHS / USUAL_LENGTHS[counts.argmax()])
        counts += 0.5 * np.isclose(np.abs(octaves - octaves.round()), 0) / (1 + np.abs(octaves))
        many = np.clip((counts > RARE * counts.sum()).sum(), FEWEST_LENGTHS, MOST_LENGTHS)
        chosen = np.argsort(-counts, kind="stable")[:many]
        shares = (counts[chosen] + 0.1) / (counts[chosen] + 0.1).sum()
        pairs = (corpus.earlier(kinds) * len(counts) + kinds)[corpus.heard > 0]
        chain = np.bincount(pairs, minlength=len(counts) ** 2).reshape(len(counts), -1)
        chain = chain[np.ix_(chosen, chosen)] + shares
        placed = (bars == bar).repeat(corpus.sizes) & (corpus.places % SIXTEENTH == 0)
        weights = np.sqrt(corpus.spans[placed] / TICKS)
        accents = np.bincount(corpus.places[placed] // SIXTEENTH % bar, weights, bar) + 0.01
        return cls(
            bar / 4,
            USUAL_LENGTHS[chosen],
            shares,
            chain / chain.sum(axis=1, keepdims=True),
            accents / accents.max(),
        )
