from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from repertoire.listener.classifying import classify
from repertoire.listener.corpus import Corpus
from repertoire.listener.families import find_families
from repertoire.listener.listener import Listener
from repertoire.listener.melody import LOWEST, SIZE
from repertoire.listener.validation import cross_validate, folds
from repertoire.listener.viewpoints import ALL, PITCH_ALONE
from repertoire.reading import read_tunes
from repertoire.style import Style
from tests import needs
from tests.repertoire.made_up import examples, odd_tunes, tune


@pytest.fixture(scope="module")
def folk():
    return Style.load("folk")


def learned(tunes, views=ALL):
    corpus = Corpus.of(tunes)
    families = find_families(corpus)
    return Listener.learn(corpus, families, views), corpus, families


@given(piece=odd_tunes())
def test_every_prediction_sums_to_one_over_all_midi_pitches(folk, piece):
    chances = folk.listener.predict(Corpus.of([piece]))
    assert chances.shape == (len(piece), 128)
    assert (chances > 0).all()
    assert chances.sum(axis=1) == pytest.approx(1)


@given(number=st.integers(0, 15), cut=st.integers(0, 90), rest=odd_tunes(), wait=st.floats(0, 3))
def test_a_prediction_sees_nothing_of_its_note_nor_of_any_later(folk, number, cut, rest, wait):
    """Pitch, onset and length all change from `cut` on, and so does the stated key."""
    piece = examples()[number]
    other = replace(
        piece,
        onsets=np.append(piece.onsets[:cut], piece.onsets[cut] + wait + rest.onsets),
        durations=np.append(piece.durations[:cut], rest.durations),
        pitches=np.append(piece.pitches[:cut], rest.pitches),
        tonic=rest.tonic,
        mode=rest.mode,
    )
    before, after = (folk.listener.predict(Corpus.of([p]))[: cut + 1] for p in (piece, other))
    assert np.allclose(before, after, rtol=1e-3, atol=0)


def test_pieces_heard_together_do_not_inform_each_other(folk):
    piece = examples()[0]
    together = folk.listener.bits(Corpus.of([piece, examples()[1], piece]))
    assert together[-len(piece) :] == pytest.approx(together[: len(piece)], abs=1e-3)


def test_a_fold_predicts_as_if_its_tunes_had_never_been_learned():
    listener, corpus, families = learned(examples()[:6])
    unaware, held = next(folds(listener, corpus, families))
    rest = np.setdiff1d(range(len(corpus)), held)
    fresh = Listener.learn(corpus.take(rest), families[rest])
    assert unaware.bits(corpus.take(held)) == pytest.approx(fresh.bits(corpus.take(held)), abs=1e-3)


def test_variants_in_other_keys_stay_in_one_fold():
    tunes = examples()[:12]
    varied = [replace(t, pitches=t.pitches + 2 + (np.arange(len(t)) % 29 == 0)) for t in tunes]
    listener, corpus, families = learned([*tunes, *varied], PITCH_ALONE)
    assert families.tolist() == [*range(12)] * 2
    held = [set(tunes) for _, tunes in folds(listener, corpus, families)]
    assert len(held) == 10
    assert all({(number + 12) % 24 for number in fold} == fold for fold in held)


def test_random_notes_cost_no_less_than_their_entropy():
    rng = np.random.default_rng(0)
    result = cross_validate(*learned([tune(rng.integers(60, 68, 100)) for _ in range(20)]))
    assert 2.98 < result.bits_per_note < 3.3


def test_the_short_term_model_learns_a_strange_loop(folk):
    bits = folk.listener.bits(Corpus.of([tune([60, 66, 61, 70, 63, 69, 59] * 6)]))
    assert bits[-7:].mean() < bits[:7].mean() / 2


@pytest.mark.parametrize(("views", "most"), [(PITCH_ALONE, 2.35), (ALL, 2.05)])
def test_chorales(views, most):
    tunes = read_tunes(needs.shared("music/chorale_melodies")).tunes
    result = cross_validate(*learned([replace(t, bar=4.0, pickup=0.0) for t in tunes], views))
    assert (result.folds, result.notes) == (10, 9227)
    assert result.bits_per_note <= most


def test_unseen_pieces_go_to_their_own_style():
    upright = examples()
    inverted = [replace(t, pitches=140 - t.pitches) for t in upright]
    listeners = [learned(tunes[:12])[0] for tunes in (upright, inverted)]
    verdicts = classify([*upright[12:], *inverted[12:]], listeners)
    assert [verdict.best for verdict in verdicts] == [0] * 4 + [1] * 4
    assert all(verdict.margin > 0 for verdict in verdicts)


@given(steps=st.lists(st.integers(-3, 12), max_size=8), step=st.integers(LOWEST, LOWEST + SIZE - 1))
def test_the_melody_model_answers_alike_note_by_note_and_in_bulk(folk, steps, step):
    melody = folk.melody["major"]
    chances = melody.next(steps)
    assert chances.sum() == pytest.approx(1, abs=1e-5)
    assert melody.bits([*steps, step])[-1] == pytest.approx(-np.log2(chances[step - LOWEST]))


def test_the_melody_model_heeds_four_notes_and_survives_any(folk):
    melody, piece = folk.melody["major"], examples()[0]
    steps = (piece.pitches - 67).tolist()
    costs = [
        -np.log2([melody.next(steps[n - k : n])[steps[n] - LOWEST] for n in range(4, 60)]).mean()
        for k in range(5)
    ]
    assert costs == sorted(set(costs), reverse=True)
    assert (melody.next([500, -500]) == melody.next([])).all()
