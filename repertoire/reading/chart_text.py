"""Divides a text into songs, with their headings: Billboard and .lab files, and typed charts."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from repertoire.chords.chord import Chord
from repertoire.errors import Refusal
from repertoire.reading.chart_lines import check_length, played, words_of
from repertoire.reading.chart_table import split_table
from repertoire.reading.keys import parse_key
from repertoire.reading.symbols import SIGNS
from repertoire.tune import major_or_minor

MAX_IN_A_FILE = 2_000_000

NAMES = "title|artist|composer|key|tonic|capo"
FIELD = re.compile(
    rf"""[#*{{\s"]*(?: ({NAMES}|song|by|(?<=\{{)t) \**\ *[:=]
                     | ({NAMES}|song(?!,\ )) (?:\ *[;,\t]|\ -\ )
                     | (key)\ (?:of\ )?(?=(?-i:[A-G])[#b]?(?:m|\ ?m[ai]\w+)?$)
                     | (capo)(?=[ a-z]{{0,12}}\d) )(.*)""",
    re.IGNORECASE | re.VERBOSE,
)
SYNONYMS = {"song": "title", "t": "title", "composer": "artist", "by": "artist", "tonic": "key"}
# Remarks, ChordPro's other directives, tunings, lists of chords, and rules or tablature.
NOT_PLAYED = re.compile(
    r"[#{].*|(?i:(?:standard )?tuning|chords used)\b.*|(?=.*---)[A-Ga-g]?[-|:\d hpbrsx/\\~()*]+"
)


@dataclass
class Draft:
    """A song as read so far. Each passage has the tonic that the file gives, if any."""

    title: str = ""
    artist: str = ""
    mode: str = ""
    passages: list[tuple[int | None, list[Chord]]] = field(default_factory=lambda: [(None, [])])
    capo: int = 0


def parse_charts(text: str) -> list[Draft]:
    """Headings with a title among them start a song."""
    drafts: list[Draft] = []
    # An artist who is named above the first title has all the songs that name no other.
    everyone = ""
    total = 0
    for headings, words in _blocks(text):
        names = [name for name, _, _ in headings]
        if not drafts and "artist" in names and "title" not in names[: names.index("artist")]:
            everyone = headings[names.index("artist")][1]
        if not drafts or "title" in names:
            drafts.append(Draft(artist=everyone))
        for heading in headings:
            _take(drafts[-1], *heading)
        chords = played(words)
        drafts[-1].passages[-1][1].extend(chords)
        if (total := total + len(chords)) > MAX_IN_A_FILE:
            raise Refusal(
                f"it has more than {MAX_IN_A_FILE:,} chords; check its repeats, or split it"
            )
    return drafts


def _blocks(text: str) -> Iterator[tuple[list[tuple[str, str, int]], list[str]]]:
    """Each run of headings, as name, value and line, with the chords that follow it."""
    headings: list[tuple[str, str, int]] = []
    words: list[str] = []
    above, table = split_table(list(enumerate(text.split("\n"), 1)))
    filled = [(number, line.strip()) for number, line in above + table if line.strip()]
    has_bars = "|" in text
    for (number, line), (_, below) in zip(filled, [*filled[1:], (0, "")], strict=False):
        if match := FIELD.fullmatch(line):
            if words:
                yield headings, words
                headings, words = [], []
            name = next(filter(None, match.groups())).lower()
            headings.append((SYNONYMS.get(name, name), match[5].strip('};,"* \t'), number))
        # A lone letter above bars names a section.
        elif not NOT_PLAYED.fullmatch(line) and not (len(line) == 1 and "|" in below):
            words += words_of(line, number, has_bars=has_bars, has_prose=number <= len(above))
            check_length(len(words))
    yield headings, words


def _take(draft: Draft, name: str, value: str, number: int) -> None:
    if name == "capo":
        draft.capo = int(fret[0]) if (fret := re.search(r"\d\d?", value)) else 0
    elif name != "key":
        setattr(draft, name, value)
    elif value:
        spelled = re.sub(r"[ -]?flat", "b", re.sub(r"[ -]?sharp", "#", value.translate(SIGNS)))
        if not (key := parse_key(spelled.replace(":", " "), unnamed="")):
            raise Refusal(
                f"line {number}: the key is {value[:20]!r}, but must be like G, Bb or F#m"
            )
        draft.mode = draft.mode or (key[1] and major_or_minor(key[1]))
        if key[0] != draft.passages[-1][0]:
            draft.passages.append((key[0], []))
