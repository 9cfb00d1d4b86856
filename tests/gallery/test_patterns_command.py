import json

import mir_eval
import pytest

from tests.needs import command

A = "GABc d2B2|c2A2 B2G2|FGAF D2EF|G2B2 G4"
B = "g2fe d2B2|e2dc B2g2|a2fd e2^c2|d3e d4"
OTHER = "C3E G,2C2|E3G c2E2|F3A C2F2|E3C D4"


def abc(number, title, music):
    return f"X:{number}\nT:{title}\nM:4/4\nL:1/8\nK:G\n{music}\n\n"


@pytest.fixture
def book(tmp_path):
    path = tmp_path / "book.abc"
    path.write_text(abc(7, "[red]Reel $x_$", f"|:{A}:|\n|:{B}:|") + abc(9, "Air", f"{OTHER}|]"))
    return path


def test_json_mirex_and_plot_tell_of_the_same_sections(book, tmp_path):
    text, picture = tmp_path / "out.txt", tmp_path / "out.png"
    done = command("patterns", book, "--json", "--mirex", text, "--plot", picture)
    assert "first of 2 tunes" in done.stderr
    patterns = [pattern["occurrences"] for pattern in json.loads(done.stdout)["patterns"]]
    spans = [[(each["start"], each["end"]) for each in pattern] for pattern in patterns]
    assert sorted(spans) == [[(0, 16), (16, 32)], [(32, 48), (48, 64)]]
    assert [[(len(o), o[0][0]) for o in p] for p in mir_eval.io.load_patterns(text)] == [
        [(each["notes"], each["start"]) for each in pattern] for pattern in patterns
    ]
    assert picture.read_bytes().startswith(b"\x89PNG")


def test_the_table_keeps_a_title_as_text(book):
    shown = command("patterns", book, "--tune", "reel").stdout
    assert "[red]Reel $x_$" in shown
    assert "G4 A4 B4 C5 D5 B4" in shown


def test_a_tune_without_repeats_says_so(book, tmp_path):
    done = command("patterns", book, "--tune", 9, "--plot", tmp_path / "out.svg")
    assert (done.returncode, done.stdout) == (0, "Air: no repeat stands out in its 15 notes.\n")


def test_an_option_of_the_paper_selects_its_method(book):
    done = command("patterns", book, "--json", "--distance", "dtw", "--no-concatenate", "--top", 3)
    patterns = json.loads(done.stdout)["patterns"]
    assert len(patterns) <= 3
    assert max(len(pattern["occurrences"]) for pattern in patterns) > 20


def test_tunes_that_share_a_number_stay_apart(tmp_path):
    path = tmp_path / "book.abc"
    path.write_text(abc(1, "One", f"|:{A}:|") + abc(1, "Two", f"|:{B}:|"))
    assert json.loads(command("patterns", path, "--tune", "two", "--json").stdout)["title"] == "Two"


def test_an_excerpt_kept_among_the_works_finds_its_parent(book, tmp_path):
    (tmp_path / "bit.abc").write_text(abc(1, "Bit", OTHER[:20]))
    done = command("patterns", tmp_path / "bit.abc", "--parents", tmp_path, "--json")
    result = json.loads(done.stdout)
    assert (result["works"], result["parents"][0]["title"]) == (2, "Air")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--tune", "3"], "no tune '3'"),
        (["--tune", "7", "--part", "2"], "from 1 to 1"),
        (["--scale", "0"], "between 0.25 and 64"),
        (["--mirex", "book.abc"], "also an input"),
    ],
)
def test_a_mistake_gets_one_line_and_loses_nothing(book, options, words):
    before = book.read_text()
    done = command("patterns", book, *options, cwd=book.parent)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert words in done.stderr
    assert book.read_text() == before
