"""Sorts a curator's files into tunes and chord charts. A file may be both."""

from pathlib import Path
from typing import NamedTuple

from repertoire.chords import Chart
from repertoire.progress import Progress
from repertoire.reading import Skipped, read_charts, read_tunes
from repertoire.reading.charts import ONLY_CHARTS, SUFFIXES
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
    written = [file for file in files if file.suffix.lower() in SUFFIXES]
    charts, not_charts = read_charts(written, progress)
    charted = {chart.source for chart in charts}
    reasons = dict(not_tunes)
    for source, reason in not_charts:
        if source in reasons and Path(source).suffix.lower() in ONLY_CHARTS:
            reasons[source] = reason
    skipped += [Skipped(*entry) for entry in reasons.items() if entry[0] not in charted]
    return Material(tunes, charts, skipped)
