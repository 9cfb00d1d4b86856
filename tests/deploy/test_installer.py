import json
import subprocess

import pytest

from gallery.system import layout
from tests.needs import command, program
from wiring.settings import layers


def below(root):
    return {path: path.read_bytes() for path in root.rglob("*") if path.is_file()}


def settings_in(root):
    return root / layout.CONFIG.relative_to("/")


def test_a_dry_run_shows_the_steps_and_writes_nothing(tmp_path):
    said = command("install", "--dry-run", "--fluidsynth").stdout
    assert all(word in said for word in ("apt-get install", "fluid-soundfont-gm", layout.TARGET))
    assert command("install", "--dry-run", "--root", tmp_path).returncode == 0
    assert not list(tmp_path.iterdir())


def test_installing_again_keeps_settings_and_options_and_uninstalling_keeps_settings(tmp_path):
    command("install", "--root", tmp_path, "--fluidsynth")
    settings = settings_in(tmp_path)
    assert layers.load(settings).sound.midi_port == "FLUID"
    settings.write_bytes(settings.read_bytes().replace(b"# tempo = 96.0", b"tempo = 80 # caf\xe9"))
    before = below(tmp_path)
    assert command("install", "--root", tmp_path).returncode == 0
    assert below(tmp_path) == before
    command("install", "--root", tmp_path, "--no-fluidsynth")
    assert not list(tmp_path.rglob("*fluidsynth*"))
    assert (layers.load(settings).sound.midi_port, layers.load(settings).music.tempo) == ("", 80)
    assert command("uninstall", "--root", tmp_path).returncode == 0
    assert [path for path in tmp_path.rglob("*") if not path.is_dir()] == [settings]


def test_what_the_first_settings_name_is_installed_with_them_or_refused(tmp_path):
    root, config = tmp_path / "root", tmp_path / "ours.toml"
    config.write_text('[console]\nwording = "/home/curator/de.toml"')
    refused = command("install", "--root", root, "--config", config)
    assert "could not reach /home/curator/de.toml" in refused.stderr
    assert not root.exists()

    names = ("words/de.toml", "ours.style", "take/depth/1.png")
    for name in names:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch(0o600)
    config.write_text(
        'console.wording = "words/de.toml"\nmusic.style = "ours"\ncamera.source = "take"'
    )
    assert (
        command("install", "--root", "root", "--config", config.name, cwd=tmp_path).returncode == 0
    )
    home = settings_in(root).parent
    assert layers.load(settings_in(root)).camera.source == str(home / "take")
    assert [(home / name).stat().st_mode & 0o777 for name in names] == [0o644] * 3


@pytest.fixture(scope="module")
def units(tmp_path_factory):
    root = tmp_path_factory.mktemp("root")
    command("install", "--root", root, "--fluidsynth", "--kiosk")
    return root / layout.UNITS.relative_to("/")


@pytest.mark.parametrize("name", layout.UNIT_PIECES)
def test_each_unit_is_well_formed_and_confined(units, name):
    analyze, path = program("systemd-analyze"), units / layout.unit(name).name
    verify = [analyze, "verify", "--recursive-errors=no", path]
    complaints = subprocess.run(verify, capture_output=True, text=True).stderr.splitlines()
    assert [line for line in complaints if "is not executable" not in line] == []
    security = [analyze, "security", "--offline=true", "--threshold=30", "--json=short", path]
    scored = subprocess.run(security, capture_output=True, text=True)
    assert json.loads(scored.stdout)
    assert scored.returncode == 0
