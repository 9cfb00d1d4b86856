"""The chords of one line of a chart, and their repeats. Knows nothing of titles or keys."""

import re
from functools import lru_cache

from repertoire.chords.chord import Chord
from repertoire.errors import Refusal
from repertoire.reading.symbols import parse_chord

MAX_CHORDS = 100_000
DASHES = "-\N{EN DASH}\N{EM DASH}\N{RIGHTWARDS ARROW}>"

TIMES = re.compile(r'(?:"?\d(?:[\d.,]|:\d|(?<=\d)[eE][+-]?\d)*(?<!\.)"?[\s;,]+)+')
SECONDS = re.compile(r"\d[.,eE]-?\d")
LABEL = re.compile(r"^(?:\[[^\]|]*\]|\([A-H]\)|[^|:]{1,30}:(?=\s|\|))")
BRACKETED = re.compile(r"\[([^\[\]]*)\]")
WORD = re.compile(r'\|:|:\||(?:[^\s;,|"():]|:(?!\|)|\([^()|]*\))+')
# What may join chords into one word, or hang on one: C-G-Am, F///, G7*, (Am F).
JOINTS = re.compile(rf"[{DASHES}\s.*\[\]]+|//+|/$|^\(|\)$")
TIMES_OVER = re.compile(r"\(?(?:[xX\N{MULTIPLICATION SIGN}] ?(\d{1,9})|(\d{1,9})x)\)?")
FIRST_ENDING = re.compile(r"\[?1\.|\[1")
# No chord, a held chord, a metre, an ending, a remark in brackets, or the name of a section.
NO_CHANGE = re.compile(
    rf"N|X|N\.?C\.?|&pause|[{DASHES}.%/*:\[\]]+|\[?\d+(\.|/\d+)?|\(.*\)|(?i:silence|intro|verse"
    r"|(pre-?)?chorus|refrain|bridge|interlude|solo|coda|outro|end|ending|fine)\d?"
)
MISTYPED = re.compile(r"Hm?\d*|[A-H][#b]?(?:m|maj|min|sus|add|dim)?[\d#/]\S*")


def words_of(line: str, number: int, *, has_bars: bool, has_prose: bool) -> list[str]:
    """The chords and repeat signs of one line, after a line break; nothing for a line of prose."""
    if timed := TIMES.match(line):
        line = line[timed.end() :]
        if "|" in line and SECONDS.search(timed[0]):
            # Around Billboard's bars stand section letters, which look like chords.
            after = re.match(r"\s*x\d+", line[line.rindex("|") + 1 :])
            line = line[line.index("|") : line.rindex("|") + 1] + (after[0] if after else "")
        elif has_bars and "|" not in line:
            return []
    elif "|" not in line and (sung := _among_lyrics(line)):
        return ["\n", *sung]
    spaced = re.sub(r"\|1(?![\d/])\.?", "| 1. ", LABEL.sub("", line).replace(":|:", ":| |:"))
    words = [piece for word in WORD.findall(spaced) for piece in _pieces(word)]
    chords = [word for word in words if parse_chord(word)]
    kept = [word for word in words if parse_chord(word) or _is_sign(word)]
    known = set(kept)
    unknown = [word for word in words if word not in known and not NO_CHANGE.fullmatch(word)]
    if "|" in line and unknown:
        # A name may stand before the first bar, and a remark after the last.
        inside = set(WORD.findall(line[line.index("|") : line.rindex("|")]))
        unknown = [word for word in unknown if word in inside or re.match("[A-H].?.?$", word)]
    elif len(chords) > 1 and unknown == words[:1] and re.fullmatch("[A-Za-z]{4,}", words[0]):
        unknown = []
    if unknown:
        in_bars = "|" in line and (chords or (line[0] == "|" and max(map(len, unknown)) < 4))
        in_column = (
            timed and len(words) < 3 and not has_bars and len(re.findall(r"[\s;,]+", timed[0])) > 1
        )
        in_row = chords and all(map(MISTYPED.fullmatch, unknown))
        if not has_prose or in_bars or in_column or in_row or len(chords) >= 3 * len(unknown):
            raise Refusal(f"line {number}: {unknown[0][:20]!r} is not a chord, such as Am7 or G/B")
        return []
    return ["\n", *kept] if kept else []


def _among_lyrics(line: str) -> list[str]:
    """ChordPro's. One letter in brackets, alone or before bare chords, names a section."""
    marked = [word for word in BRACKETED.findall(line) if parse_chord(word)]
    names = len(marked) == 1 and line.startswith(tuple(f"[{letter}]" for letter in "ABCDEFG"))
    return [] if names and all(map(parse_chord, line[3:].split())) else marked


@lru_cache(maxsize=10_000)
def _pieces(word: str) -> list[str]:
    if parse_chord(word):
        return [word]
    pieces = [piece for piece in JOINTS.split(word) if piece]
    # D.C. is da capo.
    return pieces if pieces and all(map(parse_chord, pieces)) and word[:3] != "D.C" else [word]


@lru_cache(maxsize=10_000)
def _is_sign(word: str) -> bool:
    return word in ("|:", ":|") or bool(TIMES_OVER.fullmatch(word) or FIRST_ENDING.fullmatch(word))


def check_length(chords: int) -> None:
    if chords > MAX_CHORDS:
        raise Refusal(f"a song has more than {MAX_CHORDS:,} chords; check its repeats, or split it")


def played(words: list[str]) -> list[Chord]:
    chords: list[Chord] = []
    line = opened = ending = 0
    repeated: list[Chord] | None = None
    for word in words:
        again: list[Chord] = []
        times = 1
        if chord := parse_chord(word):
            chords.append(chord)
        elif word == "\n":
            line = len(chords)
        elif word == "|:":
            opened = len(chords)
        elif word == ":|":
            again = chords[opened : ending if ending > opened else None]
            opened = len(chords) + len(again)
        elif count := TIMES_OVER.fullmatch(word):
            # After a repeat sign, two of the rounds have been played already.
            again = repeated or chords[line:]
            times = int(count[1] or count[2]) - (2 if repeated else 1)
        else:
            ending = len(chords)
        check_length(len(chords) + len(again) * times)
        chords += again * times
        repeated = again if word == ":|" else None
    return chords
