"""Which pitches a voice may use. Knows nothing of chains or time."""

from generator.synth import KIT
from repertoire.tune import MODES, pitch_class
from wiring.settings.music import Music

STEPS = {
    "pentatonic": (0, 2, 4, 7, 9),
    "minor pentatonic": (0, 3, 5, 7, 10),
    **MODES,
    "harmonic minor": (0, 2, 3, 5, 7, 8, 11),
    "chromatic": tuple(range(12)),
}
MIDDLE = 65
FIFTH = 7
# Neither mud nor shrill, and then the whole piano for a scale too sparse to fit that.
RANGES = (range(33, 101), range(21, 109))


def is_drums(music: Music) -> bool:
    return music.scale == "percussion"


def pitch_classes(music: Music) -> set[int]:
    tonic = pitch_class(music.key)
    return {(tonic + step) % 12 for step in STEPS.get(music.scale, music.own_scale)}


def pitches(music: Music, count: int, octave: int = 0, shift: int = 0) -> list[int]:
    """`count` neighbouring notes of the scale, rising, `shift` degrees off a register's middle."""
    if is_drums(music):
        return list(KIT[:count])
    classes = pitch_classes(music)
    while True:
        for span in RANGES:
            ladder = [pitch for pitch in span if pitch % 12 in classes]
            if len(ladder) >= count:
                middle = sum(pitch < MIDDLE for pitch in ladder) + octave * len(classes)
                lowest = min(max(middle - count // 2 + shift, 0), len(ladder) - count)
                return ladder[lowest : lowest + count]
        # Distinct symbols must sound distinct, so a scale of one or two notes borrows fifths.
        classes |= {(pitch + FIFTH) % 12 for pitch in classes}
