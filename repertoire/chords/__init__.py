"""Frequent progressions, cadences, and each artist's own. Charts come from repertoire.reading."""

from repertoire.chords.chord import TONICS, Chart, Chord, Degree, Detail, Passage
from repertoire.chords.songbook import Habit, Progression, Signature, Songbook

__all__ = [
    "TONICS",
    "Chart",
    "Chord",
    "Degree",
    "Detail",
    "Habit",
    "Passage",
    "Progression",
    "Signature",
    "Songbook",
]
