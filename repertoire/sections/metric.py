"""How far a B is from being the answer to an A: many cues, with weights learned from tunes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from repertoire.errors import Refusal
from repertoire.sections.cues import BUCKETS, CUES, GRAMS, SIGNED, cues, rarities, sketch
from repertoire.sections.mahalanobis import WIDTHS, Table, learn_transform
from repertoire.sections.section import Pair, Section, sides
from repertoire.tune import Floats

VERSION = 1
COMPONENTS = 60
FOLDS = 3
# More tunes than this teach nothing new, and a B need not be told from more rivals at once.
MAX_LESSONS = 3000
RIVALS = 200
# Until tunes say otherwise every likeness counts the same, so a dozen tunes give a fair metric.
PRIOR = np.array([0.1] * (CUES - SIGNED) + [0.0] * SIGNED)
PRIOR_STRENGTH = 15.0


@dataclass(frozen=True, eq=False)
class Metric:
    rarity: Table
    transform: Table
    weights: Floats
    offset: float
    typical: float
    """The median distance of a real B from its own A. Much nearer than this is mere copying."""

    @classmethod
    def learn(cls, pairs: Sequence[Pair]) -> "Metric":
        """Remove variants first, or shared material will count for too little."""
        if len(pairs) < 2:
            raise Refusal("Learning how sections relate takes at least 2 tunes with an A and a B.")
        order = np.random.default_rng(0).permutation(len(pairs))[:MAX_LESSONS]
        pairs = [pairs[index] for index in order]
        lessons = _lessons(pairs)
        weights = _weigh(lessons)
        scores = lessons @ weights.astype(np.float32)
        own = np.diagonal(scores, axis1=1, axis2=2)
        # Distances flatten out towards 0 only beyond nearly every real pair.
        offset = float(np.quantile(own, 0.99))
        typical = float(np.logaddexp(0, offset - np.median(own)))
        return cls(*_statistics(pairs), weights, offset, typical)

    def distances(self, a: Sequence[Section], b: Sequence[Section]) -> Floats:
        """A row for each A, and a column for each B. Positive; lower is more closely related."""
        scores = np.zeros((len(a), len(b)), dtype=np.float32)
        tables = cues(sketch(a), sketch(b), self.rarity, self.transform)
        for weight, table in zip(self.weights.tolist(), tables, strict=True):
            scores += weight * table
        return np.asarray(np.logaddexp(0, self.offset - scores.astype(np.float64)))

    def arrays(self) -> dict[str, NDArray[Any]]:
        """Plain arrays of numbers, fit for numpy.savez."""
        return {"version": np.array(VERSION)} | {k: np.asarray(v) for k, v in vars(self).items()}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> "Metric":
        if not np.array_equal(arrays.get("version", 0), VERSION):
            raise Refusal("The section metric is from another version. Learn it again.")
        shapes = {
            "rarity": (len(GRAMS), BUCKETS),
            "transform": (WIDTHS["rhythm"], *np.shape(arrays.get("transform", 0))[-1:]),
            "weights": (CUES,),
            "offset": (),
            "typical": (),
        }
        for name, shape in shapes.items():
            array = np.asarray(arrays.get(name, np.nan))
            if array.shape != shape or array.dtype.kind != "f" or not np.isfinite(array).all():
                raise Refusal(f"The section metric's {name} is damaged. Learn it again.")
        rarity, transform, weights, offset, typical = (arrays[name] for name in shapes)
        return cls(rarity, transform, weights, float(offset), float(typical))


def _statistics(pairs: Sequence[Pair]) -> tuple[Table, Table]:
    a, b = map(sketch, sides(pairs))
    return rarities(a, b), learn_transform(a.counts, b.counts, COMPONENTS)


def _lessons(pairs: Sequence[Pair]) -> Table:
    """Cues by group, A, B and cue; each group's from statistics that have not seen its tunes."""
    folds = FOLDS if len(pairs) >= 2 * FOLDS else 1
    each = len(pairs) // folds
    groups = -(-each // RIVALS)
    size = each // groups
    lessons = np.empty((folds, groups, size, size, CUES), dtype=np.float32)
    for fold in range(folds):
        others = [pair for index, pair in enumerate(pairs) if index % folds != fold]
        statistics = _statistics(others or pairs)
        for group in range(groups):
            a, b = map(sketch, sides(pairs[fold::folds][group * size : (group + 1) * size]))
            lessons[fold, group] = np.moveaxis(np.array(list(cues(a, b, *statistics))), 0, -1)
    return lessons.reshape(-1, size, size, CUES)


def _weigh(lessons: Table) -> Floats:
    """The weights under which each A most probably picks its own B (a conditional logit)."""
    # Here, so that applying a metric needs only NumPy.
    from scipy.optimize import minimize

    size = lessons.shape[1]
    rows = lessons.reshape(-1, CUES)
    spread = np.maximum(lessons[0].std(axis=(0, 1), dtype=np.float64), 0.02)
    own = np.diagonal(lessons, axis1=1, axis2=2).sum(axis=(0, 2), dtype=np.float64)

    def loss(scaled: Floats) -> tuple[float, Floats]:
        weights = scaled / spread
        scores = (rows @ weights.astype(np.float32)).reshape(-1, size)
        best = scores.max(axis=1, keepdims=True)
        # The floor keeps clear of subnormal numbers, which are very slow.
        odds = np.exp(np.maximum(scores - best, -40))
        totals = odds.sum(axis=1, keepdims=True)
        surprise = (best + np.log(totals)).sum(dtype=np.float64) - own @ weights
        slope = ((odds / totals).ravel() @ rows - own) / spread
        away = scaled - PRIOR
        return surprise + PRIOR_STRENGTH * away @ away / 2, slope + PRIOR_STRENGTH * away

    found = minimize(
        loss, PRIOR, jac=True, method="L-BFGS-B", options={"maxiter": 30, "ftol": 1e-4}
    )
    return np.asarray(found.x / spread)
