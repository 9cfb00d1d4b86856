"""What both methods of discovery share: their result, and how it is described."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from repertoire.errors import Refusal
from repertoire.tune import Tune

# Quarter notes. Wide enough for triplets written with two decimals.
SAME_TIME = 0.015


@dataclass(frozen=True)
class Pattern:
    """A motif, theme or section."""

    occurrences: tuple[range, ...]
    """Note indices, in order of start. Those of a varied pattern may differ in length."""
    compression: float


def check_ranges(settings: object, **ranges: tuple[float, float]) -> None:
    for name, (low, high) in ranges.items():
        if not low <= (value := getattr(settings, name)) <= high:
            raise Refusal(f"{name} is {value}, but must be between {low} and {high}.")


def compression_ratio(sizes: Iterable[int]) -> float:
    """The paper's equation 12.11: all occurrences, over one of them and a pointer to each."""
    each = list(sizes)
    return sum(each) / (len(each) + sum(each) / len(each))


def transposition(tune: Tune, model: range, copy: range) -> int | None:
    """Semitones from one occurrence to another, or None if the copy is varied in any other way."""
    if len(model) != len(copy):
        return None
    shifts = tune.pitches[copy] - tune.pitches[model]
    lags = tune.onsets[copy] - tune.onsets[model]
    return int(shifts[0]) if np.ptp(shifts) == 0 and np.ptp(lags) < SAME_TIME else None


def mirex(tune: Tune, patterns: Sequence[Pattern]) -> str:
    """The text format of the MIREX task "Discovery of Repeated Themes & Sections"."""
    lines = []
    for number, pattern in enumerate(patterns, 1):
        lines.append(f"pattern{number}")
        for nth, notes in enumerate(pattern.occurrences, 1):
            lines.append(f"occurrence{nth}")
            lines += [f"{tune.onsets[note]:.5f}, {tune.pitches[note]:.5f}" for note in notes]
    return "".join(f"{line}\n" for line in lines)
