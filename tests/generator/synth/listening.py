"""Ways to render notes and to measure what comes out."""

import numpy as np
from scipy.signal import butter, lfilter, sosfilt

from generator.notes import Note
from generator.synth.samples import RATE
from generator.synth.wav import blocks


def note(pitch=69, instrument=0, start=0.0, length=0.35, velocity=80, **rest):
    return Note(start, length, pitch, velocity, 0, instrument, **rest)


def render(*notes, seconds=0):
    return np.concatenate(list(blocks(notes, seconds)))


def peak_db(sound):
    return 20 * np.log10(np.abs(sound).max())


def loudness(sound):
    """LUFS of the first 400 ms (ITU-R BS.1770)."""
    shelf = [1.53512486, -2.69169619, 1.19839281], [1, -1.69065929, 0.73248077]
    low_cut = [1, -2, 1], [1, -1.99004745, 0.99007225]
    weighted = lfilter(*low_cut, lfilter(*shelf, sound[: int(0.4 * RATE)], axis=0), axis=0)
    return 10 * np.log10(np.mean(weighted**2, axis=0).sum()) - 0.691


def above(hertz, sound, order=4):
    return sosfilt(butter(order, hertz, "high", fs=RATE, output="sos"), sound, axis=0)


def strongest(sound, low=20, high=20_000):
    """The frequency with most power in a band."""
    power = np.abs(np.fft.rfft(sound[:, 0] * np.hanning(len(sound)), 1 << 19))
    hertz = np.fft.rfftfreq(1 << 19, 1 / RATE)
    return hertz[np.argmax(power * ((hertz > low) & (hertz < high)))]


def fingerprint(sound):
    """Decibels in half-octave bands and 100 ms steps, down to 40 dB below the top."""
    step = RATE // 10
    frames = np.pad(sound[:, 0], (step // 2, 0))[: 8 * step].reshape(8, step) * np.hanning(step)
    edges = (5 * 2 ** np.arange(0, 9, 0.5)).astype(int)
    bands = np.add.reduceat(np.abs(np.fft.rfft(frames)) ** 2, edges, axis=1)
    return 10 * np.log10(np.maximum(bands / bands.max(), 1e-4))
