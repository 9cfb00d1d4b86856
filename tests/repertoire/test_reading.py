import os
import re
import zipfile

import mido
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from repertoire.errors import Refusal
from repertoire.reading import abc, apart, read_tunes
from repertoire.reading.melody import Part, top_line
from repertoire.reading.metre import find_pickup
from tests import needs
from tests.repertoire.made_up import examples

HEAD = "X:1\nT:Test\nM:4/4\nL:1/4\nK:C\n"
C, D, E, F, G, A, B = 60, 62, 64, 65, 67, 69, 71


@pytest.fixture
def read(tmp_path):
    def read(name, content, **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_tunes(tmp_path / name, **options)

    return read


def notes(tune):
    return list(zip(tune.onsets, tune.durations, tune.pitches, strict=True))


@pytest.mark.parametrize(
    ("body", "pitches"),
    [
        ("|:C4|1 D4:|2 E4|]", [C, D, C, E]),
        ("C4::D4:|", [C, C, D, D]),
        ("C4[|]:|\n|:D4:|", [C, C, D, D]),
        ("^F F =F F|F4|", [66, 66, F, F, F]),
        ("C4-|C2 D2|", [C, D]),
        ('~C {ga}TD !trill!.E "Am"HF|', [C, D, E, F]),
        ("[CEG]2 [DF]2|", [G, F]),
        ("(3::2 C2D E2|", [C, D, E]),
        ("C4|\nw: Fa la\n\nD4|\n\nA good dance, as Ed said.", [C, D]),
        ("[K:D] F4|", [66]),
    ],
)
def test_abc_gives_the_written_notes(read, body, pitches):
    assert read("a.abc", HEAD + body).tunes[0].pitches.tolist() == pitches


def test_abc_keeps_key_pickup_bar_lines_and_straight_hornpipes(read):
    (tune,), _ = read("a.abc", "X:1\nR:hornpipe\nM:C|\nL:1/8\nK:A Dorian\nAB|c4 z4|[Ac]8|")
    assert (tune.key, tune.bar, tune.pickup) == ("A dorian", 4, 1)
    assert notes(tune) == [(0, 0.5, A), (0.5, 0.5, B), (1, 2, 72), (5, 4, 72)]
    assert tune.barlines.tolist() == [1, 5, 9]


BOOK = "L:1/2\n\nX:1\nT:One\nK:G\nGF|\n\nX:1\nT:Two\nL:1/4\nK:F\nB|\n"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.abc", BOOK),
        ("A.ABC", "\ufeff" + BOOK.replace("\n", "\r\n")),
        ("a.txt", "My tunes\r" + BOOK.replace("\n", "\r")),
        ("a.abc", BOOK.replace("\n", "\n\n  ")),
        ("a.abc", BOOK.replace("X:1\n", "")),
    ],
)
def test_a_tunebook_reads_the_same_however_it_was_saved(read, name, text):
    tunes, skipped = read(name, text)
    assert [(t.title, notes(t)) for t in tunes] == [
        ("One", [(0, 2, G), (2, 2, 66)]),
        ("Two", [(0, 1, 70)]),
    ]
    assert not skipped
    assert len({tune.source for tune in tunes}) == 2


@pytest.mark.parametrize(
    ("written", "phrase", "key"),
    [
        ("G", "GABc|dBAF|G4|", "G major"),
        ("G", "EFGA|BGFD|E4|", "E minor"),
        ("Gmaj", "EFGA|BGFD|E4|", "G major"),
        ("G", "GA_Bc|d_BAF|G4|", "G minor"),
        ("E", "CDEF|GEDB,|C4|", "C# minor"),
    ],
)
def test_a_key_without_a_mode_is_checked_against_the_notes(read, written, phrase, key):
    assert read("a.abc", f"X:1\nL:1/4\nK:{written}\n{phrase * 2}").tunes[0].key == key


def test_a_bar_line_left_out_at_the_end_of_a_line_is_put_back(read):
    (tune,), _ = read("a.abc", HEAD + "C4|D4\nE4|F4|G4|")
    assert tune.barlines.tolist() == [4, 8, 12, 16, 20]


