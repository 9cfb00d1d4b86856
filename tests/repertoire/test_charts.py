import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from repertoire.chords import Degree
from repertoire.chords.chord import QUALITIES, degree_of
from repertoire.errors import Refusal
from repertoire.reading import read_charts
from repertoire.reading.chart_text import parse_charts
from repertoire.reading.symbols import parse_chord


@pytest.fixture
def read(tmp_path):
    def read(text, name="song.txt"):
        (tmp_path / name).write_bytes(text.encode())
        return read_charts(tmp_path / name)

    return read


def spelled(chart):
    return " / ".join(" ".join(map(str, passage)) for passage in chart.degrees("sevenths"))


@pytest.mark.parametrize(
    ("symbols", "degree", "triad"),
    [
        ("C C:maj Cmaj CM", "I", "I"),
        ("Am A- Amin A:min A:(1,b3,5)", "VIm", "VIm"),
        ("G/B G:maj/3 G/b", "V/VII", "V"),
        ("Fmaj7 FM7 FΔ F:maj7", "IVM7", "IV"),
        ("Bm7b5 Bø Bø7 B:hdim7 Bm7(b5) B-7-5", "VIIm7b5", "VIIdim"),
        ("C#dim7 C♯°7 Db:dim7", "bIIdim7", "bIIdim"),
        ("G7sus4 G7sus G:sus4(b7)", "V7sus4", "Vsus4"),
        ("B♭add9 Bb:maj(9) Bb2", "bVIIadd9", "bVII"),
        ("E7#9 E:7(#9)", "III7#9", "III"),
        ("C+ Caug C:aug", "Iaug", "Iaug"),
        ("DmM7 Dm(maj7) D:minmaj7", "IImM7", "IIm"),
        ("E5 E:5 E:1", "III5", "III5"),
    ],
)
def test_every_spelling_of_a_chord_gives_its_degree(symbols, degree, triad):
    for chord in map(parse_chord, symbols.split()):
        assert (str(degree_of(chord, 0, "full")), str(degree_of(chord, 0))) == (degree, triad)


@pytest.mark.parametrize(
    "word", ["Bad", "Chorus", "Dog", "Gone", "A:", "H7", "D.C.", "Fine", "Amen"]
)
def test_words_are_not_chords(word):
    assert parse_chord(word) is None


def test_a_degree_is_named_both_ways_and_knows_its_notes():
    degrees = [
        Degree(root, quality, bass)
        for root in range(12)
        for quality in QUALITIES
        for bass in (0, 4)
    ]
    assert [Degree.named(str(degree)) for degree in degrees] == degrees
    assert [str(Degree.typed(name)) for name in ("vi", "ii7", "bVII")] == ["VIm", "IIm7", "bVII"]
    assert Degree.named("V7").pitch_classes == (7, 11, 2, 5)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "| C Am | F G7 | C |"),
        (
            "A.TXT",
            "\ufeffA Day in the Park\r\n\r\nA: | C . Am / | % |\r\nChorus | F G7 | C | (slow)\r\n",
        ),
        ("a.csv", "bar 1;bar 2\nC;Am\nF;G7;C\n"),
        ("a.txt", "Key of D\nIntro D Bm\nA bad day\nE|---0---|\nG    A7   D\nGo on\n"),
        ("a.cho", "{key: C}\n[Verse]\n[C]Row your [Am]boat [F]down [G7]the [C]stream"),
        ("a.lab", "0 1.5 N\n1.5 2 Eb:maj\n2 3 C:min\n3 4 Ab\n4 5 Bb:7(9,13)/3\n5 6 Eb\n"),
        ("A.LAB", "start;end;chord\n0;1,5;C\n1,5;2;A:min\n2;3;F\n3;4;G:7\n4;5;C\n"),
        (
            "a.txt",
            "# tonic: G\n0.0\tsilence\n1E-2\tA, intro, | G:maj | (3/4) E:min . C:maj |, (voice\n"
            "5\tB\n9.1\t| D:7 | G:maj | ->\n",
        ),
        ("a.txt", "Tuning: E A D G B E\nRiff C-Am\nF/// G7* \N{EN DASH} C"),
        ("a.txt", "A\n| C (Am) |\nB\n1. F | G7 | C |"),
        ("a.txt", "Key: Eb\nCapo 3\nC Am F G7 C"),
        ("a.txt", "0:00 C\n0:04 Am\n0:08 F\n0:12.5 G7\n0:16 C"),
        ("a.csv", "start,end,chord,sure\n0,1.5,E,1\n1.5,2,C#m,1\n2,3,A,1\n3,4,B7,1\n4,5,E,1"),
        ("a.tsv", "My song\nwho\tChord\tbar\nme\tC\t1\nme\tAm\t2\nme\tF G7\t3\n\tC\t4"),
        ("a.csv", "Song,Artist,Key,Chords\nOne,Ann,C,C Am\n,,,F G7 C"),
        ("a.cho", "{t:Row}\n{c: A}\n[C] Row\nyour [Am] boat\n[F]down [G7]the [C]stream"),
        ("a.abc", 'X:1\nL:1/4\nK:F\n"F"F2 "Dm"z2|"^soft""Bb"B>"C7"c c2-|"F"c4|'),
    ],
)
def test_every_form_of_chart_gives_the_same_degrees(read, name, text):
    (chart,), skipped = read(text, name)
    assert (spelled(chart), chart.mode, skipped) == ("I VIm IV V7 I", "major", [])


