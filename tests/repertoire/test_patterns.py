from dataclasses import replace
from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from repertoire.errors import Refusal
from repertoire.patterns import (
    PAPER,
    Themes,
    Wavelets,
    excerpt,
    find_patterns,
    rank_parents,
    signals,
    transposition,
)
from repertoire.patterns.distances import DISTANCES, between
from repertoire.patterns.pattern import compression_ratio
from repertoire.patterns.wavelets import concatenate, segments
from repertoire.tune import Tune
from tests.repertoire.pattern_scores import f1_scores, inventions, jku, section_accuracies

quick = settings(max_examples=60, deadline=None, derandomize=True)
MAJOR = np.array([0, 2, 4, 5, 7, 9, 11])


def melody(notes):
    """From (degree of C major, length) pairs."""
    degrees, lengths = np.array(notes, dtype=float).reshape(-1, 2).T
    octaves, steps = np.divmod(degrees.astype(int), 7)
    return Tune("", "test", np.cumsum(lengths) - lengths, lengths, 48 + 12 * octaves + MAJOR[steps])


def wander(seed, count):
    chance = np.random.default_rng(seed)
    notes = zip(chance.integers(0, 14, count), chance.choice([0.5, 0.5, 1], count), strict=True)
    return list(notes)


def phrase(seed, count):
    return [*wander(seed, count - 1), (seed % 7, 3)]


def places(patterns):
    return [[(each.start, each.stop) for each in pattern.occurrences] for pattern in patterns]


def test_sections_that_end_alike_still_begin_where_they_should():
    ending = wander(9, 10)
    a, b, c = (wander(seed, 30) + ending for seed in (1, 2, 3))
    found = places(find_patterns(melody(a + a + b + b + c + c)))
    for start in (0, 80, 160):
        assert [(start, start + 40), (start + 40, start + 80)] in found


def test_a_theme_is_found_in_sequence_and_with_an_ornament():
    theme = phrase(1, 16)
    higher = [(degree + 2, length) for degree, length in theme]
    degree, length = theme[7]
    ornate = [*theme[:7], (degree, length / 2), (degree + 1, length / 2), *theme[8:]]
    tune = melody(theme + phrase(2, 30) + higher + phrase(3, 30) + ornate + phrase(4, 30))
    assert places(find_patterns(tune)) == [[(0, 16), (46, 62), (92, 109)]]


def test_uneven_playing_does_not_hide_a_repeat():
    tune = melody(phrase(1, 20) + phrase(2, 20) + phrase(1, 20))
    late = np.random.default_rng(0).uniform(0, 0.08, len(tune))
    assert places(find_patterns(replace(tune, onsets=tune.onsets + late))) == [[(0, 20), (40, 60)]]


def test_every_round_of_a_long_ostinato_is_listed_once():
    (pattern,) = find_patterns(melody(phrase(1, 6) * 500))
    assert pattern.occurrences == tuple(range(n, n + 6) for n in range(0, 3000, 6))


def test_chance_makes_no_patterns():
    assert find_patterns(melody(wander(1, 400))) == []


def test_transposition_tells_copies_from_variants():
    tune = melody([(0, 1), (1, 1), (2, 1), (4, 1), (5, 1), (6, 1), (1, 1), (2, 1), (3, 1)])
    assert transposition(tune, range(3), range(3, 6)) == 7
    assert transposition(tune, range(3), range(6, 9)) is None


bars = st.lists(st.tuples(st.integers(0, 4), st.sampled_from([0.25, 1 / 3, 1, 2])), max_size=8)
forms = st.builds(
    lambda bars, order: melody([note for n in order for note in bars[n]]),
    st.lists(bars, min_size=3, max_size=3),
    st.lists(st.integers(0, 2), max_size=10),
)


@quick
@given(forms)
def test_occurrences_are_several_in_order_and_apart(tune):
    found = places(find_patterns(tune, Themes(most=3)))
    assert len(found) <= 3
    for each in found:
        assert len(each) > 1
        assert all(0 <= start < stop <= len(tune) for start, stop in each)
        assert all(one[1] <= other[0] for one, other in pairwise(each))


@quick
@given(forms, st.sampled_from([Themes(), *(Wavelets(name) for name in signals.REPRESENTATIONS)]))
def test_key_and_starting_time_do_not_matter(tune, method):
    moved = replace(tune, onsets=tune.onsets - 8, pitches=tune.pitches + 5)
    assert find_patterns(moved, method) == find_patterns(tune, method)


@pytest.mark.parametrize(
    "choice", list(product(signals.REPRESENTATIONS, signals.SEGMENTATIONS, DISTANCES)), ids="-".join
)
def test_every_combination_of_the_paper_finds_a_transposed_section(choice):
    section = [(degree, 0.5) for degree, _ in wander(1, 40)]
    filler = [(degree, 0.5) for degree, _ in wander(2, 24)]
    tune = melody(section + filler + [(degree + 7, length) for degree, length in section])
    found = places(find_patterns(tune, Wavelets(*choice)))
    # A unit is whole segments, so its ends may be a segment out.
    assert any(len(each) == 2 and np.allclose(each, [(0, 40), (64, 104)], atol=4) for each in found)


