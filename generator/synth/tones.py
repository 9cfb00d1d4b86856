"""Turns a timbre and a pitch into mono samples. Knows nothing of time or of other notes.

A tone is a sum of decaying sines, its modes; those too high to sample are left out, so nothing
aliases. As exp(s(a + b)) = exp(sa) exp(sb), samples laid out in rows are a matrix product: each
mode's state at the start of each row, times its course along one row. That takes very few
sines, and no store of recordings.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from generator.synth.samples import CHUNK, RATE, Floats, Samples, fall, rise
from generator.synth.timbres import HELD, Timbre

ROW = 256
# BLAS would share a larger product among threads, and round it differently on each machine.
ROWS = 8
HIGHEST_HZ = 16_000
MIDDLE_C_HZ = 261.63
SIXTY_DB = np.log(1000)
KNOCK_HZ = np.array([310, 455, 640, 830, 1130, 1490, 1970, 2630])
KNOCK_S = 0.05

# At velocity 80, before panning: the weighted RMS of a note's first chunk, and its highest peak.
LOUDNESS = 0.095
PEAK = 0.45


def audibility(hertz: Floats) -> Floats:
    """How much of a sine a listener gets from a small loudspeaker, relative to 1 kHz."""
    square = hertz**2
    return np.sqrt(square / (square + 150.0**2)) * (1 + 0.45 * square / (square + 2500.0**2))


@dataclass(frozen=True, slots=True)
class Modes:
    hertz: Floats
    level: Floats
    decay: Floats  # nepers a second
    phase: Floats  # turns


def modes(timbre: Timbre, pitch: int) -> Modes:
    fundamental = 440 * 2 ** ((pitch - 69) / 12)
    # Small loudspeakers give nothing of a bass note but its harmonics, so it gets more of them.
    depth = min(np.log2(MIDDLE_C_HZ / fundamental) / 2, 1)
    present = {ratio for ratio, level, _ in timbre.partials if level >= 0.1}
    support = [(n, 0.6 * depth / n**0.5, 1 + n / 8) for n in range(2, 8) if n not in present]
    ratio, level, damping = np.array([*timbre.partials, *(support if depth > 0 else ())]).T
    hertz = ratio * fundamental
    level = level * hertz / np.hypot(hertz, 220) / np.hypot(1, (hertz / timbre.cutoff) ** 2)
    decay = damping * SIXTY_DB / timbre.ring * (fundamental / MIDDLE_C_HZ) ** 0.3
    phase = ratio**2 * 0.19  # out of step with each other, which keeps the peaks low

    (beat, swing), (cents, copy) = timbre.tremolo, timbre.chorus
    detune, scatter = 2 ** (cents / 1200), ratio * 0.382 - 0.132
    # Copies a quarter turn off make a partial waver in pitch. The fundamental only swells a little.
    waver, copies = np.where(ratio > 1, 0.25, 0), level * np.where(ratio > 1, copy, copy / 3)
    sides = [
        (hertz, level, decay, phase),
        (hertz + beat, level * swing / 2, decay, phase),
        (hertz - beat, level * swing / 2, decay, phase),
        (hertz * detune, copies, decay, phase + waver + scatter),
        (hertz / detune, copies, decay, phase + waver - scatter),
        np.broadcast_arrays(
            KNOCK_HZ,
            timbre.knock * level[0],
            SIXTY_DB / (KNOCK_S + 3 * timbre.attack),
            KNOCK_HZ / 7,
        ),
    ]
    table = np.concatenate([np.array(side) for side in sides], axis=1)
    return Modes(*table[:, (table[1] != 0) & (table[0] > 0) & (table[0] < HIGHEST_HZ)])


class Tone:
    """One pitch of one instrument, as loud as any other."""

    def __init__(self, timbre: Timbre, pitch: int) -> None:
        self._timbre = timbre
        self._modes = found = modes(timbre, pitch)
        sine, cosine = self._turn(np.arange(ROW), 0.0)
        self._row = np.concatenate([cosine, sine], axis=1).T.copy()
        self._audible = round(1.2 * SIXTY_DB / found.decay.min() * RATE)
        self._octaves = np.log2(np.maximum(found.hertz / found.hertz[0], 1))

        heard = self._render(found.level * audibility(found.hertz), 0, CHUNK)
        peak = np.abs(self._render(found.level, 0, CHUNK // 4)).max()
        gain = min(LOUDNESS / np.sqrt(np.mean(heard**2)), PEAK / peak)
        # At full level the top of the MIDI range would hurt ears, and the bottom loudspeakers.
        self._level = found.level * gain * 2 ** (-max(pitch - 96, 30 - pitch, 0) / 12)

    def play(self, seconds: float, velocity: int) -> Iterator[Samples]:
        """Chunks of the note. Velocity only sets how bright it is: the mixer sets the level."""
        attack, release = rise(self._timbre.attack), fall(self._timbre.release)
        held = min(max(round(min(seconds, HELD) * RATE), len(attack)), self._audible)
        level = self._level * 2 ** (self._octaves * (velocity - 80) / 250)
        end = held + len(release)
        for first in range(0, end, CHUNK):
            chunk = self._render(level, first, min(CHUNK, end - first))
            if first == 0:
                chunk[: len(attack)] *= attack
            dying = chunk[max(held - first, 0) :]
            dying *= release[max(first - held, 0) :][: len(dying)]
            yield chunk

    def _render(self, level: Floats, first: int, count: int) -> Samples:
        end = first + count + -count % (ROW * ROWS)
        sine, cosine = self._turn(np.arange(first, end, ROW), self._modes.phase)
        weight = level.astype(np.float32)
        starts = np.concatenate([sine * weight, cosine * weight], axis=1)
        return (starts.reshape(-1, ROWS, len(self._row)) @ self._row).ravel()[:count]

    def _turn(self, samples: np.ndarray, phase: Floats | float) -> tuple[Samples, Samples]:
        """Each mode's decayed sine and cosine, with a row for each of these samples."""
        seconds = samples[:, None] / RATE
        turns = seconds * self._modes.hertz + phase
        angle = (2 * np.pi * (turns - np.rint(turns))).astype(np.float32)
        # The floor keeps clear of denormal numbers, which are very slow.
        size = np.exp(-np.minimum(seconds * self._modes.decay, 25), dtype=np.float32)
        return size * np.sin(angle), size * np.cos(angle)


tone = lru_cache(maxsize=256)(Tone)
