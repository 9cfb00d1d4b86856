import subprocess
import sys
import tracemalloc
import wave

import numpy as np
import pytest

from generator.synth import write_wav
from generator.synth.samples import RATE
from tests.generator.synth.listening import note, render
from wiring.problem import Problem

TUNE = [note(48 + 3 * n, n, start=n / 7, pan=n / 6 - 1, drum=n == 5) for n in range(12)]


def read(path):
    with wave.open(str(path)) as sound:
        assert sound.getparams()[:3] == (2, 2, RATE)
        return np.frombuffer(sound.readframes(sound.getnframes()), np.int16).reshape(-1, 2)


def test_the_file_holds_the_whole_sound_whatever_the_order_of_the_notes(tmp_path):
    write_wav(TUNE[::-1], tmp_path / "tune.wav", 0.5)
    np.testing.assert_allclose(read(tmp_path / "tune.wav"), render(*TUNE) * 32767, atol=0.51)
    assert [path.name for path in tmp_path.iterdir()] == ["tune.wav"]


def test_another_process_with_more_threads_writes_the_same_bytes(tmp_path, monkeypatch):
    write_wav(TUNE, tmp_path / "here.wav", 2)
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "2")
    script = (
        "import sys, pathlib; from generator.notes import Note; from generator import synth;"
        f"synth.write_wav({TUNE}, pathlib.Path('there.wav'), 2); assert 'scipy' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
    assert (tmp_path / "here.wav").read_bytes() == (tmp_path / "there.wav").read_bytes()


def test_a_long_file_is_as_long_as_asked_and_is_not_held_in_memory(tmp_path):
    tracemalloc.start()
    write_wav([], tmp_path / "empty.wav", 30)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    sound = read(tmp_path / "empty.wav")
    assert len(sound) >= 30 * RATE
    assert not sound.any()
    assert peak < sound.nbytes / 3


def test_what_cannot_be_written_is_refused_and_the_old_file_kept(tmp_path):
    (tmp_path / "old.wav").write_text("old")
    with pytest.raises(Problem, match="6 hours"):
        write_wav([], tmp_path / "old.wav", 7 * 3600)
    with pytest.raises(Problem, match=r"Cannot write .*new\.wav"):
        write_wav([], tmp_path / "old.wav" / "new.wav", 1)
    assert (tmp_path / "old.wav").read_text() == "old"
