"""Matching and classifying the sections of O'Neill's and Ryan's tunes, and reading them."""

import time
from dataclasses import replace
from functools import partial

import numpy as np

from benchmarks.table import heading, row, verdict
from repertoire.reading import read_tunes
from repertoire.reading.keys import find_key
from repertoire.reading.metre import find_pickup
from repertoire.sections import Metric, PaperMetric, split, without_variants
from repertoire.sections.cues import sketch
from repertoire.sections.evaluation import METHODS, classify, match
from repertoire.sections.mahalanobis import DESIGNS
from tests.needs import SHARED


class NoteByNote:
    """The baseline: how often the last eight bars sound different pitch classes."""

    def __init__(self, pairs):
        pass

    def distances(self, a, b):
        rows, columns = (sketch(side).aligned.reshape(len(side), -1) for side in (a, b))
        return -rows @ columns.T


def in_c(pair):
    shift = (pair.tune.tonic + 2) % 12 - 2
    return split(replace(pair.tune, pitches=pair.tune.pitches - shift, tonic=0))


def main():
    start = time.perf_counter()
    tunes, _ = read_tunes([SHARED / "music/oneills1850", SHARED / "music/ryans_mammoth"])
    print(f"Read {len(tunes):,} tunes in {time.perf_counter() - start:.1f} s.")
    keys = np.mean([find_key(t.pitches, t.durations, t.pitches[-1])[0] == t.tonic for t in tunes])
    pickups = np.mean([find_pickup(t.onsets, t.end, t.pitches, t.bar) == t.pickup for t in tunes])
    print(f"From notes alone: {keys:.0%} of written tonics, {pickups:.0%} of written pickups.")
    two_part = [pair for pair in map(split, tunes) if pair]
    pairs = without_variants(two_part)
    print(f"{len(two_part):,} have two sections; {len(pairs):,} are left without variants.")

    rows = [
        ("Paper: `rhythm`", pairs, METHODS["rhythm"], (0.37, 0.93)),
        (
            "Paper: `rhythm`, 100 components",
            pairs,
            partial(PaperMetric.learn, components=100),
            None,
        ),
        ("Paper: `bars`", pairs, METHODS["bars"], None),
        ("Paper: `whole`", pairs, METHODS["whole"], None),
        ("Last eight bars, note by note", pairs, NoteByNote, None),
        ("Default", pairs, Metric.learn, (0.6, 0)),
        ("Default, learned from 12 tunes", pairs, lambda seen: Metric.learn(seen[:12]), None),
        ("Default, every tonic moved to C", [in_c(pair) for pair in pairs], Metric.learn, None),
    ]
    heading("Method", "Candidates", "First", "Top tenth", "Misses, to the paper's", "Target", "")
    paper = None
    for name, data, learn, target in rows:
        found = match(data, learn)
        paper = paper or found
        met = target and found.top1 >= target[0] and found.top_tenth >= target[1]
        wanted = ", ".join(f"{share:.0%}" for share in target or () if share)
        scores = f"{found.candidates:,}", f"{found.top1:.1%}", f"{found.top_tenth:.1%}"
        row(name, *scores, f"{(1 - found.top1) / (1 - paper.top1):.2f}", wanted, verdict(met))

    heading("SVM, A or B", "10 components", 35, 60)
    for design in DESIGNS:
        row(f"`{design}`", *(f"{classify(pairs, design, n):.1%}" for n in (10, 35, 60)))


if __name__ == "__main__":
    main()
