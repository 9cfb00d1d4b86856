"""A B section for a given A, related to it by the style's metric and plausible to its listener.

Staib, Jansson and Dai (2013) edit single notes at random and heed only their metric. Here an edit
redraws a phrase from the style, or borrows a bar, and the listener has a say in what is kept.
"""

from dataclasses import replace

import numpy as np

from repertoire.composing import frames
from repertoire.composing.samplers import Plan, walk
from repertoire.listener.corpus import Corpus
from repertoire.listener.melody import STEPS
from repertoire.sections import Section
from repertoire.style import Style
from repertoire.tune import Floats, Ints, Tune

ROUNDS, TRIES, SURVIVORS = 14, 32, 4
LONGEST_EDIT = 10
# The nearest B of all is A, and the likeliest is dull. So nothing is gained beyond a real B's
# distance or A's own surprise, and echoing more than this share of A's notes costs dearly.
ECHO, LEAST_BITS = 0.45, 1.8
# The worth in bits a note of one unit of distance, and of echoing every note.
PER_DISTANCE, PER_ECHO = 0.15, 10.0
# Second sections usually climb: the odds for each semitone upwards, in the first half.
CLIMB = 1.06


def section_of(tune: Tune) -> Section:
    """Of an aligned tune."""
    onsets = tune.onsets - tune.bar * (frames.pickup_of(tune) > 0)
    bars = frames.bars_of(tune)
    return Section(onsets, tune.durations, tune.pitches, tune.bar, bars, tune.tonic, tune.mode)


def answer(style: Style, a: Tune, rng: np.random.Generator) -> Tune:
    """On the rhythm of `a`, which is aligned."""
    home, own, section = frames.home_of(a), frames.symbols_of(a), section_of(a)
    leanings = frames.leanings(style, a)
    leanings[: len(a) // 2] *= CLIMB ** STEPS.clip(max=STEPS[own.max()] + 3)
    plan = Plan.free(style.melody[frames.mode_of(a)], leanings)
    enough = max(style.listener.bits(Corpus.of([a])).mean(), LEAST_BITS)

    def costs(lines: Ints) -> Floats:
        tunes = [frames.filled(a, line, home) for line in lines]
        bits = style.listener.bits(Corpus.of(tunes)).reshape(lines.shape).mean(axis=1)
        distances = style.distances(section, [replace(section, pitches=t.pitches) for t in tunes])
        astray = ~np.isin(STEPS[lines[:, -1]] % 12, [0, STEPS[own[-1]] % 12])
        return np.asarray(
            np.maximum(bits, enough)
            + PER_DISTANCE * np.maximum(distances, style.metric.typical)
            + PER_ECHO * np.maximum((lines == own).mean(axis=1), ECHO)
            + astray
        )

    bars = np.split(np.arange(len(a)), np.flatnonzero(np.diff((a.onsets + 1e-6) // a.bar)) + 1)
    lines = np.full((TRIES, len(a)), -1)
    # Many real second sections end as the first does.
    ending = np.concatenate(bars[-2:])
    lines[::2, ending] = own[ending]
    kept, kept_costs = lines[:0], np.zeros(0)
    for _ in range(ROUNDS):
        lines = walk(plan, rng, lines)
        pool, pool_costs = np.vstack([kept, lines]), np.append(kept_costs, costs(lines))
        best = np.argsort(pool_costs, kind="stable")[:SURVIVORS]
        kept, kept_costs = pool[best], pool_costs[best]
        lines = np.array([_edit(line, own, bars, rng) for line in rng.choice(kept, TRIES)])
    return frames.filled(a, kept[0], home)


def _edit(line: Ints, a: Ints, bars: list[Ints], rng: np.random.Generator) -> Ints:
    """Copies in a bar of A or of the line itself, or leaves a gap to be redrawn."""
    line, bar = line.copy(), bars[rng.integers(len(bars))]
    alike = [other for other in bars if len(other) == len(bar)]
    match rng.integers(5):
        case 0:
            line[bar] = a[bar]
        case 1:
            line[bar] = a[alike[rng.integers(len(alike))]]
        case 2:
            line[bar] = line[alike[rng.integers(len(alike))]]
        case _:
            line[rng.integers(len(line)) :][: rng.integers(2, LONGEST_EDIT + 1)] = -1
    return line
