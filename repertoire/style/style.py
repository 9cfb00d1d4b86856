"""A style, and how it is stored. Nothing in a file is trusted until it is checked here.

The file holds the tunes themselves, and what is slow to find in them. Tables of counts are made
afresh from the tunes, so no file can hold a table that is inconsistent.
"""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from repertoire.chords import TONICS, Degree
from repertoire.errors import Refusal
from repertoire.listener.corpus import LONGEST, MODE_NAMES, Corpus
from repertoire.listener.listener import Listener, count_powers, remember
from repertoire.listener.melody import LOWEST, STEPS, Melody, in_mode
from repertoire.listener.viewpoints import ALL
from repertoire.sections import Metric, Section
from repertoire.style import archive
from repertoire.style.archive import Column, require
from repertoire.style.harmony import Chords, Harmony, weighed
from repertoire.style.rhythm import Rhythm
from repertoire.text import plain
from repertoire.tune import Floats

SHIPPED = Path(__file__).with_name("shipped")
MODES = ("major", "minor")
MOST_TUNES, MOST_NOTES, MOST_ENTRIES = 20_000, 1_500_000, 1_000
LONGEST_NAME, LONGEST_CREDIT = 60, 1_000
MOTIF_LENGTHS = range(2, 17)
CHORDS_IN = {"progressions": range(3, 7), "cadences": range(2, 5), "changes": range(2, 3)}

COLUMNS = {
    "sizes": Column("<u4", 1, MOST_NOTES),
    "tonics": Column("u1", 0, 11),
    "modes": Column("u1", 0, len(MODE_NAMES) - 1),
    "bars": Column("<u2", 1, LONGEST),
    "entries": Column("<u2", 0, LONGEST),
    "pitches": Column("u1", 0, 127),
    "spans": Column("<u2", 1, LONGEST),
    "lengths": Column("<u2", 1, LONGEST),
    "powers": Column("<f8", -100, 100),
    "version": Column("<u2", 0, 1 << 15),
    "rarity": Column("<f4", 0, 100),
    "transform": Column("<f4", -1e6, 1e6),
    "weights": Column("<f8", -1e4, 1e4),
    "offset": Column("<f8", -1e9, 1e9),
    "typical": Column("<f8", 0, 1e9),
}

Motif = tuple[int, ...]


def shipped() -> list[str]:
    """The names of the styles that come with the program."""
    return sorted(path.stem for path in SHIPPED.glob("*.style"))


@dataclass(frozen=True, eq=False)
class Style:
    """Whatever is looked up by mode has both "major" and "minor", even if the tunes have not."""

    name: str
    credit: str
    corpus: Corpus
    powers: Floats
    """The listener's."""
    motifs: Mapping[str, tuple[Motif, ...]]
    """Of 2 to 16 of STEPS. Of each length the best comes first; poor tunes may give none."""
    harmony: Mapping[str, Harmony]
    metric: Metric

    @cached_property
    def mode(self) -> str:
        """The mode of most of the tunes."""
        return MODES[int(self.corpus.minor.mean() > 0.5)]

    @cached_property
    def melody(self) -> Mapping[str, Melody]:
        taught = {mode: in_mode(self.corpus, mode) for mode in MODES}
        return {
            mode: Melody.learn(tunes, steps - LOWEST) for mode, (tunes, steps) in taught.items()
        }

    @cached_property
    def rhythm(self) -> Rhythm:
        return Rhythm.of(self.corpus)

    @cached_property
    def listener(self) -> Listener:
        """For a large style this takes seconds the first time, so it is not for the room."""
        return Listener(remember(self.corpus, ALL), self.powers)

    def distances(self, a: Section, candidates: Sequence[Section]) -> Floats:
        """How far each is from being the B of `a`. Far below `metric.typical` is mere copying."""
        return np.asarray(self.metric.distances([a], candidates)[0])

    def __bytes__(self) -> bytes:
        harmony = {
            mode: {
                kind: [[" ".join(map(str, chords.degrees)), chords.weight] for chords in entries]
                for kind, entries in self.harmony[mode]._asdict().items()
            }
            for mode in MODES
        }
        header = {"name": self.name, "credit": self.credit, "motifs": dict(self.motifs)}
        arrays = {field.name: getattr(self.corpus, field.name) for field in fields(Corpus)}
        arrays |= {"powers": self.powers} | self.metric.arrays()
        return archive.pack(header | {"harmony": harmony}, arrays, COLUMNS)

    @classmethod
    def load(cls, source: str | Path) -> "Style":
        """From a file, or else by one of the names in `shipped()`. Ready for the room to ask."""
        path = Path(source)
        try:
            if str(source) in shipped() and not path.is_file():
                path = SHIPPED / f"{source}.style"
            if not path.is_file():
                raise Refusal(
                    f"There is no style file {path}. Make one with melody-triangle learn, "
                    f"or use: {', '.join(shipped())}."
                )
            style = _checked(*archive.unpack(path, COLUMNS))
        except OSError as error:
            raise Refusal(f"{path} cannot be read: {error.strerror}.") from None
        except (ValueError, TypeError, LookupError, OverflowError, RecursionError, zlib.error) as e:
            cause = printable(str(e), 80)
            raise Refusal(
                f"{path} is damaged ({cause}). Copy it again, or learn it anew."
            ) from None
        _ = style.melody, style.rhythm
        return style


