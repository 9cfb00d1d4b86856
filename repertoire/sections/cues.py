"""Everything that might tie a B to an A, as one number for each cue and each pair.

A cue looks at the notes of two sections, never at titles. A key only spells the notes.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from repertoire.sections import bags
from repertoire.sections.bags import Bags
from repertoire.sections.mahalanobis import Table, features, squared_distances
from repertoire.sections.notes import Notes
from repertoire.sections.section import Section
from repertoire.tune import Ints

# Points in a bar, so that both sixths and eighths fall on one.
SLOTS = 24
# How rare an n-gram is, is looked up by hash in a table of this many entries.
BUCKETS = 1 << 15
# Points in a bar at which two sections are compared, and closing notes that are.
SAMPLES = 12
ENDING = 12


# What to take n-grams of, which n, and what else must agree.
GRAMS = [
    *(("pitch", n, None) for n in (1, 2, 3, 4, 6, 9)),
    *(("pitch", n, "beat") for n in (1, 2, 3, 5)),
    *(("pitch", n, "place") for n in (1, 2, 4)),
    *(("chroma", n, "beat") for n in (2, 4)),
    *(("interval", n, "beat") for n in (1, 2, 4)),
    *(("interval", n, "place") for n in (1, 3)),
    *(("length", n, "beat") for n in (1, 3, 6)),
    *(("length", n, "place") for n in (1, 3)),
    ("figure", 2, "beat"),
    *(("note", n, "beat") for n in (1, 3)),
]
SIGNED = 12
CUES = len(GRAMS) + 12 + 2 * SIGNED


class Sketch(NamedTuple):
    """What the cues need of some sections."""

    grams: list[Bags]
    aligned: Table
    """For each of the last eight bars, the pitch classes that sound in it, one-hot."""
    ending: Ints
    chroma: Table
    traits: Table
    counts: Table


def sketch(sections: Sequence[Section]) -> Sketch:
    notes = Notes(sections)
    ticks = np.floor(notes.places * 2 * SLOTS + 0.5).astype(np.int64)
    interval = np.diff(notes.steps, append=0)
    interval[notes.last] = 99
    length = np.round(notes.durations * 24).astype(np.int64)
    views = {
        "pitch": notes.pitches,
        "chroma": notes.pitches % 12,
        "interval": interval,
        "length": length,
        "note": length * 128 + notes.pitches,
        "figure": length * 4 + np.sign(interval),
        "beat": ticks % SLOTS,
        "place": ticks % (8 * SLOTS),
    }
    grams = [
        bags.grams(views[view], notes.owner, notes.count, n, views[tag] if tag else None)
        for view, n, tag in GRAMS
    ]
    sounding = notes.pitches[notes.sounding(notes.bars[:, None] + np.arange(-8, 0, 1 / SAMPLES))]
    aligned = np.eye(12, dtype=np.float32)[sounding % 12].reshape(notes.count, 8, -1)
    chroma = np.bincount(notes.owner * 12 + notes.pitches % 12, notes.durations, notes.count * 12)
    chroma = chroma.reshape(-1, 12)
    chroma = np.sqrt(chroma / chroma.sum(axis=1, keepdims=True)).astype(np.float32)
    ending = (
        notes.pitches[np.maximum(notes.last[:, None] - np.arange(ENDING), notes.first[:, None])]
        % 12
    )
    return Sketch(
        grams, aligned, ending, chroma, _traits(notes, sounding), features(notes, "rhythm")
    )


def _traits(notes: Notes, sounding: Ints) -> Table:
    """Metre, length, pickup, density, height, leaps and self-repetition, in comparable units."""

    def mean(values: np.ndarray) -> np.ndarray:
        return np.asarray(np.add.reduceat(values.astype(float), notes.first) / notes.sizes)

    leaps = np.abs(np.diff(notes.pitches, append=0))
    leaps[notes.last] = 2
    by_bar = sounding.reshape(notes.count, 8, SAMPLES)
    columns = [
        notes.bar,
        np.log2(notes.bars),
        np.minimum(notes.places[notes.first], 0) * 8,
        np.log2(notes.sizes / notes.bars) * 4,
        mean(notes.pitches) / 4,
        np.maximum.reduceat(notes.pitches, notes.first) / 4,
        np.minimum.reduceat(notes.pitches, notes.first) / 4,
        mean(leaps),
        mean(leaps == 0) * 10,
        mean(leaps > 4) * 10,
        (by_bar[:, :3] == by_bar[:, 4:7]).mean(axis=(1, 2)) * 3,
        (by_bar[:, 0] == by_bar[:, 2]).mean(axis=1) * 2,
    ]
    return np.column_stack(columns).astype(np.float32)


def rarities(a: Sketch, b: Sketch) -> Table:
    """For each kind of n-gram, the inverse document frequency of each bucket."""
    holders = np.array(
        [
            np.bincount(np.concatenate([x.keys, y.keys]) % BUCKETS, minlength=BUCKETS)
            for x, y in zip(a.grams, b.grams, strict=True)
        ]
    )
    # From 2 up, so that a tune's own two sections do not make its n-grams look commoner.
    return np.asarray(np.log1p(2 * len(a.traits) / np.maximum(holders, 2)), dtype=np.float32)


def cues(a: Sketch, b: Sketch, rarity: Table, transform: Table) -> Iterator[Table]:
    """One table of A by B at a time. All but the last SIGNED grow as sections grow alike."""
    for x, y, weights in zip(a.grams, b.grams, rarity, strict=True):
        yield np.sqrt(bags.cosines(x, y, *(weights[z.keys % BUCKETS] ** 2 for z in (x, y))))
    for bar in range(8):
        yield a.aligned[:, bar] @ b.aligned[:, bar].T / SAMPLES
    agreeing = np.ones((len(a.ending), len(b.ending)), dtype=bool)
    run = np.zeros(agreeing.shape, dtype=np.float32)
    for mine, theirs in zip(a.ending.T, b.ending.T, strict=True):
        agreeing &= mine[:, None] == theirs
        run += agreeing
    yield np.sqrt(run)
    yield a.chroma @ b.chroma.T
    yield np.sqrt(a.chroma) @ np.sqrt(b.chroma).T
    yield -np.sqrt(squared_distances(a.counts @ transform, b.counts @ transform))
    traits = list(zip(a.traits.T, b.traits.T, strict=True))
    yield from (-np.sqrt(np.minimum(np.abs(y - x[:, None]), 4)) for x, y in traits)
    # B tends to lie higher than A, for one.
    yield from (np.clip(y - x[:, None], -4, 4) for x, y in traits)
