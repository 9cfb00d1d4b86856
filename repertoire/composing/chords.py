"""The likeliest chords under a melody: the hidden states of a Markov model, found by Viterbi."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from repertoire.chords import TONICS, Degree
from repertoire.composing.frames import mode_of
from repertoire.listener.corpus import Corpus
from repertoire.style import Style
from repertoire.tune import Floats, Ints, Tune

MOST_CHORDS = 24
HOLDING = 0.3
# Log odds for a quarter note of melody outside the chord, by its accent.
CLASH = np.array([-0.8, -1.6, -2.6, -3.0])
# Log odds for each chord tone that the melody's key lacks, and for a chord without a third.
FOREIGN, HOLLOW = -2.5, -1.5
# Log odds for each quarter note of a long note that is the chord's root: phrases rest there.
RESTING, LONG = 0.5, 2.0
# Pieces like to begin on the tonic chord, and must end on it unless the melody forbids.
OPENING, CLOSING = 2.0, 5.0


class Held(NamedTuple):
    onset: float
    duration: float
    degree: Degree


def viterbi(moves: Floats, fits: Floats) -> Ints:
    """The path of greatest sum. `moves` is by state and next state; `fits` is by time and state."""
    best, came = fits[0], []
    for fit in fits[1:]:
        reached = best[:, None] + moves
        came.append(reached.argmax(axis=0))
        best = reached.max(axis=0) + fit
    path = [best.argmax()]
    for before in reversed(came):
        path.append(before[path[-1]])
    return np.array(path[::-1])


def harmonise(style: Style, tune: Tune) -> list[Held]:
    """For an aligned tune: a chord to a bar, or two where bars are long. A pickup has none."""
    chords, moves = _changes(style, mode_of(tune))
    tones = np.array([np.isin(range(12), chord.pitch_classes) for chord in chords])
    slot = tune.bar / 2 if tune.bar >= 4 and tune.bar % 2 == 0 else tune.bar
    first = int(np.ceil(tune.onsets[0] / slot - 0.25))
    starts = slot * np.arange(first, max(np.ceil(tune.end / slot - 1e-6), first + 1))
    ends = tune.onsets + tune.durations
    overlaps = np.minimum(ends, starts[:, None] + slot) - np.maximum(tune.onsets, starts[:, None])
    degrees = (tune.pitches - tune.tonic) % 12
    clashes = CLASH[Corpus.of([tune]).accents, None] * ~tones.T[degrees]
    rests = (tune.durations[:, None] >= LONG) & (degrees[:, None] == [c.root for c in chords])
    foreign = ~np.isin(range(12), [*tune.scale, *degrees])
    fits = overlaps.clip(0) @ (clashes + RESTING * rests) + FOREIGN * (tones & foreign).sum(axis=1)
    fits += [HOLLOW * (chord.quality not in ("", "m", "dim")) for chord in chords]
    fits[0, 0] += OPENING
    fits[int((tune.onsets[-1] + 1e-6) // slot - first) :, 0] += CLOSING
    path = viterbi(moves, fits)
    return [Held(float(t), slot, chords[n]) for t, n in zip(starts, path, strict=True)]


def _changes(style: Style, mode: str) -> tuple[list[Degree], Floats]:
    """The commonest chords, with the tonic's first, and the log chance of each after each."""
    changes = dict(style.harmony[mode].changes)
    uses: dict[Degree, float] = defaultdict(float, {TONICS[mode]: np.inf})
    for degrees, weight in changes.items():
        for degree in degrees:
            uses[degree] += weight
    chords = sorted(uses, key=lambda chord: -uses[chord])[:MOST_CHORDS]
    counts = np.array([[changes.get((a, b), 1e-4) for b in chords] for a in chords])
    chances = counts / counts.sum(axis=1, keepdims=True)
    return chords, np.log((1 - HOLDING) * chances + HOLDING * np.eye(len(chords)))
