"""The short figures that a style's tunes share, as steps above the tonic."""

import numpy as np

from repertoire.listener.corpus import Corpus
from repertoire.listener.melody import LOWEST, SIZE, in_mode
from repertoire.patterns import find_patterns
from repertoire.style.style import MOTIF_LENGTHS, Motif
from repertoire.tune import Ints

MOST_OF_A_LENGTH = 24
CANDIDATES = 2_000
# Pattern discovery looks at the start of so many tunes, spread through the collection.
TUNES_SEARCHED, NOTES_SEARCHED = 100, 400
# What a place is worth as the start of a motif: by its accent, and if a theme starts there.
ACCENTED = np.array([0.1, 0.4, 0.8, 1.0])
THEMATIC = 2.0


def find_motifs(corpus: Corpus, mode: str) -> tuple[Motif, ...]:
    """For each length in turn, the best first: in many tunes, on strong beats, and varied."""
    corpus, steps = in_mode(corpus, mode)
    worth = ACCENTED[corpus.accents]
    worth[_theme_starts(corpus)] *= THEMATIC
    left = corpus.sizes.repeat(corpus.sizes) - corpus.heard
    starts, figures = np.arange(len(steps)), steps - LOWEST
    motifs: list[Motif] = []
    for length in MOTIF_LENGTHS:
        whole = left[starts] >= length
        starts = starts[whole]
        if not len(starts):
            break
        longer = figures[whole] * SIZE + steps[starts + length - 1] - LOWEST
        _, examples, figures = np.unique(longer, return_index=True, return_inverse=True)
        uses, use = np.unique(figures * len(corpus) + corpus.owners[starts], return_inverse=True)
        # A tune that repeats a figure counts for less than several tunes that share it.
        scores = np.bincount(uses // len(corpus), np.sqrt(np.bincount(use, worth[starts])))
        best = np.argsort(-scores, kind="stable")[:CANDIDATES]
        lines = steps[starts[examples[best], None] + np.arange(length)]
        kinds = (np.diff(np.sort(lines)) > 0).sum(axis=1) + 1
        ranked = np.argsort(-scores[best] * kinds**2, kind="stable")
        motifs += _distinct_loops(lines[ranked])
    return tuple(motifs)


def _theme_starts(corpus: Corpus) -> Ints:
    searched = np.arange(len(corpus))[:: -(-len(corpus) // TUNES_SEARCHED)]
    openings = corpus.take(searched, NOTES_SEARCHED)
    return np.array(
        [
            first + notes.start
            for number, first in enumerate(corpus.firsts[searched])
            for pattern in find_patterns(openings.tune(number))
            for notes in pattern.occurrences
        ],
        dtype=np.int64,
    )


def _distinct_loops(lines: Ints) -> list[Motif]:
    """Leaves out what, when looped, is a shorter loop or one that is already there."""
    loops: dict[Motif, Motif] = {}
    for line in map(tuple, lines.tolist()):
        turns = {line[turn:] + line[:turn] for turn in range(len(line))}
        if len(turns) == len(line):
            loops.setdefault(min(turns), line)
        if len(loops) == MOST_OF_A_LENGTH:
            break
    return list(loops.values())
