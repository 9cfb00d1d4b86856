"""What a collection of charts has in common, and what marks out each artist.

Shinohara and Numao (2014), "The Algorithm to Extract Characteristic Chord Progression Extended the
Sequential Pattern Mining". Support counts songs; confidence(a => b) = support(b) / support(a).
"""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from repertoire.chords import chance
from repertoire.chords.chord import Chart, Degree, Detail
from repertoire.chords.prefixspan import BREAK, Database, Pattern


class Progression(NamedTuple):
    degrees: tuple[Degree, ...]
    support: int
    """Songs that have it."""
    occurrences: int
    confidence: float
    """Of the songs with its stem, the share that have it whole. The stem lacks the last chord,
    or for a cadence the first."""
    share: float
    """The same, counting occurrences."""

    def __str__(self) -> str:
        return " ".join(map(str, self.degrees))


class Signature(NamedTuple):
    """A progression counted in one artist's songs, and tested against the other songs."""

    progression: Progression
    elsewhere: int
    chi_squared: float
    p: float
    """Fisher's exact test, which stays valid for three songs."""


class Habit(NamedTuple):
    """The paper's test: the chords that an artist puts next to one chord, against everyone's."""

    favourite: Progression
    chi_squared: float
    p: float


def distinct(charts: Iterable[Chart]) -> list[Chart]:
    """The first chart of each title by each artist. Without an artist the chords must match too."""
    songs: dict[object, Chart] = {}
    for chart in charts:
        songs.setdefault((chart.title.casefold(), chart.artist.casefold() or chart.passages), chart)
    return list(songs.values())


class Songbook:
    """Distinct songs as degrees. With `gaps`, other chords may come between those of a pattern."""

    def __init__(
        self, charts: Iterable[Chart], detail: Detail = "triads", *, gaps: bool = False
    ) -> None:
        self.charts = distinct(charts)
        songs = [chart.degrees(detail) for chart in self.charts]
        self.degrees = sorted({degree for song in songs for passage in song for degree in passage})
        self._codes = {degree: code for code, degree in enumerate(self.degrees)}
        self.sequences = [
            [code for passage in song for code in (BREAK, *map(self._codes.__getitem__, passage))][
                1:
            ]
            for song in songs
        ]
        self._database = cache(lambda back: Database(self.sequences, gaps=gaps, backwards=back))
        spellings: dict[str, str] = {}
        self._names = [spellings.setdefault(c.artist.casefold(), c.artist) for c in self.charts]
        self.artists = Counter(filter(None, self._names))
        """How many songs each has."""

    def progressions(
        self, min_support: int, max_length: int = 6, *, cut_repeats: bool = True
    ) -> list[Progression]:
        """Those of two chords or more, the most widespread first."""
        found = self._database(False).mine(min_support, max_length, cut_repeats=cut_repeats)
        return self._ranked(found, backwards=False)

    def cadences(self, goal: Degree, min_support: int, max_length: int = 4) -> list[Progression]:
        """What leads to `goal`, found by mining backwards from it."""
        return self._ranked(self._around(goal, min_support, max_length, True), backwards=True)

    def signatures(
        self, min_songs: int = 3, min_support: int = 2, max_length: int = 6, top: int = 3
    ) -> dict[str, list[Signature]]:
        """The progressions least likely to be each artist's by chance; the clearest artist first.

        `min_songs` is the support that an artist's pseudo item needs, and `min_support` the support
        that a progression needs among that artist's songs.
        """
        artists, pseudo = self._pseudo_items(min_songs)
        database = self._database(False)
        own = database.mine(min_support, max_length, pseudo=pseudo, cut_repeats=True)
        wanted = {pattern.items for pattern in own}
        everywhere = {
            p.items: p.support for p in database.mine(1, max_length, keep=wanted.__contains__)
        }
        result = {}
        for artist, patterns in _by_artist(artists, own).items():
            songs = self.artists[artist], len(self.charts) - self.artists[artist]
            stems = {pattern.items: pattern for pattern in patterns}
            # Of equally unlikely patterns the longest is the whole idea, and the rest its pieces.
            queue = [
                (
                    chance.fisher(p.support, everywhere[p.items] - p.support, *songs),
                    -len(p.items),
                    -p.occurrences,
                    p,
                )
                for p in patterns
                if len(p.items) > 1
                and p.support * len(self.charts) > everywhere[p.items] * songs[0]
            ]
            heapq.heapify(queue)
            chosen: list[Signature] = []
            shown: set[tuple[int, int]] = set()
            while queue and len(chosen) < top:
                p, _, _, pattern = heapq.heappop(queue)
                moves = set(pairwise(pattern.items))
                if 2 * len(moves & shown) <= len(moves):
                    shown |= moves
                    elsewhere = everywhere[pattern.items] - pattern.support
                    statistic = chance.two_by_two(pattern.support, elsewhere, *songs)
                    progression = self._progression(pattern, stems[pattern.items[:-1]])
                    chosen.append(Signature(progression, elsewhere, statistic, p))
            if chosen:
                result[artist] = chosen
        return dict(sorted(result.items(), key=lambda item: item[1][0].p))

    def habits(self, chord: Degree, *, before: bool, min_songs: int = 3) -> dict[str, Habit]:
        """How each artist reaches or leaves `chord`; the most unusual artist first."""
        artists, pseudo = self._pseudo_items(min_songs)
        everyone = {
            p.items: p.occurrences for p in self._around(chord, 1, 2, before) if p.items[1:]
        }
        own = self._around(chord, 1, 2, before, pseudo)
        result = {}
        for artist, patterns in _by_artist(artists, own).items():
            if counts := {p.items: p.occurrences for p in patterns if p.items[1:]}:
                favourite = max(self._ranked(patterns, before), key=lambda p: p.occurrences)
                observed = [counts.get(items, 0) for items in everyone]
                result[artist] = Habit(favourite, *chance.fit(observed, list(everyone.values())))
        return dict(sorted(result.items(), key=lambda item: -item[1].chi_squared))

    def _pseudo_items(self, min_songs: int) -> tuple[list[str], list[int]]:
        artists = [artist for artist, songs in self.artists.items() if songs >= min_songs]
        codes = {artist: code for code, artist in enumerate(artists)}
        return artists, [codes.get(name, BREAK) for name in self._names]

    def _around(
        self,
        chord: Degree,
        min_support: int,
        max_length: int,
        backwards: bool,
        pseudo: Sequence[int] | None = None,
    ) -> list[Pattern]:
        code, end = self._codes.get(chord), -1 if backwards else 0
        return self._database(backwards).mine(
            min_support,
            max_length,
            pseudo=pseudo,
            cut_repeats=True,
            keep=lambda items: items[end] == code,
        )

    def _ranked(self, patterns: list[Pattern], backwards: bool) -> list[Progression]:
        stems = {pattern.items: pattern for pattern in patterns}
        return [
            self._progression(p, stems[p.items[1:] if backwards else p.items[:-1]])
            for p in sorted(patterns, key=lambda p: (-p.support, -p.occurrences, p.items))
            if len(p.items) > 1
        ]

    def _progression(self, pattern: Pattern, stem: Pattern) -> Progression:
        return Progression(
            tuple(map(self.degrees.__getitem__, pattern.items)),
            pattern.support,
            pattern.occurrences,
            pattern.support / stem.support,
            pattern.occurrences / stem.occurrences,
        )


def _by_artist(artists: list[str], patterns: list[Pattern]) -> dict[str, list[Pattern]]:
    groups = defaultdict(list)
    for pattern in patterns:
        groups[artists[pattern.pseudo]].append(pattern)
    return groups
