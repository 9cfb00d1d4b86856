"""Note lists: a row for each note, as in the JKU Patterns Development Database."""

import csv
import math
import re
from pathlib import Path

import numpy as np

from repertoire.errors import Refusal
from repertoire.reading.melody import Part, Score, check_size
from repertoire.reading.symbols import SIGNS
from repertoire.tune import Floats, pitch_class

MAX_QUARTERS = 1_000_000
# A list whose middle pitch is lower, or middle length longer, has other columns or other units.
LOWEST, LONGEST = 21, 24
MAX_STAVES = 64
NAME_THEM = "name the columns in a header row, such as onset,pitch,duration"

NOTE_NAME = re.compile(r"([A-Ga-g](?:##?|bb?)?)(\d)")
RESTS = {"r", "rest", "z", "0", "-1"}

# A remark without digits is harmless, and may be the header. #REF! is a damaged cell.
REMARK = re.compile(r"(?:%|#(?![A-Z]+[/!?])).*\d")

# What the columns are when no header names them, by their number.
LAYOUTS = {
    2: ("onset", "pitch"),
    3: ("onset", "pitch", "duration"),
    4: ("onset", "pitch", "morphetic", "duration"),
    5: ("onset", "pitch", "morphetic", "duration", "staff"),
}
# The first that matches a heading names its column, and of two columns the earlier match is taken.
HEADINGS = (
    ("morphetic", r"morph|mpn"),
    ("duration", r"(dur|length).*quarter|quarter.?length"),
    ("duration", r"dur|length"),
    ("staff", r"staff|stave|voice|part|track|channel"),
    ("onset", r"(onset|start).*quarter"),
    ("onset", r"onset|ontime|start|begin|note.?on\b"),
    ("end", r"^end|^stop|note.?off|off.?time"),
    ("onset", r"^time|^offset"),
    ("onset", r"^beat"),
    ("pitch", r"midi|mnn|pitch(?!.?(class|name))"),
    ("pitch", r"^note|pitch.?name"),
)
RULES = {
    "onset": f"must be a number of quarter notes, at most {MAX_QUARTERS:,}",
    "end": f"must be a number of quarter notes, at most {MAX_QUARTERS:,}",
    "duration": f"must be a number of quarter notes from 0 to {MAX_QUARTERS:,}",
    "pitch": "must be a whole MIDI number up to 127, or a name such as F#4",
    "morphetic": f"must be a whole number from 0 to 127; {NAME_THEM}",
}


def _number(cell: str) -> float | None:
    top, _, bottom = cell.replace(",", ".").replace("\N{MINUS SIGN}", "-").partition("/")
    try:
        value = float(top) / float(bottom or 1)
    except (ValueError, ZeroDivisionError):
        return None
    return value if math.isfinite(value) else None


def _pitch(cell: str) -> float | None:
    """NaN for a rest."""
    if cell.lower() in RESTS:
        return math.nan
    if cell[:1].isalpha() and (name := NOTE_NAME.fullmatch(cell.translate(SIGNS))):
        letter, signs = name[1][0], name[1][1:]
        return 12.0 * (int(name[2]) + 1) + pitch_class(letter) + signs.count("#") - signs.count("b")
    return _number(cell)


