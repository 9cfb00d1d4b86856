"""How much of a piece is taken straight from the tunes that were learned."""

from typing import NamedTuple

import numpy as np

from repertoire.listener.corpus import Corpus
from repertoire.tune import Ints

BETWEEN_TUNES = 255


class Copy(NamedTuple):
    start: int
    notes: int


def longest_copy(pitches: Ints, corpus: Corpus) -> Copy:
    """The longest stretch whose pitches one tune has too, in any key and any rhythm."""
    moves = np.where(corpus.heard > 0, np.diff(corpus.pitches, prepend=0) + 127, BETWEEN_TUNES)
    known, piece = (line.astype(np.uint8).tobytes() for line in (moves, np.diff(pitches) + 127))
    first = length = 0
    for start in range(len(piece)):
        while start + length < len(piece) and piece[start : start + length + 1] in known:
            first, length = start, length + 1
    return Copy(first, length + 1)