def test_most_pickups_are_found_from_the_notes():
    tunes = read_tunes(needs.shared("music/oneills1850/0001-0050.abc")).tunes
    found = [find_pickup(t.onsets, t.end, t.pitches, t.bar) == t.pickup for t in tunes]
    assert np.mean(found) > 0.7


def test_tunes_that_start_on_the_beat_are_given_no_pickup():
    assert np.mean([find_pickup(t.onsets, t.end, t.pitches, t.bar) > 0 for t in examples()]) < 0.2


def test_one_tune_does_not_change_the_next(read):
    first = HEAD + "%%MIDI transpose 7\n%%propagate-accidentals not\nC4|\n\n"
    tunes, _ = read("a.abc", first + HEAD + "^C C|")
    assert [tune.pitches.tolist() for tune in tunes] == [[C], [61, 61]]


def test_a_tune_that_crashes_the_converter_costs_only_itself(read, tmp_path, monkeypatch):
    fragile = tmp_path / "fragile"
    fragile.write_text(f'#!/bin/sh\ngrep -q DDDD t.abc && kill -9 $$\nexec "{abc.ABC2MIDI}" "$@"\n')
    fragile.chmod(0o755)
    monkeypatch.setattr(abc, "ABC2MIDI", fragile)
    tunes, skipped = read("a.abc", "".join(f"{HEAD}{note * 4}|\n\n" for note in "CDE"))
    assert [tune.pitches[0] for tune in tunes] == [C, E]
    assert ["abc2midi" in entry.reason for entry in skipped] == [True]


@pytest.mark.parametrize(
    "text",
    [
        "-0.5, 60.0, 60, 0.5, 0\n0, 62, 61, 1.5, 1\n2, 64, 62, 1, 0\n",
        "(-1/2 60 60 1/2 0)\n(0 62 61 3/2 1)\n(2 64 62 1 0)\n",
        "\ufeffMy tune, 2024\r\n\r\nPitch;Duration;Onset\r\n"
        "60;0,5;-0,5\r\n62;1,5;0\r\n64;1;2\r\n;;\r\n",
        "# onset\tpitch\tduration\n2\t64\t1\n-0.5\t60\t0.5\n# bar 1\n0\t62\t1.5",
        "start,end,note,velocity\n-0.5,0,C4,80\n0,1.5,D4,80\n1.5,2,rest,0\n2,3,E4,80",
        "beat,note name,offset,onset,midi\n4,x,0,-.5,60\n1,x,1.5,0,62\n3,x,3,2,64",
        ',onset,pitch,duration\n0,"-0.5",60,.5\n1,0,62,1.5\n2,2,64,1\n',
    ],
)
def test_a_note_list_reads_the_same_however_it_was_saved(read, text):
    assert notes(read("A.CSV", text).tunes[0]) == [(-0.5, 0.5, C), (0, 1.5, D), (2, 1, E)]


@pytest.mark.parametrize("row", ["1,200,1", "nan,60,1", "1,60,-1", "#REF!,60,1", "1,60"])
def test_a_bad_row_is_named(read, row):
    tunes, (skipped,) = read("a.csv", f"0,60,1\n{row}\n")
    assert not tunes
    assert skipped.reason.startswith("line 2: ")


def test_notes_without_onsets_follow_one_another(read):
    (tune,), _ = read("a.csv", "note,length\nC4,1\nrest,1\nF#4,2")
    assert notes(tune) == [(0, 1, C), (2, 2, 66)]


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("0,1,60\n1,2,62", "name the columns"),
        ("0,60,1,80\n1,62,1,80", "name the columns"),
        ("onset,pitch,duration\n0,60,480\n480,62,480", "in quarter notes"),
        ("A7 D7\nE7 A7", "the onset is 'A7'"),
        ("bar,beat,pitch\n1,1,60\n2,1,62", "add an onset column"),
    ],
)
def test_other_columns_or_units_are_not_guessed(read, text, advice):
    tunes, (skipped,) = read("a.csv", text)
    assert not tunes
    assert advice in skipped.reason


