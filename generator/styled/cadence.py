"""The chords that close a piece when the last visitor has left. Knows nothing of loudness."""

import math
import random

from generator.grid import HAIR, Grid
from generator.part import Stroke
from generator.styled.manner import Manner, draw

# A chord lasts the whole beats that come nearest to this, but no longer than SLOWEST_S.
CHORD_S, SLOWEST_S = 1.0, 1.5
LAST_S = 2.0
# A wait for the beat, and four chords.
LONGEST_S = 4 * SLOWEST_S + LAST_S
LEGATO = 0.95
BASS, ABOVE = 43, 60
STRESS = 0.7


def cadence(manner: Manner, grid: Grid, now: float) -> list[Stroke]:
    """From the next beat, and from the chord of the moment if a mined cadence starts there."""
    beat = math.ceil(grid.beat_at(now) - HAIR)
    mined = manner.rehearsed.style.harmony[manner.mode].cadences
    joining = tuple(one for one in mined if one.degrees[0] == manner.chord(beat))
    chords = draw(joining or mined, manner.mode, random.Random(f"{manner.music.seed} {beat}"))
    beats = max(round(CHORD_S * grid.tempo / 60), 1)
    gap = min(beats * 60 / grid.tempo, SLOWEST_S)
    first, strokes = min(max(grid.time_at(beat), now), now + SLOWEST_S), []
    for place, chord in enumerate(chords):
        notes = [manner.tonic + note for note in chord.pitch_classes]
        # Within one octave, so that each note moves to a near one.
        pitches = [BASS + (notes[0] - BASS) % 12, *(ABOVE + (n - ABOVE) % 12 for n in notes)]
        length = LAST_S if place == len(chords) - 1 else LEGATO * gap
        start = first + place * gap
        strokes += [Stroke(start, length, pitch, STRESS) for pitch in pitches]
    return strokes
