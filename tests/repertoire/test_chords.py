import json
import random
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from prefixspan import PrefixSpan
from scipy import stats

from repertoire.chords import TONICS, Chart, Passage, Songbook, chance, prefixspan
from repertoire.chords.prefixspan import BREAK, Database
from repertoire.errors import Refusal
from repertoire.reading import read_charts
from repertoire.reading.symbols import parse_chord
from tests import needs

quick = settings(max_examples=60, deadline=None, derandomize=True)
databases = st.lists(st.lists(st.integers(0, 4), max_size=9), min_size=1, max_size=7)


def chart(text, artist="", title=None):
    passages = tuple(Passage(0, tuple(map(parse_chord, part.split()))) for part in text.split("/"))
    return Chart(title or text, artist, "", "major", passages)


@quick
@given(databases, st.integers(1, 3), st.booleans(), st.sampled_from([7, 500_000]))
def test_mining_with_gaps_equals_the_prefixspan_package(sequences, support, backwards, batch):
    peer = PrefixSpan(sequences)
    peer.maxlen = 4
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(prefixspan, "BATCH", batch)
        ours = Database(sequences, gaps=True, backwards=backwards).mine(support, 4)
    assert sorted((p.support, list(p.items)) for p in ours) == sorted(peer.frequent(support))


@quick
@given(st.lists(st.lists(st.integers(BREAK, 2), max_size=12), max_size=6), st.booleans())
def test_adjacent_mining_equals_counting(sequences, backwards):
    runs = [
        [
            tuple(s[i : i + n])
            for n in (1, 2, 3)
            for i in range(len(s) - n + 1)
            if BREAK not in s[i : i + n]
        ]
        for s in sequences
    ]
    songs = Counter(run for song in runs for run in set(song))
    times = Counter(run for song in runs for run in song)
    ours = Database(sequences, backwards=backwards).mine(2, 3)
    assert sorted(p[:3] for p in ours) == sorted(
        (r, n, times[r]) for r, n in songs.items() if n > 1
    )


@quick
@given(databases, st.booleans())
def test_a_pseudo_item_mines_its_own_sequences(sequences, gaps):
    pseudo = [place % 3 - 1 for place in range(len(sequences))]
    together = Database(sequences, gaps=gaps).mine(1, 3, pseudo=pseudo)
    apart = [
        p._replace(pseudo=n)
        for n in (0, 1)
        for p in Database(sequences[n + 1 :: 3], gaps=gaps).mine(1, 3)
    ]
    assert sorted(together) == sorted(apart)


def test_repeats_are_cut_to_one_round():
    book = Songbook([chart("G C F C F C F C F")])
    assert max(map(str, book.progressions(1, 9)), key=len) == "V I IV I"
    assert max(len(p.degrees) for p in book.progressions(1, 9, cut_repeats=False)) == 9


def test_cadences_have_confidence_by_song_and_share_by_occurrence():
    book = Songbook([chart("F G C G C"), chart("Dm G C F C"), chart("C G / C"), chart("F G C G C")])
    found = {str(c): c[1:] for c in book.cadences(TONICS["major"], 1)}
    assert found["V I"] == (2, 3, 2 / 3, 3 / 6)
    assert found["IV V I"] == (1, 1, 1 / 2, 1 / 3)
    assert all(name.endswith(" I") for name in found)
    assert book.cadences(TONICS["minor"], 1) == []


@pytest.mark.parametrize("table", [(3, 0, 3, 50), (2, 9, 8, 731), (5, 20, 6, 20)])
def test_the_statistics_equal_scipys(table):
    mine, theirs, my_total, their_total = table
    cells = [[mine, my_total - mine], [theirs, their_total - theirs]]
    assert chance.fisher(*table) == pytest.approx(stats.fisher_exact(cells, "greater").pvalue)
    assert chance.two_by_two(*table) == pytest.approx(
        stats.chi2_contingency(cells, False).statistic
    )
    assert chance.fit([8, 2, 0], [10, 20, 20]) == pytest.approx(
        tuple(stats.chisquare([8, 2, 0], [2, 4, 4]))
    )


def songs_with_a_plant(seed):
    rng = random.Random(seed)

    def filler():
        return " ".join(rng.choices(["C", "Dm", "Em", "F", "G", "Am"], k=12))

    plain = [chart(f"{filler()} {filler()}", f"artist {n % 15}") for n in range(60)]
    return plain + [chart(f"{filler()} Em Dm Am G Dm {filler()}", "Ann") for _ in range(5)]


@pytest.mark.parametrize("seed", range(3))
def test_a_planted_progression_of_ordinary_chords_comes_out_on_top(seed):
    artist, (best, *_) = next(iter(Songbook(songs_with_a_plant(seed)).signatures().items()))
    assert (artist, str(best.progression)) == ("Ann", "IIIm IIm VIm V IIm")


def test_an_artists_habit_is_tested_against_everyones():
    charts = [chart("G C G C", "Bo", str(n)) for n in range(9)]
    charts += [chart("Bb C Bb C", name, str(n)) for n, name in enumerate(["Ann", "ANN", "ann"])]
    habits = Songbook(charts).habits(TONICS["major"], before=True)
    assert [(artist, str(h.favourite), h.chi_squared) for artist, h in habits.items()] == [
        ("Ann", "bVII I", pytest.approx(18)),
        ("Bo", "V I", pytest.approx(6)),
    ]


def test_a_search_that_would_explode_is_refused():
    with pytest.raises(Refusal, match="Raise the support"):
        Database([list(range(60))] * 2, gaps=True).mine(1, 12)


def test_billboard_is_read_whole_and_v_leads_to_i_in_most_songs():
    charts, skipped = read_charts(needs.shared("music/billboard/salami_chords"))
    assert (len(charts), skipped) == (890, [])
    assert str(Songbook(charts).cadences(TONICS["major"], 40)[0]) == "V I"


def test_the_command_prints_tables_json_and_a_plot(tmp_path):
    for n in range(8):
        artist, bars = ("[red]Ann\x1b", "C | Ab | Bb | C") if n < 3 else ("Bo", "C | F | G | C")
        (tmp_path / f"{n}.txt").write_text(f"Artist: {artist}\nKey: C\n| {bars} |")
    (tmp_path / "bad.txt").write_text("| C | Q |")
    shown = needs.command("chords", tmp_path)
    assert "[red]Ann" in shown.stdout
    assert "\x1b" not in shown.stdout
    assert "bad.txt: line 1" in shown.stderr
    result = json.loads(
        needs.command("chords", tmp_path, "--json", "--plot", tmp_path / "p.png").stdout
    )
    assert result["songs"] == 8
    assert ["I", "bVI", "bVII", "I"] in [row["degrees"] for row in result["characteristic"]]
    assert (tmp_path / "p.png").read_bytes().startswith(b"\x89PNG")
    refused = needs.command("chords", tmp_path / "0.txt", "--to", "H")
    assert (refused.returncode, refused.stderr.count("\n")) == (1, 1)
