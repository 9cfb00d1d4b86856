"""Which of several listeners is least surprised by a piece (Conklin 2003)."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from repertoire.listener.corpus import Corpus
from repertoire.listener.listener import Listener
from repertoire.tune import Floats, Tune

# A piece is judged by its opening, of up to so many notes.
MOST_NOTES = 2_000


class Verdict(NamedTuple):
    best: int
    bits_per_note: Floats
    """For each listener."""
    margin: float
    """The bits, over the whole piece, by which the best beats the next."""


def classify(tunes: Sequence[Tune], listeners: Sequence[Listener]) -> list[Verdict]:
    pieces = Corpus.of(tunes).take(np.arange(len(tunes)), MOST_NOTES)
    totals = np.array([np.add.reduceat(each.bits(pieces), pieces.firsts) for each in listeners])
    return [
        Verdict(int(bits.argmin()), bits / notes, float(np.ptp(np.sort(bits)[:2])))
        for bits, notes in zip(totals.T, pieces.sizes, strict=True)
    ]
