"""The notes that a voice takes from a style, and how the style would join them. Knows no time.

A palette is a motif's notes in the motif's order, so the loop of the plain chains is that motif.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from generator.chains.measures import Floats
from generator.scales import FIFTH
from repertoire.style import STEPS, Melody, Motif

MOST_PALETTES = 8
# Contexts are as long as a table of this size allows: three notes of 8, or two of 16.
MOST_CELLS = 10**4
LONGEST_CONTEXT = 3
TONIC_CHORDS = {"major": (0, 4, 7), "minor": (0, 3, 7)}
# In bits. Voices at the repetition corner hold their first notes, which should make a chord.
OFF_CHORD = 10.0
# In bits, for a leap beyond a fifth, which would split the notes into two groups.
PER_SEMITONE = 0.25


@dataclass(frozen=True, eq=False)
class Palette:
    melody: Melody
    steps: tuple[int, ...]
    """By symbol, all different."""
    loop: tuple[int, ...]
    """The motif, as symbols."""
    rest: bool
    """Whether a last symbol is silent."""

    @cached_property
    def habits(self) -> list[Floats]:
        """For contexts of one symbol, of two and so on: the style's chance of each next one."""
        columns, size = np.array(self.steps) - STEPS[0], len(self.steps) + self.rest
        tables = []
        for order in range(1, LONGEST_CONTEXT + 1):
            if order > 2 and size ** (order + 1) > MOST_CELLS:
                break
            lines = np.stack(np.meshgrid(*[columns] * order, indexing="ij"), axis=-1)
            table = self.melody.rows[self.melody.contexts(lines)[..., -1]][..., columns]
            # The style has no view on a rest, so it gets the mean of the notes.
            tables.append(np.pad(table.astype(float), (0, int(self.rest)), mode="mean"))
        return tables


def palettes(
    melody: Melody, motifs: tuple[Motif, ...], mode: str, symbols: int, rest: bool
) -> list[Palette]:
    """The best few. Any note of a looped motif may come first, and the first few are heard most."""
    count = symbols - rest
    fitting = [motif for motif in motifs if len(motif) <= count] or [(0,)]
    fullest = max((len(motif), len(set(motif))) for motif in fitting)
    turns = [
        motif[turn:] + motif[:turn]
        for motif in fitting
        if (len(motif), len(set(motif))) == fullest
        for turn in range(len(motif))
    ]
    # How readily the style moves between two steps, both ways.
    moves = melody.rows[melody.deeper[0]]
    ease = np.sqrt(moves * moves.T)
    ranked = sorted(turns, key=lambda motif: _awkwardness(ease, motif, mode))
    found = []
    for motif in ranked[:MOST_PALETTES]:
        steps = _filled(ease, list(dict.fromkeys(motif)), count)
        loop = [*map(steps.index, motif), *range(len(set(motif)), symbols)]
        loop = loop[:count] + [count] * rest
        found.append(Palette(melody, steps, tuple(loop), rest))
    return found


def _awkwardness(ease: Floats, motif: Motif, mode: str) -> float:
    """Bits a note, roughly, of a melody that keeps to the motif's first few notes."""
    columns = np.array(list(dict.fromkeys(motif))) - STEPS[0]
    within = ease[np.ix_(columns, columns)] * (1 - np.eye(len(columns))) + 1e-9
    bits = [-np.log2(within[:size, :size].sum(1)).mean() for size in (3, 4, 5)]
    leaps = np.abs(np.diff(motif, append=motif[0]))
    faults = OFF_CHORD * (motif[0] % 12 not in TONIC_CHORDS[mode])
    faults += PER_SEMITONE * (np.maximum(leaps[:-1] - FIFTH, 0).sum() + max(leaps[-1] - 12, 0))
    # Rounded, so that ties fall the same way on every machine.
    return round(float(np.mean(bits) + faults), 4)


def _filled(ease: Floats, steps: list[int], count: int) -> tuple[int, ...]:
    """Adds the steps that the style most readily goes on to, until there are enough."""
    while len(steps) < count:
        columns = np.array(steps) - STEPS[0]
        ready = ease[columns].sum(0)
        ready[columns] = -1
        steps.append(int(STEPS[ready.argmax()]))
    return tuple(steps)
