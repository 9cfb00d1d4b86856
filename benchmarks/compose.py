"""The ways to compose, and B sections against the paper's: python -m benchmarks.compose

One third of the Irish tunes teaches the composer, another the judge, and the A sections come from
the last. The variants of a tune stay in one third.
"""

import time
from dataclasses import replace

import numpy as np

from benchmarks.listener import IRISH
from benchmarks.table import heading, row
from repertoire.composing import frames
from repertoire.composing.answer import answer, section_of
from repertoire.composing.copying import longest_copy
from repertoire.composing.methods import METHODS, compose
from repertoire.listener.corpus import Corpus
from repertoire.listener.families import find_families
from repertoire.reading import read_tunes
from repertoire.sections import PaperMetric, compose_b, split, without_variants
from repertoire.style.learning import learn
from repertoire.tune import Tune

SECTIONS, PIECES, RIVALS = 30, 10, 500
COPIES = "Longest copy: median, most"


def as_tune(section):
    tune = Tune("", "", section.onsets, section.durations, section.pitches)
    tune = replace(tune, tonic=section.tonic, mode=section.mode, bar=section.bar)
    return frames.lasting(frames.aligned(tune), 8)


def timed(make, inputs):
    began = time.process_time()
    return [make(each) for each in inputs], (time.process_time() - began) / len(inputs)


def surprise(judge, tunes):
    return judge.listener.bits(Corpus.of(tunes)).mean()


def copies(style, tunes):
    lengths = [longest_copy(tune.pitches, style.corpus).notes for tune in tunes]
    return f"{np.median(lengths):.0f}, {max(lengths)}"


def echo(a, b):
    """The share of A's notes at whose onset B sounds the same pitch."""
    times = [section_of(tune).onsets for tune in (a, b)]
    return np.mean(b.pitches[np.searchsorted(times[1], times[0] + 1e-6).clip(1) - 1] == a.pitches)


def main():
    tunes = read_tunes(IRISH).tunes
    thirds = np.unique(find_families(Corpus.of(tunes)), return_inverse=True)[1] % 3
    taught, judged, held = ([tunes[n] for n in np.flatnonzero(thirds == k)] for k in range(3))
    style, judge = learn("composer", taught).style, learn("judge", judged).style
    paper = PaperMetric.learn(without_variants([pair for pair in map(split, taught) if pair]))
    rng = np.random.default_rng(0)
    pairs = without_variants([pair for pair in map(split, held) if pair])
    pairs = [pairs[number] for number in rng.permutation(len(pairs))]
    firsts, seconds = ([as_tune(pair[side]) for pair in pairs] for side in (1, 2))
    a, rivals = firsts[:SECTIONS], [section_of(b) for b in seconds[SECTIONS:][:RIVALS]]

    def edited(metric):
        return lambda tune: replace(tune, pitches=compose_b(section_of(tune), metric, rng).pitches)

    made = {
        "The tune's real B": (seconds[:SECTIONS], 0),
        "The paper's random edits": timed(edited(paper), a),
        "A walk on A's rhythm": timed(lambda tune: compose(style, "walk", 0, tune), a),
        "`answer`": timed(lambda tune: answer(style, tune, rng), a),
    }
    heading(
        f"B for {SECTIONS} unseen A sections",
        *("Bits a note", "Distance from A", f"Nearer than {len(rivals)} other tunes' Bs"),
        *("Notes as in A", COPIES, "CPU s"),
    )
    nearest = judge.metric.distances([*map(section_of, a)], rivals).min(axis=1)
    for name, (b, took) in made.items():
        own = np.diag(judge.metric.distances([*map(section_of, a)], [*map(section_of, b)]))
        row(
            name,
            *(
                f"{surprise(judge, b):.2f}",
                f"{np.median(own):.1f}",
                f"{np.mean(own < nearest):.0%}",
            ),
            *(f"{np.mean([*map(echo, a, b)]):.0%}", copies(style, b), f"{took:.2f}"),
        )
    heading(f"{PIECES} pieces", "Notes", "Bits a note, long-term", COPIES, "CPU s")
    made = {"Real unseen tunes": ([pair.tune for pair in pairs[:PIECES]], 0)} | {
        f"`{method}`": timed(lambda seed, m=method: compose(style, m, seed), range(PIECES))
        for method in METHODS
        if method != "viterbi"
    }
    for name, (pieces, took) in made.items():
        bits = [judge.melody[frames.mode_of(p)].bits(p.pitches - frames.home_of(p)) for p in pieces]
        notes, mean = np.mean([*map(len, pieces)]), np.concatenate(bits).mean()
        row(name, f"{notes:.0f}", f"{mean:.2f}", copies(style, pieces), f"{took:.2f}")


if __name__ == "__main__":
    main()
