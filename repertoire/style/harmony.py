"""The mined chords of one mode. Each is a Degree, with a root and pitch classes above the tonic."""

from collections.abc import Sequence
from typing import NamedTuple

from repertoire.chords import TONICS, Chart, Degree, Progression, Songbook

MOST_OF_A_LENGTH, MOST_CHANGES, LONGEST = 32, 200, 6
# With fewer, the room would play the same few chords all day.
FEWEST_PROGRESSIONS = 3


class Chords(NamedTuple):
    degrees: tuple[Degree, ...]
    """Two or more, and never the same twice running."""
    weight: float
    """Above 0. The weights of one list sum to 1."""


class Harmony(NamedTuple):
    """Each list has at least one entry, and the heaviest first."""

    progressions: tuple[Chords, ...]
    """Of three to six chords, weighted by the songs that have them."""
    cadences: tuple[Chords, ...]
    """Of two to four chords, of which the last is the tonic's."""
    changes: tuple[Chords, ...]
    """Pairs, weighted by how often they occur."""


def weighed(entries: Sequence[tuple[tuple[Degree, ...], float]]) -> tuple[Chords, ...]:
    total = sum(weight for _, weight in entries)
    ranked = sorted(entries, key=lambda entry: -entry[1])
    return tuple(Chords(degrees, weight / total) for degrees, weight in ranked)


def mine(charts: Sequence[Chart], mode: str) -> Harmony | None:
    """None if the charts in this mode are too few to give progressions and a cadence."""
    book = Songbook(chart for chart in charts if chart.mode == mode)
    if not book.degrees:
        return None
    support = max(1 + (len(book.charts) > 5), len(book.charts) // 50)
    found = book.progressions(support, LONGEST)
    progressions = _widespread([p for p in found if len(p.degrees) > 2])
    cadences = _widespread(book.cadences(TONICS[mode], support))
    if len(progressions) < FEWEST_PROGRESSIONS or not cadences:
        return None
    changes = [(p.degrees, float(p.occurrences)) for p in found if len(p.degrees) == 2]
    return Harmony(progressions, cadences, weighed(changes[:MOST_CHANGES]))


def _widespread(found: Sequence[Progression]) -> tuple[Chords, ...]:
    return weighed(
        [
            (p.degrees, p.support)
            for length in range(2, LONGEST + 1)
            for p in [p for p in found if len(p.degrees) == length][:MOST_OF_A_LENGTH]
        ]
    )
