"""Turns a spreadsheet with a column of chords into the lines of a typed chart."""

import csv
import re
from collections.abc import Iterator

from repertoire.errors import Refusal

Line = tuple[int, str]
"""With its number."""

HEADER_WITHIN = 10
# The first that matches a heading names its column.
COLUMNS = {
    "chords": r"chords?(.?(progression|label|symbol|name)s?)?|progression|label|harmony",
    "title": r"(song.?)?title|song|name",
    "artist": r"artist|composer",
    "key": r"key|tonic",
    "place": r"(start|end|onset|offset|time|duration|bar|measure|beat|section).*",
}


def split_table(lines: list[Line]) -> tuple[list[Line], list[Line]]:
    """The lines above a header row that names the chords and something else, and those below."""
    for place, (_, line) in enumerate(lines[:HEADER_WITHIN]):
        for delimiter in ";\t,":
            names = [_name(cell) for cell in line.split(delimiter, 100)]
            if "chords" in names and len(set(names) - {""}) > 1:
                return lines[:place], list(_rows(lines[place:], names, delimiter))
    return lines, []


def _name(heading: str) -> str:
    heading = heading.strip('"# ').lower()
    return next((name for name, words in COLUMNS.items() if re.fullmatch(words, heading)), "")


def _rows(lines: list[Line], names: list[str], delimiter: str) -> Iterator[Line]:
    title = ""
    for number, line in lines[1:]:
        if line == lines[0][1] or line.startswith("# "):
            continue
        try:
            row = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
        except csv.Error as error:
            raise Refusal(f"line {number} is not a row of a table: {error}") from None
        cells = dict(zip(names, map(str.strip, row), strict=False))
        # A song may take several rows.
        if cells.get("title") == title:
            del cells["title"]
        title = cells.get("title") or title
        for name in "title", "artist", "key":
            if cells.get(name):
                yield number, f"{name}: {cells[name]}"
        # Unquoted commas in a last column part chords, not cells.
        beyond = row[len(names) :] if names[-1] == "chords" else []
        yield number, " ".join([cells.get("chords", ""), *beyond])
