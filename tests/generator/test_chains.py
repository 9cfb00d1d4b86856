import math
import subprocess
import sys
from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.chains import survey, uniform_points
from generator.chains import LOOPS_BELOW, SYMBOLS, chain_at, nearest_random

shares = st.floats(0, 1)


def distance(chain, entropy, redundancy):
    return math.dist((chain.entropy, chain.redundancy), (entropy, redundancy))


def sample(symbols, pir, count=150):
    points = uniform_points(symbols, count, np.random.default_rng(1))
    return [chain_at(*point, pir, symbols) for point in points]


@settings(max_examples=600)
@given(st.sampled_from(SYMBOLS), shares, shares, shares)
def test_any_point_is_reached(symbols, across, up, pir):
    side = math.log2(symbols)
    # Cubed, since the hard places are next to the loops.
    entropy = LOOPS_BELOW + across**3 * (side - LOOPS_BELOW)
    redundancy = up * (side - entropy)
    chain = chain_at(entropy, redundancy, pir, symbols)
    assert distance(chain, entropy, redundancy) <= 0.01
    assert chain.matrix.shape == (symbols, symbols)
    assert chain.matrix.min() >= 0
    assert chain.matrix.sum(1) == pytest.approx(1, abs=1e-12)


@pytest.mark.parametrize("symbols", SYMBOLS)
def test_every_edge_is_reached(symbols):
    side = math.log2(symbols)
    for entropy in np.linspace(LOOPS_BELOW, side, 25):
        for point in (entropy, 0), (entropy, side - entropy), (LOOPS_BELOW, side - entropy):
            for pir in 0, 1:
                assert distance(chain_at(*point, pir, symbols), *point) <= 0.01


@pytest.mark.parametrize("symbols", SYMBOLS)
def test_loops_shorten_from_all_symbols_to_one(symbols):
    for length in range(1, symbols + 1):
        chain = chain_at(0, math.log2(length), symbols=symbols)
        assert set(chain.matrix.flat) == {0, 1}
        assert list(chain.matrix.argmax(1)) == [*range(1, length)] + [0] * (symbols - length + 1)
        assert chain.redundancy == pytest.approx(math.log2(length))
    assert chain_at(0.049, 0.9, symbols=symbols).entropy == 0


@pytest.mark.parametrize("symbols", [6, 8, 12])
def test_pir_counting_and_walking_meet_their_targets(symbols):
    low, middle, high = (
        survey(partial(chain_at, pir=pir, symbols=symbols), symbols, 3000) for pir in (0, 0.5, 1)
    )
    assert high["share"] >= (0.95 if symbols == 8 else 0.9)
    assert low["share"] <= high["share"] / 2
    assert middle["share"] == pytest.approx((low["share"] + high["share"]) / 2, abs=0.07)
    for figures in low, middle, high:
        assert figures["smooth"] >= 0.95
        assert symbols > 8 or figures["counted"] <= 0.09


def test_pir_rises_with_its_control():
    totals = [sum(chain.pir for chain in sample(8, pir)) for pir in np.linspace(0, 1, 11)]
    assert np.diff(totals).min() > 0


@pytest.mark.parametrize("symbols", [3, 8, 16])
@pytest.mark.parametrize("pir", [0, 1])
def test_a_voice_on_any_symbol_soon_joins_the_melody(symbols, pir):
    for chain in sample(symbols, pir):
        unused = chain.stationary < 1e-3
        among_unused = chain.matrix[np.ix_(unused, unused)]
        notes = np.linalg.inv(np.eye(unused.sum()) - among_unused).sum(1)
        assert notes.max(initial=0) < 4


@pytest.mark.parametrize("pir", [0, 1])
def test_lower_symbols_are_used_more(pir):
    use = np.mean([chain.stationary for chain in sample(8, pir)], axis=0)
    assert use.argmax() == 0
    assert np.diff(use).max() < 0.01
    assert chain_at(0.2, 0.05, pir).stationary[0] > 0.9


def test_high_pir_plays_motifs_rather_than_one_note():
    chains = [chain for chain in sample(8, 1) if chain.entropy + chain.redundancy > 2]
    assert np.mean([chain.stationary @ chain.matrix.diagonal() for chain in chains]) < 0.15


@pytest.mark.parametrize("find", [chain_at, nearest_random])
def test_the_same_point_gives_the_same_chain_whatever_came_before(find):
    first = find(1.1, 0.7)
    find(0.3, 2.0)
    assert (find(1.1, 0.7).matrix == first.matrix).all()


def test_a_point_outside_gets_the_nearest_one_inside():
    assert distance(chain_at(2, 2), 1.5, 1.5) <= 0.01
    assert distance(chain_at(9, -1), 3, 0) <= 0.01


@pytest.mark.parametrize(
    ("arguments", "words"),
    [((1, 1, 1, 17), "2 to 16"), ((1, 1, 1.5), "between 0 and 1"), ((math.nan, 1), "finite")],
)
def test_impossible_arguments_are_refused(arguments, words):
    with pytest.raises(ValueError, match=words):
        chain_at(*arguments)


def test_the_papers_library_covers_most_of_the_triangle():
    points = uniform_points(8, 200, np.random.default_rng(1))
    assert np.mean([distance(nearest_random(*point, 8), *point) for point in points]) < 0.05


def test_playing_loads_neither_scipy_nor_the_solver():
    script = (
        "import sys, generator.chains as c; c.chain_at(1, 1);"
        "sys.exit(bool({'scipy', 'generator.chains.sheet'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", script], timeout=100).returncode == 0
