import shutil

import pytest

from generator.styled.shelf import Shelf
from repertoire.style.style import SHIPPED
from tests.generator.rig import NO_CARD, Rig, voice
from tests.needs import command
from wiring.messages import Melody
from wiring.problem import Problem
from wiring.settings import layers

FOLK = SHIPPED / "folk.style"
PENTATONIC = {0, 2, 4, 7, 9}


def test_styles_are_found_by_name_or_path_and_the_curators_come_first(tmp_path, monkeypatch):
    state, home = tmp_path / "state", tmp_path / "etc"
    for path in (state / "styles/a.style", home / "St. Anne.style", home / "more/b.style"):
        path.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(FOLK, path)
    (home / "folk").mkdir()  # of tunes
    shelf = Shelf(home / "settings.toml", state)
    assert list(shelf.listed()) == ["St. Anne", "a", "folk"]
    assert all(shelf.load(name) for name in ("a", "St. Anne", "St. Anne.style", "more/b.style"))
    assert shelf.find("folk") == FOLK
    shutil.copy(FOLK, home)
    assert shelf.find("folk") == home / "folk.style"
    monkeypatch.chdir(home / "more")
    assert list(Shelf(None, tmp_path / "none").listed()) == ["b", "folk"]


@pytest.mark.parametrize("name", ["flok", "~nobody-at-all/a.style", "a\0b", "x" * 5000, "."])
def test_a_missing_style_is_named_with_those_that_there_are(tmp_path, name):
    with pytest.raises(Problem, match=r"There is no style .* Choose from folk"):
        Shelf(tmp_path / "settings.toml", tmp_path).load(name)


def test_render_repeats_exactly_and_names_a_bad_style(tmp_path):
    def render(*more):
        line = "render", "simulator", "--duration", 4, "--midi", "a.mid", "--state-dir", "state"
        done = command(*line, *more, cwd=tmp_path)
        return (tmp_path / "a.mid").read_bytes() if done.returncode == 0 else done.stderr

    shutil.copy(FOLK, tmp_path / "mine.style")
    assert render("--style", "folk") == render("--style", "mine.style") != render()
    (tmp_path / "mine.style").write_bytes(FOLK.read_bytes()[:500])
    assert "mine.style is damaged" in render("--style", "mine")


def test_play_does_not_start_on_a_missing_style(tmp_path):
    layers.store(tmp_path / layers.CHANGES, {"music": {"style": "gone"}})
    done = command("play", "simulator", "--duration", 1, "--state-dir", tmp_path)
    assert done.returncode
    assert "There is no style 'gone'" in done.stderr
    assert layers.CHANGES in done.stderr


def test_a_running_generator_takes_up_a_style_once_its_file_is_there(tmp_path):
    def classes():
        return {note.pitch % 12 for note in rig.notes(24)[-12:]}

    music = f'{NO_CARD}[music]\ntempo = 240\nstyle = "mine"'
    with Rig(tmp_path, music) as rig:
        rig.voices = [voice(1, 0, 1, faster=3)]
        rig.start()
        assert "There is no style 'mine'" in rig.until(lambda: rig.fault("style"))
        assert classes() == PENTATONIC
        shutil.copy(FOLK, tmp_path / "mine.style")
        rig.until(lambda: not rig.fault("style"))
        assert classes() - PENTATONIC
        rig.voices = [voice(1, 0.3, 0.3)]
        rig.until(lambda: rig.latest.one(Melody).section)
        rig.set(NO_CARD)
        rig.until(lambda: not rig.latest.one(Melody).section)
        rig.stop()
