"""The paper's two experiments, for tests and the benchmark."""

import numpy as np
from mir_eval import pattern as metrics

from repertoire.patterns import excerpt, rank_parents
from repertoire.reading import read_tunes
from tests.needs import shared

EXPOSITION = 16


def points(onsets, pitches):
    return list(zip(np.round(onsets, 5).tolist(), map(float, pitches), strict=True))


def jku():
    """Each piece with its analysts' patterns."""
    pieces = []
    for folder in sorted(shared("music/jkupdd/groundTruth").glob("*/monophonic")):
        (tune,) = read_tunes(folder / "csv").tunes
        truth = [
            [points(*np.loadtxt(file, delimiter=",").T) for file in sorted(each.glob("*.csv"))]
            for each in sorted(folder.glob("repeatedPatterns/*/*/occurrences/csv"))
        ]
        pieces.append((tune, truth))
    return pieces


def f1_scores(truth, tune, patterns):
    """Establishment, occurrence at 0.75 and at 0.5, and three-layer."""
    if not patterns:
        return [0.0] * 4
    notes = points(tune.onsets, tune.pitches)
    found = [[notes[each.start : each.stop] for each in p.occurrences] for p in patterns]
    return [
        metrics.establishment_FPR(truth, found)[0],
        metrics.occurrence_FPR(truth, found, thres=0.75)[0],
        metrics.occurrence_FPR(truth, found, thres=0.5)[0],
        metrics.three_layer_FPR(truth, found)[0],
    ]


def inventions():
    works = {}
    for part in read_tunes(shared("music/bach_inventions"), parts=True).tunes:
        works.setdefault(part.title, []).append(part)
    return works


def section_accuracies(works, settings=None, learned=EXPOSITION):
    """Learns from each work's opening, and is asked about the three thirds after its exposition."""
    openings = {name: excerpt(parts, 0, learned) for name, parts in works.items()}
    sections = [
        excerpt(parts, *np.linspace(EXPOSITION, max(part.end for part in parts), 4)[n : n + 2])
        for n in range(3)
        for parts in works.values()
    ]
    answers = [ranked[0][0] for ranked in rank_parents(sections, openings, settings)]
    return (np.reshape(answers, (3, -1)) == list(works)).mean(axis=1)
