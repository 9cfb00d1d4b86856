"""Ways to hear the next pitch (Conklin and Witten 1995). Each knows only the notes before it.

Not even the next note's onset or length is used, and the key is guessed from the notes so far.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from repertoire.listener.corpus import TICKS, Corpus
from repertoire.tune import MODES, PROFILES, Ints

# What a tune's first note is heard against.
MIDDLE = 69
OCTAVE, WIDE = 12, 32
MIX = 0x2545F4914F6CDD1D


class Viewpoint(NamedTuple):
    anchor: str
    """Pitches are heard as their distance from this,"""
    modulus: int
    """as a remainder of this,"""
    order: int
    """after up to so many others,"""
    given: tuple[str, ...] = ()
    """and only where these agree."""
    short: bool = False
    """Whether the piece so far has a model of its own."""


VIEWPOINTS = {
    "pitch": Viewpoint("zero", WIDE, 5, short=True),
    "interval": Viewpoint("last", WIDE, 4, short=True),
    "degree": Viewpoint("tonic", OCTAVE, 4, ("minor",)),
    "degree and length": Viewpoint("scale", OCTAVE, 3, ("length",)),
    "degree and metre": Viewpoint("scale", OCTAVE, 3, ("beat",)),
    "interval and rhythm": Viewpoint("last", WIDE, 3, ("length", "length before")),
    "interval in phrase": Viewpoint("last", WIDE, 2, ("since pause",)),
    "degree in phrase": Viewpoint("tonic", OCTAVE, 2, ("since pause", "minor")),
    "from first": Viewpoint("first", WIDE, 3),
    "register": Viewpoint("centre", WIDE, 2),
    "pitch and metre": Viewpoint("zero", WIDE, 2, ("place",), short=True),
    "pitch and length": Viewpoint("zero", WIDE, 2, ("length",), short=True),
}
ALL, PITCH_ALONE = tuple(VIEWPOINTS), ("pitch",)

_KEYS = np.log([np.roll(shares, tonic) for shares in PROFILES.values() for tonic in range(12)])
_KEYS -= np.log(np.exp(_KEYS).sum(axis=1, keepdims=True))
_OPENINGS = np.array([np.roll([2, 0, 0, 0, 0, 0, 0, 1.2, 0, 0, 0, 0], n) for n in range(24)])
_SCALES = np.array([np.roll(np.isin(range(12), MODES["major"]), tonic) for tonic in range(12)])


def facts(corpus: Corpus) -> dict[str, Ints]:
    """What is known just before each note."""
    pitches, heard = corpus.pitches, corpus.heard
    starts = corpus.firsts.repeat(corpus.sizes)

    def so_far(values: np.ndarray) -> Ints:
        sums = np.cumsum(values, axis=0, dtype=np.int32) - values
        return np.asarray(sums - sums[starts])

    first = np.where(heard > 0, pitches[starts], MIDDLE)
    chroma = np.eye(12, dtype=np.int8)[pitches % 12]
    weights = so_far(chroma * np.minimum(corpus.lengths // 12 + 2, 10).astype(np.int8)[:, None])
    fits = weights.astype(np.float32) @ (_KEYS.T / 6).astype(np.float32)
    keys = (fits + _OPENINGS.T.astype(np.float32)[first % 12]).argmax(axis=1)
    # Of the scales that hold the most notes, the one whose keys fit best.
    outside = so_far(chroma).astype(np.float32) @ (~_SCALES).T.astype(np.float32)
    scales = (np.maximum(fits[:, :12], np.roll(fits[:, 12:], 3, axis=1)) - 8 * outside).argmax(1)
    length = corpus.earlier(corpus.lengths)
    due = corpus.earlier(corpus.onsets + corpus.lengths, otherwise=0)
    bars = corpus.bars.repeat(corpus.sizes)
    paused = np.where((length > 1.6 * TICKS) | (heard == 0), np.arange(len(heard)), 0)
    since = due - due[np.maximum.accumulate(paused)]
    return {
        "zero": np.zeros_like(pitches),
        "last": corpus.earlier(pitches, otherwise=MIDDLE),
        "first": first,
        "centre": np.where(heard > 0, so_far(pitches) // np.maximum(heard, 1), MIDDLE),
        "tonic": keys % 12,
        "minor": keys // 12,
        "scale": scales,
        "length": length,
        "length before": corpus.earlier(corpus.lengths, 2),
        "beat": due % bars * 1024 + bars // 12,
        "place": due % (2 * bars),
        "since pause": np.minimum(since // TICKS, 16),
    }


def contexts(corpus: Corpus, known: dict[str, Ints], view: Viewpoint) -> Iterator[Ints]:
    """A hash of each note's context: first of none, then of each order in turn."""
    hashes = np.ones_like(corpus.pitches)
    if view.given:
        yield hashes
    for name in view.given:
        hashes = mix(hashes, known[name])
    yield hashes
    # The last pitch says nothing when it is itself the anchor.
    skipped = view.anchor == "last"
    for back in range(1 + skipped, view.order + 1 + skipped):
        symbols = (np.roll(corpus.pitches, back) - known[view.anchor]) % view.modulus
        hashes = mix(hashes, np.where(corpus.heard >= back, symbols, -1))
        yield hashes


def mix(hashes: Ints, values: Ints) -> Ints:
    mixed = (hashes * 1_000_003 + values) * MIX
    return np.asarray(mixed ^ (mixed >> 29))
