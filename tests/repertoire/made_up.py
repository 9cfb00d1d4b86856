"""Small tunes for the tests of listeners, styles and composing."""

from functools import cache

import numpy as np
from hypothesis import strategies as st

from repertoire.reading import read_tunes
from repertoire.style.style import SHIPPED
from repertoire.tune import MODES, Tune

EXAMPLES = SHIPPED / "folk.abc"


@cache
def examples():
    return read_tunes(EXAMPLES).tunes


def tune(pitches, lengths=0.5, **more):
    lengths = np.resize(np.asarray(lengths, dtype=float), len(pitches))
    return Tune("", "", np.cumsum(lengths) - lengths, lengths, np.array(pitches), **more)


def odd_tunes(fewest=1):
    lengths = st.sampled_from([1 / 48, 0.2, 1 / 3, 0.5, 1.0, 3.0, 100.0])
    return st.builds(
        tune,
        st.lists(st.integers(0, 127), min_size=fewest, max_size=24),
        st.lists(lengths, min_size=1, max_size=3),
        tonic=st.integers(0, 11),
        mode=st.sampled_from(list(MODES)),
        bar=st.sampled_from([0.25, 1.5, 3.0, 3.5, 4.0, 96.0]),
        pickup=st.sampled_from([0.0, 0.125]),
    )