def midi_file(path, *tracks):
    file = mido.MidiFile(ticks_per_beat=480)
    for channel, pitches in tracks:
        track = file.add_track()
        for pitch in pitches:
            track.append(mido.Message("note_on", channel=channel, note=pitch, time=3))
            track.append(mido.Message("note_off", channel=channel, note=pitch, time=477))
    file.save(path)
    return path


def test_midi_gives_the_melody_and_its_key_without_drums_bass_or_drone(tmp_path):
    melody = [64, 66, 67, 69, 71, 72, 71, 67, 66, 63, 64, 64]
    bass = [40, 47] * 5 + [40, 40]
    path = midi_file(tmp_path / "a.MID", (9, range(70, 82)), (1, bass), (2, [83] * 12), (0, melody))
    (tune,), _ = read_tunes(path)
    assert notes(tune) == [(beat, 1, pitch) for beat, pitch in enumerate(melody)]
    assert tune.key == "E minor"
    assert [part.pitches[0] for part in read_tunes(path, parts=True).tunes] == [83, 64, 40]


def xml_note(step, length, extra=""):
    pitch = f"<pitch><step>{step}</step><octave>4</octave></pitch>"
    return f"<note>{extra}{pitch}<duration>{length}</duration></note>"


XML = f"""<?xml version="1.0"?><score-partwise><work><work-title>Air</work-title></work>
<part-list><score-part id="P"><part-name>Flute</part-name></score-part></part-list><part id="P">
<measure number="0"><attributes><divisions>1</divisions><key><fifths>0</fifths><mode>dorian</mode>
</key><time><beats>3</beats><beat-type>4</beat-type></time></attributes>{xml_note("A", 1)}</measure>
<measure number="1"><barline location="left"><repeat direction="forward"/></barline>
{xml_note("D", 3)}{xml_note("F", 3, "<chord/>")}
<barline location="right"><repeat direction="backward"/></barline></measure>
<measure number="2">{xml_note("D", 3)}</measure></part></score-partwise>"""
KERN = """!!!OTL: Air
**kern\t**kern
*>[I,A,A,B]\t*>[I,A,A,B]
*d:dor\t*d:dor
*M3/4\t*M3/4
*>I\t*>I
4r\t4a
=1\t=1
*>A\t*>A
2.D\t2.f
=2\t=2
*>B\t*>B
2.D\t2.d
==\t==
*-\t*-
"""


def test_scores_are_played_through_with_their_key_and_pickup(tmp_path):
    (tmp_path / "a.musicxml").write_text(XML)
    (tmp_path / "b.krn").write_text("\ufeff" + KERN, newline="\r\n")
    with zipfile.ZipFile(tmp_path / "c.mxl", "w") as archive:
        archive.writestr(
            "META-INF/container.xml",
            '<container><rootfiles><rootfile full-path="s.xml"/></rootfiles></container>',
        )
        archive.writestr("s.xml", XML)
    # A clarinet in B flat plays the same. The drums, and a part with an unfilled bar, do no harm.
    drums = "<note><unpitched/><duration>1</duration></note>"
    drums += drums.replace("<unp", "<chord/><unp")
    clarinet = XML.replace("<fifths>0", "<fifths>2").replace("<step>D", "<step>E")
    clarinet = clarinet.replace("<step>A", "<step>B").replace("<step>F", "<step>G")
    clarinet = clarinet.replace(
        "</time>", "</time><transpose><chromatic>-2</chromatic></transpose>"
    )
    low = XML[XML.index('<part id="P">') : XML.index("</score-partwise>")].replace('"P"', '"L"')
    low = re.sub("<barline.*?</barline>", "", low).replace("<octave>4", "<octave>2")
    others = low.replace("<duration>3", "<duration>2") + f'<part id="D"><measure>{drums}</measure>'
    listed = '<score-part id="L"/><score-part id="D"/></part-list>'
    band = clarinet.replace("</part>", f"</part>{others}</part>").replace("</part-list>", listed)
    (tmp_path / "band.xml").write_text(band)
    (tmp_path / "d.xml").write_text("<html>")
    parts, skipped = read_tunes(tmp_path, parts=True)
    assert [entry.source[-5:] for entry in skipped] == ["d.xml"]
    tunes = [part for part in parts if part.pitches.min() >= C]
    assert len(tunes) == 4
    assert [p.onsets.tolist() for p in parts if p.pitches.min() < 48] == [[0, 1, 4, 7]]
    for tune in tunes:
        assert notes(tune) == [(0, 1, A), (1, 3, F), (4, 3, F), (7, 3, D)]
        assert (tune.title, tune.key, tune.bar, tune.pickup) == ("Air", "D dorian", 3, 1)


