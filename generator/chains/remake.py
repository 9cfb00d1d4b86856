"""Remakes the shipped table: `python -m generator.chains.remake`. Never runs while playing.

A sheet of chains is relaxed from a smooth start. Descent alone gets stuck near the loops, so the
sheet is then fused with rivals: chains made of two loops, and its own chains moved one node along.
Each lower PIR layer grows from the one above, so that turning PIR down keeps the tune.
"""

import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from generator.chains import aims, table
from generator.chains.measures import Floats, rates
from generator.chains.sheet import ROUGH, Sheet
from generator.chains.slopes import Slopes, long_run, normalised
from generator.chains.solved import SYMBOLS

# The lowest layer's share of the highest one's PIR. Much less takes chains that hardly move.
LOWEST_PIR = 0.2


def smooth_start(sheet: Sheet, random: np.random.Generator) -> Floats:
    """Loops that may return to 0 early, fading into one random matrix towards the noise corner."""
    size = sheet.symbols
    variety = sheet.entropy + sheet.redundancy
    use = 1 / (1 + np.exp(1.5 * (np.arange(size) + 0.5 - 2 ** variety[:, None]))) + 0.003
    onward = np.pad(use[:, 1:] / use[:, :-1], ((0, 0), (0, 1)))
    loops = onward[..., None] * np.eye(size, k=1)
    loops[..., 0] += 1 - onward
    noise = normalised(use[:, None, :] * random.lognormal(size=(size, size)))
    share = (sheet.entropy / variety)[:, None, None] ** 1.5
    start: Floats = (1 - share) * loops + share * noise
    return start


def two_loops(sheet: Sheet, random: np.random.Generator, count: int = 1000) -> Floats:
    """For each node, the nearest of some loops that have a detour, which may itself go round."""
    size, each = sheet.symbols, np.arange(count)
    length = random.integers(1, size, count)
    end = random.integers(length, size)
    leave, come_back = np.exp(random.uniform(-5.5, 0, (2, count)))
    come_back[random.random(count) < 0.5] = 1
    matrices = np.eye(size, k=1) * (np.arange(size) < end[:, None])[..., None]
    matrices[np.arange(size) > end[:, None], 0] = 1
    matrices[each, length - 1, length], matrices[each, length - 1, 0] = leave, 1 - leave
    matrices[each, end, length], matrices[each, end, 0] = 1 - come_back, come_back
    matrices = normalised(matrices + 1e-4)
    entropy, redundancy, _ = rates(matrices, long_run(matrices)[0])
    gaps = np.hypot(sheet.entropy[:, None] - entropy, sheet.redundancy[:, None] - redundancy)
    nearest: Floats = matrices[gaps.argmin(1)]
    return nearest


def shifted(sheet: Sheet, matrices: Floats, angle: float) -> Floats:
    """For each node, the chain of its neighbour in one direction."""
    points = sheet.entropy + 1j * sheet.redundancy
    step = np.log2(sheet.symbols) / table.STEPS * np.exp(1j * angle)
    neighbours: Floats = matrices[np.abs(points[:, None] + step - points).argmin(1)]
    return neighbours


def improved(
    sheet: Sheet, matrices: Floats, goal: Floats, passes: int, random: np.random.Generator
) -> Floats:
    for _ in range(passes):
        rival = sheet.relaxed(two_loops(sheet, random), goal, 30, rough=0)
        matrices = sheet.fused(matrices, rival, goal, random)
        for angle in random.permutation(4) * np.pi / 2:
            rival = sheet.relaxed(shifted(sheet, matrices, angle), goal, 25)
            matrices = sheet.fused(matrices, rival, goal, random)
        matrices = sheet.fused(matrices, sheet.relaxed(matrices, goal, 40), goal, random)
    return matrices


def layers(symbols: int) -> NDArray[np.uint8]:
    """The packed flows for one number of symbols, from the lowest PIR to the highest."""
    sheet, random = Sheet(symbols), np.random.default_rng(symbols)
    # Beyond the bound, so that the pull never slackens.
    goal = np.minimum(sheet.entropy, sheet.redundancy) + 1
    matrices = smooth_start(sheet, random)
    for stiffness in (4, 2, 1):
        matrices = sheet.relaxed(matrices, goal, 60, rough=stiffness * ROUGH)
    solved = [Slopes(improved(sheet, matrices, goal, 4, random))]
    highest = aims.pir(solved[0])[0]
    for layer in table.PIR_LAYERS[-2::-1]:
        goal = highest * (LOWEST_PIR + (1 - LOWEST_PIR) * layer)
        above = solved[-1].matrix
        matrices = sheet.fused(above, sheet.relaxed(above, goal, 100), goal, random)
        solved.append(Slopes(improved(sheet, matrices, goal, 1, random)))
    worst = max(sheet.miss(at).max() for at in solved)
    print(f"{symbols} symbols: every node within {worst:.4f} bit", file=sys.stderr)
    return table.packed(np.array([at.flow for at in reversed(solved)]))


def main() -> None:
    flows = {str(symbols): layers(symbols) for symbols in SYMBOLS}
    draft = Path(f"{table.FILE}.new.npz")
    np.savez_compressed(draft, allow_pickle=False, version=table.VERSION, **flows)
    draft.replace(str(table.FILE))


if __name__ == "__main__":
    main()
