"""Rough chains for every node, from which a sheet is relaxed. Used only to remake the table."""

import numpy as np

from generator.chains import table
from generator.chains.measures import Floats, rates
from generator.chains.sheet import Sheet
from generator.chains.slopes import long_run, normalised


def detours(sheet: Sheet, random: np.random.Generator, count: int = 3000) -> Floats:
    """For each node, the nearest of some loops with a detour, which may itself go round."""
    size, each = sheet.symbols, np.arange(count)
    length = random.integers(1, size, count)
    end = np.minimum(length + random.integers(size), size - 1)
    leave, come_back = np.exp(random.uniform(-5.5, 0, (2, count)))
    come_back[random.random(count) < 0.3] = 1
    matrices = np.eye(size, k=1) * (np.arange(size) < end[:, None])[..., None]
    matrices[np.arange(size) > end[:, None], 0] = 1
    matrices[each, length - 1, length], matrices[each, length - 1, 0] = leave, 1 - leave
    matrices[each, end, length], matrices[each, end, 0] = 1 - come_back, come_back
    matrices = normalised(matrices + 1e-5)
    entropy, redundancy, _ = rates(matrices, long_run(matrices)[0])
    gaps = np.hypot(sheet.entropy[:, None] - entropy, sheet.redundancy[:, None] - redundancy)
    nearest: Floats = matrices[gaps.argmin(1)]
    return nearest


def smooth_start(sheet: Sheet, random: np.random.Generator) -> Floats:
    """Loops that may return to 0 early, fading into one random matrix towards the noise corner."""
    size = sheet.symbols
    variety = sheet.entropy + sheet.redundancy
    use = 1 / (1 + np.exp(1.5 * (np.arange(size) + 0.5 - 2 ** variety[:, None]))) + 0.003
    onward = np.pad(use[:, 1:] / use[:, :-1], ((0, 0), (0, 1)))
    loops = onward[..., None] * np.eye(size, k=1)
    loops[..., 0] += 1 - onward
    # With less redundancy than a loop of two, 0 has to repeat.
    repeats = (1.1 - sheet.redundancy - 0.4 * sheet.entropy).clip(0) * 20 / 8**sheet.entropy
    loops[:, 0, 0] += repeats
    noise = normalised(use[:, None, :] * random.lognormal(size=(size, size)))
    share = (sheet.entropy / variety)[:, None, None] ** 1.5
    return (1 - share) * normalised(loops) + share * noise


def shifted(sheet: Sheet, matrices: Floats, angle: float) -> Floats:
    """For each node, the chain of its neighbour in one direction."""
    points = sheet.entropy + 1j * sheet.redundancy
    step = np.log2(sheet.symbols) / table.STEPS * np.exp(1j * angle)
    neighbours: Floats = matrices[np.abs(points[:, None] + step - points).argmin(1)]
    return neighbours


def in_turns(sheet: Sheet, matrices: Floats) -> Floats:
    """The chains, bent so that odd and even symbols take turns, which tells nothing new."""
    symbol = np.arange(sheet.symbols)
    other_kind = (symbol - symbol[:, None]) % 2 == 1
    looser = matrices + 0.3 * long_run(matrices)[0][:, None, :]
    strictness = np.exp(5 * np.sqrt(sheet.redundancy))[:, None, None]
    return normalised(looser * np.where(other_kind, strictness, 1))
