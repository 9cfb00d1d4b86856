"""The default method: proposes repeats, then keeps those that a listener would hear as units.

A repeat counts for the notes that it explains and no longer pattern already does, for starting and
ending where phrases do, and for being answered at once. Time enters only as ratios, so the note
values that a piece is written in do not matter.
"""

from dataclasses import dataclass

import numpy as np

from repertoire.patterns import repeats
from repertoire.patterns.pattern import Pattern, compression_ratio
from repertoire.patterns.repeats import SEED, TICKS, Line, spread
from repertoire.tune import Floats, Ints, Tune

GAP = 6  # Notes in a row that a varied repeat may change.
CANDIDATES = 300
BATCH = 100  # Candidates searched for together; bounds memory.
NEIGHBOURS = 4  # Notes on either side that a pause is measured against.
X = dict(
    dur=0.5, inside=0.8, same=0.66, mark=0.7, like=2.0, floor=3, tandem=0.7, slack=0.15, snap=0.3
)


@dataclass(frozen=True)
class Themes:
    """Settings of the default method."""

    most: int = 8  # Patterns to report.
    likeness: float = 0.7  # Share of its notes that an occurrence has in common with the pattern.
    phrasing: float = 3.0  # Weight of starting and ending at phrase boundaries.
    answer: float = 1.0  # Weight of being repeated at once.
    margin: float = 3.0  # How far below the best pattern's salience one may be.


def find_themes(tune: Tune, settings: Themes) -> list[Pattern]:
    if len(tune.onsets) < 2 * SEED:
        return []
    line = repeats.index(_clock(tune.onsets), np.asarray(tune.pitches, dtype=np.int64))
    edges = _boundaries(tune)
    spans = _candidates(line, edges, settings)
    found = [
        copies
        for at in range(0, len(spans), BATCH)
        for copies in repeats.occurrences(line, spans[at : at + BATCH], settings.likeness)
        if len(copies) > 1
    ]
    chosen = [found[number] for number in _choose(line, found, edges, settings)] if found else []
    ranges = [tuple(range(start, stop) for start, stop, _ in copies) for copies in chosen]
    return [Pattern(each, compression_ratio(map(len, each))) for each in ranges]


def _clock(onsets: Floats) -> Ints:
    """Ticks for a score. A performance never repeats its timing, so there each note is a tick."""
    lengths = np.diff(onsets) * TICKS
    if np.mean(np.abs(lengths - np.rint(lengths)) < 0.2) < 0.8:
        return np.arange(len(onsets))
    return np.concatenate([[0], np.cumsum(np.maximum(np.rint(lengths), 1))]).astype(np.int64)


def _boundaries(tune: Tune) -> Floats:
    """How surely a phrase ends before each note, and after the last: 0 to 1."""
    lengths = np.maximum(np.diff(tune.onsets), 1 / TICKS)
    logs = np.log2(lengths)
    width = 2 * NEIGHBOURS + 1
    around = np.convolve(np.pad(logs, NEIGHBOURS, "reflect"), np.ones(width) / width, "valid")
    rests = np.maximum(lengths - tune.durations[:-1], 0) / 2**around
    strength = np.tanh(0.5 * np.maximum(logs - around, 0) + 0.5 * rests)
    return np.concatenate([[1.0], strength, [1.0]])


def _strongest(edges: Floats, starts: Ints, counts: Ints, step: int) -> Ints:
    """The strongest boundary among `counts` from each start, the nearest if several tie."""
    rows, nth = spread(counts)
    places = starts[rows] + step * nth
    worth = edges[places] - 0.1 * nth / counts[rows]
    firsts = np.cumsum(counts) - counts
    best = np.flatnonzero(worth == np.maximum.reduceat(worth, firsts)[rows])
    return places[best[np.searchsorted(best, firsts)]]