def test_haar_is_the_inner_product_with_the_wavelet():
    signal = np.random.default_rng(0).integers(50, 70, 30).astype(float)
    wavelet = np.repeat([1, -1], 4) / np.sqrt(8)
    expected = np.correlate(np.pad(signal, 4, "symmetric"), wavelet)[:30]
    assert signals.haar(signal, 8) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("name", "cuts"),
    [("constant", [4, 8, 12, 16, 20]), ("zero-crossings", [10, 18]), ("maxima", [8, 16])],
)
def test_segmentations_of_two_steps(name, cuts):
    signal = np.repeat([60.0, 64.0, 62.0], 8)
    assert segments(signal, Wavelets(segmentation=name, rate=4))[1:, 0].tolist() == cuts


def test_concatenation_gives_the_units_of_figure_12_5():
    shapes = np.unique(list("abxabyabzz"), return_inverse=True)[1]
    assert concatenate(np.eye(5, dtype=bool), shapes).tolist() == [[0, 2], [3, 5], [6, 8], [8, 10]]


def test_compression_is_equation_12_11():
    assert compression_ratio([10, 12, 14]) == 36 / (3 + 12)


def by_the_book(x, y, distance):
    if distance != "dtw":
        gap = np.pad(x, (0, len(y))) - np.pad(y, (0, len(x)))
        shorter = min(len(x), len(y))
        return sum(abs(gap)) / shorter if distance == "cityblock" else (gap @ gap / shorter) ** 0.5
    paths = {(-1, -1): (0, 0)}
    for i, j in product(range(len(x)), range(len(y))):
        before = ((i - 1, j), (i, j - 1), (i - 1, j - 1))
        cost, length = min(paths.get(cell, (np.inf, 0)) for cell in before)
        paths[i, j] = cost + abs(x[i] - y[j]), length + 1
    return np.divide(*paths[len(x) - 1, len(y) - 1])


@quick
@given(
    st.lists(st.lists(st.integers(-9, 9), min_size=1, max_size=12), min_size=1, max_size=5),
    st.sampled_from(list(DISTANCES)),
)
def test_distances_match_their_definitions(lists, distance):
    pieces = [np.array(each) / 2 for each in lists]
    expected = np.array([[by_the_book(x, y, distance) for y in pieces] for x in pieces])
    assert between(pieces, pieces, distance) == pytest.approx(expected)
    assert between(pieces[:1], pieces, distance) == pytest.approx(expected[:1])


def test_thinning_long_signals_barely_changes_their_warping_distance(monkeypatch):
    pieces = list(np.repeat(np.random.default_rng(0).integers(-6, 6, (3, 30)), 16, axis=1) / 1)
    exact = between(pieces, pieces, "dtw")
    monkeypatch.setattr("repertoire.patterns.distances.EXACT_WARPING_CELLS", 2e5)
    assert between(pieces, pieces, "dtw") == pytest.approx(exact, rel=0.05)


@pytest.mark.parametrize(
    ("attempt", "words"),
    [
        (lambda: find_patterns(melody([(0, 1)] * 100_001)), "100,000"),
        (lambda: find_patterns(melody([(0, 1e9)]), Wavelets()), "quarter notes"),
        (lambda: find_patterns(melody([(0, 0.5), (1, 0.5)] * 3000), Wavelets()), "too many ways"),
        (lambda: between([np.zeros(2_000_000)], [np.zeros(600_000)], "dtw"), "cityblock"),
        (lambda: Wavelets(scale=float("nan")), "between 0.25 and 64"),
        (lambda: Wavelets(distance="cosine"), "cityblock, euclidean, dtw"),
        (lambda: rank_parents([[melody(wander(1, 9))]], {}), "no work"),
    ],
)
def test_what_cannot_be_done_is_refused(attempt, words):
    with pytest.raises(Refusal, match=words):
        attempt()


@pytest.mark.parametrize("method", [None, PAPER, replace(PAPER, concatenate=True)])
def test_a_transposed_excerpt_is_traced_to_its_work(method):
    works = {str(seed): [melody(wander(seed, 80) * 2)] for seed in range(6)}
    (part,) = excerpt(works["4"], 10, 30)
    (ranked,) = rank_parents([[replace(part, pitches=part.pitches + 3)]], works, method)
    assert ranked[0][0] == "4"
    assert sum(share for _, share in ranked) == pytest.approx(1)


@pytest.mark.parametrize("method", [None, PAPER])
def test_an_empty_excerpt_has_no_parent(method):
    assert rank_parents([[]], {"one": [melody(wander(1, 30))]}, method) == [[]]


def test_scores_on_the_jku_pieces_get_no_worse():
    pieces = jku()

    def scores(method):
        return [f1_scores(truth, tune, find_patterns(tune, method)) for tune, truth in pieces]

    default = np.mean(scores(Themes()), axis=0)
    assert default[0] >= 0.8
    assert default.mean() >= 0.83
    assert np.mean([scores(Wavelets(name)) for name in signals.REPRESENTATIONS]) >= 0.7


def test_accuracy_on_the_inventions_gets_no_worse():
    works = inventions()
    assert section_accuracies(works).min() >= 0.9
    assert section_accuracies(works, PAPER).mean() >= 0.8
