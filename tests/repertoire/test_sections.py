import io
import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from repertoire.composing.score import midi_bytes
from repertoire.errors import Refusal
from repertoire.reading import read_tunes
from repertoire.sections import Metric, PaperMetric, bags, compose_b, split, without_variants
from repertoire.sections.evaluation import METHODS, classify, match
from repertoire.sections.mahalanobis import learn_transform, principal_axes
from repertoire.sections.section import sides
from repertoire.tune import Tune
from tests import needs

SCALE = np.array([60, 62, 64, 65, 67, 69, 71, 72, 74, 76, 77, 79])


def tune(seed, related=True):
    """Eight bars, then eight that lie higher and end the same way."""
    rng = np.random.default_rng(seed)
    a, b = rng.choice(SCALE[:8], 64), rng.choice(SCALE[4:], 64)
    if related:
        b[-16:] = a[-16:]
    return Tune(f"Tune {seed}", "", np.arange(128) / 2, np.full(128, 0.5), np.append(a, b))


@pytest.fixture(scope="module")
def pairs():
    return [split(tune(seed)) for seed in range(90)]


@pytest.fixture(scope="module")
def metric(pairs):
    return Metric.learn(pairs[:60])


@pytest.mark.parametrize(
    ("body", "first_a", "first_b"),
    [
        ("G|:CCCC|CCCC|CCCC|1 CCCG:|2 CCCa|:cccc|cccc|cccc|1 ccca:|2 ccc|]", -1, -1),
        ("|:G|CCCC|CCCC|CCCC|CCC:||:a|cccc|cccc|cccc|ccc:|", -1, -1),
        ("|:CCCC|CCCC|CCCC|CCCC:||:a|cccc|cccc|cccc|ccc:|", 0, -1),
        ("|:CCCC|CCCCC|CCCC|CCCC:||:cccc|cccc|cccc|cccc:|", 0, 0),
    ],
)
def test_each_section_keeps_its_own_pickup(tmp_path, body, first_a, first_b):
    (tmp_path / "a.abc").write_text(f"X:1\nM:4/4\nL:1/4\nK:C\n{body}\n")
    _, a, b = split(read_tunes(tmp_path).tunes[0])
    assert a.pitches.max() < 72 <= b.pitches.min()
    assert (a.onsets[0], b.onsets[0], a.bars) == (first_a, first_b, 8)


def test_other_lengths_are_not_split():
    whole = tune(0)
    short = replace(
        whole, onsets=whole.onsets[:96], durations=whole.durations[:96], pitches=whole.pitches[:96]
    )
    assert split(short) is None


def test_copies_variants_and_transpositions_are_removed(pairs):
    first = pairs[0].tune
    varied = first.pitches.copy()
    varied[::20] = 72
    copies = [
        first,
        replace(first, pitches=varied),
        replace(first, pitches=first.pitches + 2, tonic=2),
        replace(first, pitches=np.roll(first.pitches, 64)),
    ]
    assert without_variants([*pairs, *map(split, copies)]) == pairs


@settings(max_examples=30, deadline=None, derandomize=True)
@given(st.integers(0, 999), st.integers(1, 3), st.sampled_from([1, 5, 50]))
def test_shared_n_grams_equal_set_intersections(seed, n, size):
    values = np.random.default_rng(seed).integers(3, size=(size, 9))
    bag = bags.grams(values.ravel(), np.arange(size).repeat(9), size, n)
    sets = [{tuple(row[i : i + n]) for i in range(10 - n)} for row in values]
    assert bags.shared(bag, bag, np.ones(len(bag.keys))).tolist() == [
        [len(x & y) for y in sets] for x in sets
    ]


