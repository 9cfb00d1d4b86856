"""The paper's features, PCA and metric.

Staib, Jansson and Dai (2013), "Musical Structure in Irish Traditional Tunes". They solve
min sum |a - b|_M^2 with det M = 1 numerically; its solution is M = det(S)^(1/n) S^-1, where S is
the scatter of the differences a - b.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np
from numpy.typing import NDArray

from repertoire.sections.notes import Notes
from repertoire.sections.section import Pair, Section, sides
from repertoire.tune import Floats

Design = Literal["whole", "bars", "rhythm"]
"""1- and 2-grams of the whole section; the same bar by bar; and those with note lengths."""
DESIGNS: tuple[Design, ...] = get_args(Design)
COMPONENTS = 35

# A pitch is its letter, without octave or accidental.
STEPS = 7
GRAMS = STEPS + STEPS * STEPS
LENGTHS = np.array([1 / 8, 1 / 6, 1 / 4, 1 / 3, 3 / 8, 1 / 2, 2 / 3, 3 / 4, 1, 1.5, 2, 3, 4])
WIDTHS = {"whole": GRAMS, "bars": 8 * GRAMS, "rhythm": 8 * GRAMS + len(LENGTHS)}

Table = NDArray[np.float32]


def features(notes: Notes, design: Design) -> Table:
    """A row of counts for each section."""
    steps = notes.steps % STEPS
    parts = 1 if design == "whole" else 8
    part = np.maximum(notes.places, 0).astype(np.int64) % parts
    width = WIDTHS[design]
    base = notes.owner * width + part * GRAMS
    joined = np.diff(notes.owner) == 0
    cells = [base + steps, (base[:-1] + STEPS + steps[:-1] * STEPS + steps[1:])[joined]]
    if design == "rhythm":
        length = np.searchsorted((LENGTHS[1:] + LENGTHS[:-1]) / 2, notes.durations)
        cells.append(notes.owner * width + parts * GRAMS + length)
    counts = np.zeros(notes.count * width, dtype=np.float32)
    np.add.at(counts, np.concatenate(cells), np.float32(1))
    return counts.reshape(-1, width)


def principal_axes(rows: Table, components: int) -> Table:
    """PCA by subspace iteration (Halko et al. 2011), as columns. The same on every run."""
    centred = rows - rows.mean(axis=0)
    basis = np.random.default_rng(0).standard_normal((rows.shape[1], components + 10), np.float32)
    for _ in range(4):
        basis = np.linalg.qr(centred.T @ (centred @ basis))[0]
    projected = centred @ basis
    axes = np.linalg.eigh(projected.T @ projected)[1][:, ::-1]
    return np.asarray(basis @ axes[:, :components], dtype=np.float32)


def learn_transform(a: Table, b: Table, components: int) -> Table:
    """Takes features to where plain distance is the learned one: PCA, then the root of M."""
    # A scatter needs several pairs for each dimension.
    axes = principal_axes(np.vstack([a, b]), max(1, min(components, len(a) // 3)))
    differences = ((a - b) @ axes).astype(np.float64)
    spread, directions = np.linalg.eigh(differences.T @ differences)
    spread = np.maximum(spread, 1e-6 * spread.max() + 1e-12)
    root = directions * np.sqrt(np.exp(np.log(spread).mean()) / spread)
    return np.asarray(axes @ root, dtype=np.float32)


def squared_distances(a: Table, b: Table) -> Table:
    squares = (a * a).sum(axis=1)[:, None] + (b * b).sum(axis=1) - 2 * a @ b.T
    return np.asarray(np.maximum(squares, 0))


@dataclass(frozen=True, eq=False)
class PaperMetric:
    design: Design
    transform: Table

    @classmethod
    def learn(
        cls, pairs: Sequence[Pair], design: Design = "rhythm", components: int = COMPONENTS
    ) -> "PaperMetric":
        a, b = (features(Notes(side), design) for side in sides(pairs))
        return cls(design, learn_transform(a, b, components))

    def distances(self, a: Sequence[Section], b: Sequence[Section]) -> Floats:
        """A row for each A, and a column for each B."""
        rows, columns = (features(Notes(side), self.design) @ self.transform for side in (a, b))
        return np.sqrt(squared_distances(rows, columns), dtype=np.float64)
