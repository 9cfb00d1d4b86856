"""The paper's way: the nearest of thousands of random matrices. Knows nothing of solving."""

from functools import cache

import numpy as np

from generator.chains.measures import Chain, Floats, measure, spread
from generator.chains.slopes import long_run, normalised
from generator.chains.solved import nearest_point

SIZE = 5000


@cache
def library(symbols: int) -> tuple[Floats, Floats, Floats]:
    """Seeded random matrices, with their entropy rates and redundancies."""
    random = np.random.default_rng(symbols)
    # The paper does not say how it samples. Flat Dirichlet rows would all land by the noise corner,
    # so each matrix draws how sparse its rows are and how unevenly it favours symbols.
    sparseness = np.exp(random.uniform(np.log(0.5), np.log(60), (SIZE, 1, 1)))
    favour = random.normal(size=(SIZE, 1, symbols)) * random.uniform(0, 3, (SIZE, 1, 1))
    logits = favour - sparseness * random.exponential(size=(SIZE, symbols, symbols))
    matrices = normalised(np.exp(logits - logits.max(-1, keepdims=True)) + 1e-9)
    stationary = long_run(matrices)[0]
    entropy = (stationary * spread(matrices)).sum(-1)
    return matrices, entropy, spread(stationary) - entropy


def nearest_random(entropy: float, redundancy: float, symbols: int = 8) -> Chain:
    """The library's nearest chain. The first call for a number of symbols fills the library."""
    entropy, redundancy = nearest_point(entropy, redundancy, symbols)
    matrices, entropies, redundancies = library(symbols)
    return measure(
        matrices[((entropies - entropy) ** 2 + (redundancies - redundancy) ** 2).argmin()]
    )
