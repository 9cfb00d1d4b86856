"""PrefixSpan (Pei et al. 2001) with Shinohara and Numao's extensions. Knows nothing of chords.

A projected database is a list of positions, and many prefixes are extended in one array operation.
Adjacent and gapped mining differ only in which positions may follow a position.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from repertoire.errors import Refusal
from repertoire.ranges import ranges
from repertoire.tune import Ints

BREAK = -1
"""An item that no pattern holds, and no adjacent pattern crosses."""

MAX_ITEMS = 2_000_000
MAX_PATTERNS = 1_000_000
MAX_LINKS = 30_000_000
MAX_STEPS = 400_000_000
# Positions extended at once, which bounds memory.
BATCH = 500_000


class Pattern(NamedTuple):
    items: tuple[int, ...]
    """In order of time, whichever way they were mined."""
    support: int
    """Sequences that hold it."""
    occurrences: int
    """With gaps, one for each sequence."""
    pseudo: int = 0


class _Prefixes(NamedTuple):
    """Rows of pseudo item and items, and the positions where each ends, in order of row."""

    rows: Ints
    owners: Ints
    positions: Ints


def _explosion(what: str) -> Refusal:
    return Refusal(f"This search would {what}. Raise the support, or lower the greatest length.")


class Database:
    """Sequences of small whole numbers. `backwards` grows patterns from their last item."""

    def __init__(
        self, sequences: Sequence[Sequence[int]], *, gaps: bool = False, backwards: bool = False
    ) -> None:
        lengths = np.array([len(sequence) + 1 for sequence in sequences], dtype=np.int64)
        if lengths.sum() > MAX_ITEMS:
            raise Refusal(f"There are more than {MAX_ITEMS:,} chord changes. Name fewer files.")
        self._step = -1 if backwards else 1
        self._gaps = gaps
        # Each sequence follows a head, which stands for the empty prefix.
        flat = [item for sequence in sequences for item in (BREAK, *sequence[:: self._step])]
        self._items = np.array(flat, dtype=np.int64)
        self._kinds = int(self._items.max(initial=0)) + 1
        self._sequence = np.repeat(np.arange(len(lengths)), lengths)
        self._heads = np.cumsum(lengths) - lengths
        self._link()

    def _link(self) -> None:
        """For each position, the positions that can extend a prefix which ends there."""
        targets = np.flatnonzero(self._items != BREAK)
        heads = self._heads[self._sequence[targets]]
        if self._gaps:
            # An item extends every prefix that ends since its own last occurrence.
            order = np.argsort(self._items[targets], kind="stable")
            targets, heads = targets[order], heads[order]
            same = np.diff(self._items[targets], prepend=BREAK) == 0
            firsts = np.maximum(np.where(same, np.roll(targets, 1), 0), heads)
            if (targets - firsts).sum() > MAX_LINKS:
                raise Refusal("There are too many chords to search with gaps. Name fewer files.")
            sources, targets = ranges(firsts, targets - firsts), targets.repeat(targets - firsts)
        else:
            inner = targets[self._items[targets - 1] != BREAK]
            sources, targets = np.concatenate([heads, inner - 1]), np.concatenate([targets, inner])
        self._followers = targets[np.argsort(sources, kind="stable")]
        self._fan = np.bincount(sources, minlength=len(self._items))
        self._first = np.cumsum(self._fan) - self._fan

    def mine(
        self,
        min_support: int,
        max_length: int,
        *,
        pseudo: Sequence[int] | None = None,
        cut_repeats: bool = False,
        keep: Callable[[tuple[int, ...]], bool] | None = None,
    ) -> list[Pattern]:
        """Every pattern that at least `min_support` sequences hold.

        `pseudo` puts an item before each sequence (BREAK leaves it out); a pattern then starts with
        one of those. `cut_repeats` stops at a second round, so V I IV I is found and V I IV I IV
        is not. `keep` prunes any pattern that it rejects, with all that would grow from it.
        """
        labels = np.array([0] * len(self._heads) if pseudo is None else pseudo, dtype=np.int64)
        order = np.argsort(labels, kind="stable")[np.count_nonzero(labels == BREAK) :]
        roots, owners = np.unique(labels[order], return_inverse=True)
        stack = [_Prefixes(roots[:, None], owners, self._heads[order])]
        found: list[tuple[Ints, Ints, Ints]] = []
        steps = patterns = 0
        while stack:
            for batch in self._batches(stack.pop()):
                steps += int(self._fan[batch.positions].sum())
                grown, supports, counts = self._grow(batch, min_support, cut_repeats, keep)
                found.append((grown.rows, supports, counts))
                patterns += len(supports)
                if patterns > MAX_PATTERNS:
                    raise _explosion(f"find more than {MAX_PATTERNS:,} patterns")
                if steps > MAX_STEPS:
                    raise _explosion("take too long")
                if len(supports) and grown.rows.shape[1] <= max_length:
                    stack.append(grown)
        return [
            pattern
            for rows, supports, counts in found
            for pattern in map(
                Pattern,
                self._in_time(rows),
                supports.tolist(),
                counts.tolist(),
                rows[:, 0].tolist(),
            )
        ]

    def _in_time(self, rows: Ints) -> Iterator[tuple[int, ...]]:
        return zip(*rows.T[1:][:: self._step].tolist(), strict=True)

    def _batches(self, prefixes: _Prefixes) -> Iterator[_Prefixes]:
        rows, owners, positions = prefixes
        work = np.bincount(owners, self._fan[positions], len(rows)) + self._kinds
        starts = np.flatnonzero(np.diff(np.cumsum(work) // BATCH, prepend=-1))
        for low, high in pairwise([*starts.tolist(), len(rows)]):
            first, last = np.searchsorted(owners, [low, high])
            yield _Prefixes(rows[low:high], owners[first:last] - low, positions[first:last])

    def _grow(
        self,
        prefixes: _Prefixes,
        min_support: int,
        cut_repeats: bool,
        keep: Callable[[tuple[int, ...]], bool] | None,
    ) -> tuple[_Prefixes, Ints, Ints]:
        fan = self._fan[prefixes.positions]
        positions = self._followers[ranges(self._first[prefixes.positions], fan)]
        keys = (prefixes.owners * self._kinds).repeat(fan) + self._items[positions]
        counts = supports = np.bincount(keys, minlength=len(prefixes.rows) * self._kinds)
        if not self._gaps:
            pairs = np.sort(keys * len(self._heads) + self._sequence[positions])
            once = pairs[np.diff(pairs, prepend=-1) > 0]
            supports = np.bincount(once // len(self._heads), minlength=len(counts))
        chosen = np.flatnonzero(supports >= max(min_support, 1))
        rows = np.column_stack([prefixes.rows[chosen // self._kinds], chosen % self._kinds])
        wanted = ~_ends_in_repeat(rows[:, 1:]) if cut_repeats else np.ones(len(rows), dtype=bool)
        if keep:
            wanted &= np.fromiter(map(keep, self._in_time(rows)), dtype=bool, count=len(rows))
        chosen, rows = chosen[wanted], rows[wanted]
        place = np.full(len(counts), -1)
        place[chosen] = np.arange(len(chosen))
        owners = place[keys]
        # One sort of packed numbers orders both, and is much faster than an argsort.
        packed = np.sort((owners << 32 | positions)[owners >= 0])
        return _Prefixes(rows, packed >> 32, packed & 0xFFFFFFFF), supports[chosen], counts[chosen]


def _ends_in_repeat(rows: Ints) -> NDArray[np.bool_]:
    repeats = np.zeros(len(rows), dtype=bool)
    for period in range(1, rows.shape[1] // 2 + 1):
        repeats |= (rows[:, -period:] == rows[:, -2 * period : -period]).all(axis=1)
    return repeats
