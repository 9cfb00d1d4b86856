import shutil
import signal
import subprocess
import sys

import mido
import numpy as np
import pytest

from tests.gallery.midi import voices
from tests.installation import alive, free_port, installation, note_lengths
from tests.jack import RATE, Jack, read_wav
from tests.needs import ROOT, command, shared
from tests.waiting import until


def pitch_strengths(samples, hop):
    """The strength of each MIDI pitch, every `hop` samples."""
    size = 4 * hop
    windows = np.lib.stride_tricks.sliding_window_view(samples.mean(axis=1), size)[::hop]
    spectra = np.abs(np.fft.rfft(windows * np.hanning(size), 2**14))
    bins = np.rint(440 * 2 ** ((np.arange(128) - 69) / 12) * 2**14 / RATE).astype(int)
    return spectra[:, bins]


def test_the_pitches_heard_from_fluidsynth_are_those_sent_for_a_real_recording(tmp_path):
    recording, log, wav = (
        shared("tracking/recordings/lab-file"),
        tmp_path / "a.mid",
        tmp_path / "a.wav",
    )
    # One voice at a time on the piano, so that each note can be told from the audio alone.
    more = Jack.settings() + "send_program = false\n[music]\nvoices = 1\ntempo = 60\ncues = false"
    more += "\n[floor]\nnoise = [-1, 3]\nrepetition = [4, 0]\nperiodicity = [4, 6]"
    arguments = (recording, "--start", 2, "--midi-log", log)
    with (
        Jack() as jack,
        jack.fluidsynth(),
        jack.capture(wav),
        installation(tmp_path, *arguments, more=more, env=jack.env) as room,
    ):
        assert room.process.wait(120) == 0
    sent = [m.note for m in mido.MidiFile(log) if m.type == "note_on" and m.velocity]
    assert len(sent) > 20
    assert len(set(sent)) > 4
    assert heard(read_wav(wav)[0]) == sent


def heard(samples):
    """The pitch of each attack: the one whose first partials gain most."""
    hop = 1024
    strengths = pitch_strengths(samples, hop)
    gains = np.maximum(strengths[4:] - strengths[:-4], 0)
    rise = gains.sum(axis=1)
    peaks = [
        at
        for at in range(len(rise))
        if rise[at] > rise.max() / 12 and rise[at] == rise[max(at - 5, 0) : at + 6].max()
    ]
    after = strengths[np.minimum(np.array(peaks) + 6, len(strengths) - 1)]
    salience = after[:, :100] + 0.7 * after[:, 12:112] + 0.5 * after[:, 19:119]
    return (
        (salience * (after[:, :100] > after.max(axis=1, keepdims=True) / 10))
        .argmax(axis=1)
        .tolist()
    )


def test_ctrl_c_leaves_no_note_and_no_process_and_a_second_copy_does_no_harm(tmp_path):
    log = tmp_path / "a.mid"
    with (
        Jack() as jack,
        jack.monitor() as sent,
        installation(
            tmp_path, "--midi-log", log, more=jack.settings("monitor"), env=jack.env
        ) as room,
    ):
        until(lambda: len(note_lengths(sent())[0]) > 3 and room.playing(), 60)
        family = room.family()
        for second in ("play", "generator"):
            done = command(second, "--config", room.config, "--state-dir", room.state)
            (line,) = done.stderr.splitlines()
            assert done.returncode == 1
            assert "already running" in line
        assert alive(family) == family
        room.process.send_signal(signal.SIGINT)
        assert room.process.wait(30) == 0
        assert not alive(family)
        until(lambda: not note_lengths(sent())[1], 5)
    assert voices(log)
    assert "simulator" in room.log.read_text()
    assert f"http://127.0.0.1:{room.port}" in room.log.read_text()


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["nowhere"], "no recording at nowhere"),
        (["none", "--speed", 0], "camera.speed is 0"),
        (["simulator:empty", "--start", 100], "no frame from 100 seconds on"),
        (["none", "--midi-log", "nowhere/a.mid"], "Cannot write nowhere/a.mid"),
    ],
)
def test_a_mistake_stops_it_before_anything_starts(tmp_path, arguments, said):
    done = command("play", *arguments, "--state-dir", tmp_path, "--port", free_port())
    (line,) = done.stderr.splitlines()
    assert (done.returncode, done.stdout, said in line) == (1, "", True)


def test_under_systemd_it_never_falls_back_to_the_simulator(tmp_path):
    with installation(tmp_path, env={"NOTIFY_SOCKET": "@nobody"}) as room:
        until(lambda: "no_camera" in room.codes(), 60)
        assert room.health()["visitors"] == 0


def test_a_built_wheel_plays_from_any_folder(tmp_path):
    uv = shutil.which("uv", path=ROOT / ".tools/bin") or pytest.skip("needs uv: run make test")
    quietly = {"check": True, "capture_output": True, "cwd": tmp_path}
    subprocess.run([uv, "build", "--wheel", "--out-dir", tmp_path, ROOT], **quietly)
    subprocess.run([uv, "venv", "--python", sys.executable, "env"], **quietly)
    subprocess.run([uv, "pip", "install", "--python", "env", *tmp_path.glob("*.whl")], **quietly)
    (tmp_path / "tracker.py").write_text("raise SystemExit('a file of the user was imported')")
    program = tmp_path / "env/bin/melody-triangle"
    places = ["--state-dir", "state", "--port", "0"]
    subprocess.run([program, "play", "--duration", "5", "--midi-log", "a.mid", *places], **quietly)
    assert voices(tmp_path / "a.mid")
    subprocess.run([program, "install", "--root", "root"], **quietly)
    assert list(tmp_path.glob("root/etc/systemd/system/*.service"))
