"""Remakes the shipped table: `python -m generator.chains.remake`. Never runs while playing.

A sheet of chains is relaxed from a smooth start. Descent alone gets stuck near the loops, so the
sheet is then fused with rivals: loops with a detour, and its own chains moved one node along.
The highest PIR layer comes first, then the lowest, and those between grow from both.
"""

import sys
from functools import reduce
from pathlib import Path

import numpy as np

from generator.chains import aims, table
from generator.chains.measures import Floats
from generator.chains.sheet import ROUGH, Goal, Sheet
from generator.chains.slopes import Slopes
from generator.chains.solved import SYMBOLS
from generator.chains.starts import detours, in_turns, shifted, smooth_start
from generator.chains.table import Packed

# The lowest layer's goal, as a share of the bound. Mixing fast keeps most nodes above it.
LOWEST_PIR = 0.1
STARTS = 4


def annealed(sheet: Sheet, matrices: Floats, goal: Goal) -> Floats:
    """Relax stiffly at first, so that neighbours settle on the same tune."""
    for stiffness in (3, 1.7, 1):
        matrices = sheet.relaxed(matrices, goal, 50, rough=stiffness * ROUGH)
    return matrices


def improved(
    sheet: Sheet, matrices: Floats, goal: Goal, passes: int, random: np.random.Generator
) -> Floats:
    for _ in range(passes):
        rival = sheet.relaxed(detours(sheet, random), goal, 30, rough=0.1)
        matrices = sheet.fused(matrices, rival, goal)
        for angle in random.permutation(4) * np.pi / 2:
            rival = sheet.relaxed(shifted(sheet, matrices, angle), goal, 25)
            matrices = sheet.fused(matrices, rival, goal)
        matrices = sheet.fused(matrices, sheet.relaxed(matrices, goal, 40), goal)
    return matrices


def solved(
    sheet: Sheet, starts: list[Floats], goal: Goal, passes: int, random: np.random.Generator
) -> Floats:
    """The best patchwork of several starts, each improved on its own first."""
    rivals = [improved(sheet, annealed(sheet, start, goal), goal, 1, random) for start in starts]
    rivals.sort(key=lambda rival: sheet.total(rival, goal))
    best = reduce(lambda old, new: sheet.fused(old, new, goal), rivals)
    return improved(sheet, best, goal, passes, random)


def layers(symbols: int) -> Packed:
    """The packed flows for one number of symbols, from the lowest PIR to the highest."""
    sheet, random = Sheet(symbols), np.random.default_rng(symbols)
    bound = np.minimum(sheet.entropy, sheet.redundancy)
    # Beyond the bound, so that the pull never slackens. In a small triangle a walker meets seams
    # more often, so there PIR gives way to smoothness.
    goal = Goal(bound + 1, weight=1.8 if symbols >= 8 else 0.7)
    high = solved(sheet, [smooth_start(sheet, random) for _ in range(STARTS)], goal, 3, random)
    goal = Goal(LOWEST_PIR * bound, weight=0.7)
    low = solved(sheet, [high, in_turns(sheet, high)], goal, 3, random)
    least, most = (aims.pir(Slopes(end))[0] for end in (low, high))
    middle = [
        solved(sheet, [low, high], Goal(least + layer * (most - least), weight=1), 0, random)
        for layer in table.PIR_LAYERS[1:-1]
    ]
    found = [Slopes(matrices) for matrices in (low, *middle, high)]
    worst = max(sheet.miss(at).max() for at in found)
    print(f"{symbols} symbols: every node within {worst:.4f} bit", file=sys.stderr)
    return table.packed(np.array([at.flow for at in found]))


def main() -> None:
    flows = {str(symbols): layers(symbols) for symbols in SYMBOLS}
    draft = Path(f"{table.FILE}.new.npz")
    np.savez_compressed(draft, allow_pickle=False, version=table.VERSION, **flows)
    draft.replace(str(table.FILE))


if __name__ == "__main__":
    main()
