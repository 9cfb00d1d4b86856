"""Gives each file to its reader, and gathers the tunes."""

from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from repertoire.errors import Refusal
from repertoire.progress import Progress
from repertoire.reading import musicxml, notelist
from repertoire.reading.abc_text import MAX_TUNES, Written, is_abc, split_book
from repertoire.reading.apart import Parser
from repertoire.reading.files import Paths, Skipped, check, find_files, skipping, text_of
from repertoire.reading.melody import Score, tunes_of
from repertoire.tune import Tune

PARSED_APART = {
    **dict.fromkeys((".mid", ".midi", ".kar", ".smf", ".rmi"), "repertoire.reading.midi"),
    **dict.fromkeys((".krn", ".kern", *musicxml.SUFFIXES), "repertoire.reading.notation"),
}
TEXT = (".abc", ".csv", ".tsv", ".txt")


class Reading(NamedTuple):
    tunes: list[Tune]
    skipped: list[Skipped]


def read_tunes(paths: Paths, progress: Progress | None = None, *, parts: bool = False) -> Reading:
    """The melody of every piece in these files and folders, in order.

    With `parts`, every part of a piece is a tune of its own, the highest first. A file that cannot
    be read is listed in `skipped`; only a path that does not exist, or too much input, is refused.
    """
    skipped: list[Skipped] = []
    files = find_files(paths, skipped)
    tunes: list[list[Tune]] = [[] for _ in files]
    written: list[tuple[int, Written]] = []
    done = 0
    with closing(Parser()) as parser:
        for place, file in enumerate(files):
            before = len(written)
            with skipping(file, skipped):
                content = _open(file, parser, parts)
                if isinstance(content, Score):
                    tunes[place] = tunes_of(content, parts)
                else:
                    written += [(place, tune) for tune in content]
            if len(written) > MAX_TUNES:
                raise Refusal(f"There are more than {MAX_TUNES:,} tunes. Name fewer files.")
            done += len(written) == before
            if progress:
                progress(done, done + len(written) + len(files) - place - 1)
    if written:
        # Here, so that note lists do not wait for symusic to load.
        from repertoire.reading import abc

        played = abc.perform([tune for _, tune in written])
        for count, ((place, tune), midi) in enumerate(zip(written, played, strict=True), 1):
            with skipping(tune.source, skipped):
                tunes[place] += tunes_of(abc.score_of(tune, midi), parts)
            if progress:
                progress(done + count, done + len(written))
    return Reading([tune for group in tunes for tune in group], skipped)


def _open(file: Path, parser: Parser, parts: bool) -> Score | list[Written]:
    suffix = file.suffix.lower()
    if suffix not in PARSED_APART and suffix not in TEXT:
        raise Refusal("it is not named as a MIDI, ABC, kern, MusicXML or note-list file")
    check(file)
    if suffix in PARSED_APART:
        return parser.read(PARSED_APART[suffix], file)
    text = text_of(file)
    if suffix == ".abc" or is_abc(text):
        return split_book(text, str(file))
    return notelist.read(file, text, parts)
