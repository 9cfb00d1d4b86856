"""The generator's process, with no MIDI port and no sound card."""

import os
import signal
import time
from datetime import date, timedelta

import pytest

from generator.midi import devices
from generator.midi.log import JOURNAL
from generator.notes import ROOM
from tests.generator.rig import NO_CARD, Rig, logged, voice
from tests.needs import command
from wiring.messages import Done, Melody, Request
from wiring.supervision import PARENT


def test_with_no_sound_device_it_says_so_and_carries_on(tmp_path):
    with Rig(tmp_path) as rig:
        rig.start("--midi-log", tmp_path / "log.mid")
        assert not rig.listen(0.3)
        rig.voices = [voice(id=7, faster=4)]
        assert "card" in rig.until(rig.fault)
        assert len({note.pitch for note in rig.notes(20)}) == 8
        (melody,) = rig.latest.all(Melody)
        assert (melody.voice, len(melody.matrix)) == (7, 64)
        assert melody.redundancy == pytest.approx(3)
        rig.stop()
        assert rig.process.stderr.read().decode().count("\n") == 1
    kept, reported = logged(tmp_path / "log.mid"), [note.pitch for note in rig.played.values()]
    assert kept[:16] == reported[:16]
    assert not (tmp_path / "state" / JOURNAL).exists()


def test_mute_and_opening_hours_apply_while_it_runs(tmp_path):
    closed = ", ".join(str(date.today() + timedelta(days)) for days in (-1, 0, 1))
    with Rig(tmp_path) as rig:
        rig.voices = [voice(faster=4)]
        rig.start()
        for quiet in ("mute = true", f"[hours]\nclosed = [{closed}]"):
            rig.set(NO_CARD)
            rig.notes(3)
            rig.set(NO_CARD + quiet)
            rig.until(lambda: not rig.listen(0.5))
        rig.requests = [Request(number=3, action="test_sound")]
        assert {note.voice for note in rig.notes(5)} == {ROOM}
        assert rig.latest.one(Done).number == 3
        assert not rig.listen(0.5)


def test_notes_missed_in_a_stall_are_dropped(tmp_path):
    with Rig(tmp_path) as rig:
        rig.voices = [voice(faster=4)]
        rig.start().notes(3)
        rig.process.send_signal(signal.SIGSTOP)
        stopped = time.monotonic()
        rig.listen(0.8)
        resumed = time.monotonic()
        rig.process.send_signal(signal.SIGCONT)
        rig.notes(5)
    starts = [note.start_ms for note in rig.played.values()]
    inside = [
        ms for ms in starts if 300 < (ms - 1000 * stopped) % 2**31 < 1000 * (resumed - stopped) - 50
    ]
    assert not inside


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM])
def test_the_log_survives_a_restart_under_play(tmp_path, how):
    log = tmp_path / "log.mid"
    with Rig(tmp_path, env=os.environ | {PARENT: str(os.getpid())}) as rig:
        rig.voices = [voice(entropy=1, redundancy=0, faster=4)]
        rig.start("--midi-log", log).notes(12)
        first = [note.pitch for note in rig.played.values()]
        rig.process.send_signal(how)
        rig.process.wait(30)
        rig.start("--midi-log", log).notes(12)
        rig.stop()
    assert logged(log)[:8] == first[:8]
    assert len(logged(log)) >= 18
    assert list(tmp_path.glob("*.mid")) == [log]


def test_what_a_killed_run_played_is_rescued_apart_from_the_next_run(tmp_path):
    log = tmp_path / "log.mid"
    with Rig(tmp_path) as rig:
        rig.voices = [voice(faster=4)]
        rig.start("--midi-log", log).notes(8)
        rig.process.kill()
        rig.process.wait(30)
        rig.voices = []
        rig.start("--midi-log", log).stop()
    (rescued,) = tmp_path.glob("log.recovered-*.mid")
    assert len(logged(rescued)) >= 5
    assert logged(log) == []


@pytest.mark.parametrize("name", ["missing/log.mid", "."])
def test_an_unwritable_log_is_refused_at_the_start(tmp_path, name):
    with Rig(tmp_path) as rig:
        done = command("generator", *rig.options, "--midi-log", tmp_path / name)
    assert done.returncode == 1
    assert done.stderr.startswith("Cannot write")
    assert done.stderr.count("\n") == 1


def test_without_rtmidi_the_message_names_the_extra(monkeypatch):
    monkeypatch.setattr("importlib.util.find_spec", lambda name: None)
    wanted, unwanted = devices.Port("default", "piano"), devices.Port("default")
    assert not wanted.look()
    assert not unwanted.look()
    assert 'pip install ".[midi]"' in wanted.trouble
    assert unwanted.trouble is None


def test_a_port_of_exactly_that_name_is_preferred():
    names = ["Piano 10", "Piano 1", "FLUID Synth (812):Synth input port (812:0) 128:0"]
    assert devices.choose(names, "piano 1") == "Piano 1"
    assert devices.choose(names, "fluid") == names[2]
    assert devices.choose(names, "organ") is None
