"""Chords, charts, and degrees relative to a key. Knows nothing of files or mining."""

import re
from dataclasses import dataclass
from functools import cache
from typing import Literal, NamedTuple

Detail = Literal["triads", "sevenths", "full"]

NUMERALS = ("I", "bII", "II", "bIII", "III", "IV", "#IV", "V", "bVI", "VI", "bVII", "VII")

# Semitones above the root. Where two fit a chord equally well, the earlier is taken.
TRIADS = {
    "": (0, 4, 7),
    "m": (0, 3, 7),
    "dim": (0, 3, 6),
    "aug": (0, 4, 8),
    "sus4": (0, 5, 7),
    "sus2": (0, 2, 7),
    "5": (0, 7),
}
SEVENTHS = TRIADS | {
    "7": (0, 4, 7, 10),
    "M7": (0, 4, 7, 11),
    "m7": (0, 3, 7, 10),
    "mM7": (0, 3, 7, 11),
    "m7b5": (0, 3, 6, 10),
    "dim7": (0, 3, 6, 9),
    "aug7": (0, 4, 8, 10),
    "7sus4": (0, 5, 7, 10),
}
QUALITIES = SEVENTHS | {
    "6": (0, 4, 7, 9),
    "m6": (0, 3, 7, 9),
    "add9": (0, 2, 4, 7),
    "madd9": (0, 2, 3, 7),
    "9": (0, 2, 4, 7, 10),
    "M9": (0, 2, 4, 7, 11),
    "m9": (0, 2, 3, 7, 10),
    "9sus4": (0, 2, 5, 7, 10),
    "7b9": (0, 1, 4, 7, 10),
    "7#9": (0, 3, 4, 7, 10),
    "11": (0, 2, 4, 5, 7, 10),
    "m11": (0, 2, 3, 5, 7, 10),
    "13": (0, 2, 4, 7, 9, 10),
}
DETAILS = {"triads": TRIADS, "sevenths": SEVENTHS, "full": QUALITIES}


class Chord(NamedTuple):
    root: int
    """A pitch class; 0 is C."""
    intervals: frozenset[int]
    bass: int = 0
    """Semitones above the root."""


class Degree(NamedTuple):
    """A chord as heard in its key. It prints as VIm or V/VII."""

    root: int
    """Semitones above the tonic."""
    quality: str = ""
    """A key of QUALITIES."""
    bass: int = 0
    """Semitones above the root."""

    @property
    def pitch_classes(self) -> tuple[int, ...]:
        """Semitones above the tonic, the root first."""
        return tuple((self.root + interval) % 12 for interval in QUALITIES[self.quality])

    def __str__(self) -> str:
        slash = f"/{NUMERALS[(self.root + self.bass) % 12]}" if self.bass else ""
        return NUMERALS[self.root] + self.quality + slash

    @classmethod
    def named(cls, name: str) -> "Degree":
        """The reverse of str(). Raises ValueError for anything else."""
        upper, slash, lower = name.partition("/")
        for root, numeral in enumerate(NUMERALS):
            if upper.startswith(numeral) and (quality := upper[len(numeral) :]) in QUALITIES:
                return cls(root, quality, (NUMERALS.index(lower) - root) % 12 if slash else 0)
        raise ValueError(f"{name!r} is not a degree")

    @classmethod
    def typed(cls, name: str) -> "Degree":
        """As `named`, but a lower-case numeral is minor: vi is VIm."""
        minor = re.sub(r"^([b#]?)([iv]+)(?:m|(?=\d|$))", lambda n: f"{n[1]}{n[2].upper()}m", name)
        return cls.named(minor)


TONICS = {"major": Degree(0), "minor": Degree(0, "m")}


@cache
def degree_of(chord: Chord, tonic: int, detail: Detail = "triads") -> Degree:
    def fit(quality: str) -> int:
        tones = set(QUALITIES[quality])
        # The third says more about a chord than any other tone.
        thirds = tones & chord.intervals & {3, 4}
        return 2 * len(tones & chord.intervals) - 3 * len(tones - chord.intervals) + bool(thirds)

    quality = max(DETAILS[detail], key=fit)
    return Degree((chord.root - tonic) % 12, quality, chord.bass if detail == "full" else 0)


class Passage(NamedTuple):
    """A stretch of a song in one key, with repeats played out."""

    tonic: int
    chords: tuple[Chord, ...]


@dataclass(frozen=True)
class Chart:
    title: str
    artist: str
    """Empty if the file names none."""
    source: str
    mode: str
    """Either "major" or "minor"."""
    passages: tuple[Passage, ...]

    def degrees(self, detail: Detail = "triads") -> list[list[Degree]]:
        """The changes of chord in each passage: a chord that is held counts once."""
        changes: list[list[Degree]] = []
        for tonic, chords in self.passages:
            degrees = [degree_of(chord, tonic, detail) for chord in chords]
            changes.append([d for n, d in enumerate(degrees) if not n or d != degrees[n - 1]])
        return changes