def _checked(header: dict[str, Any], arrays: dict[str, np.ndarray]) -> Style:
    corpus = Corpus(**{field.name: arrays[field.name] for field in fields(Corpus)})
    notes = int(corpus.sizes.sum())
    require(0 < len(corpus) <= MOST_TUNES and notes <= MOST_NOTES, "it has too many tunes, or none")
    for field, size in zip(fields(Corpus), [len(corpus)] * 5 + [notes] * 3, strict=True):
        require(arrays[field.name].shape == (size,), f"the shape of {field.name} is wrong")
    require(arrays["powers"].shape == (count_powers(ALL),), "the shape of powers is wrong")
    return Style(
        printable(header["name"], LONGEST_NAME),
        printable(header["credit"], LONGEST_CREDIT),
        corpus,
        arrays["powers"],
        {mode: _motifs(header["motifs"][mode]) for mode in MODES},
        {mode: _harmony(header["harmony"][mode], mode) for mode in MODES},
        Metric.from_arrays(arrays),
    )


def printable(text: object, longest: int) -> str:
    require(isinstance(text, str), "its name or credit is not text")
    return plain(str(text)[:longest])


def _motifs(stored: Any) -> tuple[Motif, ...]:
    require(len(stored) <= MOST_ENTRIES, "it has too many motifs")
    for motif in stored:
        require(len(motif) in MOTIF_LENGTHS, "a motif has the wrong length")
        require(all(type(step) is int for step in motif), "a motif is not of whole numbers")
        require(STEPS[0] <= min(motif) < max(motif) <= STEPS[-1], "a motif is out of range")
    return tuple(map(tuple, stored))


def _harmony(stored: Any, mode: str) -> Harmony:
    def chords(kind: str) -> tuple[Chords, ...]:
        require(0 < len(stored[kind]) <= MOST_ENTRIES, f"it has too many {kind}, or none")
        entries = []
        for names, weight in stored[kind]:
            degrees = tuple(map(Degree.named, str.split(names, maxsplit=8)))
            moving = all(one != other for one, other in pairwise(degrees))
            require(moving and len(degrees) in CHORDS_IN[kind], f"one of its {kind} is wrong")
            require(1e-12 <= weight <= 1, f"a weight of its {kind} is out of range")
            entries.append((degrees, weight))
        return weighed(entries)

    harmony = Harmony(*map(chords, Harmony._fields))
    closing = all(cadence.degrees[-1] == TONICS[mode] for cadence in harmony.cadences)
    require(closing, "a cadence does not end on the tonic")
    return harmony
