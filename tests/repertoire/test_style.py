import json
import os
import subprocess
import sys
import zlib
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from repertoire.chords import TONICS
from repertoire.composing.chords import harmonise
from repertoire.composing.methods import compose
from repertoire.errors import Refusal
from repertoire.listener.corpus import Corpus
from repertoire.sections import split
from repertoire.style import STEPS, Style, archive, shipped
from repertoire.style.learning import learn
from repertoire.style.style import COLUMNS, SHIPPED
from tests.repertoire.made_up import examples, odd_tunes, tune

FOLK = SHIPPED / "folk.style"


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("styles") / "some.style"


def use(style):
    """Asks all that the room does."""
    rhythm, pair = style.rhythm, split(examples()[0])
    assert np.isfinite(style.distances(pair.a, [pair.b, pair.a])).all()
    assert 3 <= len(rhythm.lengths) <= 6
    assert rhythm.chain.sum(axis=1) == pytest.approx(1)
    assert len(rhythm.accents) == 4 * rhythm.bar
    assert min(rhythm.chain.min(), rhythm.accents.min(), rhythm.shares.min()) > 0
    for mode in TONICS:
        assert (style.melody[mode].rows > 0).all()
        assert np.allclose(style.melody[mode].rows.sum(axis=1), 1, atol=1e-4)
        assert all(2 <= len(motif) <= 16 and {*motif} <= {*STEPS} for motif in style.motifs[mode])
        for entries in style.harmony[mode]:
            assert sum(chords.weight for chords in entries) == pytest.approx(1)
        assert {c.degrees[-1] for c in style.harmony[mode].cadences} == {TONICS[mode]}


def test_the_shipped_style_is_up_to_date_with_its_tunes():
    assert shipped() == ["folk"]
    folk, (fresh, _, families, pairs, _) = Style.load("folk"), learn("folk", examples())
    use(folk)
    assert families == pairs == len(examples()) >= 12
    assert (folk.name, folk.mode, folk.rhythm.bar) == ("folk", "major", 4)
    assert "Billboard" in folk.credit
    assert folk.corpus.pitches.tolist() == fresh.corpus.pitches.tolist()
    assert folk.powers == pytest.approx(fresh.powers, abs=0.02)
    a, b = zip(*(split(each)[1:] for each in examples()), strict=True)
    assert folk.metric.distances(a, b) == pytest.approx(fresh.metric.distances(a, b), abs=1)
    assert all({*map(len, folk.motifs[mode])} == {*range(2, 17)} for mode in TONICS)


