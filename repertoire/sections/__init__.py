"""How the A and B sections of tunes relate. Applying a metric needs only NumPy."""

from repertoire.sections.composing import compose_b
from repertoire.sections.mahalanobis import PaperMetric
from repertoire.sections.metric import Metric
from repertoire.sections.section import Pair, Section, joined, split
from repertoire.sections.variants import without_variants

__all__ = [
    "Metric",
    "Pair",
    "PaperMetric",
    "Section",
    "compose_b",
    "joined",
    "split",
    "without_variants",
]
