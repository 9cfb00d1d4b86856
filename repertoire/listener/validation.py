"""How well a listener predicts tunes that it has not heard, nor any variant of them."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from repertoire.listener.corpus import Corpus
from repertoire.listener.listener import OPENING, Listener, remember, sample
from repertoire.progress import Progress
from repertoire.tune import Ints

FOLDS = 10
# Notes in each fold, which bounds the time that a large collection takes.
SCORED = 6_000


class Validation(NamedTuple):
    bits_per_note: float
    folds: int
    notes: int


def folds(listener: Listener, corpus: Corpus, families: Ints) -> Iterator[tuple[Listener, Ints]]:
    """For each fold, the listener as it would be had it never met these tunes, and the tunes."""
    numbers = np.unique(families, return_inverse=True)[1]
    fold_of = np.random.default_rng(0).permutation(numbers.max() + 1)[numbers] % FOLDS
    for fold in np.unique(fold_of):
        held, rest = np.flatnonzero(fold_of == fold), np.flatnonzero(fold_of != fold)
        forgetful = replace(listener, forgotten=remember(corpus.take(held), list(listener.memory)))
        yield forgetful.fitted(corpus, families, rest), held


def cross_validate(
    listener: Listener,
    corpus: Corpus,
    families: Ints,
    progress: Progress | None = None,
) -> Validation | None:
    """`listener` has learned `corpus`. None if that is all one family."""
    if not np.ptp(families):
        return None
    found = []
    for unaware, held in folds(listener, corpus, families):
        found.append(unaware.bits(corpus.take(sample(corpus, held, SCORED), OPENING)))
        if progress:
            progress(len(found), FOLDS)
    bits = np.concatenate(found)
    return Validation(float(bits.mean()), len(found), len(bits))
