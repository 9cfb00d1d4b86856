"""Groups tunes with their variants, in any key, so that no test meets a tune that was taught."""

import numpy as np

from repertoire.listener.corpus import Corpus
from repertoire.sections import bags
from repertoire.tune import Ints

# Two tunes are variants if they share this much of their runs of so many intervals.
RUN, ALIKE = 6, 0.3
BLOCK = 2_000


def find_families(corpus: Corpus) -> Ints:
    """For each tune, the first of the tunes that variants link it to."""
    families = np.arange(len(corpus))
    groups = [families[start : start + BLOCK].copy() for start in range(0, len(corpus), BLOCK)]
    blocks = [(tunes, _runs(corpus.take(tunes))) for tunes in groups]
    for number, (tunes, runs) in enumerate(blocks):
        for others, theirs in blocks[: number + 1]:
            for tune, alike in zip(tunes, bags.likeness(runs, theirs) > ALIKE, strict=True):
                kin = np.append(families[others[alike]], families[tune])
                if kin.min() < kin.max():
                    families[np.isin(families, kin)] = kin.min()
    return families


def _runs(corpus: Corpus) -> bags.Bags:
    """Settings of a tune differ most in how they divide a note, so repeated pitches count once."""
    intervals = corpus.pitches - np.roll(corpus.pitches, 1)
    moves = (corpus.heard > 0) & (intervals != 0)
    return bags.grams(intervals[moves], corpus.owners[moves], len(corpus), RUN)
