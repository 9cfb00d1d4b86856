"""Note lists: a row for each note, as in the JKU Patterns Development Database."""

import csv
import math
import re
from pathlib import Path

import numpy as np

from repertoire.errors import Refusal
from repertoire.reading.melody import MAX_NOTES, Part, Score
from repertoire.tune import Floats

MAX_QUARTERS = 1_000_000

# A remark without digits is harmless, and may be the header. #REF! is a damaged cell.
REMARK = re.compile(r"(?:%|#(?![A-Z]+[/!?])).*\d")

# What the columns are when no header names them, by their number.
LAYOUTS = {
    2: ("onset", "pitch"),
    3: ("onset", "pitch", "duration"),
    4: ("onset", "pitch", "morphetic", "duration"),
    5: ("onset", "pitch", "morphetic", "duration", "staff"),
}
# The first that matches a heading names its column.
HEADINGS = {
    "morphetic": r"morph|mpn",
    "duration": r"dur|length",
    "staff": r"staff|stave|voice|part|track|channel",
    "onset": r"onset|ontime|start|^time|^beat|^offset",
    "pitch": r"pitch|midi|mnn|^note",
}


def _number(cell: str) -> float | None:
    top, _, bottom = cell.replace(",", ".").replace("\N{MINUS SIGN}", "-").partition("/")
    try:
        value = float(top) / float(bottom or 1)
    except (ValueError, ZeroDivisionError):
        return None
    return value if math.isfinite(value) else None


def _rows(text: str) -> list[tuple[int, list[str]]]:
    """The cells of each line that has any, with its number."""
    lines = [line.strip("() ") for line in text.split("\n")]
    if len(lines) > 2 * MAX_NOTES:
        raise Refusal(f"it has more than {MAX_NOTES:,} notes; split it")
    sample = [line for line in lines if re.match(r"\W*\d", line)][:50]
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
    columns: dict[str, int] = {}
    for index, cell in enumerate(cells):
        names = (name for name, words in HEADINGS.items() if re.search(words, cell.lower()))
        columns.setdefault(next(names, "other"), index)
    columns.pop("other", None)
    return columns if {"onset", "pitch"} <= columns.keys() else None


def _table(text: str) -> dict[str, Floats]:
    rows = _rows(text)
    columns = None
    for first, (_, cells) in enumerate(rows):  # noqa: B007
        filled = [index for index, cell in enumerate(cells) if cell]
        numeric = sum(_number(cells[index]) is not None for index in filled)
        if numeric >= 2 and (columns or 2 * numeric > len(filled)):
            columns = columns or dict(zip(LAYOUTS[min(len(filled), 5)], filled, strict=False))
            break
        columns = _named_columns(cells) or columns
    else:
        raise Refusal("it has no rows of notes, such as onset,pitch,duration in numbers")
    for name in columns.keys() - {"onset", "pitch"}:
        if not any(any(cells[columns[name] :][:1]) for _, cells in rows[first:]):
            del columns[name]
    # Staves may have names.
    staves: dict[str, float] = {}
    table: dict[str, list[float]] = {name: [] for name in columns}
    for number, cells in rows[first:]:
        if not any(_number(cell) is not None for cell in cells):
            continue
        for name, index in columns.items():
            cell = cells[index] if index < len(cells) else ""
            value = staves.setdefault(cell, len(staves)) if name == "staff" else _number(cell)
            if value is None or not _allowed(name, value):
                raise Refusal(f"line {number}: the {name} is {cell[:20]!r}, but {RULES[name]}")
            table[name].append(value)
    return {name: np.array(values, dtype=float) for name, values in table.items()}


RULES = {
    "onset": f"must be a number of quarter notes, at most {MAX_QUARTERS:,}",
    "duration": f"must be a number of quarter notes from 0 to {MAX_QUARTERS:,}",
    "pitch": "must be a whole MIDI number from 0 to 127",
    "morphetic": "must be a whole number from 0 to 127; name the columns in a header row",
}


def _allowed(name: str, value: float) -> bool:
    if name in ("pitch", "morphetic"):
        return 0 <= value <= 127 and value.is_integer()
    return (0 if name == "duration" else -MAX_QUARTERS) <= value <= MAX_QUARTERS


def read(path: Path, text: str, parts: bool) -> Score:
    table = _table(text)
    onsets = table["onset"]
    times, place = np.unique(onsets, return_inverse=True)
    gaps = np.diff(times, append=times[-1] + 1)[place]
    durations = table.get("duration", gaps)
    durations = np.where(durations > 0, durations, gaps)
    # With one note at each onset this is a melody already, whichever staves it crosses.
    if len(times) == len(onsets) and not parts:
        table.pop("staff", None)
        durations = np.where(durations > gaps + 1e-6, gaps, durations)
        durations[onsets.argmax()] = table.get("duration", gaps)[onsets.argmax()] or 1.0
    staves = table.get("staff", np.zeros(len(onsets)))
    pitches = table["pitch"].astype(np.int64)
    morphetic = table["morphetic"].astype(np.int64) if "morphetic" in table else None
    if len(np.unique(staves)) > 64:
        raise Refusal("its fifth column has more than 64 staves; name the columns in a header row")
    found = [
        Part(
            "", onsets[on], durations[on], pitches[on], None if morphetic is None else morphetic[on]
        )
        for on in (staves == staff for staff in np.unique(staves))
    ]
    return Score(path.stem, str(path), found, pickup=0.0)
