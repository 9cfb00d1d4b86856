"""Predicts each pitch from several viewpoints, each with a long-term and a short-term model.

The opinions of all their orders are multiplied, each raised to a power. The powers are fitted to
tunes that are each predicted as if unknown, so a model that only recites its corpus earns no trust.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from repertoire.listener import blend
from repertoire.listener.corpus import Corpus
from repertoire.listener.counts import Counts, Rows, smooth, so_far
from repertoire.listener.viewpoints import ALL, VIEWPOINTS, contexts, facts, mix
from repertoire.tune import Floats, Ints

# Pitches this near the last are judged one by one. All others share one more column.
REACH = 12
LEAPS = np.arange(-REACH, REACH + 1)
FURTHER = 0.8
LONG_ESCAPE, SHORT_ESCAPE = 3.0, 1.5
# Notes that the powers are fitted to, and notes predicted at once.
FITTED, BATCH, OPENING = 8_000, 8_000, 400

Memory = dict[str, list[Counts]]


def remember(corpus: Corpus, views: Sequence[str], groups: Ints | None = None) -> Memory:
    """With `groups`, which has one for each tune, each group's counts are kept apart."""
    known = facts(corpus)
    memory = {}
    for name in views:
        view = VIEWPOINTS[name]
        symbols = (corpus.pitches - known[view.anchor]) % view.modulus
        memory[name] = [
            Counts.of(
                c if groups is None else mix(c, groups[corpus.owners]), symbols, corpus.owners
            )
            for c in contexts(corpus, known, view)
        ]
    return memory


def count_powers(views: Sequence[str]) -> int:
    """One for each order of each model, and one for the leaps beyond REACH."""
    chosen = [VIEWPOINTS[name] for name in views]
    return 1 + sum((view.order + 1 + bool(view.given)) * (1 + view.short) for view in chosen)


def sample(corpus: Corpus, tunes: Ints, notes: int) -> Ints:
    """As many of these tunes, drawn at random, as have so many notes in their openings."""
    drawn = np.random.default_rng(0).permutation(tunes)
    sizes = corpus.sizes[drawn].clip(max=OPENING)
    return np.sort(drawn[np.cumsum(sizes) - sizes < notes])


@dataclass(frozen=True, eq=False)
class Listener:
    memory: Memory
    powers: Floats
    forgotten: Memory | None = None
    """Counts that are taken away from `memory`, which is cheaper than counting the rest anew."""

    @classmethod
    def learn(cls, corpus: Corpus, families: Ints, views: Sequence[str] = ALL) -> "Listener":
        """`families` has a number for each tune, which its variants share."""
        untuned = cls(remember(corpus, views), np.zeros(count_powers(views)))
        return untuned.fitted(corpus, families, np.arange(len(corpus)))

    def fitted(self, corpus: Corpus, families: Ints, tunes: Ints) -> "Listener":
        """With the powers that suit `tunes`, each predicted without the tunes of its family."""
        chosen = sample(corpus, tunes, FITTED)
        kin = np.flatnonzero(np.isin(families, families[chosen]))
        own = remember(corpus.take(kin), list(self.memory), families[kin])
        pieces = corpus.take(chosen, OPENING)
        known = facts(pieces)
        opinions = self._opinions(pieces, known, (own, families[chosen][pieces.owners]))
        return replace(self, powers=blend.fit(opinions, _columns(pieces.pitches - known["last"])))

    def predict(self, pieces: Corpus) -> Floats:
        """For each note, the chance of each of the 128 MIDI pitches, given the notes before it."""
        known = facts(pieces)
        columns = blend.chances(self._opinions(pieces, known), self.powers)
        leaps = np.arange(128) - known["last"][:, None]
        far = np.where(np.abs(leaps) > REACH, FURTHER ** np.abs(leaps), 0)
        shares = np.where(far > 0, far / far.sum(axis=1, keepdims=True), 1)
        chances = np.take_along_axis(columns.T, _columns(leaps), axis=1) * shares
        return np.asarray(chances / chances.sum(axis=1, keepdims=True))

    def bits(self, pieces: Corpus) -> Floats:
        """The surprise of each note."""
        found = []
        for batch in _batches(pieces):
            found.append(self.predict(batch)[np.arange(len(batch.pitches)), batch.pitches])
        return -np.log2(np.concatenate(found))

    def _opinions(
        self, pieces: Corpus, known: dict[str, Ints], own: tuple[Memory, Ints] | None = None
    ) -> Rows:
        """Log chances, indexed by model, column and note."""
        rows = np.arange(len(pieces.pitches))
        models: list[Rows] = []
        for name, tables in self.memory.items():
            view = VIEWPOINTS[name]
            size, anchors = view.modulus, known[view.anchor]
            hashes = list(contexts(pieces, known, view))
            counts = [table.after(c, size) for table, c in zip(tables, hashes, strict=True)]
            for order, c in enumerate(hashes):
                if self.forgotten:
                    counts[order] -= self.forgotten[name][order].after(c, size)
                if own:
                    counts[order] -= own[0][name][order].after(mix(c, own[1]), size)
            chosen = smooth(counts, LONG_ESCAPE)
            if view.short:
                symbols = (pieces.pitches - anchors) % size
                recent = (so_far(c, symbols, pieces.owners, size) for c in hashes)
                chosen += smooth(recent, SHORT_ESCAPE)
            cells = rows * size + (known["last"] - anchors + LEAPS[:, None]) % size
            models += [np.log(model * size).ravel()[cells] for model in chosen]
        opinions = np.zeros((len(models) + 1, len(LEAPS) + 1, len(rows)), dtype=np.float32)
        opinions[:-1, :-1] = models
        opinions[-1, -1] = 1
        return opinions


def _columns(leaps: Ints) -> Ints:
    return np.where(np.abs(leaps) > REACH, len(LEAPS), leaps + REACH)


def _batches(pieces: Corpus) -> Iterator[Corpus]:
    batches = pieces.firsts // BATCH
    return (pieces.take(np.flatnonzero(batches == batch)) for batch in np.unique(batches))
