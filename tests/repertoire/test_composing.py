import io
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise, product

import mido
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from repertoire.composing import frames
from repertoire.composing.answer import answer, section_of
from repertoire.composing.chords import harmonise, viterbi
from repertoire.composing.copying import longest_copy
from repertoire.composing.methods import METHODS, compose
from repertoire.composing.samplers import Plan, gibbs, metropolis, walk
from repertoire.composing.score import midi_bytes
from repertoire.errors import Refusal
from repertoire.listener.corpus import Corpus
from repertoire.listener.melody import LOWEST, Melody
from repertoire.sections import compose_b
from repertoire.style import Style
from repertoire.style.learning import learn
from tests.repertoire.made_up import examples, odd_tunes, tune

CHAINS = 12_000


@pytest.fixture(scope="module")
def folk():
    return Style.load("folk")


@pytest.fixture(scope="module")
def tiny():
    """Three symbols, and contexts of up to two."""
    symbols = np.array([0, 1, 2, 0, 1, 1, 0, 2, 0, 1, 2, 2, 0, 1, 2, 0, 0])
    return Melody.learn(Corpus.of([tune(symbols)]), symbols, size=3, order=2)


def enumerated(plan, power=1.0):
    """The chance of every line, worked out one note at a time."""
    weights = []
    for line in product(range(3), repeat=len(plan.sources)):
        weight = 1.0
        for place, (symbol, source) in enumerate(zip(line, plan.sources, strict=True)):
            chance = plan.model.next([earlier + LOWEST for earlier in line[:place]])[symbol]
            vote = power / np.count_nonzero(plan.sources == source)
            weight *= (chance * plan.leanings[place, symbol]) ** vote
            weight *= symbol == line[source] + plan.shifts[place]
        weights.append(weight)
    return np.array(weights) / sum(weights)


def gap(lines, exact):
    """Total variation."""
    codes = lines @ 3 ** np.arange(lines.shape[1])[::-1]
    return np.abs(np.bincount(codes, minlength=len(exact)) / len(lines) - exact).sum() / 2


def test_a_walk_draws_from_the_model_itself(tiny):
    plan = Plan.free(tiny, np.ones((4, 3)))
    lines = walk(plan, np.random.default_rng(0), np.full((CHAINS, 4), -1))
    assert gap(lines, enumerated(plan)) < 0.04


@pytest.mark.parametrize(("sampler", "sweeps"), [(gibbs, 15), (metropolis, 40)])
@pytest.mark.parametrize(
    ("sources", "shifts", "power"),
    [([0, 1, 2, 3], [0] * 4, 1.0), ([0, 1, 2, 3, 3, 2, 0, 1], [0] * 7 + [1], 1.3)],
    ids=["free", "with repeats"],
)
def test_samplers_match_exact_enumeration(tiny, sampler, sweeps, sources, shifts, power):
    rng = np.random.default_rng(1)
    leanings = rng.uniform(0.1, 1, (len(sources), 3)) ** 2
    plan = Plan(tiny, leanings, np.array(sources), np.array(shifts))
    start, exact = np.tile(shifts, (CHAINS, 1)), enumerated(plan, power)
    assert gap(start, exact) > 0.5
    assert gap(sampler(plan, rng, start, [power] * sweeps), exact) < 0.04


@pytest.mark.parametrize("seed", range(10))
def test_viterbi_finds_the_best_of_all_paths(seed):
    rng = np.random.default_rng(seed)
    moves, fits = rng.normal(size=(3, 3)), rng.normal(size=(1 + seed % 6, 3))

    def worth(path):
        return fits[range(len(path)), path].sum() + sum(moves[pair] for pair in pairwise(path))

    assert tuple(viterbi(moves, fits)) == max(product(range(3), repeat=len(fits)), key=worth)


@pytest.mark.parametrize(
    ("mode", "steps", "chords"),
    [
        ("major", [0, 4, 7, 9, 4, 4, 5, 9, 0, 7, 11, 2, 4, 0, 0], "I VIm IV V I"),
        ("minor", [0, 3, 7, 8, 3, 0, 10, 5, 2, 7, 11, 2, 3, 7, 0], "Im bVI bVII V Im"),
    ],
)
def test_chords_follow_the_melody(folk, mode, steps, chords):
    melody = tune(62 + np.array(steps), 1, tonic=2, mode=mode, bar=3)
    assert " ".join(str(held.degree) for held in harmonise(folk, melody)) == chords


def test_pattern_sampling_keeps_the_repeats_but_not_the_notes(folk):
    model = examples()[0]
    piece = compose(folk, "pattern", 0, model)
    assert piece.onsets.tolist() == model.onsets.tolist()
    a, again, b, b_again = (piece.pitches[piece.onsets // 32 == n].tolist() for n in range(4))
    assert a == again != b == b_again
    assert np.mean(piece.pitches == model.pitches) < 0.5


def test_a_b_section_is_related_and_plausible_but_no_copy():
    style, judge = learn("", examples()[2:]).style, Style.load("folk")
    rng = np.random.default_rng(0)
    for piece in examples()[:2]:
        a = frames.lasting(piece, 8)
        b, unrelated = answer(style, a, rng), compose(style, "walk", 0, a)
        edited = replace(a, pitches=compose_b(section_of(a), style.metric, rng, rounds=20).pitches)
        ours, theirs = (judge.listener.bits(Corpus.of([each])).mean() for each in (b, edited))
        near, far = judge.distances(section_of(a), [section_of(b), section_of(unrelated)])
        assert ours < theirs - 1
        assert near < far
        assert np.mean(a.pitches == b.pitches) < 0.55


@pytest.mark.parametrize("method", METHODS)
def test_each_method_writes_a_piece_in_the_key_and_repeats_from_its_seed(folk, method):
    piece, again, other = (compose(folk, method, n, bars=6, key=(6, "minor")) for n in (1, 1, 2))
    assert piece.pitches.tolist() == again.pitches.tolist() != other.pitches.tolist()
    assert frames.bars_of(piece) == (24 if method == "answer" else 6)
    assert (piece.key, piece.pitches[-1] % 12) == ("F# minor", 6)
    assert np.isin((piece.pitches - 6) % 12, piece.scale).mean() > 0.95


@settings(max_examples=40)
@given(odd=odd_tunes(), method=st.sampled_from(list(METHODS)), bars=st.sampled_from([None, 2, 5]))
def test_any_given_tune_makes_sound_midi_or_is_refused(folk, odd, method, bars):
    with suppress(Refusal):
        piece = compose(folk, method, 0, odd, bars)
        song = mido.MidiFile(file=io.BytesIO(midi_bytes(piece, harmonise(folk, piece), 120)))
        assert [m.note for m in song.tracks[1] if m.type == "note_on"] == piece.pitches.tolist()


@settings(max_examples=60)
@given(st.lists(st.lists(st.integers(60, 62), min_size=1, max_size=12), min_size=2, max_size=4))
def test_the_longest_copy_is_found_in_any_key_and_within_one_tune(lines):
    def shapes(line):
        return {tuple(np.diff(line[a:b])) for b in range(len(line) + 1) for a in range(b)}

    piece, *known = lines
    copy = longest_copy(np.array(piece) + 7, Corpus.of([*map(tune, known)]))
    shared = shapes(piece) & set().union(*map(shapes, known))
    assert copy.notes == 1 + max(map(len, shared))
    assert tuple(np.diff(piece[copy.start :][: copy.notes])) in shared
