"""Improves the chains at all nodes of the grid together. Used only to remake the table.

Each chain must sit on its node's point. Within that, it trades predictive information against
mixing fast, not repeating notes, and sounding like its neighbours.
"""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from generator.chains import aims
from generator.chains.measures import Floats
from generator.chains.slopes import Slopes, long_run, normalised
from generator.chains.solved import loop
from generator.chains.table import grid

# The price of each fault, in bits of predictive information.
MISSING = 30.0
COUNTING = 2.0
DULL = 0.05
ROUGH = 0.25

# Past this unlikeness a difference is a seam, and making it wider costs little more.
SEAM_FROM = 0.1
# Near the loops some points have only slow chains. Pressing those harder would unsettle them.
HOPELESS_ERROR = 0.15
# PIR within this many bits of its goal is drawn there gently.
NEAR_GOAL = 0.125


class Sheet:
    """The grid for one number of symbols. The exact loops lie along its edge, and never move."""

    def __init__(self, symbols: int) -> None:
        entropies, starts = grid(symbols)
        side = entropies[-1]
        rows = [np.arange(*ends) for ends in pairwise(starts)]
        self.symbols = symbols
        self.entropy = np.repeat(entropies, np.diff(starts))
        along = np.concatenate([np.linspace(0, 1, len(row)) for row in rows])
        self.redundancy = along * (side - self.entropy)
        loops = np.array([loop(redundancy, symbols) for redundancy in self.redundancy[rows[0]]])
        self.loop_flows = long_run(loops)[0][..., None] * loops
        links = [(node, starts[-1] + node) for node in rows[0]]
        for row, above in pairwise(rows):
            gaps = np.abs(self.redundancy[row, None] - self.redundancy[above])
            links += [*pairwise(row), *zip(row, above[gaps.argmin(1)], strict=True)]
        self.first, self.second = np.array(links).T
        self.by_first, self.by_second = (
            csr_array(np.arange(starts[-1])[:, None] == ends, dtype=float)
            for ends in (self.first, self.second)
        )
        # A hair inside the edges, where Newton's step is well behaved.
        self.aim_h, self.aim_r = (
            x + 3e-4 * (side / 3 - x) for x in (self.entropy, self.redundancy)
        )

    def miss(self, at: Slopes) -> Floats:
        distance: Floats = np.hypot(at.entropy - self.entropy, at.redundancy - self.redundancy)
        return distance

    def unlikeness(self, firsts: Slopes, seconds: Slopes) -> tuple[Floats, Floats]:
        others = np.concatenate([seconds.flow, self.loop_flows])
        return aims.unlikeness(firsts.flow[self.first], others[self.second])

    def roughness(self, at: Slopes) -> Floats:
        """What more flow through each transition would add to the cost of differing."""
        unlike, contrast = self.unlikeness(at, at)
        contrast = contrast.reshape(len(unlike), -1)
        pull = contrast / (1 + unlike / SEAM_FROM)[:, None]
        cost: Floats = self.by_first @ (pull * (2 - contrast))
        cost -= self.by_second @ (pull * (2 + contrast))
        return cost.reshape(at.flow.shape)

    def relaxed(self, matrices: Floats, goal: Floats, rounds: int, rough: float = ROUGH) -> Floats:
        """Mirror descent on the cost, with each step bent so that chains stay on their points."""
        for left in reversed(range(rounds)):
            at = Slopes(matrices)
            pir, more_pir = aims.pir(at)
            error, more_error = aims.counting_error(at)
            move = ((goal - pir) / NEAR_GOAL).clip(-1, 1)[:, None, None] * more_pir
            move -= COUNTING * np.minimum(1, HOPELESS_ERROR / error)[:, None, None] * more_error
            move -= at.raising(rough * self.roughness(at) + DULL * aims.dullness(self.symbols))
            move = at.shortened((0.5 * min(1, left / 8) * move).clip(-1.5, 1.5), reach=0.2)
            move += at.newton(
                self.aim_h - at.entropy - at.effect(at.more_entropy, move),
                self.aim_r - at.redundancy - at.effect(at.more_redundancy, move),
            )
            # A trace of every transition lets one that has died grow back.
            trace = 1e-4 if left > 8 else 1e-7
            matrices = normalised(at.moved(move, reach=0.3) + trace / self.symbols)
        return matrices

    def cost(self, at: Slopes, goal: Floats) -> Floats:
        """Each chain's own cost, neighbours aside."""
        cost: Floats = (
            MISSING * np.maximum(self.miss(at) - 1.5e-3, 0) ** 0.5
            + np.abs(goal - aims.pir(at)[0])
            + COUNTING * HOPELESS_ERROR * np.log1p(aims.counting_error(at)[0] / HOPELESS_ERROR)
            + DULL * (at.flow * aims.dullness(self.symbols)).sum((1, 2))
        )
        return cost

    def fused(self, old: Floats, new: Floats, goal: Floats, random: np.random.Generator) -> Floats:
        """Each node's better chain, given what its neighbours choose (annealed Gibbs sampling)."""
        both = Slopes(old), Slopes(new)
        own = self.cost(both[1], goal) - self.cost(both[0], goal)
        unlike = np.array([[self.unlikeness(a, b)[0] for b in both] for a in both])
        seams = ROUGH * SEAM_FROM * np.log1p(unlike / SEAM_FROM)
        link = np.arange(len(self.first))
        chosen: NDArray[np.intp] = np.zeros(len(old) + len(self.loop_flows), dtype=np.intp)
        for heat in np.geomspace(0.05, 1e-4, 100):
            first, second = chosen[self.first], chosen[self.second]
            change = own + self.by_first @ (seams[1, second, link] - seams[0, second, link])
            change += self.by_second @ (seams[first, 1, link] - seams[first, 0, link])
            turn = np.flatnonzero(random.random(len(old)) < 0.4)
            chosen[turn] = change[turn] < heat * random.logistic(size=len(turn))
        return np.where(chosen[: len(old), None, None], new, old)
