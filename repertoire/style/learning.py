"""Tunes and charts in; a style out. What they are too few to teach comes from the shipped style."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from repertoire.chords import Chart
from repertoire.errors import Refusal
from repertoire.listener.corpus import Corpus
from repertoire.listener.families import find_families
from repertoire.listener.listener import Listener
from repertoire.listener.validation import Validation, cross_validate
from repertoire.progress import Progress
from repertoire.sections import Metric, split, without_variants
from repertoire.style.harmony import mine
from repertoire.style.motifs import find_motifs
from repertoire.style.style import (
    LONGEST_CREDIT,
    LONGEST_NAME,
    MODES,
    MOST_NOTES,
    MOST_TUNES,
    Style,
    printable,
)
from repertoire.tune import Tune

FALLBACK = "folk"
BILLBOARD = (
    "Chord statistics from the McGill Billboard Project (Burgoyne, Wild and Fujinaga 2011; CC0)."
)
FEWEST_NOTES, FEWEST_PAIRS = 8, 12


class Lesson(NamedTuple):
    style: Style
    validation: Validation | None
    families: int
    """Tunes, with the variants of one counted once."""
    pairs: int
    """Tunes with an A and a B section."""
    borrowed: list[str]
    """Any of "major chords", "minor chords" and "metric"."""


def learn(
    name: str,
    tunes: Sequence[Tune],
    charts: Sequence[Chart] = (),
    credit: str = "",
    progress: Progress | None = None,
) -> Lesson:
    tunes = _distinct(tunes)
    corpus = Corpus.of(tunes)
    families = find_families(corpus)
    listener = Listener.learn(corpus, families)
    validation = cross_validate(listener, corpus, families, progress)
    fallback = cache(lambda: Style.load(FALLBACK))
    mined = {mode: mine(charts, mode) for mode in MODES}
    borrowed = [f"{mode} chords" for mode in MODES if not mined[mode]]
    credit = f"{credit} {BILLBOARD}".strip() if borrowed else credit
    pairs = without_variants([pair for pair in map(split, tunes) if pair])
    if len(pairs) < FEWEST_PAIRS:
        borrowed.append("metric")
    style = Style(
        printable(name, LONGEST_NAME),
        printable(credit, LONGEST_CREDIT),
        corpus,
        listener.powers,
        {mode: find_motifs(corpus, mode) for mode in MODES},
        {mode: mined[mode] or fallback().harmony[mode] for mode in MODES},
        fallback().metric if "metric" in borrowed else Metric.learn(pairs),
    )
    return Lesson(style, validation, len(np.unique(families)), len(pairs), borrowed)


def _distinct(tunes: Sequence[Tune]) -> list[Tune]:
    """The first of each tune, in whatever key it comes again."""
    notes = sum(map(len, tunes))
    if len(tunes) > MOST_TUNES or notes > MOST_NOTES:
        raise Refusal(
            f"These are {len(tunes):,} tunes with {notes:,} notes, but a style holds up to "
            f"{MOST_TUNES:,} with {MOST_NOTES:,}. Name fewer files."
        )
    found: dict[bytes, Tune] = {}
    for tune in tunes:
        found.setdefault(np.diff([tune.pitches, tune.onsets]).round(2).tobytes(), tune)
    if not any(len(tune) >= FEWEST_NOTES for tune in tunes):
        raise Refusal(
            f"No tune of {FEWEST_NOTES} notes or more was found. "
            "Name ABC, MIDI, kern or MusicXML files, or a folder of them."
        )
    return list(found.values())
