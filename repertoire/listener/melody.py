"""A long-term model of pitch relative to the key, as plain tables that are quick to ask.

A variable-order context model with interpolated absolute discounting (Ney et al. 1994). A *step* is
a pitch in semitones above the tune's home: the tonic in the octave where the tune lies.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from repertoire.listener.corpus import Corpus
from repertoire.tune import Floats, Ints

LOWEST, SIZE = -17, 48
STEPS = np.arange(LOWEST, LOWEST + SIZE)
"""What the columns of a distribution stand for."""

ORDER = 4
DISCOUNT, STRENGTH = 0.85, 2.0
# The commonest contexts of each order are kept, which bounds time and memory.
MOST_CONTEXTS = 20_000
# A mode with fewer notes also learns from the other mode's tunes, with these degrees moved.
ENOUGH_NOTES = 5_000
TO_MINOR = np.array([0, 0, 0, 0, -1, 0, 0, 0, 0, -1, 0, -1])
TO_MAJOR = np.array([0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 1, 0])


def fold(steps: Ints) -> Ints:
    """Moves what lies outside STEPS in by octaves."""
    low, high = LOWEST + (steps - LOWEST) % 12, STEPS[-1] - (STEPS[-1] - steps) % 12
    return np.asarray(np.clip(steps, low, high))


def in_mode(corpus: Corpus, mode: str) -> tuple[Corpus, Ints]:
    """The tunes that teach "major" or "minor", and the step of each of their notes."""
    minor = mode == "minor"
    own = corpus.minor == minor
    if corpus.sizes[own].sum() >= ENOUGH_NOTES:
        corpus = corpus.take(np.flatnonzero(own))
    else:
        wanted = own | (np.cumsum(corpus.sizes * ~own) - corpus.sizes < 4 * ENOUGH_NOTES)
        corpus = corpus.take(np.flatnonzero(wanted))
    steps = corpus.pitches - corpus.homes.repeat(corpus.sizes)
    moved = (TO_MINOR if minor else TO_MAJOR)[steps % 12]
    return corpus, fold(steps + moved * (corpus.minor != minor).repeat(corpus.sizes))


@dataclass(frozen=True, eq=False)
class Melody:
    """A tree of contexts, read from the latest note backwards. Context 0 is the empty one."""

    rows: NDArray[np.float32]
    """For each context, the chance of each next symbol. None is 0."""
    deeper: NDArray[np.int32]
    """For each context and symbol before it, the longer context, or 0 if that is unknown."""
    order: int = ORDER

    @classmethod
    def learn(cls, corpus: Corpus, symbols: Ints, size: int = SIZE, order: int = ORDER) -> "Melody":
        """`symbols` has a number below `size` for each note, such as its step less LOWEST."""
        notes = _fresh(corpus, symbols, size, order)
        counts = np.bincount(symbols[notes], minlength=size) + 0.02
        levels = [(counts / counts.sum()).astype(np.float32)[None]]
        deeper = []
        contexts, total = np.zeros(len(notes), dtype=np.int64), 1
        for back in range(1, order + 1):
            known = (corpus.heard[notes] >= back) & (contexts >= 0)
            notes = notes[known]
            longer = contexts[known] * size + symbols[notes - back]
            uses = np.bincount(longer, minlength=len(levels[-1]) * size)
            kept = np.flatnonzero(uses) if back > 1 else np.arange(size)
            kept = kept[np.argsort(-uses[kept], kind="stable")[:MOST_CONTEXTS]]
            numbers = np.full(len(uses), -1)
            numbers[kept] = np.arange(len(kept))
            deeper.append(np.where(numbers < 0, 0, numbers + total).reshape(-1, size))
            contexts, total = numbers[longer], total + len(kept)
            cells = (contexts * size + symbols[notes])[contexts >= 0]
            seen = np.bincount(cells, minlength=len(kept) * size).reshape(-1, size)
            shorter = levels[-1][kept // size]
            if back == 1:
                shorter = shorter * _nearness(symbols[notes] - symbols[notes - 1], size)[kept]
                shorter /= shorter.sum(axis=1, keepdims=True)
            levels.append(_interpolate(seen.astype(np.float32), shorter))
        deeper.append(np.zeros((len(levels[-1]), size)))
        return cls(np.concatenate(levels), np.concatenate(deeper).astype(np.int32), order)

    def next(self, steps: Sequence[int]) -> NDArray[np.float32]:
        """The chance of each of STEPS after these. A row of the table: copy it to change it."""
        context = 0
        for step in steps[: -self.order - 1 : -1]:
            if not 0 <= step - LOWEST < SIZE or not (longer := self.deeper[context, step - LOWEST]):
                break
            context = longer
        return np.asarray(self.rows[context])

    def contexts(self, symbols: Ints) -> Ints:
        """For lines of symbols on the last axis, the context before each and after the last."""
        found = np.zeros((*symbols.shape[:-1], symbols.shape[-1] + 1), dtype=np.int64)
        going = np.ones(found.shape, dtype=bool)
        for back in range(1, min(self.order, symbols.shape[-1]) + 1):
            longer = self.deeper[found[..., back:], symbols[..., : found.shape[-1] - back]]
            going[..., back:] &= longer > 0
            found[..., back:] = np.where(going[..., back:], longer, found[..., back:])
        return found

    def chances(self, symbols: Ints) -> Floats:
        """Of each symbol, after those before it in its line."""
        return np.asarray(self.rows[self.contexts(symbols)[..., :-1], symbols], dtype=np.float64)

    def bits(self, steps: Sequence[int] | Ints) -> Floats:
        """The surprise of each step, after those before it."""
        return -np.log2(self.chances(fold(np.asarray(steps, dtype=np.int64)) - LOWEST))


def _fresh(corpus: Corpus, symbols: Ints, size: int, order: int) -> Ints:
    """Notes that are not their own tune repeating itself, which is no news about the style."""
    keys = corpus.owners
    for back in range(order + 1):
        keys = keys * (size + 1) + corpus.earlier(symbols, back) + 1
    return np.asarray(np.unique(keys, return_index=True)[1])


def _nearness(intervals: Ints, size: int) -> NDArray[np.float32]:
    """How usual the interval from each symbol to each is, whatever the notes."""
    width = np.arange(size)
    usual = np.bincount(np.abs(intervals), minlength=size) + 4 * 0.75**width + 1e-3
    return np.asarray(usual[np.abs(width[:, None] - width)], dtype=np.float32)


def _interpolate(counts: NDArray[np.float32], shorter: NDArray[np.float32]) -> NDArray[np.float32]:
    kept = np.maximum(counts - DISCOUNT, 0)
    total = counts.sum(axis=1, keepdims=True) + STRENGTH
    blended = (kept + (total - kept.sum(axis=1, keepdims=True)) * shorter) / total
    return np.asarray(np.maximum(blended, 1e-12), dtype=np.float32)
