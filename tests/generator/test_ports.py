"""The generator on real MIDI ports of a JACK server."""

import signal
import statistics
import subprocess
import sys
from itertools import pairwise

import psutil
import pytest

from generator.midi.ports import survey
from tests.generator.rig import Rig, hanging, logged, struck, voice
from tests.jack import Jack, read_wav, strength
from tests.needs import command
from tests.waiting import running, until
from wiring.instruments import INSTRUMENTS, PROGRAMS
from wiring.settings.music import Sound

FLUTE = INSTRUMENTS.index("flute")
TO_MONITOR = Jack.settings("MONITOR")
DRUM_MACHINE = """
import time, mido
port = mido.Backend("mido.backends.rtmidi/UNIX_JACK").open_output("drum machine", virtual=True)
while True:
    time.sleep(-time.monotonic() % 0.02)  # 125 beats a minute
    port.send(mido.Message("clock"))
"""


@pytest.fixture(scope="module")
def jack():
    with Jack() as server:
        yield server


def kinds(messages, kind):
    return [message for message in messages if message.type == kind]


def gap_ms(rig):
    starts = [note.start_ms for note in rig.played.values()][-8:]
    return statistics.median([b - a for a, b in pairwise(starts)] or [0])


def controls(messages, number):
    return [m for m in kinds(messages, "control_change") if m.control == number]


def test_fluidsynth_sounds_the_pitch_that_was_sent_on_its_side(jack, tmp_path):
    with jack.fluidsynth(), Rig(tmp_path, jack.settings(), jack.env) as rig:
        rig.start().until(lambda: jack.connected(jack.port("fluidsynth", "midi")))
        with jack.capture(tmp_path / "heard.wav"):
            rig.voices = [voice(redundancy=0, instrument=FLUTE, pan=-1, faster=2)]
            (pitch,) = {note.pitch for note in rig.notes(8)}
    samples, _ = read_wav(tmp_path / "heard.wav")
    assert max(range(pitch - 11, pitch + 12), key=lambda p: strength(samples, p)) == pitch
    assert samples[:, 0].std() > 5 * samples[:, 1].std()


def test_the_log_is_what_was_sent_and_a_stop_ends_every_note(jack, tmp_path):
    with jack.monitor() as heard, Rig(tmp_path, TO_MONITOR, jack.env) as rig:
        rig.start("--midi-log", tmp_path / "log.mid").until(
            lambda: len(controls(heard(), 120)) == 16
        )
        rig.voices = [voice(entropy=1, redundancy=0, faster=3)]
        rig.notes(12)
        children = psutil.Process(rig.process.pid).children()
        rig.stop()
        until(lambda: len(controls(heard(), 120)) == 32)
        assert not hanging(heard())
        assert not any(child.is_running() for child in children)
        sent, kept = [m.note for m in struck(heard())], logged(tmp_path / "log.mid")
    remaining = iter(kept)  # a busy machine may make the player drop a note as late
    assert all(pitch in remaining for pitch in sent[:-1])
    assert len(sent) >= 0.7 * len(kept) > 5


def test_a_port_that_is_absent_or_restarts_is_found_and_told_again(jack, tmp_path):
    with Rig(tmp_path, TO_MONITOR, jack.env) as rig:
        rig.voices = [voice(instrument=FLUTE, pan=1, faster=2)]
        rig.start()
        for name in ("monitor", "monitor", "monitor-128"):
            rig.until(lambda: 'No MIDI port has "MONITOR"' in rig.fault())
            with jack.monitor(name) as heard:
                rig.until(lambda: struck(heard()) and not rig.fault())
                before = heard()[: heard().index(struck(heard())[0])]
                assert [m.program for m in kinds(before, "program_change")] == [PROGRAMS["flute"]]
                assert [m.value for m in controls(before, 10)] == [127]
                assert f"{name}:input" in rig.playing.output
                assert f"{name}:input" in rig.playing.ports


SLOW_STARTER = """
import ctypes, sys
jack = ctypes.CDLL("libjack.so.0")
jack.jack_client_open.restype = ctypes.c_void_p
client = ctypes.c_void_p(jack.jack_client_open(b"monitor", 1, None))
jack.jack_port_register(client, b"input", b"8 bit raw midi", ctypes.c_ulong(1), ctypes.c_ulong(0))
input()
jack.jack_activate(client)
sys.stdin.read()
jack.jack_client_close(client)
"""


