"""What partitura misses in MusicXML: titles, chord symbols, and one playing order for all parts."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from itertools import groupby, zip_longest
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError, fromstring

from repertoire.errors import Refusal
from repertoire.reading.files import MAX_MEGABYTES
from repertoire.tune import MODES, Key

SUFFIXES = (".musicxml", ".mxl", ".xml")
MAX_BARS = 100_000

# The format's name for each kind of chord, and how it is typed.
KINDS = {
    "major": "", "minor": "m", "augmented": "aug", "diminished": "dim", "power": "5", "pedal": "1",
    "dominant": "7", "major-seventh": "M7", "minor-seventh": "m7", "major-minor": "mM7",
    "diminished-seventh": "dim7", "augmented-seventh": "aug7", "half-diminished": "m7b5",
    "major-sixth": "6", "minor-sixth": "m6", "suspended-second": "sus2", "suspended-fourth": "sus4",
    "dominant-seventh": "7", "dominant-ninth": "9", "major-ninth": "M9", "minor-ninth": "m9",
    "dominant-11th": "11", "major-11th": "M11", "minor-11th": "m11",
    "dominant-13th": "13", "major-13th": "M13", "minor-13th": "m13", "minor-major": "mM7",
}  # fmt: skip
SIGNS = {"-2": "bb", "-1": "b", "1": "#", "2": "##"}


def load(path: Path) -> Element:
    try:
        root = fromstring(_unzipped(path) if zipfile.is_zipfile(path) else path.read_bytes())
    except (ParseError, zipfile.BadZipFile, zlib.error, LookupError, ValueError, RuntimeError) as e:
        raise Refusal(f"it cannot be parsed ({str(e)[:120]})") from None
    if root.tag != "score-partwise":
        raise Refusal("it is not a partwise MusicXML score")
    return root


def _unzipped(path: Path) -> bytes:
    with zipfile.ZipFile(path) as archive:
        if sum(entry.file_size for entry in archive.infolist()) > 4 * MAX_MEGABYTES << 20:
            raise Refusal(f"it unpacks to more than {4 * MAX_MEGABYTES} MB; split it")
        listed = fromstring(archive.read("META-INF/container.xml")).findall(".//{*}rootfile")
        return archive.read(listed[0].attrib["full-path"])


def title(root: Element) -> str:
    """Empty if the editor only put the file's name there."""
    names = (root.findtext(tag, "").strip() for tag in ("work/work-title", "movement-title"))
    return ": ".join(dict.fromkeys(n for n in names if n and not n.lower().endswith(SUFFIXES)))


def composer(root: Element) -> str:
    return root.findtext("identification/creator[@type='composer']", "").strip()


def signature(within: Element) -> Key | None:
    """The first key written in a part or a bar. Editors write "major" whatever the music."""
    if (key := within.find(".//key[fifths]")) is None:
        return None
    mode = key.findtext("mode", "").replace("aeolian", "minor")
    mode = mode if mode in MODES else "major"
    degree = MODES["major"][list(MODES).index(mode)]
    return (7 * _whole(key.findtext("fifths")) + degree) % 12, mode


def transposition(part: Element) -> tuple[int, int]:
    """From written to sounding pitch, in semitones and in staff steps."""
    octaves, semitones, steps = (
        _whole(part.findtext(f"measure/attributes/transpose/{tag}"))
        for tag in ("octave-change", "chromatic", "diatonic")
    )
    return 12 * octaves + semitones, 7 * octaves + steps


def symbols(bar: Element) -> Iterator[str]:
    """Its chords, as a musician would type them."""
    for chord in bar.iterfind("harmony[root]"):
        kind = chord.findtext("kind", "").strip()
        if kind not in ("none", "other"):
            changes = "".join(
                ("(no" if change.findtext("degree-type") == "subtract" else "(")
                + SIGNS.get(change.findtext("degree-alter", ""), "")
                + change.findtext("degree-value", "")
                + ")"
                for change in chord.iterfind("degree")
            )
            root, bass = (
                chord.findtext(f"{tag}/{tag}-step", "")
                + SIGNS.get(chord.findtext(f"{tag}/{tag}-alter", ""), "")
                for tag in ("root", "bass")
            )
            yield root + KINDS.get(kind, kind) + changes + (f"/{bass}" if bass else "")


def playing_order(root: Element) -> list[int]:
    """Bars, counted from 0. After a da capo or dal segno, repeats are not taken again."""
    marks = _marks(root)
    endings = _endings(marks)
    places = {name: at for at, found in enumerate(marks) for name in found}
    played: list[int] = []
    at, start, turn, jumped = 0, 0, 1, False
    while at < len(marks):
        if len(played) > MAX_BARS:
            raise Refusal(f"its repeats make more than {MAX_BARS:,} bars")
        here, (turns, last) = marks[at], endings[at]
        closed = at and not turns and (endings[at - 1][0] or "backward" in marks[at - 1])
        if at != start and ("forward" in here or closed):
            start, turn = at, 1
        at += 1
        if turns and (last if jumped else turn) not in turns:
            continue
        played.append(at - 1)
        if jumped:
            if "fine" in here:
                break
            at = max(at, places.get("coda", at)) if "tocoda" in here else at
        elif "backward" in here and (turns or turn < (_whole(here["backward"]) or 2)):
            at, turn = start, turn + 1
        elif "dacapo" in here or "dalsegno" in here:
            at, jumped = places.get("segno", 0) if "dalsegno" in here else 0, True
    return played


def _marks(root: Element) -> list[dict[str, str]]:
    """For each bar, the repeat signs, endings and jumps that any part has there."""
    marks = []
    for bars in zip_longest(*root.iterfind("part"), fillvalue=Element("measure")):
        found: dict[str, str] = {}
        for bar in bars:
            for sound in bar.iter("sound"):
                found |= {name: value for name, value in sound.items() if value != "no"}
            for sign in bar.iterfind("barline/repeat"):
                found[sign.get("direction", "")] = sign.get("times", "")
            for sign in bar.iterfind("barline/ending"):
                found["start" if sign.get("type") == "start" else "stop"] = sign.get("number", "")
        marks.append(found)
    return marks


def _endings(marks: list[dict[str, str]]) -> list[tuple[set[int], int]]:
    """For each bar under a bracket, the rounds that play it, and the last round of its repeat."""
    rounds, turns = [], set[int]()
    for here in marks:
        if "start" in here or "forward" in here:
            turns = set(map(int, re.findall(r"\d{1,2}", here.get("start", ""))))
        rounds.append(turns)
        turns = set() if "stop" in here or "backward" in here else turns
    endings: list[tuple[set[int], int]] = []
    for _, group in groupby(zip(rounds, marks, strict=True), lambda bar: bool(bar[0])):
        bars = list(group)
        # Brackets without a repeat sign would hide their notes.
        real = any("backward" in here for _, here in bars)
        last = max(max(turns, default=0) for turns, _ in bars)
        endings += [(turns if real else set(), last) for turns, _ in bars]
    return endings


def _whole(text: str | None) -> int:
    number = re.match(r"\s*-?\d{1,6}", text or "")
    return int(number[0]) if number else 0
