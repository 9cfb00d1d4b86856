import math
import wave
from collections import Counter
from itertools import pairwise

import mido
import pytest

from gallery.render import music
from generator.midi.file import write_midi
from mapper.floor import lay_out
from tests.gallery.midi import voices
from tests.needs import command, shared
from tracker.core import Tracker
from tracker.simulator import Scene, film
from wiring.settings import Settings


def entropy(items):
    counts = Counter(items)
    return -sum(n / counts.total() * math.log2(n / counts.total()) for n in counts.values())


def seen(scene):
    tracker = Tracker()
    return [(frame.t, tracker.step(frame)) for frame, _ in film(scene)]


def test_a_visitor_in_each_corner_gives_one_note_a_strict_loop_and_noise(tmp_path):
    settings, small = Settings(music={"tempo": 240}), {"size": (320, 240), "fps": 4}
    _, empty = seen(Scene(seconds=6, **small))[-1]
    scene = Scene(seconds=110, **small)
    for number, (x, y) in enumerate(lay_out(settings.floor, "", empty.areas).corners):
        scene.person((x + 0.6, y), enters=6 + 3 * number).walk((x, y)).face(0)
    write_midi(music(seen(scene), settings), tmp_path / "corners.mid", 240)
    repetition, loop, noise = (pitches[40:] for pitches in voices(tmp_path / "corners.mid"))
    assert min(map(len, (repetition, loop, noise))) > 600
    assert len(set(repetition)) == 1
    assert len(set(loop)) == 8
    assert loop[8:] == loop[:-8]
    assert entropy(noise) > 2.95
    assert entropy(pairwise(noise)) - entropy(noise) > 2.85


def test_an_empty_room_gives_no_notes(tmp_path):
    done = command("render", "simulator:empty", "--midi", tmp_path / "a.mid", "--duration", 6)
    assert done.returncode == 0
    assert voices(tmp_path / "a.mid") == []


def test_a_real_recording_repeats_byte_for_byte_and_ends_when_its_people_leave(tmp_path):
    recording, made = shared("tracking/recordings/lab-file"), {}
    for name, seed in {"a": 5, "b": 5, "c": 6}.items():
        midi, wav = tmp_path / f"{name}.mid", tmp_path / f"{name}.wav"
        assert not command(
            "render", recording, "--midi", midi, "--wav", wav, "--seed", seed
        ).returncode
        made[name] = midi.read_bytes(), wav.read_bytes()
    assert made["a"] == made["b"]
    assert made["a"][0] != made["c"][0]
    assert len(voices(midi)) >= 6
    with wave.open(str(wav)) as sound:
        assert mido.MidiFile(midi).length < 26 < sound.getnframes() / sound.getframerate()


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["simulator"], "--midi"),
        (["nowhere", "--midi", "a.mid"], "no recording at nowhere"),
        (["~nobody here/a", "--midi", "a.mid"], "no recording at ~nobody"),
        (["simulator", "--wav", "missing/a.wav"], "Cannot write missing/a.wav"),
        (["simulator", "--midi", "a.mid", "--seed", "-1"], "music.seed is -1"),
        (["simulator", "--midi", "a.mid", "--config", "gone.toml"], "gone.toml"),
    ],
)
def test_a_mistake_gets_one_line_and_writes_nothing(tmp_path, arguments, said):
    done = command("render", *arguments, cwd=tmp_path)
    (line,) = done.stderr.splitlines()
    assert (done.returncode, list(tmp_path.iterdir())) == (1, [])
    assert said in line
