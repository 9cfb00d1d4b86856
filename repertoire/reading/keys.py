"""Finds the key and the metre of notes that come without them."""

import numpy as np

from repertoire.tune import MODES, Floats, Ints

Key = tuple[int, str]

# Temperley's profiles, from the Kostka-Payne corpus.
PROFILES = {
    "major": (0.748, 0.060, 0.488, 0.082, 0.670, 0.460, 0.096, 0.715, 0.104, 0.366, 0.057, 0.400),
    "minor": (0.712, 0.084, 0.474, 0.618, 0.049, 0.460, 0.105, 0.747, 0.404, 0.067, 0.133, 0.330),
}
KEYS = [(tonic, mode) for mode in PROFILES for tonic in range(12)]
_TEMPLATES = np.array([np.roll(PROFILES[mode], tonic) for tonic, mode in KEYS])
_TEMPLATES -= _TEMPLATES.mean(axis=1, keepdims=True)
_TEMPLATES /= np.linalg.norm(_TEMPLATES, axis=1, keepdims=True)
_TONICS = np.array([tonic for tonic, _ in KEYS])

# Added to a key's correlation. Music tends to end on its tonic. A MIDI signature is only a hint,
# since many programs write C major whatever the music.
FINAL_BONUS = 0.15
SIGNATURE_BONUS = 0.12

# Downbeats are moved off the file's own grid only on clear evidence.
CLEARLY = 1.1
FOUR_IS_LIKELIER = 1.06


def key_fits(weights: Floats) -> Floats:
    """The correlation of twelve pitch-class weights with each of KEYS."""
    centred = weights - weights.mean()
    return np.asarray(_TEMPLATES @ centred / (np.linalg.norm(centred) or 1.0))


def find_key(pitches: Ints, durations: Floats, final: int, sharps: int | None = None) -> Key:
    """`final` is the lowest closing pitch; `sharps` the key signature, negative for flats."""
    weights = np.bincount(pitches % 12, np.sqrt(durations), minlength=12).astype(float)
    fits = key_fits(weights) + FINAL_BONUS * np.equal(_TONICS, final % 12)
    if sharps:
        major = sharps * 7 % 12
        for key in (major, "major"), ((major + MODES["major"][5]) % 12, "minor"):
            fits[KEYS.index(key)] += SIGNATURE_BONUS
    return KEYS[int(fits.argmax())]


def _accent(onsets: Floats, bar: float, pickup: float) -> float:
    """How long the notes on these downbeats last, per bar: long notes fall on strong beats."""
    lengths = np.minimum(np.diff(onsets, append=onsets[-1] + bar / 2), bar)
    on_downbeat = np.abs((onsets - pickup + bar / 2) % bar - bar / 2) < 0.05
    return float(np.sqrt(lengths[on_downbeat]).sum() * bar)


def find_bar(onsets: Floats) -> float:
    """Three or four beats, with a downbeat at time 0."""
    return 3.0 if _accent(onsets, 3.0, 0.0) > FOUR_IS_LIKELIER * _accent(onsets, 4.0, 0.0) else 4.0


def find_pickup(onsets: Floats, bar: float) -> float:
    """For notes that start at time 0, whether or not that is a downbeat."""
    pickups = np.arange(0.0, min(bar / 2, 4.0), 0.5)
    accents = [_accent(onsets, bar, pickup) / (CLEARLY if pickup else 1) for pickup in pickups]
    return float(pickups[np.argmax(accents)])