@pytest.mark.parametrize(
    ("text", "degrees"),
    [
        ("Key: C\n| F |: C |\n| G :| F |", "IV I V I V IV"),
        ("Key: C\n|: C | Am |1. G :|\n2. F | C ||", "I VIm V I VIm IV I"),
        ("Key: G\nbar,chord\n1,C\n2,F", "IV bVII"),
        ("Key G\n|: C |1 D :|2 G |", "IV V IV I"),
        ("Key: C\n||: C | G :|| x3", "I V I V I V"),
        ("# tonic: C\n0.0\t| F:maj |\n1.0\tA, | C:maj | G:maj | x2, (bass)", "IV I V I V"),
        ("Key: C\n| C | G |\nKey: D\n| D | A |", "I V / I V"),
        ('X:1\nL:1/1\nK:C\n|:"C"C|1"G"G:|2"F"F|]', "I V I IV"),
        ("| Am | Dm | E7 | Am |", "Im IVm V7 Im"),
        ('X:1\nL:1/1\nK:G\n"Em"E|"D"D|"Em"E|', "Im bVII Im"),
        ('X:1\nL:1/1\nK:C\n"F"F|"Bb"_B|"C7"c|"F"F|', "I IV V7 I"),
    ],
)
def test_repeats_and_keys_are_followed(read, text, degrees):
    assert spelled(read(text).charts[0]) == degrees


def test_headings_above_a_title_belong_to_its_song(read):
    text = "Artist: Ann\nTitle: 1\n|C F|\nArtist: Bo\nKey: F\nTitle: 2\n|C F|\nTitle: 3\n|C F|"
    assert [(chart.artist, spelled(chart)) for chart in read(text).charts] == [
        ("Ann", "I IV"),
        ("Bo", "V I"),
        ("Ann", "I IV"),
    ]


def test_a_file_may_hold_several_songs(read):
    charts, _ = read(
        "Title: One\nArtist: Ann\n| C G |\nTitle: Two\nComposer: Bo\nKey: A minor\n| A5 |"
    )
    assert [(c.title, c.artist, c.mode) for c in charts] == [
        ("One", "Ann", "major"),
        ("Two", "Bo", "minor"),
    ]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("| C |\n| F Hm |", "line 2: 'Hm' is not a chord"),
        ("| C |\n| Hm |", "line 2: 'Hm' is not a chord"),
        ("bar,chord\n1,C\n2,not sure", "line 3: 'not' is not a chord"),
        ("C Hm G", "line 1: 'Hm' is not a chord"),
        ("0 1 C\n1 2 Q:maj", "line 2: 'Q:maj' is not a chord"),
        ("Key: Q\n| C |", "line 1: the key"),
        ("| C G | x999999999", "more than 100,000 chords"),
        pytest.param("Title: a\n|C G| x49000\n" * 30, "more than 2,000,000 chords", id="book"),
        ("Dear diary", "no chords"),
    ],
)
def test_a_chart_is_never_half_read(read, text, reason):
    charts, (skipped,) = read(text)
    assert not charts
    assert reason in skipped.reason


@settings(max_examples=200, deadline=None, derandomize=True)
@given(
    st.lists(st.sampled_from([*'|:CGm7#b/()[]x20.,;" \n', "Key:", "Title:", "1.0\t"])).map("".join)
)
def test_any_text_is_read_or_refused(text):
    try:
        drafts = parse_charts(text)
    except Refusal:
        return
    assert all(0 <= chord.root < 12 for d in drafts for _, chords in d.passages for chord in chords)
