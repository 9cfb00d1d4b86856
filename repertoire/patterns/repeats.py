"""Finds stretches of a melody that come again, perhaps transposed or varied. Judges none of them.

This is the paper's diagonal concatenation with notes for segments. Pairs of segments come from
sorting instead of a full distance matrix, so memory grows with the notes, not with their square.
"""

from dataclasses import dataclass

import numpy as np

from repertoire.ranges import spread
from repertoire.tune import Ints

TICKS = 48  # To a quarter note: holds both triplets and sixty-fourths.
SEED = 4  # Notes that must agree in rhythm and contour before two places are compared.
PARTNERS = 48  # Later copies that a seed is paired with to propose repeats.
SEEDS_TRIED = 16
NOTES_TRIED = 64
# What a note is worth when it is 0, 1, 2 or more semitones out. A sequence within a key is 1 out.
CREDIT = np.array([1.0, 0.9, 0.3, 0.0])

Copy = tuple[int, int, float]
"""Start, stop and likeness."""


@dataclass(frozen=True)
class Line:
    """A melody on a whole-number clock, with its seeds sorted so that copies are neighbours."""

    ticks: Ints
    pitches: Ints
    order: Ints
    place: Ints  # Of each seed in `order`,
    first: Ints  # and of its first copy,
    last: Ints  # and just past its last.


def steps(pitches: Ints) -> Ints:
    """Intervals in scale steps, in any key: major and minor thirds are one."""
    return np.asarray(np.rint(np.diff(pitches) * 7 / 12), dtype=np.int64)


def index(ticks: Ints, pitches: Ints) -> Line:
    links = np.unique(np.diff(ticks) * 256 + steps(pitches), return_inverse=True)[1]
    seeds = np.lib.stride_tricks.sliding_window_view(links, SEED - 1)
    keys = seeds @ len(links) ** np.arange(SEED - 1)
    order = np.argsort(keys, kind="stable")
    first, last = (np.searchsorted(keys[order], keys, side) for side in ("left", "right"))
    return Line(ticks, pitches, order, np.argsort(order), first, last)


def diagonals(line: Line, gaps: tuple[int, ...], most: int) -> Ints:
    """The longest repeats, as rows of start, stop and lag in ticks. Tries bridging each gap."""
    here, nth = spread(np.minimum(line.last - line.place - 1, PARTNERS))
    there = line.order[line.place[here] + 1 + nth]
    # A pattern is at least a seed long, so a trill is heard in groups.
    here, there = here[there - here >= SEED], there[there - here >= SEED]
    lags = line.ticks[there] - line.ticks[here]
    order = np.argsort(lags, kind="stable")
    here, there, lags = here[order], there[order], lags[order]
    shifts = line.pitches[there] - line.pitches[here]
    turns = (np.diff(lags) != 0) | (np.abs(np.diff(shifts)) > 2)
    found = []
    for gap in gaps:
        opens = np.ones(len(here), dtype=bool)
        opens[1:] = turns | (np.diff(here) > (SEED + gap if gap else 1))
        closes = np.roll(opens, -1)
        # A figure played ten times is also five pairs: over one stretch, keep the shortest lag.
        once = np.unique(here[opens] * len(line.ticks) + there[closes], return_index=True)[1]
        found.append(np.stack([here[opens], here[closes] + SEED, lags[opens]], axis=1)[once])
    runs = np.concatenate(found)
    return runs[np.argsort(runs[:, 0] - runs[:, 1], kind="stable")[:most]]


def occurrences(line: Line, spans: Ints, likeness: float, reach: int) -> list[list[Copy]]:
    """Each span and its copies: in order, and never overlapping.

    A seed leads to no more than `reach` of its copies on either side.
    """
    owners, lags, shifts = _alignments(line, spans, reach)
    begins, ends = spans[owners, 0], spans[owners, 1]
    starts = np.searchsorted(line.ticks, line.ticks[begins] + lags)
    stops = np.searchsorted(line.ticks, line.ticks[ends - 1] + lags, "right")

    sizes = ends - begins
    rows, notes = _sample(begins, sizes, NOTES_TRIED)
    due = line.ticks[notes] + lags[rows]
    met = np.minimum(np.searchsorted(line.ticks, due), len(line.ticks) - 1)
    out = np.abs(line.pitches[met] - line.pitches[notes] - shifts[rows])
    credit = CREDIT[np.minimum(out, len(CREDIT) - 1)] * (line.ticks[met] == due)
    shared = np.bincount(rows, credit) / np.minimum(sizes, NOTES_TRIED) * sizes
    scores = 2 * shared / (sizes + stops - starts)
    # A few notes agree by chance far more easily than many.
    good = np.flatnonzero(scores >= likeness + (1 - likeness) * (SEED / sizes) ** 2 - 1e-9)
    good = good[np.lexsort((starts[good], -scores[good], lags[good] != 0))]

    found: list[list[Copy]] = [[] for _ in spans]
    taken = [bytearray(len(line.ticks)) for _ in spans]
    columns = (column[good].tolist() for column in (owners, starts, stops, scores))
    for owner, start, stop, score in zip(*columns, strict=True):
        if taken[owner].find(1, start, stop) < 0:
            taken[owner][start:stop] = b"\1" * (stop - start)
            found[owner].append((start, stop, score))
    return [sorted(copies) for copies in found]


def _sample(starts: Ints, sizes: Ints, most: int) -> tuple[Ints, Ints]:
    """Up to `most` evenly spaced notes of each span, each with the number of its span."""
    counts = np.minimum(sizes, most)
    rows, nth = spread(counts)
    return rows, starts[rows] + nth * sizes[rows] // counts[rows]


def _alignments(line: Line, spans: Ints, reach: int) -> tuple[Ints, Ints, Ints]:
    """Span, lag and transposition wherever enough of a span's seeds meet copies of themselves."""
    sizes = spans[:, 1] - spans[:, 0] - SEED + 1
    owners, seeds = _sample(spans[:, 0], sizes, SEEDS_TRIED)
    low = np.maximum(line.first[seeds], line.place[seeds] - reach)
    rows, nth = spread(np.minimum(line.last[seeds], line.place[seeds] + reach) - low)
    here, there = seeds[rows], line.order[low[rows] + nth]
    end = int(line.ticks[-1])
    shape = (len(spans), 2 * end + 1, 512)
    lags, shifts = line.ticks[there] - line.ticks[here], line.pitches[there] - line.pitches[here]
    keys = np.ravel_multi_index((owners[rows], lags + end, shifts + 256), shape)
    keys, votes = np.unique(keys, return_counts=True)
    owners, lags, shifts = np.unravel_index(keys, shape)
    enough = votes >= np.where(sizes[owners] >= SEEDS_TRIED, 2, 1)
    return owners[enough], lags[enough] - end, shifts[enough] - 256
