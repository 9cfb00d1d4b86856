"""A melody, whatever file it came from. Times are quarter notes; pitches are MIDI numbers."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Key = tuple[int, str]
"""A pitch class, and a key of MODES."""

NOTE_NAMES = ("C", "Db", "D", "Eb", "E", "F", "F#", "G", "Ab", "A", "Bb", "B")
MINOR_NAMES = ("C", "C#", "D", "Eb", "E", "F", "F#", "G", "G#", "A", "Bb", "B")

# Semitones above the tonic.
MODES = {
    "major": (0, 2, 4, 5, 7, 9, 11),
    "dorian": (0, 2, 3, 5, 7, 9, 10),
    "phrygian": (0, 1, 3, 5, 7, 8, 10),
    "lydian": (0, 2, 4, 6, 7, 9, 11),
    "mixolydian": (0, 2, 4, 5, 7, 9, 10),
    "minor": (0, 2, 3, 5, 7, 8, 10),
    "locrian": (0, 1, 3, 5, 6, 8, 10),
}
# How often each of those semitones is used: Temperley's profiles, from the Kostka-Payne corpus.
PROFILES = {
    "major": (0.748, 0.060, 0.488, 0.082, 0.670, 0.460, 0.096, 0.715, 0.104, 0.366, 0.057, 0.400),
    "minor": (0.712, 0.084, 0.474, 0.618, 0.049, 0.460, 0.105, 0.747, 0.404, 0.067, 0.133, 0.330),
}


def major_or_minor(mode: str) -> str:
    """By its third."""
    return "minor" if MODES[mode][2] == 3 else "major"


def pitch_class(name: str) -> int:
    """Of a letter with its sharps or flats, such as "F#" or "Bb"."""
    signs = name[1:]
    return (
        MODES["major"]["CDEFGAB".index(name[0].upper())] + signs.count("#") - signs.count("b")
    ) % 12


def note_name(pitch: int) -> str:
    """Middle C is "C4"."""
    return f"{NOTE_NAMES[pitch % 12]}{pitch // 12 - 1}"


@dataclass(frozen=True, eq=False)
class Tune:
    """One line of notes in order of onset, with repeats played out. Rests are gaps."""

    title: str
    source: str
    """Its file, and in a tunebook its number. Only the parts of one piece share one."""
    onsets: Floats
    durations: Floats
    pitches: Ints
    tonic: int = 0
    """A pitch class; 0 is C."""
    mode: str = "major"
    """A key of MODES."""
    bar: float = 4.0
    """The length of a bar."""
    pickup: float = 0.0
    """Downbeats fall at `pickup + k * bar`, with 0 <= pickup < bar."""
    barlines: Floats | None = None
    """Where the file draws its bar lines, if it does. They survive a bar of the wrong length."""
    morphetic: Ints | None = None
    """Each note's place on the staff (middle C is 60, D is 61), if the file gives it."""
    part: str = ""
    """Which part of a polyphonic file this is, when parts were asked for."""

    def __len__(self) -> int:
        return len(self.pitches)

    @property
    def end(self) -> float:
        return float(self.onsets[-1] + self.durations[-1])

    @property
    def scale(self) -> tuple[int, ...]:
        return MODES[self.mode]

    @property
    def minor(self) -> bool:
        """Whether the mode has a minor third."""
        return major_or_minor(self.mode) == "minor"

    @property
    def key(self) -> str:
        return f"{(MINOR_NAMES if self.minor else NOTE_NAMES)[self.tonic]} {self.mode}"
