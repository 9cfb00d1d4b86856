"""Gives each chord file to its reader, and settles each song's key."""

from pathlib import Path
from typing import Any, NamedTuple

from repertoire.chords.chord import Chart, Chord, Passage
from repertoire.errors import Refusal
from repertoire.progress import Progress
from repertoire.reading import musicxml
from repertoire.reading.abc_text import SYMBOL_CONTROL, Written, is_abc, split_book
from repertoire.reading.chart_lines import check_length
from repertoire.reading.chart_text import Draft, parse_charts
from repertoire.reading.files import Paths, Skipped, check, find_files, skipping, text_of
from repertoire.reading.keys import chord_key, signed_key
from repertoire.reading.symbols import parse_chord
from repertoire.tune import Key, major_or_minor

ONLY_CHARTS = ("", ".cho", ".chopro", ".chordpro", ".pro", ".chords", ".chart", ".crd", ".lab")
SUFFIXES = (*ONLY_CHARTS, ".abc", ".csv", ".tsv", ".txt", *musicxml.SUFFIXES)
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
            charts += _open(file, skipped)
        if progress:
            progress(done, len(files))
    return ChartReading(charts, skipped)


def _open(file: Path, skipped: list[Skipped]) -> list[Chart]:
    suffix = file.suffix.lower()
    if suffix not in SUFFIXES:
        raise Refusal("it is not named as a chord chart (.txt, .lab, .csv, ABC or MusicXML)")
    check(file)
    if suffix in musicxml.SUFFIXES:
        return [_chart(_from_musicxml(file), str(file))]
    text = text_of(file)
    if suffix == ".abc" or is_abc(text):
        return _from_abc(split_book(text, str(file)), skipped)
    drafts = parse_charts(text)
    if not (songs := [draft for draft in drafts if any(chords for _, chords in draft.passages)]):
        raise Refusal(NO_CHORDS)
    return [_chart(draft, str(file)) for draft in songs]


def _from_abc(book: list[Written], skipped: list[Skipped]) -> list[Chart]:
    from repertoire.reading import abc

    def draft_of(tune: Written, midi: Any) -> Draft:
        if isinstance(midi, Refusal):
            raise midi
        written = [parse_chord(symbol) for symbol in tune.symbols]
        played = [chord for _, n in abc.controls(midi, SYMBOL_CONTROL) if (chord := written[n])]
        return _signed(tune.title, tune.fields.get("C", ""), [(tune.key, played)])

    with_chords = [tune for tune in book if any(map(parse_chord, tune.symbols))]
    if not with_chords:
        raise Refusal(NO_CHORDS)
    skipped += [Skipped(t.source, NO_CHORDS) for t in book if not any(map(parse_chord, t.symbols))]
    charts = []
    for tune, midi in zip(with_chords, abc.perform(with_chords, with_symbols=True), strict=True):
        with skipping(tune.source, skipped):
            charts.append(_chart(draft_of(tune, midi), tune.source))
    return charts


def _from_musicxml(file: Path) -> Draft:
    root = musicxml.load(file)
    if not (parts := [p for p in root.iterfind("part") if p.find("*/harmony") is not None]):
        raise Refusal(NO_CHORDS)
    bars: list[tuple[Key | None, list[Chord]]] = []
    key = None
    for bar in parts[0]:
        key = musicxml.signature(bar) or key
        bars.append((key, []))
        for symbol in musicxml.symbols(bar):
            if not (chord := parse_chord(symbol)):
                raise Refusal(f"bar {bar.get('number')}: {symbol[:30]!r} is not a known chord")
            bars[-1][1].append(chord)
    order = [place for place in musicxml.playing_order(root) if place < len(bars)]
    check_length(sum(len(bars[place][1]) for place in order))
    passages: list[tuple[Key | None, list[Chord]]] = []
    for key, chords in map(bars.__getitem__, order):
        if not passages or key != passages[-1][0]:
            passages.append((key, []))
        passages[-1][1].extend(chords)
    return _signed(musicxml.title(root), musicxml.composer(root), passages)


def _signed(title: str, artist: str, passages: list[tuple[Key | None, list[Chord]]]) -> Draft:
    """Of a score, whose keys are only signatures."""
    draft = Draft(title, artist)
    for key, chords in passages:
        if key and chords:
            key = signed_key(key, chords)
            draft.mode = draft.mode or major_or_minor(key[1])
        draft.passages.append((key[0] if key else None, chords))
    return draft


def _chart(draft: Draft, source: str) -> Chart:
    passages = tuple(
        Passage(_tonic(chords, tonic, draft.capo), tuple(chords))
        for tonic, chords in draft.passages
        if chords
    )
    if not passages:
        raise Refusal(NO_CHORDS)
    tonic, chords = max(passages, key=lambda passage: len(passage.chords))
    mode = draft.mode or chord_key(chords, [tonic])[1]
    return Chart(draft.title or Path(source).stem, draft.artist, source, mode, passages)


def _tonic(chords: list[Chord], written: int | None, capo: int) -> int:
    if written is None:
        return chord_key(chords)[0]
    # With a capo, the key may be the one that sounds while the chords are the shapes.
    return chord_key(chords, [written, (written - capo) % 12])[0] if capo else written
