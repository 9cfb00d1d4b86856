"""Splits a tune into its A and B sections. Knows nothing of other tunes."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from repertoire.tune import Floats, Ints, Tune

# The lengths, with repeats played out, that divide evenly into two sections.
BAR_COUNTS = (16, 32, 64)
MAX_NOTES = 4096


@dataclass(frozen=True, eq=False)
class Section:
    """Times are quarter notes from the first downbeat, so a pickup's are negative."""

    onsets: Floats
    durations: Floats
    pitches: Ints
    bar: float = 4.0
    bars: int = 8
    tonic: int = 0
    mode: str = "major"


class Pair(NamedTuple):
    tune: Tune
    a: Section
    b: Section


def sides(pairs: Sequence[Pair]) -> tuple[list[Section], list[Section]]:
    return [pair.a for pair in pairs], [pair.b for pair in pairs]


def split(tune: Tune) -> Pair | None:
    """The two halves of a tune of 16, 32 or 64 bars. Each keeps its own pickup."""
    if len(tune) > MAX_NOTES or tune.end - tune.onsets[0] > 2 * max(BAR_COUNTS) * tune.bar:
        return None
    starts, downbeats = _bars(tune)
    return _halves(tune, starts, downbeats) if len(downbeats) in BAR_COUNTS else None


def joined(a: Section, b: Section) -> Tune:
    """With downbeats at whole bars from time 0, so a pickup gets a bar of its own."""
    onsets = np.append(a.onsets, b.onsets + a.bars * a.bar)
    onsets -= a.bar * np.floor(onsets[0] / a.bar)
    durations, pitches = np.append(a.durations, b.durations), np.append(a.pitches, b.pitches)
    return Tune("", "", onsets, durations, pitches, a.tonic, a.mode, a.bar)


def _halves(tune: Tune, starts: Floats, downbeats: Floats) -> Pair | None:
    half = len(downbeats) // 2
    # Otherwise A would end with the notes that lead into B, and give its partner away.
    lead = downbeats[half] - starts[half] or max(downbeats[0] - tune.onsets[0], 0.0)
    boundary = int(np.searchsorted(tune.onsets, downbeats[half] - lead - 1e-6))
    if not 1 < boundary < len(tune) - 1:
        return None
    # Counting from each bar's own line keeps one miswritten bar from shifting all the rest.
    bar = np.maximum(np.searchsorted(starts, tune.onsets + 1e-6) - 1, 0)
    onsets = np.maximum.accumulate(
        bar * tune.bar + np.minimum(tune.onsets - downbeats[bar], tune.bar)
    )
    a, b = (
        Section(
            onsets[notes] - first * tune.bar,
            tune.durations[notes],
            tune.pitches[notes],
            tune.bar,
            half,
            tune.tonic,
            tune.mode,
        )
        for notes, first in ((slice(boundary), 0), (slice(boundary, None), half))
    )
    return Pair(tune, a, b)


def _bars(tune: Tune) -> tuple[Floats, Floats]:
    """Where each bar starts, counting a pickup that is drawn apart, and where its downbeat is."""
    if tune.barlines is None:
        first = tune.pickup + tune.bar * np.ceil((tune.onsets[0] - tune.pickup) / tune.bar - 0.25)
        downbeats = np.arange(first, tune.onsets[-1] + 1e-6, tune.bar)
        return downbeats, downbeats
    inner = tune.barlines[(tune.barlines > 0) & (tune.barlines < tune.onsets[-1] + 1e-6)]
    final = max(tune.end, float(tune.barlines[-1]))
    bars: list[tuple[float, float]] = []
    pickup = None
    last = 0.0
    for start, end in pairwise([0.0, *inner.tolist(), final]):
        length = end - start
        completes = last + length < tune.bar + 1e-6
        if pickup is None and (
            (completes and length < tune.bar - 1e-6) or (length < 0.4 * tune.bar and end < final)
        ):
            pickup = start
        else:
            bars.append((start if pickup is None else pickup, start))
            pickup, last = None, length
    starts, downbeats = np.array(bars).reshape(-1, 2).T
    return starts, downbeats
