"""Tells which work an excerpt comes from (section 12.3.2). A work or an excerpt is its parts."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from math import log

import numpy as np

from repertoire.errors import Refusal
from repertoire.patterns import signals, wavelets
from repertoire.patterns.distances import between
from repertoire.patterns.repeats import TICKS, steps
from repertoire.patterns.wavelets import Wavelets
from repertoire.progress import Progress
from repertoire.tune import Floats, Ints, Tune

Parts = Sequence[Tune]
Figure = tuple[tuple[int, ...], tuple[int, ...]]

MOST_NOTES = 1_000_000
FIGURE_STEPS = (2, 3, 4, 6)
INVERTED = 0.5  # What a figure counts for upside down.
PAPER = Wavelets("wavelet", "zero-crossings", rate=8, concatenate=False, shortest=0)


def excerpt(parts: Parts, start: float, stop: float) -> list[Tune]:
    """The notes that begin from `start` until `stop`, in quarter notes."""
    return [
        replace(
            part,
            onsets=part.onsets[kept],
            durations=np.minimum(part.durations[kept], stop - part.onsets[kept]),
            pitches=part.pitches[kept],
            morphetic=None if part.morphetic is None else part.morphetic[kept],
        )
        for part in parts
        if (kept := (start <= part.onsets) & (part.onsets < stop)).any()
    ]


def rank_parents(
    excerpts: Sequence[Parts],
    works: Mapping[str, Parts],
    settings: Wavelets | None = None,
    progress: Progress | None = None,
) -> list[list[tuple[str, float]]]:
    """For each excerpt, the works that it has anything in common with, the likeliest first.

    Each comes with its share of the evidence, which is not a probability. With `settings`
    (`PAPER`, say) the excerpt's segments vote for their nearest neighbours, as in the paper.
    """
    notes = sum(len(part) for parts in (*excerpts, *works.values()) for part in parts)
    if notes > MOST_NOTES:
        raise Refusal(
            f"The works and excerpts have {notes:,} notes, but the limit is {MOST_NOTES:,}. "
            "Name fewer works."
        )
    if not any(len(part) for parts in works.values() for part in parts):
        raise Refusal("There is no work to compare the excerpt with.")
    names, known = list(works), list(works.values())
    ranked = (
        _by_votes(excerpts, known, settings, progress)
        if settings
        else _by_figures(excerpts, known, progress)
    )
    return [
        [(names[work], float(share[work])) for work in order if share[work] > 0]
        for evidence, order in ranked
        for share in [evidence / (evidence.sum() or 1)]
    ]


def _figures(parts: Parts) -> Counter[Figure]:
    """Every few notes' scale steps, with their rhythm and without."""
    found: Counter[Figure] = Counter()
    for part in parts:
        moves = tuple(steps(part.pitches).tolist())
        lengths = tuple(np.rint(np.diff(part.onsets) * TICKS).astype(int).tolist())
        for size in FIGURE_STEPS:
            for at in range(len(moves) - size + 1):
                figure = moves[at : at + size]
                found.update(((figure, lengths[at : at + size]), (figure, ())))
    return found


def _by_figures(
    excerpts: Sequence[Parts], works: Sequence[Parts], progress: Progress | None
) -> Iterator[tuple[Floats, Ints]]:
    """The cosine between counts of figures, where a figure that few works have counts for more."""
    holders: dict[Figure, dict[int, float]] = defaultdict(dict)
    for work, parts in enumerate(works):
        for (moves, lengths), times in _figures(parts).items():
            for turned, worth in ((moves, 1), (tuple(-move for move in moves), INVERTED)):
                held = holders[turned, lengths]
                held[work] = held.get(work, 0) + worth * times
        if progress:
            progress(work + 1, len(works))
    rarity = {figure: log((1 + len(works)) / len(held)) for figure, held in holders.items()}
    squares = np.zeros(len(works))
    for figure, held in holders.items():
        for work, count in held.items():
            squares[work] += count * rarity[figure] ** 2
    for parts in excerpts:
        evidence = np.zeros(len(works))
        for figure, times in _figures(parts).items():
            for work, count in holders.get(figure, {}).items():
                evidence[work] += (times * count) ** 0.5 * rarity[figure] ** 2
        evidence /= np.sqrt(np.where(squares > 0, squares, 1))
        yield evidence, np.argsort(-evidence, kind="stable")


def _segments(parts: Parts, settings: Wavelets) -> list[Floats]:
    found = []
    for part in filter(len, parts):
        signal = signals.pitch_signal(part, settings.rate)
        spans = wavelets.segments(signal, settings)
        if settings.concatenate:
            # Units take the place of the segments that they join.
            units = wavelets.units(signal, replace(settings, trivial=False))
            reach = np.append(0, units[:, 1])[np.searchsorted(units[:, 0], spans[:, 0], "right")]
            spans = np.concatenate([units, spans[spans[:, 1] > reach]])
        shapes, which = signals.cut(signal, spans, settings.representation, settings.rate)
        found += [shapes[number] for number in which]
    return found


def _by_votes(
    excerpts: Sequence[Parts], works: Sequence[Parts], settings: Wavelets, progress: Progress | None
) -> Iterator[tuple[Floats, Ints]]:
    """One nearest neighbour. The next nearest breaks a tie, between segments or between votes."""
    known = [_segments(parts, settings) for parts in works]
    every = [segment for segments in known for segment in segments]
    cuts = np.cumsum([len(segments) for segments in known])[:-1]
    for parts in excerpts:
        matrix = between(_segments(parts, settings), every, settings.distance, progress).round(9)
        nearest = np.full((2, len(matrix), len(works)), np.inf)
        for work, columns in enumerate(np.split(matrix, cuts, axis=1)):
            two = np.sort(columns, axis=1)[:, :2].T
            nearest[: len(two), :, work] = two
        choices = np.lexsort((nearest[1], nearest[0]), axis=1)
        votes, seconds = (
            np.bincount(choices[:, nth : nth + 1].ravel(), minlength=len(works)) for nth in (0, 1)
        )
        yield votes.astype(np.float64), np.lexsort((-seconds, -votes))