def test_a_synth_that_shows_its_port_before_it_is_ready_is_connected_once_it_is(tmp_path):
    with Jack() as jack, Rig(tmp_path, TO_MONITOR, jack.env) as rig:
        line = [sys.executable, "-c", SLOW_STARTER]
        with subprocess.Popen(line, env=jack.env, stdin=subprocess.PIPE, bufsize=0) as synth:
            rig.start().until(lambda: "monitor:input" in rig.playing.output)
            assert not jack.connected("monitor:input")
            synth.stdin.write(b"\n")
            rig.until(lambda: jack.connected("monitor:input"))


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL])
def test_a_jack_server_that_comes_late_or_restarts_is_found(tmp_path, how):
    jack = Jack()
    with Rig(tmp_path, TO_MONITOR, jack.env) as rig:
        rig.voices = [voice(faster=2)]
        rig.start().until(lambda: "No JACK server" in rig.fault())
        with jack, jack.monitor() as heard:
            rig.until(lambda: struck(heard()) and not rig.fault())
            jack.server.send_signal(how)
            rig.until(rig.fault)
        with jack, jack.monitor() as heard:
            rig.until(lambda: struck(heard()) and not rig.fault())


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGSTOP])
def test_a_killed_or_frozen_generator_leaves_no_note_hanging(jack, tmp_path, how):
    with jack.monitor() as heard, Rig(tmp_path, TO_MONITOR, jack.env) as rig:
        rig.voices = [voice(slower=4)]
        rig.start().until(lambda: hanging(heard()))
        rig.process.send_signal(how)
        until(lambda: not hanging(heard()))
        rig.process.kill()


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGSTOP])
def test_a_killed_or_frozen_player_is_replaced(jack, tmp_path, how):
    with jack.monitor() as heard, Rig(tmp_path, TO_MONITOR, jack.env) as rig:
        rig.voices = [voice(faster=2)]
        rig.start().until(lambda: struck(heard()))
        (player,) = psutil.Process(rig.process.pid).children()
        player.send_signal(how)
        rig.until(lambda: len(controls(heard(), 120)) >= 32)
        before = len(struck(heard()))
        rig.until(lambda: len(struck(heard())) > before)


def test_silence_only_sends_all_sound_off(jack, tmp_path):
    with jack.monitor() as heard, Rig(tmp_path, TO_MONITOR, jack.env) as rig:
        done = command("generator", "--silence", *rig.options, env=jack.env)
        assert (done.returncode, done.stderr) == (0, "")
        until(lambda: {m.channel for m in controls(heard(), 120)} == set(range(16)))
        assert {message.control for message in heard()} == {120, 123}


def test_a_survey_lists_the_ports_and_sends_nothing(jack, monkeypatch):
    monkeypatch.setenv("JACK_DEFAULT_SERVER", jack.name)
    with jack.monitor() as heard:
        found = survey(Sound(midi_system="jack", midi_port="monitor"))
        assert found == {"open": ["monitor:input"], "offered": ["monitor:input"], "trouble": None}
        assert "monitor:input" in survey(Sound(midi_system="jack", midi_port="piano"))["trouble"]
        assert not heard()


def test_it_follows_the_clock_of_a_named_port_and_then_its_own_again(jack, tmp_path):
    follows = jack.settings("monitor") + 'clock = "follow"\nclock_port = "drum machine"\n'
    with jack.monitor(), Rig(tmp_path, follows, jack.env) as rig:
        rig.voices = [voice(faster=2)]
        rig.start().until(lambda: "drum machine" in rig.fault("no_clock"))
        with running("-c", DRUM_MACHINE, line=[sys.executable], env=jack.env):
            rig.until(lambda: abs(gap_ms(rig) - 120) < 3 and not rig.fault("no_clock"))
            rig.set(jack.settings("monitor"))
            rig.until(lambda: abs(gap_ms(rig) - 156) < 1)


def test_a_daw_gets_a_virtual_port_with_fixed_channels_and_nothing_but_notes(jack, tmp_path):
    with jack.monitor() as heard, Rig(tmp_path, env=jack.env) as rig:
        rig.start()
        off = "".join(f"send_{what} = false\n" for what in ("program", "pan", "volume"))
        rig.set(jack.settings("") + "virtual_port = true\n" + off)
        jack.connect(jack.port("Melody Triangle:"), "monitor:input")
        rig.voices = [voice(channel=7, faster=4)]
        rig.until(lambda: len(struck(heard())) > 3)
        assert {(m.type, m.channel) for m in heard()} == {("note_on", 6), ("note_off", 6)}


def test_a_virtual_port_a_named_one_and_a_clock_each_have_a_process(jack, tmp_path):
    three = TO_MONITOR + 'virtual_port = true\nclock = "follow"\n'
    with jack.monitor() as named, Rig(tmp_path, three, jack.env) as rig:
        rig.voices = [voice(faster=4)]
        rig.start().until(lambda: struck(named()))
        with jack.monitor("daw") as virtual:
            (ours,) = until(lambda: [p for p in jack.ports() if p.endswith(":Melody Triangle")])
            jack.connect(ours, "daw:input")
            rig.until(lambda: struck(virtual()))
        assert len(psutil.Process(rig.process.pid).children()) == 3


def test_one_generator_follows_the_clock_that_another_sends(jack, tmp_path):
    sends = jack.settings("") + 'virtual_port = true\nclock = "send"\n[music]\ntempo = 200'
    follows = jack.settings("monitor") + 'clock = "follow"\n[music]\ntempo = 60'
    with (
        jack.monitor() as notes,
        jack.monitor("clockwatch") as clock,
        Rig(tmp_path / "leader", sends, jack.env) as leader,
        Rig(tmp_path / "follower", follows, jack.env) as follower,
    ):
        leader.start()
        follower.voices = [voice()]
        source = jack.port("Melody Triangle:Melody Triangle")
        follower.start().until(lambda: follower.playing.ports)
        jack.connect(source, "clockwatch:input")
        jack.connect(source, jack.port("Melody Triangle clock:"))
        follower.until(lambda: abs(gap_ms(follower) - 150) < 3 and struck(notes()))
        leader.stop()
        until(lambda: kinds(clock(), "stop"))
        assert len(kinds(clock(), "clock")) > 24
