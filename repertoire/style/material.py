"""Sorts a curator's files into tunes and chord charts. A file may be both."""

from typing import NamedTuple

from repertoire.chords import Chart
from repertoire.reading import Progress, Skipped, read_charts, read_tunes
from repertoire.reading.charts import SUFFIXES
from repertoire.reading.files import Paths, find_files
from repertoire.tune import Tune


class Material(NamedTuple):
    tunes: list[Tune]
    charts: list[Chart]
    skipped: list[Skipped]
    """Only what gave neither."""


def read_material(paths: Paths, progress: Progress | None = None) -> Material:
    skipped: list[Skipped] = []
    # A style that was written beside its tunes is not worth a complaint.
    files = [file for file in find_files(paths, skipped) if file.suffix != ".style"]
    tunes, not_tunes = read_tunes(files, progress)
    charts, _ = read_charts([f for f in files if f.suffix.lower() in SUFFIXES], progress)
    charted = {chart.source for chart in charts}
    return Material(tunes, charts, skipped + [e for e in not_tunes if e.source not in charted])
