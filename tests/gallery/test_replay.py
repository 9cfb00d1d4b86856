import json

import mido
import pytest

from gallery.replay import recorded_settings
from generator.styled.shelf import Shelf
from tests.gallery.midi import voices
from tests.installation import installation
from tests.needs import command
from tracker.recording.writer import Recorder, create, shareable
from tracker.simulator import Scene, film
from wiring.settings import Settings

# Two visitors, of whom one stands in the mask and the other beyond the repetition corner.
ROOM = {
    "floor": {
        "repetition": (-0.5, 3),
        "periodicity": (3, 6),
        "noise": (3, 1),
        "masks": [[(0, 0), (5, 0), (5, 9), (0, 9)]],
    },
    "music": {"tempo": 200},
}


@pytest.fixture(scope="module")
def frames():
    scene = Scene(seconds=4, size=(320, 240), fps=5)
    for x in (-1, 1):
        scene.person((x, 4), enters=0.8).walk((x, 3))
    return [frame for frame, _ in film(scene)]


def recording(folder, frames, settings):
    recorder = Recorder(create(path := folder / "room.mcap"), None, settings)
    for frame in frames:
        recorder.add(frame, patient=True)
    recorder.finish()
    return path


def heard(path):
    """The tempo, and how many pitches each voice has."""
    tempo = next(message.tempo for message in mido.MidiFile(path) if message.type == "set_tempo")
    return round(mido.tempo2bpm(tempo)), [len(set(pitches)) for pitches in voices(path)]


def test_a_replay_sounds_as_the_room_did_except_where_told_otherwise(tmp_path, frames):
    path, midi = recording(tmp_path, frames, shareable(Settings(**ROOM))), tmp_path / "a.mid"
    assert command("render", path, "--midi", midi).returncode == 0
    assert heard(midi) == (200, [1])
    with installation(tmp_path, path, "--midi-log", midi, more="[music]\ntempo = 150") as room:
        assert room.process.wait(60) == 0
    assert heard(midi) == (150, [1])
    first = json.loads(command("track", path, "--duration", 0.01).stdout)
    assert first["settings"]["floor"]["repetition"] == [-0.5, 3]


@pytest.mark.parametrize(
    ("music", "used", "said"),
    [
        ({"tempo": 70, "style": "lost"}, {"music": {"tempo": 70, "style": ""}}, "'lost'"),
        ({"swing": 0.6}, {}, "swing"),
    ],
)
def test_settings_that_cannot_be_used_here_are_named_and_it_still_plays(
    tmp_path, frames, caplog, music, used, said
):
    path = recording(tmp_path, frames[:1], {"music": music})
    assert recorded_settings(str(path), 0, Shelf(None, tmp_path)) == used
    assert said in caplog.text


@pytest.mark.parametrize("line", ["play --midi-log", "render simulator --wav", "track none --out"])
def test_no_output_replaces_a_recording(tmp_path, frames, line):
    path = recording(tmp_path, frames[:1], {})
    before = path.read_bytes()
    done = command(*line.split(), path, "--state-dir", tmp_path)
    assert (done.returncode, "would replace" in done.stderr) == (1, True)
    assert path.read_bytes() == before
