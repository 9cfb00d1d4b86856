"""Improves the chains at all nodes of the grid together. Used only to remake the table.

Each chain must sit on its node's point. Within that, it trades predictive information against
mixing fast, not repeating notes, and sounding like its neighbours.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order, maximum_flow

from generator.chains import aims
from generator.chains.measures import Floats
from generator.chains.slopes import Slopes, long_run, normalised
from generator.chains.solved import loop
from generator.chains.table import STEPS, grid, points

# The price of each fault. Descent follows ROUGH, a smooth stand-in for SEAM.
MISSING = 300.0
COUNTING = 2.5
REPEATING = 0.15
DISORDER = 2.0
ROUGH = 0.6
SEAM = 1.2

# Past this unlikeness a difference is a seam, and making it wider costs little more.
SEAM_FROM = 1.0
# Near the loops some points have only slow chains. Pressing those harder would unsettle them.
HOPELESS_ERROR = 0.15
# PIR within this many bits of its goal is drawn there gently.
NEAR_GOAL = 0.125


class Goal(NamedTuple):
    """The PIR wanted at each node, and the price of each bit away from it."""

    pir: Floats
    weight: float


class Sheet:
    """The grid for one number of symbols. The exact loops lie along its edge, and never move."""

    def __init__(self, symbols: int) -> None:
        entropies, starts = grid(symbols)
        side = entropies[-1]
        rows = [np.arange(*ends) for ends in pairwise(starts)]
        self.symbols = symbols
        self.entropy, self.redundancy = points(symbols)
        self.loops = np.array(
            [loop(redundancy, symbols) for redundancy in self.redundancy[rows[0]]]
        )
        self.loop_flows = long_run(self.loops)[0][..., None] * self.loops
        links = [(node, starts[-1] + node) for node in rows[0]]
        for row, above in pairwise(rows):
            gaps = np.abs(self.redundancy[row, None] - self.redundancy[above])
            links += [*pairwise(row), *zip(row, above[gaps.argmin(1)], strict=True)]
        self.first, self.second = np.array(links).T
        # Each node stands for a cell of the floor, and each link for the wall between two cells.
        step = side / STEPS
        widths = np.repeat(np.gradient(entropies), np.diff(starts)) / step
        heights = np.minimum(1, 0.6 * self.entropy / step)
        self.area = widths * heights
        in_row = self.second == self.first + 1
        self.wall = np.where(in_row, widths[self.first], heights[self.first])
        self.by_first, self.by_second = (
            csr_array((np.arange(starts[-1])[:, None] == ends) * self.wall)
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

    def relaxed(self, matrices: Floats, goal: Goal, rounds: int, rough: float = ROUGH) -> Floats:
        """Mirror descent on the cost, with each step bent so that chains stay on their points."""
        for left in reversed(range(rounds)):
            at = Slopes(matrices)
            pir, more_pir = aims.pir(at)
            error, more_error = aims.counting_error(at)
            pull = goal.weight * ((goal.pir - pir) / NEAR_GOAL).clip(-1, 1)
            move = pull[:, None, None] * more_pir
            move -= COUNTING * np.minimum(1, HOPELESS_ERROR / error)[:, None, None] * more_error
            move -= rough * at.raising(self.roughness(at))
            move -= REPEATING * aims.repetition(at)[1] + DISORDER * aims.disorder(at)[1]
            move = at.shortened((0.5 * min(1, left / 8) * move).clip(-1.5, 1.5), reach=0.2)
            move += at.newton(
                self.aim_h - at.entropy - at.effect(at.more_entropy, move),
                self.aim_r - at.redundancy - at.effect(at.more_redundancy, move),
            )
            # A trace of every transition lets one that has died grow back.
            trace = 1e-4 if left > 8 else 1e-7
            matrices = normalised(at.moved(move, reach=0.3) + trace / self.symbols)
        return matrices

    def cost(self, at: Slopes, goal: Goal) -> Floats:
        """Each chain's own cost, neighbours aside."""
        cost: Floats = (
            goal.weight * np.abs(goal.pir - aims.pir(at)[0])
            + COUNTING * HOPELESS_ERROR * np.log1p(aims.counting_error(at)[0] / HOPELESS_ERROR)
            + REPEATING * aims.repetition(at)[0]
            + DISORDER * aims.disorder(at)[0]
        )
        return self.area * cost + MISSING * np.maximum(self.miss(at) - 2e-3, 0)

    def seams(self, firsts: Slopes, seconds: Slopes) -> Floats:
        """The cost of each link: gentle while its two chains are one tune, then that of a seam."""
        rows = np.concatenate([seconds.matrix, self.loops])[self.second]
        use = np.concatenate([seconds.stationary, self.loop_flows.sum(-1)])[self.second]
        use += firsts.stationary[self.first]
        change = np.vecdot(use, np.abs(firsts.matrix[self.first] - rows).sum(-1)) / 4
        cost: Floats = SEAM * self.wall * (change**2 / (change**2 + 0.2**2) + 0.2 * change)
        return cost

    def total(self, matrices: Floats, goal: Goal) -> float:
        at = Slopes(matrices)
        return float(self.cost(at, goal).sum() + self.seams(at, at).sum())

    def fused(self, old: Floats, new: Floats, goal: Goal) -> Floats:
        """The best patchwork of two sheets, as a minimum cut (Lempitsky et al.'s fusion move)."""
        both, count = (Slopes(old), Slopes(new)), len(old)
        (stay, second_new), (first_new, both_new) = ([self.seams(a, b) for b in both] for a in both)
        # A cut can only price links that would rather agree; overpricing the others is safe.
        second_new = np.maximum(second_new, stay + both_new - first_new)
        nodes = count + len(self.loops)
        as_first = np.bincount(self.first, stay - first_new, nodes)
        as_second = np.bincount(self.second, first_new - both_new, nodes)
        gain = self.cost(both[0], goal) - self.cost(both[1], goal) + (as_first + as_second)[:count]
        source, sink = nodes, nodes + 1
        capacity = np.zeros((nodes + 2, nodes + 2))
        capacity[self.first, self.second] = second_new + first_new - stay - both_new
        capacity[source, :count], capacity[:count, sink] = (-gain).clip(0), gain.clip(0)
        graph = csr_array((capacity * 1e5).astype(np.int32))
        spare = graph - maximum_flow(graph, source, sink).flow > 0
        kept = breadth_first_order(spare, source, return_predecessors=False)
        return np.where(np.isin(np.arange(count), kept)[:, None, None], old, new)