def test_the_papers_metric_has_determinant_one_and_beats_any_other_that_has():
    rng = np.random.default_rng(0)
    a, b = (rng.normal(size=(2, 200, 5)) * [1, 2, 3, 4, 9]).astype(np.float32)
    root = learn_transform(a, b, 5)
    assert np.linalg.det(root @ root.T) == pytest.approx(1, abs=1e-3)
    for _ in range(20):
        other = root + rng.normal(size=(5, 5)) * 0.05
        other /= abs(np.linalg.det(other)) ** (1 / 5)
        assert (((a - b) @ root) ** 2).sum() < (((a - b) @ other) ** 2).sum()
    assert abs(principal_axes(a, 1)[4, 0]) > 0.99


def test_a_shared_ending_is_found_and_unrelated_sections_score_as_chance(pairs):
    assert match(pairs, Metric.learn).top1 > 0.9
    unrelated = match([split(tune(seed, related=False)) for seed in range(90)], Metric.learn)
    assert (unrelated.candidates, len(unrelated.ranks)) == (60, 90)
    assert unrelated.top1 < 0.1


def test_no_tested_tune_is_learned_from_and_ties_count_against(pairs):
    class Blind:
        def __init__(self, seen):
            self.seen = {pair.a for pair in seen}

        def distances(self, a, b):
            assert self.seen.isdisjoint(a)
            return np.zeros((len(a), len(b)))

    assert match(pairs, Blind).top_tenth == 0


def test_the_svm_tells_a_from_b(pairs):
    assert classify(pairs, "whole") > 0.8


def test_a_metric_survives_storage_and_refuses_damage(pairs, metric):
    file = io.BytesIO()
    np.savez(file, **metric.arrays())
    file.seek(0)
    arrays = dict(np.load(file, allow_pickle=False))
    a, b = sides(pairs[60:])
    distances = metric.distances(a, b)
    assert np.array_equal(Metric.from_arrays(arrays).distances(a, b), distances)
    assert metric.distances(a[:1], b[3:4])[0, 0] == pytest.approx(distances[0, 3], abs=1e-3)
    for damage in {"version": np.array(2)}, {"weights": np.zeros(3)}, {"offset": np.array(np.nan)}:
        with pytest.raises(Refusal, match="Learn it again"):
            Metric.from_arrays(arrays | damage)


def test_composing_comes_nearer_on_the_rhythm_and_in_the_key_of_a(pairs, metric):
    a = pairs[-1].a
    for measure in metric, PaperMetric.learn(pairs[:60]):
        start, end = (compose_b(a, measure, np.random.default_rng(1), rounds=n) for n in (0, 25))
        before, after = measure.distances([a], [start, end])[0]
        assert after < before
        assert np.array_equal(end.onsets, a.onsets)
        assert set(end.pitches) <= set(SCALE)


def test_real_tunes_meet_the_targets():
    folders = [needs.shared(f"music/{name}") for name in ("oneills1850", "ryans_mammoth")]
    pairs = without_variants([pair for pair in map(split, read_tunes(folders).tunes) if pair])
    paper, default = (match(pairs, METHODS[name]) for name in ("rhythm", "default"))
    assert paper.candidates == 1000
    assert paper.top1 >= 0.37
    assert paper.top_tenth >= 0.93
    assert default.top1 >= 0.7


def test_the_command_reports_its_real_candidates_and_composes(tmp_path):
    folder = tmp_path / "tunes"
    folder.mkdir()
    for seed in range(12):
        (folder / f"reel {seed}.mid").write_bytes(midi_bytes(tune(seed), [], 120))
    result = json.loads(
        needs.command("sections", folder, "--json", "--plot", tmp_path / "p.svg").stdout
    )
    assert result["candidates"] == 8
    assert result["top1"] > 0.8
    assert "<svg" in (tmp_path / "p.svg").read_text()
    needs.command(
        "sections", folder, "--compose", "REEL 3", "--midi", tmp_path / "b.mid", check=True
    )
    (written,), _ = read_tunes(tmp_path / "b.mid")
    assert (
        written.pitches[:64].tolist()
        == tune(3).pitches[:64].tolist()
        != written.pitches[64:].tolist()
    )
    refused = needs.command("sections", folder / "reel 1.mid")
    assert (refused.returncode, refused.stdout) == (1, "")
    assert "Add more tunes" in refused.stderr
