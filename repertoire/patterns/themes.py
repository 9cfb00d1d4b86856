"""The default method: proposes spans that repeat, finds their occurrences, and keeps the salient.

Time enters as ratios, so the note values that a piece is written in hardly matter.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from repertoire.patterns import repeats
from repertoire.patterns.pattern import Pattern, check_ranges, compression_ratio
from repertoire.patterns.repeats import SEED, TICKS, Copy, Line
from repertoire.ranges import spread
from repertoire.tune import Floats, Ints, Tune

GAP = 6  # Notes in a row that a varied repeat may change.
RUNS = 6000  # The longest repeats, from which
CANDIDATES = 300  # the most promising spans are searched for,
BATCH = 50  # so many at a time.
REACH = 64  # Copies of a seed that are followed until a pattern has been chosen.
NEIGHBOURS = 4  # Notes on either side that a pause is measured against.
TRIM_SHARE, TRIM_NOTES = 0.3, 16  # How far an end may move in to meet a phrase boundary.
ROUND = 0.7  # A repeat that fills this much of the way to its copy has only a different ending.
SECTION = 16  # Notes.
AT_ONCE = 0.15  # The wait, as a share of its length, within which a pattern is answered.
MOSTLY = 0.8  # The share of one occurrence that puts it inside another.


@dataclass(frozen=True)
class Themes:
    """Settings of the default method."""

    most: int = 8
    """Patterns to report."""
    likeness: float = 0.7
    """Share of notes that an occurrence must have in common with its pattern."""
    phrasing: float = 3.0
    """Weight of starting and ending at phrase boundaries."""
    answer: float = 1.0
    """Weight of being repeated at once."""
    least: float = 2.5
    """Salience below which a repeat is taken for chance."""

    def __post_init__(self) -> None:
        check_ranges(self, most=(1, 100), likeness=(0.5, 1), phrasing=(0, 10), answer=(0, 10))


def find_themes(tune: Tune, settings: Themes) -> list[Pattern]:
    if len(tune) < 2 * SEED:
        return []
    line = repeats.index(_clock(tune.onsets), tune.pitches.astype(np.int64))
    runs = repeats.diagonals(line, (0, GAP), RUNS)
    edges = _boundaries(tune)
    edges[_section_edges(line, runs)] = 1
    spans = _candidates(line, runs, edges, settings)
    found = [
        copies
        for at in range(0, len(spans), BATCH)
        for copies in repeats.occurrences(line, spans[at : at + BATCH], settings.likeness, REACH)
    ]
    crowded = (line.last - line.first).max() > REACH

    def in_full(number: int) -> list[Copy]:
        if not crowded:
            return found[number]
        return repeats.occurrences(line, spans[[number]], settings.likeness, len(tune))[0]

    chosen = _choose(line, found, in_full, edges, settings) if found else []
    ranges = [tuple(range(start, stop) for start, stop, _ in copies) for copies in chosen]
    return [Pattern(each, compression_ratio(map(len, each))) for each in ranges if len(each) > 1]


def _clock(onsets: Floats) -> Ints:
    """Ticks for a score. A performance never repeats its timing, so there each note is a tick."""
    lengths = np.diff(onsets) * TICKS
    if np.mean(np.abs(lengths - np.rint(lengths)) < 0.35) < 0.9:
        return np.arange(len(onsets))
    return np.append(0, np.cumsum(np.clip(np.rint(lengths), 1, 1000 * TICKS))).astype(np.int64)


def _boundaries(tune: Tune) -> Floats:
    """How surely a phrase ends before each note, and after the last: by long notes and rests."""
    lengths = np.maximum(np.rint(np.diff(tune.onsets) * TICKS), 1)
    logs = np.log2(lengths)
    width = 2 * NEIGHBOURS + 1
    around = np.convolve(np.pad(logs, NEIGHBOURS, "reflect"), np.ones(width) / width, "valid")
    rests = np.maximum(lengths - np.rint(tune.durations[:-1] * TICKS), 0) / 2**around
    return np.concatenate([[1.0], np.tanh((np.maximum(logs - around, 0) + rests) / 2), [1.0]])


def _section_edges(line: Line, runs: Ints) -> Ints:
    """A long repeat that stops just where its copy starts shows where a section begins and ends."""
    starts, stops, lags = runs.T
    copies, ends = (np.searchsorted(line.ticks, line.ticks[starts] + n * lags) for n in (1, 2))
    return np.stack([starts, copies, ends])[
        :, (stops == copies) & (stops - starts >= SECTION)
    ].ravel()


def _strongest(edges: Floats, starts: Ints, counts: Ints, step: int) -> Ints:
    """The strongest of `counts` boundaries from each start on, with a leaning to the nearest."""
    rows, nth = spread(counts)
    places = starts[rows] + step * nth
    worth = edges[places] - 0.1 * nth / counts[rows]
    firsts = np.cumsum(counts) - counts
    best = np.flatnonzero(worth == np.maximum.reduceat(worth, firsts)[rows])
    return np.asarray(places[best[np.searchsorted(best, firsts)]])


def _candidates(line: Line, runs: Ints, edges: Floats, settings: Themes) -> Ints:
    """Each repeat as it is, trimmed to phrases, and as one round if it runs up to its own copy."""
    starts, stops, lags = runs.T
    copies = np.searchsorted(line.ticks, line.ticks[starts] + lags)

    begins, ends = starts[stops <= copies], stops[stops <= copies]
    reach = 1 + np.minimum((ends - begins) * TRIM_SHARE, TRIM_NOTES).astype(np.int64)
    trimmed = _strongest(edges, begins, reach, 1), _strongest(edges, ends, reach, -1)

    full = stops - starts >= ROUND * (copies - starts)
    # A repeat that overlaps its copy leaves a choice of where the round begins, as when two
    # sections end alike. Offer the earliest, the best phrased and the latest.
    spare = np.clip(stops - copies, 0, copies - starts - 1)
    first, choice = starts[full], spare[full]
    opens = np.concatenate([first, _strongest(edges, first, choice + 1, 1), first + choice])
    rounds = opens, np.searchsorted(line.ticks, line.ticks[opens] + np.tile(lags[full], 3))

    begins, ends = np.hstack([(begins, ends), trimmed, rounds])
    keys, votes = np.unique((begins * len(edges) + ends)[ends - begins >= SEED], return_counts=True)
    begins, ends = np.divmod(keys, len(edges))
    promise = (
        np.log((ends - begins) * votes) + settings.phrasing * (edges[begins] + edges[ends]) / 2
    )
    return np.stack([begins, ends], axis=1)[np.argsort(-promise, kind="stable")[:CANDIDATES]]


def _choose(
    line: Line,
    found: list[list[Copy]],
    in_full: Callable[[int], list[Copy]],
    edges: Floats,
    settings: Themes,
) -> list[list[Copy]]:
    """Takes the most salient pattern, discounts what it explains, and starts again.

    Salience is the logarithm of what describing the pattern once would save, with credit for
    keeping to phrases and for being answered at once.
    """
    counts = np.array([len(copies) for copies in found])
    owners, _ = spread(counts)
    starts, stops, likeness = map(
        np.array, zip(*(c for copies in found for c in copies), strict=True)
    )
    sizes = stops - starts

    def mean(values: Floats) -> Floats:
        return np.asarray(np.bincount(owners, values) / counts)

    # Half by notes and half by time, so that quick figuration does not outweigh a slow subject.
    pulses = (line.ticks[stops - 1] - line.ticks[starts]) * len(line.ticks) / line.ticks[-1] + 1
    saved = np.maximum(mean(np.sqrt(sizes * pulses)) - (SEED - 1), 0.1) * mean(likeness) ** 2
    waits = starts[1:] - stops[:-1]
    follows = (np.diff(owners) == 0) * (waits <= AT_ONCE * sizes[1:]) * np.where(waits, 0.5, 1)
    answered = np.minimum(2 * mean(np.append(follows, 0)), 1)

    edges = edges.copy()
    news = np.ones(len(owners), dtype=bool)
    chosen: list[list[Copy]] = []
    while len(chosen) < settings.most:
        again = np.bincount(owners, news) - 1
        phrased = mean(edges[starts] + edges[stops]) / 2
        salience = np.log(saved * np.maximum(again, 1))
        salience += settings.phrasing * phrased + settings.answer * answered
        salience[again < 1] = -np.inf
        if salience.max() <= settings.least:
            break
        best = int(np.argmax(salience))
        chosen.append(in_full(best))
        news[owners == best] = False
        for nth, (start, stop, _) in enumerate(chosen[-1]):
            shared = np.minimum(stops, stop) - np.maximum(starts, start)
            touches = shared > (1 - MOSTLY) * np.minimum(sizes, stop - start)
            inside, around = shared >= MOSTLY * sizes, shared >= MOSTLY * (stop - start)
            # Groups nest and do not cross; and what lies in a repeat was heard the first time.
            news &= ~touches | (around & ~inside) | (inside & ~around & (nth == 0))
            edges[[start, stop]] = 1
    return chosen
