"""Draws lines of symbols from a context model. Knows nothing of keys or rhythm.

A line's weight is the product of each symbol's chance and its leaning. Notes that repeat one
another share one vote, or a phrase heard four times would be drawn four times as timidly. Every
sampler works on many lines at once, one to a row.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from repertoire.listener.melody import Melody
from repertoire.tune import Floats, Ints

# Metropolis proposes to move a note by one of these.
MOVES = np.array([-7, -5, -4, -3, -2, -2, -1, 1, 2, 2, 3, 4, 5, 7])


@dataclass(frozen=True, eq=False)
class Plan:
    model: Melody
    leanings: Floats
    """For each place, a factor above 0 for each symbol."""
    sources: Ints
    """For each place, the first one that it repeats, or else itself."""
    shifts: Ints
    """How much higher each place is than its source."""

    @classmethod
    def free(cls, model: Melody, leanings: Floats) -> "Plan":
        places = np.arange(len(leanings))
        return cls(model, leanings, places, np.zeros_like(places))

    def groups(self) -> Iterator[tuple[Ints, Floats]]:
        """Each source with its repeats, and how they together lean to each symbol at the source."""
        size = self.leanings.shape[1]
        for source in np.unique(self.sources):
            places = np.flatnonzero(self.sources == source)
            symbols = np.arange(size) + self.shifts[places, None]
            logs = np.log(self.leanings[places[:, None], symbols % size]).mean(axis=0)
            logs[((symbols < 0) | (symbols >= size)).any(axis=0)] = -np.inf
            yield places, logs


def walk(plan: Plan, rng: np.random.Generator, given: Ints) -> Ints:
    """Fills each -1 of `given` from left to right. It is greedy: no note heeds what must follow."""
    lines = given.copy()
    for places, leaning in plan.groups():
        place = places[0]
        contexts = plan.model.contexts(lines[:, max(place - plan.model.order, 0) : place])[:, -1]
        drawn = _draw(np.log(plan.model.rows[contexts]) + leaning, rng)
        chosen = np.where(lines[:, place] < 0, drawn, lines[:, place])
        lines[:, places] = chosen[:, None] + plan.shifts[places]
    return lines


def gibbs(plan: Plan, rng: np.random.Generator, start: Ints, sweeps: Iterable[float]) -> Ints:
    """Redraws each note given all the others. A sweep raises the weights to its own power."""
    lines, groups = start.copy(), _judges(plan)
    every = np.tile(np.arange(plan.leanings.shape[1]), (len(lines), 1))
    for power in sweeps:
        for places, judge in groups:
            lines[:, places] = (
                _draw(power * judge(lines, every), rng)[:, None] + plan.shifts[places]
            )
    return lines


def metropolis(plan: Plan, rng: np.random.Generator, start: Ints, sweeps: Iterable[float]) -> Ints:
    """Tries moving each note in turn, and keeps a worse line only by chance."""
    lines, groups = start.copy(), _judges(plan)
    for power in sweeps:
        moves = rng.choice(MOVES, (len(groups), len(lines)))
        for (places, judge), move in zip(groups, moves, strict=True):
            old = lines[:, places[0]]
            new = (old + move) % plan.leanings.shape[1]
            before, after = judge(lines, np.stack([old, new], axis=1)).T
            kept = power * (before - after) < rng.exponential(size=len(lines))
            lines[:, places] = np.where(kept, new, old)[:, None] + plan.shifts[places]
    return lines


def _judges(plan: Plan) -> list[tuple[Ints, Callable[[Ints, Ints], Floats]]]:
    """For each group, the log weight of each line with each of some symbols there, in part."""
    (count, size), reach = plan.leanings.shape, plan.model.order
    votes = 1 / np.bincount(plan.sources)[plan.sources]

    def judge_of(places: Ints, leaning: Floats) -> Callable[[Ints, Ints], Floats]:
        # Beyond these nothing changes, nor at the seams where they are joined.
        near = np.unique((places[:, None] + np.arange(-reach, reach + 1)).clip(0, count - 1))
        inside, shifts = np.searchsorted(near, places), plan.shifts[places]

        def judge(lines: Ints, symbols: Ints) -> Floats:
            tried = lines[:, None, near].repeat(symbols.shape[1], axis=1)
            tried[..., inside] = (symbols[..., None] + shifts) % size
            return np.asarray(np.log(plan.model.chances(tried)) @ votes[near] + leaning[symbols])

        return judge

    return [(places, judge_of(places, leaning)) for places, leaning in plan.groups()]


def _draw(logs: Floats, rng: np.random.Generator) -> Ints:
    return np.asarray((logs + rng.gumbel(size=logs.shape)).argmax(axis=-1))
