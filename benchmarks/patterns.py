"""Pattern discovery on the JKU pieces, parent works on the Inventions, and time and memory.

`--tables` prints the paper's tables 12.1 and 12.3 and its classifier's figures instead.
"""

import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import itertools
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.table import heading, row, verdict
from repertoire.patterns import PAPER, Themes, Wavelets, find_patterns
from repertoire.patterns.distances import DISTANCES
from repertoire.patterns.signals import REPRESENTATIONS, SEGMENTATIONS
from repertoire.reading import read_tunes
from tests.needs import PROGRAM, shared
from tests.repertoire.pattern_scores import f1_scores, inventions, jku, section_accuracies

GRID = [
    Themes(most=most, phrasing=phrasing, answer=answer, likeness=likeness)
    for most, phrasing, answer, likeness in itertools.product(
        (6, 8, 10), (1.5, 3), (0, 1), (0.7, 0.8)
    )
]
# By distance: constant, zero crossings and maxima at 1 quarter note, then at 4.
PUBLISHED = {
    "12.1": {
        "cityblock": (0.74, 0.69, 0.75, 0.65, 0.60, 0.70),
        "euclidean": (0.73, 0.68, 0.72, 0.63, 0.59, 0.70),
        "dtw": (0.57, 0.64, 0.60, 0.59, 0.61, 0.66),
    },
    "12.3": {
        "cityblock": (0.10, 0.18, 0.11, 0.22, 0.23, 0.18),
        "euclidean": (0.10, 0.14, 0.10, 0.22, 0.21, 0.16),
        "dtw": (0.10, 0.09, 0.11, 0.22, 0.20, 0.18),
    },
}
OMNISIA_F1, OMNISIA_S = 0.58, 89


def report(name, figure, target, met, peer=""):
    row(name, figure, target, peer, verdict(met))


def scores(pieces, settings):
    return np.array(
        [f1_scores(truth, tune, find_patterns(tune, settings)) for tune, truth in pieces]
    )


def over_representations(pieces, settings):
    each = [scores(pieces, replace(settings, representation=name)) for name in REPRESENTATIONS]
    return np.mean(each, axis=0)


def left_out(pieces):
    """Each piece's scores under the settings that did best on the other four."""
    grid = np.array([scores(pieces, settings) for settings in GRID])
    best = [np.delete(grid, out, axis=1).mean(axis=(1, 2)).argmax() for out in range(len(pieces))]
    return grid[best, range(len(pieces))], grid.mean(axis=(1, 2))


def seconds(tunes, settings):
    began = time.perf_counter()
    for tune in tunes:
        find_patterns(tune, settings)
    return time.perf_counter() - began


def peak_megabytes(*arguments):
    # A small parent, since Linux starts a child's peak at that of its parent.
    watch = (
        "import resource, subprocess, sys;"
        "subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    line = [sys.executable, "-c", watch, *PROGRAM, "patterns", *arguments]
    return int(subprocess.check_output(line)) / (1 << (20 if sys.platform == "darwin" else 10))


def targets(pieces, works):
    tunes = [tune for tune, _ in pieces]
    held, spread = left_out(pieces)
    default = scores(pieces, Themes())
    paper = over_representations(pieces, Wavelets())
    heading("F1", "establishment", "occurrence (0.75)", "occurrence (0.5)", "three-layer", "mean")
    for name, each in [
        ("Default method, settings chosen without the piece", held),
        *((f"- {tune.title}", held[[n]]) for n, tune in enumerate(tunes)),
        ("Default method, shipped settings", default),
        ("Paper's method, over three representations", paper),
        ("The same with `--shortest 0`", over_representations(pieces, Wavelets(shortest=0))),
    ]:
        row(name, *(f"{score:.3f}" for score in (*each.mean(axis=0), each.mean())))
    print(f"\nThe {len(GRID)} settings tried score {spread.min():.2f} to {spread.max():.2f}.")

    heading("Measure", "Result", "Target", "Against OMNISIA's recorded run", "")
    report(
        "Paper's method, mean F1",
        f"{paper.mean():.3f}",
        "0.70 to 0.80",
        abs(paper.mean() - 0.75) <= 0.05,
    )
    mean, established = held.mean(), held[:, 0].mean()
    report("Default, mean F1", f"{mean:.3f}", "0.75", mean >= 0.75, f"{mean / OMNISIA_F1:.2f} x")
    report("Default, establishment F1", f"{established:.3f}", "0.70", established >= 0.7)
    for name, settings, limit in [
        ("default", Themes(), 2),
        ("paper's method", Wavelets(), 2),
        ("with DTW", Wavelets(distance="dtw"), 60),
        ("with DTW on constant segments of pitch", Wavelets("pitch", "constant", "dtw"), 60),
    ]:
        took = seconds(tunes, settings)
        report(
            f"Five pieces, {name}",
            f"{took:.2f} s",
            f"{limit} s",
            took < limit,
            f"{OMNISIA_S / took:.0f} x faster",
        )
    with tempfile.TemporaryDirectory() as folder:
        longest = max(tunes, key=len)
        notes = np.column_stack([longest.onsets, longest.pitches, longest.durations])
        step = np.array([np.ceil(longest.end) + 1, 0, 0])
        path = Path(folder, "long.csv")
        np.savetxt(
            path,
            np.vstack([notes + n * step for n in range(10)]),
            "%.5f",
            ",",
            header="onset,pitch,duration",
            comments="",
        )
        for name, options in (("default", []), ("paper's method", ["--paper"])):
            peak = peak_megabytes(path, *options)
            report(f"{10 * len(longest):,} notes, {name}", f"{peak:.0f} MB", "1 GB", peak < 1000)
    each = section_accuracies(works)
    report("Inventions, by section", ", ".join(f"{a:.2f}" for a in each), "0.85", min(each) >= 0.85)
    folk = read_tunes(shared("music/ryans_mammoth")).tunes
    row(f"{len(folk):,} folk tunes, default", f"{seconds(folk, Themes()):.1f} s", "", "", "")


def tables(pieces, works):
    columns = list(itertools.product((1, 4), SEGMENTATIONS))
    for table, concatenate in (("12.1", True), ("12.3", False)):
        heading(f"Table {table}: ours (paper)", *(f"{name}, {scale}" for scale, name in columns))
        for distance in DISTANCES:
            base = Wavelets(distance=distance, concatenate=concatenate)
            ours = [
                over_representations(pieces, replace(base, scale=scale, segmentation=name)).mean()
                for scale, name in columns
            ]
            pairs = zip(ours, PUBLISHED[table][distance], strict=True)
            row(distance, *(f"{one:.2f} ({other:.2f})" for one, other in pairs))
    heading("Accuracy, by quarter notes learned from", 4, 8, 16)
    classifiers = {"default": None} | {
        f"{one}, {other}": replace(PAPER, representation=one, segmentation=other)
        for one, other in itertools.product(REPRESENTATIONS, SEGMENTATIONS)
    }
    classifiers["wavelet, zero-crossings, concatenated"] = replace(PAPER, concatenate=True)
    for name, settings in classifiers.items():
        row(name, *(f"{section_accuracies(works, settings, n).mean():.2f}" for n in (4, 8, 16)))


if __name__ == "__main__":
    (tables if "--tables" in sys.argv else targets)(jku(), inventions())
