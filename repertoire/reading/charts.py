"""Gives each chord file to its reader, and settles each song's key."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from repertoire.chords.chord import Chart, Chord, Passage
from repertoire.errors import Refusal
from repertoire.reading.abc_text import SYMBOL_CONTROL, Written, is_abc, split_book
from repertoire.reading.chart_text import Draft, parse_charts
from repertoire.reading.files import Paths, Progress, Skipped, check, find_files, skipping, text_of
from repertoire.reading.keys import KEYS, key_fits
from repertoire.reading.symbols import parse_chord
from repertoire.tune import MODES

SUFFIXES = (
    "",
    ".abc",
    ".cho",
    ".chopro",
    ".chords",
    ".chart",
    ".crd",
    ".csv",
    ".lab",
    ".tsv",
    ".txt",
)

# Added to a key's correlation: songs dwell on the tonic chord, and start and end with it.
DWELLING, STARTING, ENDING = 0.5, 0.2, 0.1
NO_CHORDS = "it has no chords"


class ChartReading(NamedTuple):
    charts: list[Chart]
    skipped: list[Skipped]


def read_charts(paths: Paths, progress: Progress | None = None) -> ChartReading:
    """The chords of every song in these files and folders, and what could not be read."""
    charts: list[Chart] = []
    skipped: list[Skipped] = []
    files = find_files(paths, skipped)
    for done, file in enumerate(files, 1):
        with skipping(file, skipped):
            if file.suffix.lower() not in SUFFIXES:
                raise Refusal("it is not named as a chord chart (.txt, .lab, .abc or .csv)")
            check(file)
            text = text_of(file)
            if file.suffix.lower() == ".abc" or (is_abc(text)):
                charts += _from_abc(split_book(text, str(file)), skipped)
            else:
                charts += [_chart(draft, str(file)) for draft in parse_charts(text)]
        if progress:
            progress(done, len(files))
    return ChartReading(charts, skipped)


def _from_abc(book: list[Written], skipped: list[Skipped]) -> list[Chart]:
    from repertoire.reading import abc

    def draft_of(tune: Written, midi: Any) -> Draft:
        if isinstance(midi, Refusal):
            raise midi
        written = [parse_chord(symbol) for symbol in tune.symbols]
        played = [chord for _, n in abc.controls(midi, SYMBOL_CONTROL) if (chord := written[n])]
        tonic, mode = tune.key or (None, "major")
        # K:G is also how people write E minor.
        if tonic is not None and mode == "major" and played:
            relative = (tonic + 9) % 12, "minor"
            tonic, mode = relative if chord_key(played) == relative else (tonic, mode)
        mode = "" if tonic is None else "minor" if MODES[mode][2] == 3 else "major"
        return Draft(tune.title, tune.fields.get("C", ""), mode, [(tonic, played)])

    with_chords = [tune for tune in book if any(map(parse_chord, tune.symbols))]
    if not with_chords:
        raise Refusal(NO_CHORDS)
    skipped += [Skipped(t.source, NO_CHORDS) for t in book if not any(map(parse_chord, t.symbols))]
    charts = []
    for tune, midi in zip(with_chords, abc.perform(with_chords, with_symbols=True), strict=True):
        with skipping(tune.source, skipped):
            charts.append(_chart(draft_of(tune, midi), tune.source))
    return charts


def _chart(draft: Draft, source: str) -> Chart:
    passages = tuple(
        Passage(chord_key(chords)[0] if tonic is None else tonic, tuple(chords))
        for tonic, chords in draft.passages
        if chords
    )
    if not passages:
        raise Refusal(NO_CHORDS)
    tonic, chords = max(passages, key=lambda passage: len(passage.chords))
    mode = draft.mode or chord_key(chords, tonic)[1]
    return Chart(draft.title or Path(source).stem, draft.artist, source, mode, passages)


def chord_key(chords: Sequence[Chord], tonic: int | None = None) -> tuple[int, str]:
    """The likeliest key, among those on this tonic if it is known."""
    weights = np.zeros(12)
    bonuses = np.zeros(len(KEYS))
    for chord, count in Counter(chords).items():
        weights[[(chord.root + interval) % 12 for interval in chord.intervals]] += count
        bonus = DWELLING * count / len(chords)
        bonus += STARTING * (chord == chords[0]) + ENDING * (chord == chords[-1])
        bonuses[chord.root] += bonus * (3 not in chord.intervals or 4 in chord.intervals)
        bonuses[chord.root + 12] += bonus * (4 not in chord.intervals)
    fits = key_fits(weights) + bonuses
    allowed = range(len(KEYS)) if tonic is None else (tonic, tonic + 12)
    return KEYS[max(allowed, key=lambda key: fits[key])]
