"""The slopes that solving relies on, and the script that remakes the table."""

import numpy as np
import pytest

from generator.chains import SYMBOLS, aims, remake, table
from generator.chains.slopes import Slopes, normalised

AIMS = {
    "entropy": lambda at: (at.entropy, at.more_entropy),
    "redundancy": lambda at: (at.redundancy, at.more_redundancy),
    "pir": aims.pir,
    "counting error": aims.counting_error,
    "repetition": aims.repetition,
    "disorder": aims.disorder,
}


@pytest.mark.parametrize("name", AIMS)
def test_slopes_match_finite_differences(name):
    random = np.random.default_rng(0)
    matrices = random.dirichlet([0.7] * 5, (20, 5))
    move = 1e-6 * random.normal(size=matrices.shape)
    at = Slopes(matrices)
    before, slope = AIMS[name](at)
    after, _ = AIMS[name](Slopes(normalised(matrices * np.exp2(move))))
    assert after - before == pytest.approx(at.effect(slope, move), rel=1e-3, abs=1e-12)


@pytest.mark.parametrize("symbols", SYMBOLS)
def test_the_table_fits_the_grid(symbols):
    nodes = len(table.points(symbols)[0])
    assert table.stored(symbols).shape == (len(table.PIR_LAYERS), nodes, symbols, symbols)


def test_a_newer_table_is_refused(tmp_path, monkeypatch):
    np.savez(tmp_path / "table.npz", version=table.VERSION + 1)
    monkeypatch.setattr(table, "FILE", tmp_path / "table.npz")
    with pytest.raises(ValueError, match="another version"):
        table.stored.__wrapped__(8)


def test_remaking_puts_every_node_on_its_point():
    flows = table.UNPACKED[remake.layers(2)]
    at = Slopes(np.array([table.as_matrix(flow) for flow in flows[-1]]))
    entropy, redundancy = table.points(2)
    # Storing in bytes costs a little, which Newton's steps win back.
    assert np.hypot(at.entropy - entropy, at.redundancy - redundancy).max() < 0.04