def _candidates(line: Line, edges: Floats, settings: Themes) -> Ints:
    """Spans worth searching for: each repeat, cut to one round if it runs into its own copy."""
    runs = repeats.diagonals(line, (0, GAP))
    if not len(runs):
        return np.empty((0, 2), dtype=np.int64)
    runs = runs[np.argsort(runs[:, 0] - runs[:, 1], kind="stable")[: 20 * CANDIDATES]]
    starts, stops, lags = runs.T
    ticks = line.ticks
    copy = np.searchsorted(ticks, ticks[starts] + lags)
    clear = stops <= copy
    spans = [runs[clear, :2]]

    begins, ends = spans[0].T
    if len(begins):
        reach = 1 + np.minimum((ends - begins) * X["snap"], 16).astype(np.int64)
        spans.append(
            np.stack(
                [_strongest(edges, begins, reach, 1), _strongest(edges, ends, reach, -1)], axis=1
            )
        )

    answered = stops - starts >= X["tandem"] * (copy - starts)
    if answered.any():
        spare = np.clip(stops - copy, 0, copy - starts - 1)[answered]
        begins = _strongest(edges, starts[answered], spare + 1, 1)
        spans.append(
            np.stack([begins, np.searchsorted(ticks, ticks[begins] + lags[answered])], axis=1)
        )

    every = np.concatenate(spans)
    every = every[every[:, 1] - every[:, 0] >= SEED]
    keys, counts = np.unique(every @ [len(edges), 1], return_counts=True)
    starts, stops = np.divmod(keys, len(edges))
    promise = (
        np.log((stops - starts) * counts) + settings.phrasing * (edges[starts] + edges[stops]) / 2
    )
    return np.stack([starts, stops], axis=1)[np.argsort(-promise, kind="stable")[:CANDIDATES]]


def _choose(
    line: Line, found: list[list[tuple[int, int, float]]], edges: Floats, settings: Themes
) -> list[int]:
    counts = np.array([len(copies) for copies in found])
    owners, _ = spread(counts)
    table = np.array([copy for copies in found for copy in copies])
    starts, stops, likeness = (
        table[:, 0].astype(np.int64),
        table[:, 1].astype(np.int64),
        table[:, 2],
    )
    sizes = stops - starts

    def mean(values: Floats) -> Floats:
        return np.bincount(owners, values) / counts

    pulse = line.ticks[-1] / len(line.ticks)
    lasts = (line.ticks[stops - 1] - line.ticks[starts]) / pulse + 1
    weight = np.maximum(mean(sizes ** (1 - X["dur"]) * lasts ** X["dur"]) - X["floor"], 0.1)
    follows = (np.diff(owners) == 0) & (starts[1:] - stops[:-1] <= X["slack"] * sizes[1:])
    answered = np.minimum(2 * mean(np.append(follows, False)), 1)
    fixed = np.log(weight) + settings.answer * answered + X["like"] * np.log(mean(likeness))

    edges = edges.copy()
    news = np.ones(len(owners), dtype=bool)
    chosen: list[int] = []
    least = -np.inf
    while len(chosen) < settings.most:
        gain = np.bincount(owners, news) - 1
        salience = fixed + settings.phrasing * mean(edges[starts] + edges[stops]) / 2
        salience = np.where(
            gain > 0, salience + X.get("g", 1) * np.log(np.maximum(gain, 1)), -np.inf
        )
        best = int(np.argmax(salience))
        if salience[best] <= least:
            break
        least = max(least, salience[best] - settings.margin)
        chosen.append(best)
        for nth, (start, stop, _) in enumerate(found[best]):
            shared = np.minimum(stops, stop) - np.maximum(starts, start)
            same = shared >= X["same"] * np.maximum(sizes, stop - start)
            inside = shared >= X["inside"] * sizes
            around = shared >= X["inside"] * (stop - start)
            across = (
                (shared > (1 - X["inside"]) * np.minimum(sizes, stop - start)) & ~inside & ~around
            )
            news &= ~(same | across | (inside & (nth > 0)))
            edges[[start, stop]] = np.maximum(edges[[start, stop]], X["mark"])
    return chosen
