"""The notes of many tunes end to end, in whole numbers, so that all are counted at once."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from repertoire.ranges import ranges
from repertoire.tune import MODES, Ints, Tune, major_or_minor

TICKS = 48
"""In a quarter note."""
LONGEST = 64 * TICKS
"""A longer note, wait or bar counts as this long."""

MODE_NAMES = tuple(MODES)
MINOR = np.array([major_or_minor(mode) == "minor" for mode in MODES])


def ticks(quarters: ArrayLike, least: int = 1) -> Ints:
    return np.asarray(np.rint(np.multiply(quarters, TICKS)).clip(least, LONGEST), dtype=np.int64)


@dataclass(frozen=True, eq=False)
class Corpus:
    sizes: Ints
    """For each tune, as are the next four."""
    tonics: Ints
    modes: Ints
    """Places in MODE_NAMES."""
    bars: Ints
    entries: Ints
    """How far into its bar the first note is."""
    pitches: Ints
    """For each note, as are the next two."""
    spans: Ints
    """From this onset to the next."""
    lengths: Ints

    @classmethod
    def of(cls, tunes: Sequence[Tune]) -> "Corpus":
        bars = ticks([tune.bar for tune in tunes])
        # Rounding onsets, not the gaps between them, keeps quintuplets from shifting the bars.
        onsets = [np.rint(np.append(tune.onsets, tune.end) * TICKS) / TICKS for tune in tunes]
        return cls(
            np.array([len(tune) for tune in tunes]),
            np.array([tune.tonic for tune in tunes]),
            np.array([MODE_NAMES.index(tune.mode) for tune in tunes]),
            bars,
            ticks([(tune.onsets[0] - tune.pickup) % tune.bar for tune in tunes], 0) % bars,
            np.concatenate([tune.pitches for tune in tunes]).clip(0, 127),
            ticks(np.concatenate([np.diff(times) for times in onsets])),
            ticks(np.concatenate([tune.durations for tune in tunes])),
        )

    def __len__(self) -> int:
        return len(self.sizes)

    def tune(self, number: int, title: str = "") -> Tune:
        one = self.take(np.array([number]))
        return Tune(
            title,
            title,
            one.onsets / TICKS,
            np.minimum(one.lengths, one.spans) / TICKS,
            one.pitches,
            int(one.tonics[0]),
            MODE_NAMES[one.modes[0]],
            int(one.bars[0]) / TICKS,
        )

    def take(self, tunes: Ints, most_notes: int | None = None) -> "Corpus":
        """These tunes, each cut after so many notes."""
        sizes = self.sizes[tunes].clip(max=most_notes) if most_notes else self.sizes[tunes]
        notes = ranges(self.firsts[tunes], sizes)
        return Corpus(
            sizes,
            *(column[tunes] for column in (self.tonics, self.modes, self.bars, self.entries)),
            *(column[notes] for column in (self.pitches, self.spans, self.lengths)),
        )

    @cached_property
    def firsts(self) -> Ints:
        """Each tune's first note."""
        return np.cumsum(self.sizes) - self.sizes

    @cached_property
    def owners(self) -> Ints:
        """Each note's tune."""
        return np.repeat(np.arange(len(self)), self.sizes)

    @cached_property
    def heard(self) -> Ints:
        """How many notes of its tune come before each note."""
        return np.arange(len(self.pitches)) - self.firsts.repeat(self.sizes)

    @cached_property
    def onsets(self) -> Ints:
        """From the downbeat of the tune's first bar."""
        elapsed = np.cumsum(self.spans) - self.spans
        return np.asarray(elapsed + (self.entries - elapsed[self.firsts]).repeat(self.sizes))

    @cached_property
    def places(self) -> Ints:
        """From the last downbeat."""
        return self.onsets % self.bars.repeat(self.sizes)

    @cached_property
    def accents(self) -> Ints:
        """3 on a downbeat, 2 at the half bar, 1 on another quarter note, and else 0."""
        bars, places = self.bars.repeat(self.sizes), self.places
        compound = (bars % (3 * TICKS // 2) == 0) & (bars != 3 * TICKS)
        beats = np.where(compound, 3 * TICKS // 2, TICKS)
        return np.select([places == 0, 2 * places == bars, places % beats == 0], [3, 2, 1])

    @cached_property
    def minor(self) -> np.ndarray:
        """For each tune."""
        return np.asarray(MINOR[self.modes])

    @cached_property
    def homes(self) -> Ints:
        """Each tune's tonic as a MIDI pitch, in the octave where most of the tune lies above it."""
        means = np.add.reduceat(self.pitches, self.firsts) // self.sizes
        return np.asarray(means + 1 - (means + 1 - self.tonics) % 12)

    def earlier(self, values: Ints, by: int = 1, otherwise: int = -1) -> Ints:
        """For each note, the value of the note so many before it in the same tune."""
        return np.where(self.heard >= by, np.roll(values, by), otherwise)
