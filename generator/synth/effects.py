"""The reverb and the loudness ceiling. Each takes and gives one stereo block, as two rows."""

import numpy as np

from generator.synth.samples import BLOCK, RATE, Samples

REVERB_S = 1.3  # to fall by 60 dB
WET = 0.075
# Primes, so that echoes never line up, and longer than a block, so that a block is one step.
DELAYS = (1009, 1249, 1523, 1789, 2129, 2503, 2909, 3371)

CEILING = 0.89  # -1 dBFS
LOOKAHEAD = 192  # samples, by which the ceiling delays the sound
RECOVERY = 1.006  # the gain comes back by this much in a lookahead: 13 dB a second


class Reverb:
    """A feedback delay network (Jot): echoes are mixed, dulled and fed back."""

    def __init__(self) -> None:
        pair = np.array([[1, 1], [1, -1]])
        hadamard = np.kron(np.kron(pair, pair), pair)
        loss = 1000 ** (-np.array(DELAYS) / RATE / REVERB_S)
        signs = np.array([[1, 1, -1, 1, -1, -1, 1, -1], [1, -1, 1, 1, 1, -1, -1, -1]])
        # Rows: eight lines, then left and right out. Columns: eight lines, then left and right in.
        self._matrix = np.block(
            [
                [np.roll(hadamard, 3, axis=0) * loss / 8**0.5, signs.T / 2],
                [WET * hadamard[[3, 5]] * loss, np.eye(2)],
            ]
        ).astype(np.float32)
        self._lines = np.zeros((len(DELAYS), 16 * BLOCK), np.float32)
        self._kept = max(DELAYS) + 1
        self._at = self._kept
        self._taps = np.zeros((len(DELAYS), BLOCK + 2), np.float32)
        self._inputs = np.zeros((len(DELAYS) + 2, BLOCK), np.float32)

    def __call__(self, dry: Samples) -> Samples:
        if self._at + BLOCK > self._lines.shape[1]:
            recent = self._lines[:, self._at - self._kept : self._at]
            # Left alone, a dying echo would sink into denormal numbers, which are very slow.
            self._lines[:, : self._kept] = np.where(np.abs(recent) > 1e-12, recent, 0)
            self._at = self._kept
        at, taps = self._at, self._taps
        for line, delay in enumerate(DELAYS):
            taps[line] = self._lines[line, at - delay - 1 : at - delay + BLOCK + 1]
        self._inputs[:-2] = 0.5 * taps[:, 1:-1] + 0.25 * (taps[:, :-2] + taps[:, 2:])
        self._inputs[-2:] = dry
        mixed = self._matrix @ self._inputs
        self._lines[:, at : at + BLOCK] = mixed[:-2]
        self._at += BLOCK
        return mixed[-2:]


class Ceiling:
    """Turns the sound down just before it would pass the ceiling. Below that it changes nothing."""

    def __init__(self) -> None:
        self._waiting = np.zeros((2, LOOKAHEAD), np.float32)
        self._gain = 1.0

    def __call__(self, block: Samples) -> Samples:
        sound = np.concatenate([self._waiting, block], axis=1)
        self._waiting = sound[:, BLOCK:]
        peaks = np.abs(sound).reshape(2, -1, LOOKAHEAD).max(axis=(0, 2)).tolist()
        if self._gain == 1 and max(peaks) <= CEILING:
            return sound[:, :BLOCK]
        # Both ends of each stretch are low enough for it, so the line between them is too.
        gains = [self._gain]
        for n in range(1, len(peaks)):
            gains.append(min(gains[-1] * RECOVERY, CEILING / max(*peaks[n - 1 : n + 1], CEILING)))
        self._gain = gains[-1]
        curve = np.interp(np.arange(BLOCK), np.arange(len(gains)) * LOOKAHEAD, gains)
        return np.asarray(sound[:, :BLOCK] * curve, np.float32)
