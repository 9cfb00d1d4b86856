"""The speaker on real sound systems of the test's own: a JACK dummy server and an ALSA file."""

import signal
import subprocess
import sys
import time
import wave

import numpy as np
import psutil
import pytest

from generator.synth.speaker import Speaker, sound_cards
from tests import needs
from tests.generator.synth.listening import note, strongest
from tests.jack import Jack
from tests.waiting import until
from wiring.instruments import INSTRUMENTS

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs ALSA and JACK")


@pytest.fixture(autouse=True)
def alsa_settings(tmp_path, monkeypatch):
    """Hides the machine's own sound systems."""
    path = tmp_path / "asound.conf"
    path.touch()
    jack = Jack()  # holds a server name for the length of the test
    monkeypatch.setenv("ALSA_CONFIG_PATH", str(path))
    monkeypatch.setenv("PULSE_SERVER", f"unix:{tmp_path}/none")
    monkeypatch.setenv("JACK_DEFAULT_SERVER", jack.name)
    monkeypatch.setenv("JACK_NO_AUDIO_RESERVATION", "1")
    yield path
    del jack


@pytest.fixture
def start_jack():
    line = [needs.program("jackd"), "-r", "-S", "-d", "dummy", "-r", "48000", "-p", "1024"]
    servers = []

    def start():
        servers.append(subprocess.Popen(line, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL))
        return servers[-1]

    yield start
    for server in servers:
        server.send_signal(signal.SIGCONT)
        server.terminate()
        server.wait()


@pytest.fixture
def open_speaker():
    speakers = []

    def opened(card=""):
        speakers.append(Speaker(card))
        return speakers[-1]

    yield opened
    for speaker in speakers:
        speaker.close()
    assert not players(psutil.Process())


def players(parent):
    lines = {child: child.as_dict(["cmdline"])["cmdline"] or [] for child in parent.children()}
    return [child for child, line in lines.items() if "generator.synth.player" in line]


def wait(speaker, condition):
    until(lambda: speaker.play([]) or condition())


def play_until(speaker, condition):
    def turn():
        speaker.play([note(69, INSTRUMENTS.index("flute"), time.monotonic() + 0.06, 0.1)])
        time.sleep(0.2)
        return condition()

    until(turn)


def assert_heard_on_jack(speaker, path):
    wait(speaker, lambda: "JACK" in speaker.name)
    assert speaker.trouble is None
    ports = ["melody-triangle:playback0", "melody-triangle:playback1"]
    line = [needs.program("jack_rec"), "-f", path, "-d", "1", *ports]
    with subprocess.Popen(line, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as recorder:
        play_until(speaker, lambda: recorder.poll() is not None)
    with wave.open(str(path)) as file:
        sound = np.frombuffer(file.readframes(file.getnframes()), np.int16).reshape(-1, 2)
    assert strongest(sound) == pytest.approx(440, abs=8)


def test_sound_comes_back_after_every_kind_of_fault(start_jack, open_speaker, tmp_path, capfd):
    speaker = open_speaker()
    wait(speaker, lambda: "No sound card found" in (speaker.trouble or ""))
    speaker.play([note()] * 5000)
    server = start_jack()
    assert_heard_on_jack(speaker, tmp_path / "absent.wav")

    server.kill()
    server.wait()
    wait(speaker, lambda: speaker.trouble)
    server = start_jack()
    assert_heard_on_jack(speaker, tmp_path / "restarted.wav")

    server.send_signal(signal.SIGSTOP)
    wait(speaker, lambda: "stopped answering" in (speaker.trouble or ""))
    server.send_signal(signal.SIGCONT)
    assert_heard_on_jack(speaker, tmp_path / "stalled.wav")
    assert capfd.readouterr() == ("", "")


def file_card(settings, path):
    settings.write_text(
        f'pcm.tape {{ type file; file "{path}"; slave.pcm {{ type null }}; '
        'hint { show on; description "Gallery Tape" } }'
    )


def test_a_card_is_chosen_by_name_and_a_frozen_player_is_replaced(
    alsa_settings, open_speaker, tmp_path, capfd
):
    needs.library("asound")
    assert sound_cards() == []
    tape = tmp_path / "tape.raw"
    file_card(alsa_settings, tape)
    assert sound_cards() == ["Gallery Tape (ALSA)"]

    wrong = open_speaker("USB")
    wait(wrong, lambda: wrong.trouble)
    assert '"USB"' in wrong.trouble
    assert "Gallery Tape" in wrong.trouble
    wrong.close()

    began = time.monotonic()
    speaker = open_speaker("gallery t")
    wait(speaker, lambda: "Gallery Tape" in speaker.name)
    play_until(speaker, lambda: np.fromfile(tape, np.float32).any())
    assert tape.stat().st_size / 8 / 48_000 < time.monotonic() - began + 0.5

    players(psutil.Process())[0].suspend()
    speaker.play([note()] * 5000)  # more than the pipe holds
    wait(speaker, lambda: speaker.trouble)
    wait(speaker, lambda: "Gallery Tape" in speaker.name)
    play_until(speaker, lambda: np.fromfile(tape, np.float32).any())
    assert capfd.readouterr() == ("", "")


def test_the_player_ends_when_its_parent_is_killed():
    script = "from generator.synth.speaker import Speaker; speaker = Speaker(); input()"
    with psutil.Popen([sys.executable, "-c", script], stdin=subprocess.PIPE) as parent:
        until(lambda: players(parent))
        (player,) = players(parent)
        parent.kill()
    until(lambda: not player.is_running() or player.status() == psutil.STATUS_ZOMBIE)