def test_bad_files_are_named_and_the_rest_are_read_in_silence(tmp_path, capfd):
    good = midi_file(tmp_path / "z.mid", (0, [C, D]))
    bad = {
        "cut.mid": good.read_bytes()[:20],
        "empty.abc": b"",
        "text.mid": b"hello",
        "a.pdf": b"%",
        "keyless.abc": b"X:1\nCDE|",
        "wide.csv": "0,60".encode("utf-16"),
    }
    for name, data in bad.items():
        (tmp_path / name).write_bytes(data)
    os.mkfifo(tmp_path / "pipe.mid")
    (tmp_path / "gone.mid").symlink_to("nowhere")
    (tmp_path / "loop").symlink_to(tmp_path)
    told = []
    tunes, skipped = read_tunes([tmp_path, good], lambda *state: told.append(state))
    assert [tune.title for tune in tunes] == ["z"]
    assert {entry.source for entry in skipped} == {
        str(tmp_path / name) for name in [*bad, "pipe.mid", "gone.mid"]
    }
    assert told[-1] == (9, 9)
    assert capfd.readouterr() == ("", "")
    with pytest.raises(Refusal, match="no such file"):
        read_tunes(tmp_path / "missing")


@pytest.mark.parametrize(
    ("fault", "reason"), [("os._exit(1)", "crashed"), ("time.sleep(99)", "took more")]
)
def test_a_parser_that_dies_or_hangs_is_replaced(tmp_path, monkeypatch, fault, reason):
    (tmp_path / "faulty.py").write_text(f"import os, time\ndef read(path): {fault}")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    path = midi_file(tmp_path / "a.mid", (0, [C]))
    parser = apart.Parser()
    with monkeypatch.context() as patch:
        patch.setattr(apart, "PATIENCE_S", 0.5 if "sleep" in fault else 60)
        with pytest.raises(Refusal, match=reason):
            parser.read("faulty", path)
    assert parser.read("repertoire.reading.midi", path).title == "a"
    parser.close()


@settings(max_examples=100, deadline=None, derandomize=True)
@given(st.lists(st.tuples(st.integers(0, 40), st.integers(1, 12), st.integers(40, 80)), min_size=1))
def test_a_top_line_has_one_note_at_a_time_and_keeps_the_highest(rows):
    onsets, durations, pitches = np.array(rows).T
    line = top_line(Part("", onsets / 4, durations / 4, pitches))
    assert (line.durations > 0).all()
    assert (line.onsets[:-1] + line.durations[:-1] <= line.onsets[1:]).all()
    assert line.pitches.max() == pitches.max()


def test_every_messy_file_is_read_or_named():
    folder = needs.shared("music/messy")
    tunes, skipped = read_tunes(folder)
    named = {item.source.split(", tune")[0] for item in [*tunes, *skipped]}
    assert named == {str(path) for path in folder.rglob("*") if path.is_file()}
    assert all("no notes" in why or "drums" in why or "not named" in why for _, why in skipped)


def test_both_voices_of_an_invention_are_read():
    upper, lower = read_tunes(needs.shared("music/bach_inventions/kern/inven06.krn"), parts=True)[0]
    assert (len(upper), len(lower), upper.key, upper.bar) == (304, 243, "E major", 1.5)
