"""Chord charts in text: Billboard files, .lab files, typed bars, and chords over lyrics."""

import re
from dataclasses import dataclass, field

from repertoire.chords.chord import Chord
from repertoire.errors import Refusal
from repertoire.reading.abc_text import parse_key
from repertoire.reading.symbols import SIGNS, parse_chord
from repertoire.tune import MODES

MAX_CHORDS = 100_000

FIELD = re.compile(
    r"[#{\s\"]*(title|song|artist|composer|by|key|tonic)(?: *[:=;,\t]|(?<=key) of )(.*)",
    re.IGNORECASE,
)
SYNONYMS = {"song": "title", "composer": "artist", "by": "artist", "tonic": "key"}
TIMES = re.compile(r'(?:"?\d[\d.,eE+-]*"?[\s;,]+)+')
LABEL = re.compile(r"^(?:\[[^\]|]*\]|[^|:]{1,30}:(?=\s|\|))")
WORD = re.compile(r'\|:|:\||(?:[^\s;,|"():]|:(?!\|)|\([^()|]*\))+')
TIMES_OVER = re.compile(r"\(?(?:[x\N{MULTIPLICATION SIGN}](\d{1,9})|(\d{1,9})x)\)?")
TABLATURE = re.compile(r"[A-Ga-g]?[-|:\d hpbrsx/\\~()*]+")
# No chord, a held chord, a metre, an ending, a remark in brackets, or the name of a section.
NO_CHANGE = re.compile(
    r"N|X|N\.?C\.?|&pause|silence|[-.%/*>:\[\]]+|\[?\d+(\.|/\d+)?|\(.*\)"
    r"|(?i:intro|verse|(pre-?)?chorus|refrain|bridge|interlude|solo|coda|outro|end|ending|fine)\d?"
)


@dataclass
class Draft:
    """A song as read so far. Each passage has the tonic that the file gives, if any."""

    title: str = ""
    artist: str = ""
    mode: str = ""
    passages: list[tuple[int | None, list[Chord]]] = field(default_factory=lambda: [(None, [])])


def parse_charts(text: str) -> list[Draft]:
    """A second title starts a second song."""
    lines = [line.strip() for line in text.split("\n")]
    has_bars = any("|" in line for line in lines)
    drafts = [Draft()]
    words: list[str] = []

    def close_passage() -> None:
        drafts[-1].passages[-1][1].extend(_played(words))
        words.clear()

    for number, line in enumerate(lines, 1):
        if match := FIELD.fullmatch(line):
            close_passage()
            name = SYNONYMS.get(match[1].lower(), match[1].lower())
            value = match[2].strip('};," \t')
            if name == "title" and any(chords for _, chords in drafts[-1].passages):
                drafts.append(Draft(artist="" if drafts[-1].title else drafts[-1].artist))
            if name == "key":
                _change_key(drafts[-1], value, number)
            else:
                setattr(drafts[-1], name, value)
        # Rows of dashes are rules, or guitar tablature.
        elif not line.startswith("#") and not ("---" in line and TABLATURE.fullmatch(line)):
            words += _words(line, number, has_bars)
            if len(words) > MAX_CHORDS:
                raise _too_long()
    close_passage()
    return drafts


def _too_long() -> Refusal:
    return Refusal(f"a song has more than {MAX_CHORDS:,} chords; check its repeats, or split it")


def _change_key(draft: Draft, text: str, number: int) -> None:
    spelled = re.sub(r"[ -]?flat", "b", re.sub(r"[ -]?sharp", "#", text.translate(SIGNS)))
    if not (key := parse_key(spelled.replace(":", " "))):
        raise Refusal(f"line {number}: the key is {text[:20]!r}, but must be like G, Bb or F#m")
    # A bare letter names only the tonic.
    if len(spelled.rstrip("#b")) > 1 and not draft.mode:
        draft.mode = "minor" if MODES[key[1]][2] == 3 else "major"
    if key[0] != draft.passages[-1][0]:
        draft.passages.append((key[0], []))


def _words(line: str, number: int, has_bars: bool) -> list[str]:
    """The chords and repeat signs of one line; nothing for a line of prose."""
    if timed := TIMES.match(line):
        line = line[timed.end() :]
        if "|" in line and not line.endswith(":|"):
            # Around Billboard's bars stand section letters, which look like chords.
            after = re.match(r"\s*x\d+", line[line.rindex("|") + 1 :])
            line = line[line.index("|") : line.rindex("|") + 1] + (after[0] if after else "")
        elif has_bars and "|" not in line:
            return []
    elif "|" not in line and re.search(r"\][^\s\]]|\]\s*\[", line):
        return [word for word in re.findall(r"\[([^\]]*)\]", line) if parse_chord(word)]
    words = WORD.findall(LABEL.sub("", line).replace(":|:", ":| |:"))
    chords = [word for word in words if parse_chord(word)]
    kept = [w for w in words if parse_chord(w) or w in ("|:", ":|") or TIMES_OVER.fullmatch(w)]
    known = set(kept)
    unknown = [word for word in words if word not in known and not NO_CHANGE.fullmatch(word)]
    if "|" in line and unknown:
        # A name may stand before the first bar, and a remark after the last.
        inside = set(WORD.findall(line[line.index("|") : line.rindex("|")]))
        unknown = [word for word in unknown if word in inside or re.match("[A-H].?.?$", word)]
    if unknown:
        in_bars = "|" in line and (chords or (line[0] == "|" and max(map(len, unknown)) < 4))
        in_column = timed and len(words) == 1 and len(re.findall(r"[\s;,]+", timed[0])) > 1
        if in_bars or in_column or len(chords) >= 3 * len(unknown):
            raise Refusal(f"line {number}: {unknown[0][:20]!r} is not a chord, such as Am7 or G/B")
        return []
    return ["\n", *kept] if kept else []


def _played(words: list[str]) -> list[Chord]:
    chords: list[Chord] = []
    line = opened = 0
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
            again = chords[opened:]
            opened = len(chords) + len(again)
        elif count := TIMES_OVER.fullmatch(word):
            # After a repeat sign, two of the rounds have been played already.
            again = repeated or chords[line:]
            times = int(count[1] or count[2]) - (2 if repeated else 1)
        if len(chords) + len(again) * times > MAX_CHORDS:
            raise _too_long()
        chords += again * times
        repeated = again if word == ":|" else None
    return chords
