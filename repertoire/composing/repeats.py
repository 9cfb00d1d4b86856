"""Which notes of a model piece repeat which, so that a new piece can repeat itself alike."""

import numpy as np

from repertoire.patterns import find_patterns
from repertoire.patterns.pattern import SAME_TIME
from repertoire.tune import Ints, Tune

# An occurrence is compared with so many before it.
LOOK_BACK = 8


def find_sources(tune: Tune) -> Ints:
    """For each note, the first that it repeats at any pitch, or else itself."""
    sources = np.arange(len(tune))
    for pattern in find_patterns(tune):
        for number, copy in enumerate(pattern.occurrences):
            earlier = pattern.occurrences[max(number - LOOK_BACK, 0) : number]
            if matches := [_match(tune, model, copy) for model in reversed(earlier)]:
                for first, second in max(matches, key=len):
                    # A note follows one source only. More would chain the whole piece together,
                    # and leave nothing to draw but the model piece itself.
                    if sources[second] == second and first < second:
                        sources[second] = first
    for note in range(len(tune)):
        sources[note] = sources[sources[note]]
    return sources


def _match(tune: Tune, model: range, copy: range) -> Ints:
    """The pairs of notes that agree in time and, once transposed, in pitch."""
    due = tune.onsets[model] - tune.onsets[model.start] + tune.onsets[copy.start]
    partners = np.searchsorted(tune.onsets, due - SAME_TIME).clip(copy.start, copy.stop - 1)
    pairs = np.column_stack([model, partners])[np.abs(tune.onsets[partners] - due) < SAME_TIME]
    shifts = np.diff(tune.pitches[pairs]).ravel() + 127
    return np.asarray(pairs[shifts == np.bincount(shifts, minlength=1).argmax()])
