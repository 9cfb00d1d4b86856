"""Humdrum kern and MusicXML, through partitura."""

import re
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import partitura

from repertoire.errors import Refusal
from repertoire.reading.files import text_of
from repertoire.reading.keys import Key
from repertoire.reading.melody import MAX_NOTES, Part, Score
from repertoire.tune import MODES, pitch_class

DRUM_NAMES = re.compile(r"\bdrum|percussion", re.IGNORECASE)


def read(path: Path) -> Score:
    if path.suffix.lower() in (".krn", ".kern"):
        parts, title, key = _kern(text_of(path))
    else:
        parts, title, key = _musicxml(path)
    parts = [part for part in parts if part.notes and not DRUM_NAMES.search(part.part_name or "")]
    if not parts:
        raise Refusal("it has no notes, or only drums")
    first = parts[0]
    # Partitura puts time 0 on the first downbeat; a tune starts with its pickup.
    origin = min(float(part.quarter_map(part.first_point.t)) for part in parts)
    starts = np.unique(first.quarter_map([bar.start.t for bar in first.measures])) - origin
    bar = 4 * first.time_sigs[0].beats / first.time_sigs[0].beat_type if first.time_sigs else None
    return Score(
        title or path.stem,
        str(path),
        [staff for part in parts for staff in _staves(part, origin)],
        key,
        first.key_sigs[0].fifths if first.key_sigs else None,
        bar,
        -origin,
        starts if len(starts) > 1 else None,
    )


def _staves(part: Any, origin: float) -> list[Part]:
    notes = part.note_array(include_staff=True, include_pitch_spelling=True)
    # Grace notes take no time.
    notes = notes[notes["duration_div"] > 0]
    onsets = part.quarter_map(notes["onset_div"]) - origin
    ends = part.quarter_map(notes["onset_div"] + notes["duration_div"]) - origin
    pitches = notes["pitch"].astype(np.int64)
    steps = np.array(["CDEFGAB".index(step) for step in notes["step"]], dtype=np.int64)
    morphetic = 32 + 7 * notes["octave"].astype(np.int64) + steps
    return [
        Part(
            part.part_name or "",
            onsets[on].round(9),
            (ends - onsets)[on].round(9),
            pitches[on],
            morphetic[on],
        )
        for on in (notes["staff"] == staff for staff in np.unique(notes["staff"]))
    ]


def _musicxml(path: Path) -> tuple[list[Any], str, Key | None]:
    score = partitura.load_musicxml(path, quiet=True)
    parts = [
        partitura.score.unfold_part_maximal(part) if part.repeats else part for part in score.parts
    ]
    key = None
    # Editors write "major" whatever the music, so only another mode is taken at its word.
    for sign in parts[0].key_sigs[:1] if parts else []:
        if sign.mode in MODES and sign.mode != "major":
            key = (7 * sign.fifths + MODES["major"][list(MODES).index(sign.mode)]) % 12, sign.mode
    return parts, score.work_title or score.movement_title or "", key


def _kern(text: str) -> tuple[list[Any], str, Key | None]:
    """Partitura passes over the title, the key and the order of sections."""
    if "**kern" not in text:
        raise Refusal("it has no **kern spine")
    lines = [line for line in text.split("\n") if line.strip() and not line.startswith("!")]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "score.krn")
        path.write_text("\n".join(_played_through(lines)) + "\n", "ascii", errors="ignore")
        parts = partitura.load_kern(path).parts
    title = re.search(r"^!!!OTL[^:]*:\s*(.*)", text, re.MULTILINE)
    key = None
    if sign := re.search(r"^\*([A-Ga-g][#-]?):(\w*)", text, re.MULTILINE):
        modes = (mode for mode in MODES if sign[2] and mode.startswith(sign[2]))
        mode = next(modes, "major" if sign[1][0].isupper() else "minor")
        key = pitch_class(sign[1].replace("-", "b")), mode
    return list(parts), title[1].strip() if title else "", key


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