def test_loading_and_asking_need_numpy_alone():
    script = (
        "import sys, numpy as np; from repertoire.style import Style\n"
        "from repertoire.sections import Section\n"
        "a = Section(np.arange(8.0), np.ones(8), np.arange(60, 68))\n"
        "Style.load('folk').distances(a, [a]); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "repertoire.style" in loaded
    assert not {"scipy", "sklearn", "symusic", "partitura", "matplotlib"} & set(loaded)


def test_a_figure_that_tunes_share_in_any_key_is_the_best_motif():
    rng = np.random.default_rng(0)
    tunes = [
        tune(60 + key + np.append([0, 7, 5, 9], rng.choice([2, 4, 11, 12], 12)), tonic=key)
        for key in range(8)
    ]
    motifs = learn("", tunes).style.motifs
    assert next(motif for motif in motifs["major"] if len(motif) == 4) == (0, 7, 5, 9)
    assert next(motif for motif in motifs["minor"] if len(motif) == 4) == (0, 7, 5, 8)


def test_rhythm_and_mode_follow_the_tunes():
    style = learn("", [tune([57, 60, 64, 62] * 8, [1, 0.5], tonic=9, mode="minor", bar=3)]).style
    assert (style.mode, style.rhythm.bar) == ("minor", 3)
    assert sorted(style.rhythm.lengths[:2]) == [0.5, 1]
    assert min(style.rhythm.chain[0, 1], style.rhythm.chain[1, 0]) > 0.9
    assert np.flatnonzero(style.rhythm.accents > 0.1).tolist() == [0, 4, 6, 10]


def test_one_tune_and_its_copies_make_a_style_but_no_score():
    first = examples()[0]
    lesson = learn("one", [first, replace(first, pitches=first.pitches + 5, tonic=0)])
    assert len(lesson.style.corpus) == 1
    assert lesson.validation is None
    assert lesson.borrowed == ["major chords", "minor chords", "metric"]
    assert "Billboard" in lesson.style.credit


def test_too_much_and_too_little_are_refused():
    with pytest.raises(Refusal, match="up to 20,000"):
        learn("", [examples()[0]] * 20_001)
    with pytest.raises(Refusal, match="No tune of 8 notes"):
        learn("", [tune([60, 62])])


@settings(max_examples=15)
@given(first=odd_tunes(8), others=st.lists(odd_tunes(), max_size=2))
def test_whatever_is_learned_can_be_loaded_and_played(path, first, others):
    style = learn("odd", [first, *others]).style
    path.write_bytes(bytes(style))
    loaded = Style.load(path)
    use(loaded)
    assert loaded.motifs == style.motifs
    pieces = Corpus.of([first])
    assert loaded.listener.bits(pieces) == pytest.approx(style.listener.bits(pieces))
    assert all(harmonise(loaded, compose(loaded, way, 0, bars=2)) for way in ("pattern", "walk"))


def stream(content):
    return b"melody-triangle style 1\n" + zlib.compress(content)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "not a style"),
        (b"\x80\x04cos\nsystem\n", "not a style"),
        (b"melody-triangle style 2\n", "version 2"),
        (b"melody-triangle style 1\nrubbish", "damaged"),
        (FOLK.read_bytes()[:-9], "cut short"),
        (stream(bytes(30 << 20)), "more than 24 MB"),
        (stream(b"[" * 100_000 + b"\n"), "damaged"),
        (stream(b"[]\n"), "damaged"),
    ],
    ids=range(8),
)
def test_a_bad_file_is_refused_with_its_cause(path, content, cause):
    path.write_bytes(content)
    with pytest.raises(Refusal, match=cause):
        Style.load(path)


def test_what_is_not_a_file_is_refused(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    for source in tmp_path, tmp_path / "pipe", "polka", "", "a\0b":
        with pytest.raises(Refusal, match="or use: folk"):
            Style.load(source)


ODD = [
    None,
    True,
    -1,
    0,
    10**400,
    1e300,
    float("nan"),
    "",
    "I I I",
    "\x1b[2J",
    [],
    [[]],
    {},
    [3, 3],
]


@settings(max_examples=120)
@given(data=st.data())
def test_any_change_to_the_header_is_refused_or_harmless(path, data):
    line, rest = zlib.decompress(FOLK.read_bytes().split(b"\n", 1)[1]).split(b"\n", 1)
    header = value = json.loads(line)
    for _ in range(data.draw(st.integers(1, 5))):
        if value and isinstance(value, dict | list):
            keys = list(value) if isinstance(value, dict) else range(len(value))
            holder, key = value, data.draw(st.sampled_from(keys))
            value = holder[key]
    holder[key] = data.draw(st.sampled_from(ODD))
    path.write_bytes(stream(json.dumps(header).encode() + b"\n" + rest))
    with suppress(Refusal):
        style = Style.load(path)
        use(style)
        assert (style.name + style.credit).isprintable()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", COLUMNS)
def test_extreme_arrays_are_refused_or_harmless(path, name):
    header, arrays = archive.unpack(FOLK, COLUMNS)
    dtype, low, high = COLUMNS[name]

    def load(value):
        changed = arrays | {name: np.full(arrays[name].shape, value)}
        path.write_bytes(archive.pack(header, changed, COLUMNS))
        return Style.load(path)

    with pytest.raises(Refusal, match=f"{name} is out of range"):
        load(np.nan if "f" in dtype else high + 1)
    for value in low, high:
        with suppress(Refusal):
            style = load(value)
            use(style)
            assert np.isfinite(style.listener.bits(Corpus.of(examples()[:1]))).all()
            assert all(len(compose(style, way, 0, bars=2)) for way in ("pattern", "walk"))
