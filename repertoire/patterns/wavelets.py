"""The method of Velarde, Meredith and Weyde (2016): segment, concatenate, cluster and rank."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from repertoire.errors import Refusal
from repertoire.patterns import signals
from repertoire.patterns.distances import DISTANCES, between
from repertoire.patterns.pattern import Pattern, check_ranges, compression_ratio
from repertoire.progress import Progress
from repertoire.tune import Floats, Ints, Tune

MOST_SEGMENTS = 50_000
MOST_UNITS = 500_000
MOST_UNIT_SAMPLES = 20_000_000
TOO_REPETITIVE = (
    "The melody repeats itself in too many ways for the wavelet method. "
    "Use the default method, a lower threshold or less music."
)


@dataclass(frozen=True)
class Wavelets:
    """Settings of the paper's method. The defaults are those of its worked example."""

    representation: str = "absolute"
    segmentation: str = "maxima"
    distance: str = "cityblock"
    unit_distance: str | None = None
    """For the second comparison, if it is to differ from the first."""
    scale: float = 1.0
    """Of the segmentation, in quarter notes. Representations are filtered at one quarter note."""
    rate: int = 16
    """Samples to a quarter note."""
    threshold: float = 0.001
    """Segments are the same within this share of the largest distance."""
    clusters: int = 7
    concatenate: bool = True
    trivial: bool = True
    """Whether to keep units that lie inside others."""
    shortest: float = 3.0
    """Quarter notes that a unit must last. The paper has no such floor."""

    def __post_init__(self) -> None:
        choices: dict[str, Collection[str | None]] = {
            "representation": signals.REPRESENTATIONS,
            "segmentation": signals.SEGMENTATIONS,
            "distance": DISTANCES,
            "unit_distance": [*DISTANCES, None],
        }
        for name, allowed in choices.items():
            if (value := getattr(self, name)) not in allowed:
                raise Refusal(
                    f"{name} is {value}, but must be one of: {', '.join(map(str, allowed))}."
                )
        check_ranges(
            self,
            scale=(0.25, 64),
            rate=(4, 64),
            threshold=(0, 1),
            clusters=(1, 100),
            shortest=(0, 1000),
        )


def find_clusters(tune: Tune, settings: Wavelets, progress: Progress | None) -> list[Pattern]:
    # Slow to load, and the default method needs none of it.
    from scipy.cluster.hierarchy import fcluster, linkage
    from scipy.spatial.distance import squareform

    signal = signals.pitch_signal(tune, settings.rate)
    spans = (
        units(signal, settings, progress) if settings.concatenate else segments(signal, settings)
    )
    # A filtered repeat starts to match late. The note on which a unit ends belongs to it.
    early = signals.REPRESENTATIONS[settings.representation].blur + signals.ROUNDING
    times = signals.origin(tune) + spans / settings.rate + [-early, signals.ROUNDING]
    notes = np.searchsorted(tune.onsets, times)
    sounding = notes[:, 1] > notes[:, 0]
    spans, notes = spans[sounding], notes[sounding]
    shapes, which = signals.cut(signal, spans, settings.representation, settings.rate)
    if len(shapes) > settings.clusters:
        matrix = between(shapes, shapes, settings.unit_distance or settings.distance, progress)
        tree = linkage(squareform(matrix, checks=False), "single")
        which = fcluster(tree, settings.clusters, "maxclust")[which]
    patterns = [
        Pattern(
            tuple(range(*row) for row in np.unique(notes[which == cluster], axis=0).tolist()),
            compression_ratio(np.diff(spans[which == cluster]).ravel().tolist()),
        )
        for cluster in np.unique(which)
    ]
    return sorted(
        patterns, key=lambda pattern: (-pattern.compression, pattern.occurrences[0].start)
    )


def segments(signal: Floats, settings: Wavelets) -> Ints:
    """Rows of start and stop in samples, which cover the signal."""
    inner = signals.SEGMENTATIONS[settings.segmentation](
        signal, round(settings.scale * settings.rate)
    )
    cuts = np.union1d(inner, [0, len(signal)])
    if len(cuts) - 1 > MOST_SEGMENTS:
        raise Refusal(
            f"The melody falls into {len(cuts) - 1:,} segments, but the limit is "
            f"{MOST_SEGMENTS:,}. Use a larger scale or less music."
        )
    return np.stack([cuts[:-1], cuts[1:]], axis=1)


def units(signal: Floats, settings: Wavelets, progress: Progress | None = None) -> Ints:
    """Rows of start and stop in samples: the segments, joined where they repeat together."""
    pieces = segments(signal, settings)
    shapes, which = signals.cut(signal, pieces, settings.representation, settings.rate)
    matrix = between(shapes, shapes, settings.distance, progress)
    joined = concatenate(matrix <= settings.threshold * matrix.max(), which)
    spans = np.stack([pieces[joined[:, 0], 0], pieces[joined[:, 1] - 1, 1]], axis=1)
    spans = spans[spans[:, 1] - spans[:, 0] >= settings.shortest * settings.rate]
    if not settings.trivial:
        spans = spans[np.lexsort((-spans[:, 1], spans[:, 0]))]
        spans = spans[np.diff(np.maximum.accumulate(spans[:, 1]), prepend=0) > 0]
    if np.diff(spans).sum() > MOST_UNIT_SAMPLES:
        raise Refusal(TOO_REPETITIVE)
    return np.asarray(spans)


def concatenate(same: NDArray[np.bool_], shapes: Ints) -> Ints:
    """Equations 12.7 and 12.8: rows of start and stop, in segments that have these shapes.

    The binarised matrix is read one diagonal at a time, and never held whole.
    """
    count = len(shapes)
    found: set[int] = set()
    for lag in range(1, count):
        diagonal = np.zeros(count - lag + 2, dtype=bool)
        diagonal[1:-1] = same[shapes[:-lag], shapes[lag:]]
        starts, stops = np.flatnonzero(diagonal[1:] != diagonal[:-1]).reshape(-1, 2).T
        # A unit is kept as one number, which moving it along by a segment raises by count + 2.
        keys = starts * (count + 1) + stops
        if lag == 1:
            found.update((keys + 1).tolist())
        keys = keys[stops - starts > 1]
        found.update(keys.tolist(), (keys + lag * (count + 2)).tolist())
        if len(found) > MOST_UNITS:
            raise Refusal(TOO_REPETITIVE)
    return np.stack(np.divmod(np.array(sorted(found), dtype=np.int64), count + 1), axis=1)
