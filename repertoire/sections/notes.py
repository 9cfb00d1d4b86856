"""The notes of many sections end to end, so that features are counted for all at once."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from repertoire.sections.section import Section
from repertoire.tune import MODES, Ints

# The letter of each pitch class as a tonic: C, Db, D, Eb, E, F, F#, G, Ab, A, Bb, B.
LETTERS = (0, 1, 1, 2, 2, 3, 3, 4, 5, 5, 6, 6)


@cache
def staff_steps(tonic: int, mode: str) -> Ints:
    """Each MIDI pitch as a line or space, without its accidental. Middle C is 35."""
    octaves, semitones = np.divmod(np.arange(128) - tonic, 12)
    # Between two degrees, a note is an altered form of the one that major or minor would have.
    usual = np.array([0, 0, 1, 2, 2, 3, 3, 4, 4, 5, 6, 6])
    usual[list(MODES[mode])] = range(7)
    return np.asarray(7 * octaves + usual[semitones] + LETTERS[tonic])


class Notes:
    def __init__(self, sections: Sequence[Section]) -> None:
        self.count = len(sections)
        self.sizes = np.array([len(section.pitches) for section in sections])
        self.last = np.cumsum(self.sizes) - 1
        self.first = self.last - self.sizes + 1
        self.owner = np.repeat(np.arange(self.count), self.sizes)
        self.bar = np.array([section.bar for section in sections])
        self.bars = np.array([section.bars for section in sections])
        self.pitches = np.concatenate([section.pitches for section in sections])
        self.steps = np.concatenate([staff_steps(s.tonic, s.mode)[s.pitches] for s in sections])
        self.durations = np.concatenate([section.durations for section in sections])
        self.places = np.concatenate([s.onsets for s in sections]) / self.bar[self.owner] + 1e-6
        """In bars from the first downbeat."""

    def sounding(self, places: np.ndarray) -> Ints:
        """The note last begun at each of these places, which has a row for each section."""
        stride = float(self.bars.max()) + 16
        found = np.searchsorted(
            self.owner * stride + self.places,
            np.arange(self.count)[:, None] * stride + places + 1e-4,
        )
        return np.asarray(np.clip(found - 1, self.first[:, None], self.last[:, None]))
