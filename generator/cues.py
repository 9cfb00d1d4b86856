"""The short figures that are not melody: answers to gestures, the invitation and the test sound."""

import random
from collections.abc import Sequence

from generator.part import Stroke
from generator.scales import pitches
from wiring.messages import Gesture
from wiring.settings.music import Music

DEGREES = 5
# Rising is faster and falling is slower; two notes are twice, and three are three times.
CUES = {
    Gesture.DOUBLE_TEMPO: (0, 4),
    Gesture.HALVE_TEMPO: (4, 0),
    Gesture.TRIPLE_TEMPO: (0, 2, 4),
    Gesture.THIRD_TEMPO: (4, 2, 0),
    Gesture.OFF_BEAT: (2, None, 2, 2),
    Gesture.CHANGE_INSTRUMENT: (0, 1, 2, 3, 4),
    Gesture.RESET_TEMPO: (4, 0, 3, 1, 2),
}
CUE_GAP_S = 0.07
CUE_STRESS = 1.15
INVITATION_GAP_S = 0.4
INVITATION_STRESS = 0.55
TEST_GAP_S = 0.3


def _figure(
    degrees: Sequence[int | None], notes: list[int], start: float, gap: float, stress: float
) -> list[Stroke]:
    return [
        Stroke(start + place * gap, 0.9 * gap, notes[degree], stress)
        for place, degree in enumerate(degrees)
        if degree is not None
    ]


def cue(gesture: Gesture, music: Music, octave: int, start: float) -> list[Stroke]:
    """Above the voice's own register, and never down where quick notes blur."""
    notes = pitches(music, DEGREES, max(octave + 1, 0), shift=2)
    return _figure(CUES[gesture], notes, start, CUE_GAP_S, CUE_STRESS)


def invitation(music: Music, dice: random.Random, start: float) -> list[Stroke]:
    """A few notes that end on the highest, like a question."""
    degrees = [*dice.sample(range(DEGREES - 1), 3), DEGREES - 1]
    return _figure(degrees, pitches(music, DEGREES, 1), start, INVITATION_GAP_S, INVITATION_STRESS)


def sound_check(music: Music, start: float) -> list[Stroke]:
    return _figure(range(DEGREES), pitches(music, DEGREES), start, TEST_GAP_S, 1.0)
