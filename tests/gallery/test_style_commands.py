import json
import shutil

import mido
import pytest

from repertoire.reading import read_tunes
from repertoire.style import Style
from tests.needs import command
from tests.repertoire.made_up import EXAMPLES, examples

WITH_CHORDS = """X:1
T:[bold]Café[/]
M:3/4
L:1/4
K:Am
"Am"A c e|"Dm"d f a|"E"^g e B|"Am"A3|"F"A c f|"E"e ^G B|"Am"c B A|A3|]
"""


def result(*arguments):
    done = command(*arguments, "--json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def test_a_curator_learns_from_a_mixed_folder_composes_and_classifies(tmp_path):
    shutil.copy(EXAMPLES, tmp_path / "book.abc")
    (tmp_path / "waltz.abc").write_text(WITH_CHORDS, encoding="utf-8")
    (tmp_path / "song.txt").write_text("Key: C\n| C | Eb | F | C | Ab | Bb | C |\n")
    (tmp_path / "broken.mid").write_text("no music")
    style = tmp_path / "mine.style"
    shutil.copy(EXAMPLES.with_suffix(".style"), style)
    learned = result("learn", tmp_path, "--out", style, "--credit", "Ours")
    assert (learned["tunes"], learned["charts"], learned["borrowed"]) == (17, 2, [])
    assert [entry["source"] for entry in learned["skipped"]] == [str(tmp_path / "broken.mid")]
    assert 0.5 < learned["bits_per_note"] < 3
    mine = Style.load(style)
    assert (mine.name, mine.credit) == ("mine", "Ours")
    assert "bVI bVII I" in [" ".join(map(str, c.degrees)) for c in mine.harmony["major"].cadences]

    piece = result("compose", "--style", style, "--midi", tmp_path / "new.mid", "--key", "Eb")
    (heard,) = read_tunes(tmp_path / "new.mid").tunes
    assert (len(heard), heard.pitches[-1] % 12) == (piece["notes"], 3)
    assert 2 <= piece["longest_copy"] < piece["notes"] / 2

    table = command("classify", tmp_path / "waltz.abc", "--style", "folk", "--style", style).stdout
    assert any(row.startswith("[bold]Café[/]") and str(style) in row for row in table.splitlines())


def test_one_tune_is_enough_and_the_table_says_what_is_borrowed(tmp_path):
    (tmp_path / "waltz.abc").write_text(WITH_CHORDS, encoding="utf-8")
    table = command("learn", tmp_path, "--out", tmp_path / "w.style").stdout
    for words in "mostly minor", "not measured", "shipped measure", "Billboard's", "from your":
        assert words in table


def test_viterbi_keeps_the_melody_and_adds_chords(tmp_path):
    midi = tmp_path / "out.mid"
    done = command(
        "compose", "--style=folk", "--method=viterbi", "--tune", EXAMPLES, "--midi", midi
    )
    assert "first of 16 tunes" in done.stderr
    assert f"{len(examples()[0])} of {len(examples()[0])} notes" in done.stdout
    _, melody, chords = mido.MidiFile(midi).tracks
    assert [m.note for m in melody if m.type == "note_on"] == examples()[0].pitches.tolist()
    assert {m.note % 12 for m in chords[:5] if m.type == "note_on"} == {7, 11, 2}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("learn book.abc --out book.abc", "is not a style"),
        ("learn book.abc --out nowhere/a.style", "Cannot write nowhere/a.style"),
        ("learn empty --out a.style", "No tune"),
        ("compose --style book.abc --midi a.mid", "is not a style"),
        ("compose --style folk --tune book.abc --midi book.abc", "also an input"),
        ("compose --style folk --tune empty --midi a.mid", "empty is a folder"),
        ("compose --style folk --midi .", "it is a folder"),
        ("classify empty --style folk", "No tune"),
    ],
)
def test_a_mistake_gets_one_line_and_harms_nothing(tmp_path, line, cause):
    shutil.copy(EXAMPLES, tmp_path / "book.abc")
    (tmp_path / "empty").mkdir()
    done = command(*line.split(), cwd=tmp_path)
    assert done.returncode == 1
    assert cause in done.stderr
    assert done.stderr.count("\n") == 1
    assert sorted(path.name for path in tmp_path.iterdir()) == ["book.abc", "empty"]
    assert (tmp_path / "book.abc").read_bytes() == EXAMPLES.read_bytes()
