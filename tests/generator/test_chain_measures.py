import itertools
import math

import dit
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from generator.chains import chain_at, measure

DE_BRUIJN = np.array([[1, 1, 0, 0], [0, 0, 1, 1]] * 2) / 2


@st.composite
def matrices(draw):
    """Small whole weights, so that zeros, periodic chains and separate parts all turn up."""
    size = draw(st.integers(2, 6))
    row = st.lists(st.sampled_from([0, 0, 0, 1, 2, 50]), min_size=size, max_size=size).filter(any)
    weights = np.array(draw(st.lists(row, min_size=size, max_size=size)))
    return weights / weights.sum(1, keepdims=True)


def measures(chain):
    return chain.entropy, chain.redundancy, chain.pir


@pytest.mark.parametrize(
    ("matrix", "expected"),
    [
        ([[1, 0], [1, 0]], (0, 0, 0)),
        (np.roll(np.eye(6), 1, axis=1), (0, math.log2(6), 0)),
        (np.full((8, 8), 1 / 8), (3, 0, 0)),
        (DE_BRUIJN, (1, 1, 1)),
        (np.kron([[0, 1], [1, 0]], np.full((2, 2), 0.5)), (1, 1, 0)),
    ],
    ids=["repetition", "periodicity", "noise", "de Bruijn", "two pairs in turn"],
)
def test_known_chains(matrix, expected):
    assert measures(measure(matrix)) == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("seed", range(8))
def test_dit_agrees(seed):
    random = np.random.default_rng(seed)
    size = 2 + seed
    point = random.dirichlet([1, 1, 1])[:2] * math.log2(size)
    for chain in measure(random.dirichlet([0.4] * size, size)), chain_at(*point, seed / 7, size):
        chances = np.einsum("i,ij,jk->ijk", chain.stationary, chain.matrix, chain.matrix)
        triples = list(itertools.product(range(size), repeat=3))
        joint = dit.Distribution(triples, chances.ravel().tolist())
        expected = (
            dit.shannon.conditional_entropy(joint, [1], [0]),
            dit.shannon.mutual_information(joint, [0], [1]),
            dit.multivariate.coinformation(joint, [[1], [2]], [0]),
        )
        assert measures(chain) == pytest.approx(expected, abs=1e-5)


@given(matrices())
def test_every_chain_lies_in_the_triangle_and_under_the_bound(matrix):
    chain = measure(matrix)
    assert chain.stationary.min() >= 0
    assert chain.stationary @ matrix == pytest.approx(chain.stationary, abs=1e-9)
    assert chain.entropy + chain.redundancy <= math.log2(len(matrix)) + 1e-9
    assert 0 <= chain.pir <= min(chain.entropy, chain.redundancy) + 1e-9


@given(matrices(), st.randoms())
def test_the_names_of_symbols_do_not_matter(matrix, random):
    order = random.sample(range(len(matrix)), len(matrix))
    renamed = measure(matrix[np.ix_(order, order)])
    assert measures(renamed) == pytest.approx(measures(measure(matrix)), abs=1e-8)


@pytest.mark.parametrize(
    "matrix", [[], [[1, 0]], [[0.5, 0.4], [0, 1]], [[2, -1], [0, 1]], [[math.nan, 1], [0, 1]]]
)
def test_other_arrays_are_refused(matrix):
    with pytest.raises(ValueError, match="transition matrix must"):
        measure(matrix)


def test_a_chain_cannot_be_changed_and_leaves_its_source_alone():
    source = DE_BRUIJN.copy()
    chain = measure(source)
    source[0] = 0.25
    assert (chain.matrix == DE_BRUIJN).all()
    with pytest.raises(ValueError, match="read-only"):
        chain.matrix[0, 0] = 1