def _rows(text: str) -> list[tuple[int, list[str]]]:
    """The cells of each line that has any, with its number."""
    lines = [line.strip("() ") for line in text.split("\n")]
    check_size(len(lines) // 2)
    sample = [line for line in lines if re.match(r"\W*(?:[A-G]\S?)?\d", line)][:50]
    marks = (mark for mark in ";\t|," if 2 * sum(mark in line for line in sample) > len(sample))
    delimiter = next(marks, " ")
    rows = []
    for number, line in enumerate(lines, 1):
        try:
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
        except csv.Error as error:
            raise Refusal(f"line {number} is not a row of a note list: {error}") from None
        if any(cell.strip() for cell in cells) and not REMARK.match(line):
            rows.append((number, [cell.strip() for cell in cells]))
    return rows


def _named_columns(cells: list[str]) -> dict[str, int] | None:
    headings = dict(enumerate(cell.lower() for cell in cells))
    columns: dict[str, int] = {}
    for name, words in HEADINGS:
        for index in [index for index, cell in headings.items() if re.search(words, cell)]:
            # Alone, an offset is an onset. Beside one it is an end.
            ends = headings.pop(index).startswith("offset") and "onset" in columns
            columns.setdefault("end" if ends else name, index)
    if "pitch" not in columns or not {"onset", "duration"} & columns.keys():
        return None
    counted = any(re.match("bar|measure", cell) for cell in headings.values())
    if counted and cells[columns.get("onset", columns["pitch"])].lower().startswith("beat"):
        raise Refusal("it counts in bars and beats; add an onset column, in quarter notes")
    return columns


def _table(text: str) -> dict[str, Floats]:
    """A rest has no pitch, which is NaN."""
    rows = _rows(text)
    columns = None
    for first, (_, cells) in enumerate(rows):  # noqa: B007
        filled = [index for index, cell in enumerate(cells) if cell]
        numeric = sum(_pitch(cells[n]) is not None for n in filled)
        if numeric >= 2 and (columns or 2 * numeric > len(filled)):
            columns = columns or dict(zip(LAYOUTS[min(len(filled), 5)], filled, strict=False))
            break
        columns = _named_columns(cells) or columns
    else:
        raise Refusal("it has no rows of notes, such as onset,pitch,duration in numbers")
    for name in columns.keys() - {"onset" if "onset" in columns else "duration", "pitch"}:
        if not any(any(cells[columns[name] :][:1]) for _, cells in rows[first:]):
            del columns[name]
    # Staves may have names.
    staves: dict[str, float] = {}
    table: dict[str, list[float]] = {name: [] for name in columns}
    for number, cells in rows[first:]:
        if not any(_pitch(cell) is not None for cell in cells):
            continue
        for name, index in columns.items():
            cell = cells[index] if index < len(cells) else ""
            parse = _pitch if name == "pitch" else _number
            value = staves.setdefault(cell, len(staves)) if name == "staff" else parse(cell)
            if value is None or not _allowed(name, value):
                raise Refusal(f"line {number}: the {name} is {cell[:20]!r}, but {RULES[name]}")
            table[name].append(value)
    if len(staves) > MAX_STAVES:
        raise Refusal(f"it seems to have more than {MAX_STAVES} staves; {NAME_THEM}")
    return {name: np.array(values, dtype=float) for name, values in table.items()}


def _allowed(name: str, value: float) -> bool:
    if name in ("pitch", "morphetic"):
        return math.isnan(value) or (0 <= value <= 127 and value.is_integer())
    return (0 if name == "duration" else -MAX_QUARTERS) <= value <= MAX_QUARTERS


def read(path: Path, text: str, parts: bool) -> Score:
    table = _table(text)
    onsets = table["onset"] if "onset" in table else table["duration"].cumsum() - table["duration"]
    times, place = np.unique(onsets, return_inverse=True)
    gaps = np.diff(times, append=times[-1] + 1)[place]
    durations = table.get("duration", table.get("end", onsets) - onsets)
    durations = np.where(durations > 0, durations, gaps)
    sounding = ~np.isnan(table["pitch"])
    if not sounding.any() or np.median(table["pitch"][sounding]) < LOWEST:
        raise Refusal(f"what should be its pitches are too low to be MIDI numbers; {NAME_THEM}")
    if np.median(durations) > LONGEST:
        raise Refusal(
            f"its notes seem to last {np.median(durations):g} quarter notes each; "
            f"give times in quarter notes, and {NAME_THEM}"
        )
    # With one note at each onset this is a melody already, whichever staves it crosses.
    if len(times) == len(onsets) and not parts:
        table.pop("staff", None)
        durations = np.where((durations > gaps + 1e-6) & (onsets < times[-1]), gaps, durations)
    morphetic = table["morphetic"].astype(np.int64) if "morphetic" in table else None
    notes = Part("", onsets, durations, np.nan_to_num(table["pitch"]).astype(np.int64), morphetic)
    staves = table.get("staff", np.zeros(len(onsets)))
    found = [notes.take(sounding & (staves == staff)) for staff in np.unique(staves)]
    return Score(path.stem, str(path), found, pickup=0.0)
