"""The notes of Humdrum kern and MusicXML, through partitura."""

import re
import tempfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import tostring

import numpy as np
import partitura

from repertoire.errors import Refusal
from repertoire.ranges import ranges
from repertoire.reading import musicxml
from repertoire.reading.files import text_of
from repertoire.reading.keys import parse_key
from repertoire.reading.melody import MAX_NOTES, Part, Score, check_size

DRUM_NAMES = re.compile(r"\bdrum|percussion", re.IGNORECASE)
NO_NOTES = "it has no notes, or only drums"


def read(path: Path) -> Score:
    return (_musicxml if path.suffix.lower() in musicxml.SUFFIXES else _kern)(path)


def _parse(load: Callable[[Path], Any], name: str, data: bytes) -> list[Any]:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, name).write_bytes(data)
        return list(load(Path(folder, name)).parts)


def _score(path: Path, parts: list[Any], shifts: dict[str, tuple[int, int]]) -> Score:
    """As written, with a bar line at the start of every bar."""
    parts = [part for part in parts if part.notes and not DRUM_NAMES.search(part.part_name or "")]
    if not parts:
        raise Refusal(NO_NOTES)
    first = parts[0]
    # Partitura puts time 0 on the first downbeat; a tune starts with its pickup.
    origin = min(float(part.quarter_map(part.first_point.t)) for part in parts)
    drawn = [part.quarter_map([bar.start.t for bar in part.measures]) - origin for part in parts]
    # Each part has its own clock, which falls behind wherever it leaves a bar unfilled.
    alike = [np.diff(starts) for starts in drawn if len(starts) == len(drawn[0])]
    barlines = np.append(0, np.max(alike, axis=0).cumsum()).round(9)
    staves = []
    for part, starts in zip(parts, drawn, strict=True):
        for staff in _staves(part, origin, *shifts.get(part.id, (0, 0))):
            bars = np.searchsorted(starts, staff.onsets + 1e-6).clip(1) - 1
            late = (barlines - starts)[bars] if len(starts) == len(barlines) else 0
            staves.append(replace(staff, onsets=(staff.onsets + late).round(9)))
    fifths_up = 7 * shifts.get(first.id, (0, 0))[0]
    return Score(
        path.stem,
        str(path),
        staves,
        sharps=next((sign.fifths + fifths_up for sign in first.key_sigs), None),
        bar=next((4 * sign.beats / sign.beat_type for sign in first.time_sigs), None),
        pickup=-origin,
        barlines=barlines if len(barlines) > 1 else None,
    )


def _staves(part: Any, origin: float, semitones: int, steps: int) -> list[Part]:
    notes = part.note_array(include_staff=True, include_pitch_spelling=True)
    # Grace notes take no time.
    notes = notes[notes["duration_div"] > 0]
    onsets = part.quarter_map(notes["onset_div"]) - origin
    ends = part.quarter_map(notes["onset_div"] + notes["duration_div"]) - origin
    letters = np.array(["CDEFGAB".index(step) for step in notes["step"]], dtype=np.int64)
    whole = Part(
        part.part_name or "",
        onsets,
        (ends - onsets).round(9),
        (notes["pitch"].astype(np.int64) + semitones).clip(0, 127),
        32 + 7 * notes["octave"].astype(np.int64) + letters + steps,
    )
    return [whole.take(notes["staff"] == staff) for staff in np.unique(notes["staff"])]


def _musicxml(path: Path) -> Score:
    root = musicxml.load(path)
    order = musicxml.playing_order(root)
    for part in root.findall("part"):
        if part.find("measure/note/pitch") is None:
            root.remove(part)
    # Partitura fails on a chord of drums. Rests take as long.
    for note in root.iterfind("part/measure/note"):
        if (drum := note.find("unpitched")) is not None:
            drum.tag = "rest"
    if (first := root.find("part")) is None:
        raise Refusal(NO_NOTES)
    shifts = {part.get("id", ""): musicxml.transposition(part) for part in root.iterfind("part")}
    score = _score(path, _parse(partitura.load_musicxml, "s.musicxml", tostring(root)), shifts)
    if (key := musicxml.signature(first)) and key[1] != "major":
        score = replace(score, key=((key[0] + musicxml.transposition(first)[0]) % 12, key[1]))
    return _in_order(replace(score, title=musicxml.title(root) or score.title), order)


def _in_order(score: Score, order: list[int]) -> Score:
    if score.barlines is None:
        return score
    end = max((part.onsets + part.durations).max(initial=0) for part in score.parts)
    edges = np.append(score.barlines, max(end, score.barlines[-1] + (score.bar or 0)))
    bars = np.array([bar for bar in order if bar < len(score.barlines)], dtype=np.int64)
    # A tune that goes round again leaves room for its pickup.
    edges[-1] = max(end, edges[-1] - (score.pickup or 0))
    lengths = np.diff(edges)[bars]
    starts = np.cumsum(lengths) - lengths
    parts = []
    for written in score.parts:
        part = written.take(np.argsort(written.onsets, kind="stable"))
        firsts = np.searchsorted(part.onsets, edges - 1e-6)
        counts = np.diff(firsts)[bars]
        check_size(counts.sum())
        part = part.take(ranges(firsts[bars], counts))
        onsets = part.onsets + (starts - edges[bars]).repeat(counts)
        parts.append(replace(part, onsets=onsets.round(9)))
    return replace(score, parts=parts, barlines=starts.round(9))


def _kern(path: Path) -> Score:
    """Partitura passes over the title, the key and the order of sections."""
    text = text_of(path)
    if "**kern" not in text:
        raise Refusal("it has no **kern spine")
    lines = [line for line in text.split("\n") if line.strip() and not line.startswith("!")]
    data = ("\n".join(_played_through(lines)) + "\n").encode("ascii", errors="ignore")
    score = _score(path, _parse(partitura.load_kern, "s.krn", data), {})
    title = re.search(r"^!!!OTL[^:]*:[ \t]*(\S.*)", text, re.MULTILINE)
    if sign := re.search(r"^\*([A-Ga-g][#-]?):(\w*)", text, re.MULTILINE):
        unnamed = "major" if sign[1][0].isupper() else "minor"
        score = replace(score, key=parse_key(f"{sign[1].replace('-', 'b')} {sign[2]}", unnamed))
    return replace(score, title=title[1].strip()) if title else score


def _played_through(lines: list[str]) -> list[str]:
    """Follows an expansion list, such as *>[A,A,B], if there is one."""
    order: list[str] = []
    sections: dict[str, list[str]] = {"": []}
    current = sections[""]
    for line in lines[:-1]:
        first = line.split("\t")[0]
        if first.startswith("*>["):
            order = first[3:].rstrip("]").split(",")
        elif not first.startswith("*>"):
            current.append(line)
        elif "[" not in first:
            current = sections.setdefault(first[2:], [])
    if not order or not set(order) <= sections.keys():
        return lines
    if sum(len(sections[name]) for name in order) > MAX_NOTES:
        raise Refusal(f"its repeats make more than {MAX_NOTES:,} lines")
    return [line for name in ["", *order] for line in sections[name]] + lines[-1:]
