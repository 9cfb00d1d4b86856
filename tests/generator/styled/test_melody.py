import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import spearmanr

from generator.chains import chain_at
from generator.styled.leaning import lean
from generator.styled.manner import Rehearsed
from repertoire.reading import read_tunes
from repertoire.style.learning import learn
from tests.generator.styled.listening import grid, halves, measures, only, pitches, saving, stay

CENTRE = 1 / 3, 1 / 3


def period(line):
    return next((n for n in range(1, len(line) // 2) if line[n:] == line[:-n]), None)


def heard(notes):
    return [(note.pitch, round(note.length, 6), note.velocity) for note in notes]


def learned(tmp_path, metre, body):
    (tmp_path / "one.abc").write_text(f"X:1\nT:t\nM:{metre}\nL:1/8\nK:C\n{body}\n")
    return Rehearsed(learn("one", read_tunes(tmp_path / "one.abc").tunes).style)


@pytest.mark.parametrize("seed", [1, 2, 3])
@pytest.mark.parametrize("symbols", [3, 8, 16])
def test_the_corners_keep_their_meaning_with_every_switch_on(folk, symbols, seed):
    def at(*point, beats=200):
        return stay(folk, *point, beats, seed=seed, symbols=symbols)

    repeated = at(0, 0)
    assert len(set(pitches(repeated))) == 1
    assert set(np.diff([note.start for note in repeated])) == {0.5}

    loop = at(0, 1)
    assert period(heard(loop)) == symbols
    line = pitches(loop)
    turns = {tuple(line[n : n + symbols] - home) for n in range(symbols) for home in (48, 60, 72)}
    assert turns & set(folk.style.motifs["major"])

    entropy, redundancy = measures(pitches(at(1, 0, beats=3000)))
    assert entropy > math.log2(symbols) - 0.08
    assert redundancy < 0.08


def test_what_is_played_follows_position(folk):
    points = grid(5)
    played = [measures(pitches(stay(folk, *at, 400, seed=n))) for n, at in enumerate(points)]
    for asked, counted in zip(np.transpose(points), np.transpose(played), strict=True):
        assert spearmanr(asked, counted).statistic > 0.9


def test_other_tunes_of_the_collection_find_it_a_bit_a_note_likelier(folk):
    player, judge = halves(folk.style)
    points = CENTRE, (0.5, 0.25), (0.4, 0.4)
    costs = [saving(player, judge, at, seed) for at in points for seed in range(1, 7)]
    styled, plain = np.mean(costs, axis=0)
    assert plain - styled >= 1


def test_earlier_notes_matter_as_they_do_not_in_the_plain_triangle(folk):
    def memory(style):
        lines = [pitches(stay(style, 0.45, 0.45, 1500, only("melody"), seed)) for seed in (1, 2, 3)]
        return np.mean([measures(line)[0] - measures(line, 2)[0] for line in lines])

    assert memory(None) < 0.04 < 0.08 < memory(folk)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.floats(0.06, 1), st.floats(0, 1), st.integers(2, 16), st.booleans())
def test_leaning_keeps_the_point(folk, entropy, share, symbols, rest):
    bits = math.log2(symbols)
    plain = chain_at(entropy * bits, share * (1 - entropy) * bits, 1, symbols)
    chain, rows = lean(plain, folk.palettes("minor", symbols, rest)[0].habits, rest)
    assert chain.entropy == pytest.approx(plain.entropy, abs=0.011)
    assert chain.redundancy == pytest.approx(plain.redundancy, abs=0.011)
    assert rows.ndim > 2
    assert np.allclose(rows.sum(-1), 1)


def test_the_key_and_a_minor_scale_are_followed(folk):
    line = pitches(stay(folk, 0.6, 0.2, 200, key="D", scale="minor"))
    assert set((line - 2) % 12) <= {0, 2, 3, 5, 7, 8, 10}


def test_with_its_switch_off_the_notes_are_the_scales(folk):
    line = pitches(stay(folk, 0.6, 0.2, 200, {"melody": False}))
    assert set(line % 12) == {0, 2, 4, 7, 9}
    assert stay(folk, *CENTRE, 100, only()) == stay(None, *CENTRE, 100)


@pytest.mark.parametrize(
    ("switch", "varies"), [("rhythm", lambda n: n.length), ("dynamics", lambda n: n.velocity // 8)]
)
def test_rhythm_and_dynamics_follow_chains_at_the_same_point(folk, switch, varies):
    def line(point, switches):
        return [round(varies(note), 6) for note in stay(folk, *point, 600, switches)]

    surprises = [measures(line((h, 0), only(switch)))[0] for h in (0, 0.3, 0.6, 1)]
    assert surprises[0] < 0.01 < surprises[1] < surprises[2] < surprises[3]
    assert period(line((0, 1), only(switch))) > 2
    assert period(line((1, 0), only("melody"))) <= 2


@pytest.mark.parametrize(
    ("metre", "body", "pulse", "cell"),
    [
        ("6/8", "C2D E2F|G2A GFE|" * 4, 3, (0, 2)),
        ("3/4", "C2DE FG|A2GF ED|" * 4, 6, (0, 2, 3, 4, 5)),
        ("4/4", "CDEF G2AB|c2BA GFED|" * 4, 4, (0, 2, 3)),
    ],
)
def test_the_metre_and_its_rhythms_are_the_tunes_own(tmp_path, metre, body, pulse, cell):
    style = learned(tmp_path, metre, body)
    assert style.metre.pulse == pulse
    assert style.metre.cells[1] == cell
    starts = {note.start for note in stay(style, 0.9, 0, 60)}
    assert starts >= set(np.arange(0, 60, pulse / 2))


@pytest.mark.parametrize("symbols", [2, 8, 16])
def test_a_style_of_one_note_still_fills_the_triangle(tmp_path, symbols):
    style = learned(tmp_path, "4/4", "CCCC CCCC|CCCC CCCC|")
    for point in grid(2):
        assert stay(style, *point, 40, symbols=symbols, rest=True)
    assert len(set(pitches(stay(style, 1, 0, 300, symbols=symbols)))) == symbols
