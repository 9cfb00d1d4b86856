"""Reads the name of a key, or finds the key of notes or chords that come without one."""

import re
from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np

from repertoire.chords.chord import Chord
from repertoire.tune import MODES, PROFILES, Floats, Ints, Key, pitch_class

NAME = re.compile(r"([A-Ga-g][#b]?)(?![a-z]*=\w\w|ass|lto)\s*([A-Za-z]*)")
MODE_WORDS = {mode[:3]: mode for mode in MODES} | {"m": "minor", "aeo": "minor", "ion": "major"}

KEYS = [(tonic, mode) for mode in PROFILES for tonic in range(12)]
_TEMPLATES = np.array([np.roll(PROFILES[mode], tonic) for tonic, mode in KEYS])
_TEMPLATES -= _TEMPLATES.mean(axis=1, keepdims=True)
_TEMPLATES /= np.linalg.norm(_TEMPLATES, axis=1, keepdims=True)
_TONICS = np.array([tonic for tonic, _ in KEYS])

# Added to a key's correlation. Music tends to end on its tonic. A MIDI signature is only a hint,
# since many programs write C major whatever the music.
FINAL_BONUS = 0.15
SIGNATURE_BONUS = 0.12
# Songs dwell on the tonic chord, and start and end with it.
DWELLING, STARTING, ENDING = 0.5, 0.2, 0.1
# The minor modes that people write with a major key's name, by semitones above its tonic.
SAME_SIGNATURE = {9: "minor", 2: "dorian"}
FEWEST_NOTES = 16


def parse_key(text: str, unnamed: str = "major") -> Key | None:
    """Of a key such as "G", "F#m" or "A Dorian". A bare tonic has the mode `unnamed`."""
    if not (match := NAME.match(text)):
        return None
    word = "maj" if match[2] == "M" else match[2].lower()[:3]
    return pitch_class(match[1]), MODE_WORDS.get(word, unnamed)


def find_key(pitches: Ints, durations: Floats, final: int, sharps: int | None = None) -> Key:
    """`final` is the lowest closing pitch; `sharps` the key signature, negative for flats."""
    weights = np.bincount(pitches % 12, np.sqrt(durations), minlength=12).astype(float)
    fits = _fits(weights) + FINAL_BONUS * np.equal(_TONICS, final % 12)
    if sharps:
        major = sharps * 7 % 12
        for key in (major, "major"), ((major + MODES["major"][5]) % 12, "minor"):
            fits[KEYS.index(key)] += SIGNATURE_BONUS
    return KEYS[int(fits.argmax())]


def meant_key(tonic: int, pitches: Ints, durations: Floats, final: int) -> Key:
    """What a bare "G" stands for: people also write it for E minor, A dorian and G minor."""
    degrees = np.bincount((pitches - tonic) % 12, minlength=12)
    found, mode = find_key(pitches, durations, final)
    if len(pitches) >= FEWEST_NOTES and mode == "minor":
        if found == tonic and degrees[3] > degrees[4]:
            return tonic, "minor"
        if found == final % 12 and (found - tonic) % 12 in SAME_SIGNATURE:
            return found, SAME_SIGNATURE[(found - tonic) % 12]
    return tonic, "major"


def chord_key(chords: Sequence[Chord], tonics: Collection[int] = range(12)) -> Key:
    """The likeliest key on one of these tonics."""
    weights = np.zeros(12)
    bonuses = np.zeros(len(KEYS))
    for chord, count in Counter(chords).items():
        weights[[(chord.root + interval) % 12 for interval in chord.intervals]] += count
        bonus = DWELLING * count / len(chords)
        bonus += STARTING * (chord == chords[0]) + ENDING * (chord == chords[-1])
        bonuses[chord.root] += bonus * (3 not in chord.intervals or 4 in chord.intervals)
        bonuses[chord.root + 12] += bonus * (4 not in chord.intervals)
    fits = dict(zip(KEYS, _fits(weights) + bonuses, strict=True))
    return max((key for key in KEYS if key[0] in tonics), key=fits.__getitem__)


def signed_key(written: Key, chords: Sequence[Chord]) -> Key:
    """The signature of G major is also that of E minor, and an empty one may be an oversight."""
    found = chord_key(chords)
    tones = np.array([chord.root + interval for chord in chords for interval in chord.intervals])
    foreign = [np.isin((tones - t) % 12, MODES[m], invert=True).sum() for t, m in (written, found)]
    forgotten = written == (0, "major") and foreign[1] < foreign[0]
    relative = written[1] == "major" and found == ((written[0] + 9) % 12, "minor")
    return found if forgotten or relative else written


def _fits(weights: Floats) -> Floats:
    """The correlation of twelve pitch-class weights with each of KEYS."""
    centred = weights - weights.mean()
    return np.asarray(_TEMPLATES @ centred / (np.linalg.norm(centred) or 1.0))
