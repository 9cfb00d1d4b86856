"""Draws patterns on the piano roll, in a figure that someone else makes and saves."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from repertoire.patterns.pattern import Pattern, transposition
from repertoire.tune import Tune, note_name

if TYPE_CHECKING:
    from matplotlib.figure import Figure

COLOURS = ("#0072b2", "#d55e00", "#009e73", "#b0508f", "#a87400", "#5b4bb7")


def draw(figure: "Figure", tune: Tune, patterns: Sequence[Pattern]) -> None:
    """One roll for each pattern, since patterns lie inside one another."""
    rolls = figure.subplots(max(len(patterns), 1), sharex=True, sharey=True, squeeze=False)[:, 0]
    ends = tune.onsets + tune.durations
    low, high = int(tune.pitches.min()), int(tune.pitches.max())
    for roll in rolls:
        roll.hlines(tune.pitches, tune.onsets, ends, "#b4b4b4", lw=2, capstyle="projecting")
    for number, (roll, pattern) in enumerate(zip(rolls, patterns, strict=False)):
        colour = COLOURS[number % len(COLOURS)]
        notes = sorted({note for each in pattern.occurrences for note in each})
        roll.hlines(
            tune.pitches[notes],
            tune.onsets[notes],
            ends[notes],
            colour,
            lw=2,
            capstyle="projecting",
        )
        first = pattern.occurrences[0]
        roll.broken_barh(
            [(tune.onsets[o[0]], ends[o[-1]] - tune.onsets[o[0]]) for o in pattern.occurrences],
            (low - 2, high - low + 4),
            facecolors=(colour, 0.12),
            edgecolors=colour,
            linewidths=0.8,
            linestyles=[
                "--" if transposition(tune, first, each) is None else "-"
                for each in pattern.occurrences
            ],
        )
        roll.set_ylabel(f"Pattern {number + 1}", color=colour)
    marks = sorted({low, (low + high) // 2, high})
    rolls[-1].set_yticks(marks, [note_name(pitch) for pitch in marks])
    rolls[-1].set(
        xlabel="Quarter notes (a dashed box is a varied occurrence)",
        xlim=(tune.onsets[0], tune.end),
    )
