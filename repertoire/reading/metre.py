"""Finds the bars of notes that come without them. Times are quarter notes."""

import numpy as np

from repertoire.tune import Floats, Ints

FOUR_IS_LIKELIER = 1.06
ON_TIME = 0.05
LONGEST_PICKUP = 6.0

# Log odds, fitted to folk tunes, for a note on a downbeat and for one on either strong beat: that
# it is there, is long, repeats the pitch before, has a common pitch, and is itself repeated.
ON_DOWNBEAT = np.array([0.8, 0.2, -0.9, 0.3, -0.1])
ON_STRONG_BEAT = np.array([0.2, 0.4, -0.5, 0.0, -0.6])


def find_bar(onsets: Floats) -> float:
    """Three or four beats, with a downbeat at time 0: long notes fall on downbeats."""

    def accent(bar: float) -> float:
        lengths = np.minimum(np.diff(onsets, append=onsets[-1] + bar / 2), bar)
        return float(np.sqrt(lengths[_on_grid(onsets, bar)]).sum() * bar)

    return 3.0 if accent(3.0) > FOUR_IS_LIKELIER * accent(4.0) else 4.0


def find_pickup(onsets: Floats, end: float, pitches: Ints, bar: float) -> float:
    """For notes that start at time 0, whether or not that is a downbeat."""
    spans = np.diff(onsets, append=end)
    repeated = np.diff(pitches, prepend=-1) == 0
    common = np.bincount(pitches % 12, spans)[pitches % 12]
    lengths = np.log2(np.clip(spans, 1 / 8, bar))
    traits = np.column_stack([lengths, repeated, common / common.mean(), np.roll(repeated, -1)])
    traits = np.column_stack([np.ones(len(onsets)), traits - traits.mean(axis=0)])
    # Bars repeat one another, so each further one says less.
    traits /= np.sqrt(max(end / bar, 1))

    def odds(pickup: float) -> float:
        down, strong = (_on_grid(onsets - pickup, step) for step in (bar, bar / 2))
        first = int(down.argmax())
        led = pickup > 0 and abs(onsets[first] - pickup) < ON_TIME
        return float(
            down @ traits @ ON_DOWNBEAT
            + strong @ traits @ ON_STRONG_BEAT
            # A pickup is short, in few notes, and seldom a sixteenth.
            - 3.5 * pickup / bar
            - 1.1 * np.log1p(first)
            - 1.2 * (pickup % 0.5 > 0)
            # It leads to a note, which is often longer, and often a fourth higher.
            + 1.0 * (pickup == 0)
            + led * (2.1 + 1.2 * (spans[first] > spans[first - 1] + ON_TIME))
            + led * 1.1 * (pitches[first] - pitches[first - 1] == 5)
            + 0.5 * common[first] / common.mean()
            + 0.4 * strong[-1]
        )

    return max((n / 4 for n in range(int(4 * min(bar / 2, LONGEST_PICKUP)) + 1)), key=odds)


def with_missing(barlines: Floats, bar: float) -> Floats:
    """Adds a line between whole bars that have none, as when each phrase has a line of text."""
    bars = np.diff(barlines) / bar
    joined = np.flatnonzero((bars > 1.5) & (bars < 8.5) & _on_grid(bars, 1.0))
    added = [barlines[n] + bar * np.arange(1, round(bars[n])) for n in joined]
    return np.sort(np.concatenate([barlines, *added]))


def _on_grid(times: Floats, step: float) -> np.ndarray:
    return (times + ON_TIME) % step < 2 * ON_TIME
