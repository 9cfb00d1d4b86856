"""The percussion kit: a General MIDI key in, mono samples out. A hit has no length of its own."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np

from generator.synth.samples import CHUNK, RATE, Samples, fall, rise

PEAK = 0.5  # a hit is so short that it needs a higher peak than a tone to seem as loud


@dataclass(frozen=True, slots=True)
class Drum:
    ring: float  # seconds to fall by 60 dB
    partials: tuple[tuple[float, float], ...] = ()  # hertz, amplitude; higher ones die sooner
    bend: float = 0  # a struck skin starts this much sharp
    noise: tuple[float, float, float] = (0, 1, 2)  # level, lowest and highest hertz
    rattle: float = 1  # the share of the ring that the noise lasts
    attack: float = 0.001
    strikes: tuple[float, ...] = (0,)  # when the noise bursts
    level: float = 1


def _skin(hertz: float, ring: float, bend: float) -> Drum:
    partials = ((hertz, 1), (hertz * 1.59, 0.45), (hertz * 2.3, 0.3), (hertz * 3.6, 0.18))
    return Drum(ring, partials, bend, noise=(0.2, 500, 3500), rattle=0.15)


DRUMS = {
    # The bass drum's overtones and beater are all that a laptop plays of it.
    36: Drum(0.4, ((58, 1), (116, 0.4), (232, 0.3), (350, 0.2)), 1.6, (0.3, 400, 3000), 0.12),
    38: Drum(0.3, ((190, 1), (335, 0.6)), 0.2, (0.6, 900, 7500)),  # snare
    42: Drum(0.11, noise=(1, 6000, 13000), level=0.7),  # closed hi-hat
    39: Drum(0.25, noise=(1, 800, 2600), strikes=(0, 0.011, 0.023)),  # clap
    45: _skin(112, 0.6, 0.35),  # low tom
    46: Drum(0.7, noise=(1, 5200, 12000), level=0.55),  # open hi-hat
    50: _skin(176, 0.45, 0.35),  # high tom
    76: Drum(0.13, ((1050, 1), (2680, 0.3)), noise=(0.1, 1000, 4000), rattle=0.2),  # wood block
    56: Drum(0.42, ((562, 1), (845, 0.9), (1690, 0.35), (2535, 0.2)), level=0.8),  # cowbell
    63: _skin(310, 0.32, 0.07),  # high conga
    70: Drum(0.16, noise=(1, 3500, 8000), attack=0.022, level=0.6),  # maracas
    37: Drum(0.08, ((480, 0.8), (1720, 1)), noise=(0.4, 1500, 6000), rattle=0.5),  # side stick
    51: Drum(1.6, ((3120, 0.8), (4370, 0.9), (5930, 0.7)), 0, (0.7, 4000, 9000), level=0.5),  # ride
    75: Drum(0.13, ((2480, 1),), level=0.7),  # claves
    64: _skin(228, 0.38, 0.07),  # low conga
    # The tambourine's jingles meet twice.
    54: Drum(0.35, ((5350, 1), (7100, 1)), 0, (1, 5000, 10000), strikes=(0, 0.03), level=0.6),
    81: Drum(1.8, ((1480, 0.3), (4080, 1), (6650, 0.8), (9240, 0.6)), level=0.4),  # triangle
    60: _skin(450, 0.17, 0.1),  # high bongo
    67: Drum(0.55, ((910, 1), (2170, 0.5), (3590, 0.3)), level=0.65),  # agogo
    49: Drum(2, noise=(1, 2400, 9000), attack=0.004, level=0.6),  # crash
    41: _skin(84, 0.75, 0.35),  # floor tom
    47: _skin(140, 0.5, 0.35),  # middle tom
    77: Drum(0.15, ((740, 1), (1890, 0.3)), noise=(0.1, 800, 3000), rattle=0.2),  # low wood block
}  # fmt: skip
KIT = tuple(DRUMS)  # most basic first

# The other General MIDI keys borrow from a relative, and any key beyond them from the nearest.
RELATIVES = {
    40: 38, 43: 41, 44: 42, 48: 50, 52: 49, 53: 51, 55: 49, 57: 49, 58: 54, 59: 51, 61: 63,
    62: 63, 65: 50, 66: 47, 68: 67, 69: 70, 71: 81, 72: 81, 73: 70, 74: 70, 78: 60, 79: 64,
}  # fmt: skip


def hit(key: int) -> Iterator[Samples]:
    samples = drum(RELATIVES.get(key) or min(KIT, key=lambda near: abs(near - key)))
    return (samples[first : first + CHUNK] for first in range(0, len(samples), CHUNK))


@cache
def drum(key: int) -> Samples:
    made = DRUMS[key]
    seconds = np.arange(round(made.ring * RATE), dtype=np.float32) / RATE
    decay = -6.9 * seconds / made.ring
    bent = seconds + made.bend * 0.025 * (1 - np.exp(-seconds / 0.025))
    samples = np.zeros(len(seconds), np.float32)
    for n, (hertz, level) in enumerate(made.partials):
        samples += level * np.sin(2 * np.pi * hertz * bent) * np.exp(decay * (1 + 0.3 * n))

    level, low, high = made.noise
    if level:
        burst = np.exp(np.maximum(decay / made.rattle, -25))
        envelope = burst.copy()
        for strike in made.strikes[1:]:
            # Each burst but the last is cut short.
            at = round(strike * RATE)
            envelope[:at] *= np.exp(-(seconds[:at] % made.strikes[1]) * 100)
            envelope[at:] = burst[:-at]
        samples += level * envelope * np.resize(_noise(key, low, high), len(samples))

    attack, end = rise(made.attack), fall(0.02)
    samples[: len(attack)] *= attack
    samples[-len(end) :] *= end
    samples *= made.level * PEAK / np.abs(samples).max()
    return samples


def _noise(seed: int, low: float, high: float) -> Samples:
    """A band of noise with an RMS of 1, long enough that its repeat goes unheard."""
    hertz = np.fft.rfftfreq(2 * CHUNK, 1 / RATE)[1:]
    band = 1 / np.hypot(1, (low / hertz) ** 3) / np.hypot(1, (hertz / high) ** 4)
    phase = np.exp(2j * np.pi * np.random.default_rng(seed).random(len(hertz)))
    noise = np.fft.irfft(np.r_[0, band * phase])
    return np.asarray(noise / noise.std(), np.float32)
