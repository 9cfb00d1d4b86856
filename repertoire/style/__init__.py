"""What is learned from a curator's tunes. Loading and asking a style needs NumPy alone."""

from repertoire.listener.melody import STEPS, Melody
from repertoire.style.harmony import Chords, Harmony
from repertoire.style.rhythm import Rhythm
from repertoire.style.style import Motif, Style, shipped

__all__ = ["STEPS", "Chords", "Harmony", "Melody", "Motif", "Rhythm", "Style", "shipped"]
