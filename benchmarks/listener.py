"""Listener models and learning: python -m benchmarks.listener"""

import json
import resource
import subprocess
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.table import heading, row, verdict
from repertoire.listener.classifying import classify
from repertoire.listener.corpus import Corpus
from repertoire.listener.families import find_families
from repertoire.listener.listener import Listener
from repertoire.listener.validation import cross_validate
from repertoire.listener.viewpoints import ALL, PITCH_ALONE
from repertoire.reading import read_tunes
from repertoire.style import Style
from tests.needs import PROGRAM, SHARED

MUSIC = SHARED / "music"
IRISH = [MUSIC / "oneills1850", MUSIC / "ryans_mammoth"]
# IDyOMpy from pitch alone, as run once on the same melodies. It is not run here.
PEER_BITS, PEER_S = 2.742, 183


def report(what, figure, target="", met=None, peer=""):
    row(what, figure, target, peer, verdict(met))


def chorales():
    began = time.perf_counter()
    tunes = read_tunes(MUSIC / "chorale_melodies").tunes
    # These files have no metre, and the reader's guess at one has seen the whole piece.
    corpus = Corpus.of([replace(tune, bar=4.0, pickup=0.0) for tune in tunes])
    families = find_families(corpus)
    for name, views, target in ("pitch alone", PITCH_ALONE, 2.35), ("viewpoints", ALL, 2.05):
        bits, _, notes = cross_validate(Listener.learn(corpus, families, views), corpus, families)
        peer = f"{bits / PEER_BITS:.2f} of IDyOMpy's"
        report(
            f"Chorales, {name}, {notes:,} notes", f"{bits:.3f} bits", target, bits <= target, peer
        )
    took = time.perf_counter() - began
    report(
        "Both, with reading", f"{took:.1f} s", "20 s", took < 20, f"{PEER_S / took:.0f}x as fast"
    )


def learning(folder):
    path, began = folder / "irish.style", time.perf_counter()
    line = [*PROGRAM, "learn", *IRISH, "--out", path, "--json"]
    result = json.loads(subprocess.run(line, capture_output=True, check=True).stdout)
    took = time.perf_counter() - began
    megabytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
    what = f"`learn`, {result['tunes'] + result['duplicates']:,} ABC tunes"
    report(
        what, f"{took:.1f} s, {megabytes:.0f} MB", "120 s, 1 GB", took < 120 and megabytes < 1000
    )
    began = time.perf_counter()
    style = Style.load(path)
    took = time.perf_counter() - began
    report(f"Loading it ({path.stat().st_size / 1e6:.1f} MB)", f"{took:.2f} s", "1 s", took < 1)
    steps, began = [0, 4, 7, 4, 0], time.perf_counter()
    for _ in range(100_000):
        style.melody["major"].next(steps)
    report("Asking it for the next pitch", f"{(time.perf_counter() - began) * 10:.1f} µs")


def classifying():
    books = [read_tunes(path).tunes for path in (MUSIC / "chorale_melodies", *IRISH)]
    tunes = [tune for book in books for tune in book]
    labels = np.repeat(range(len(books)), [len(book) for book in books])
    corpus = Corpus.of(tunes)
    families = find_families(corpus)
    held = families % 5 == 0
    taught = [np.flatnonzero(~held & (labels == label)) for label in range(len(books))]
    listeners = [Listener.learn(corpus.take(some), families[some]) for some in taught]
    verdicts = classify([tunes[number] for number in np.flatnonzero(held)], listeners)
    right = np.array([verdict.best for verdict in verdicts]) == labels[held]
    for label, name in enumerate(("chorales", "O'Neill's", "Ryan's")):
        own = right[labels[held] == label]
        report(
            f"Unseen tunes given to the right style of three: {name}",
            f"{own.mean():.0%} of {len(own)}",
        )


def main():
    heading("What", "Measured", "Target", "Peer", "")
    # First, while this process is small: a child's peak memory starts from its parent's.
    with tempfile.TemporaryDirectory() as folder:
        learning(Path(folder))
    chorales()
    classifying()


if __name__ == "__main__":
    main()
