"""The paper's two experiments: matching sections among unseen tunes, and telling A from B."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple, Protocol

import numpy as np

from repertoire.sections.mahalanobis import (
    COMPONENTS,
    DESIGNS,
    Design,
    PaperMetric,
    features,
    principal_axes,
)
from repertoire.sections.metric import Metric
from repertoire.sections.notes import Notes
from repertoire.sections.section import Pair, Section, sides
from repertoire.tune import Floats, Ints

CANDIDATES = 1000
MAX_TESTS = 4
SVM_FOLDS = 8


class Measure(Protocol):
    def distances(self, a: Sequence[Section], b: Sequence[Section]) -> Floats: ...


Learner = Callable[[Sequence[Pair]], Measure]
METHODS: dict[str, Learner] = {"default": Metric.learn} | {
    design: partial(PaperMetric.learn, design=design) for design in DESIGNS
}


class Matching(NamedTuple):
    candidates: int
    ranks: Ints
    """Of each A's own B, from 1. A tie counts against it."""
    reverse_ranks: Ints
    """Of each B's own A."""

    def within(self, rank: int) -> float:
        return float(np.mean(self.ranks <= max(rank, 1)))

    @property
    def top1(self) -> float:
        return self.within(1)

    @property
    def top_tenth(self) -> float:
        return self.within(self.candidates // 10)


def shuffled(pairs: Sequence[Pair], seed: int) -> list[Pair]:
    return [pairs[index] for index in np.random.default_rng(seed).permutation(len(pairs))]


def match(pairs: Sequence[Pair], learn: Learner, seed: int = 0) -> Matching:
    """Holds out 1,000 tunes at a time (two thirds, if that is fewer), and learns from the rest."""
    pairs = shuffled(pairs, seed)
    size = min(CANDIDATES, 2 * len(pairs) // 3)
    ranks, reverse = [], []
    for start in range(0, len(pairs), size)[:MAX_TESTS]:
        turned = pairs[start:] + pairs[:start]
        distances = learn(turned[size:]).distances(*sides(turned[:size]))
        own = np.diag(distances)
        # The last round is filled up with tunes that have had their turn; they are only rivals.
        fresh = slice(len(pairs) - start)
        ranks.append((distances <= own[:, None]).sum(axis=1)[fresh])
        reverse.append((distances <= own).sum(axis=0)[fresh])
    return Matching(size, np.concatenate(ranks), np.concatenate(reverse))


def classify(
    pairs: Sequence[Pair], design: Design, components: int = COMPONENTS, seed: int = 0
) -> float:
    """The cross-validated accuracy of a Gaussian SVM. A tune's two sections share a fold."""
    from sklearn.svm import SVC

    a, b = sides(shuffled(pairs, seed))
    rows = features(Notes(a + b), design)
    is_b = np.repeat([False, True], len(pairs))
    folds = np.tile(np.arange(len(pairs)) % SVM_FOLDS, 2)
    right = 0
    for fold in np.unique(folds):
        seen = folds != fold
        reduced = (rows - rows[seen].mean(axis=0)) @ principal_axes(rows[seen], components)
        machine = SVC(kernel="rbf").fit(reduced[seen], is_b[seen])
        right += int((machine.predict(reduced[~seen]) == is_b[~seen]).sum())
    return right / len(rows)
