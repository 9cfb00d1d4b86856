"""MIDI files, the schedule, the clock and the bulletin, with no real time."""

import io
import random
import struct
from collections import Counter
from itertools import pairwise

import mido
import pytest
from hypothesis import given
from hypothesis import strategies as st

from generator.bulletin import Bulletin
from generator.ensemble import Ensemble
from generator.grid import Grid
from generator.midi import clock
from generator.midi.file import MOST_VOICES, midi_bytes, write_midi
from generator.midi.messages import ALL_ON, NUMBERS
from generator.midi.schedule import Schedule
from generator.notes import Note
from tests.generator.rig import hanging, struck, voice
from wiring.codec import decode, encode
from wiring.messages import MAX_VOICES, Fault, Header, Melody, Snapshot
from wiring.problem import Problem
from wiring.settings import Settings

crowded = st.lists(
    st.builds(
        Note,
        start=st.integers(0, 20).map(lambda step: step / 4),
        length=st.sampled_from([0.0001, 0.25, 1.5]),
        pitch=st.integers(60, 61),
        velocity=st.just(1),
        voice=st.integers(0, 4),
        instrument=st.integers(0, 2),
        pan=st.sampled_from([-1, 0, 1]),
        channel=st.integers(0, 1),
    ),
    max_size=30,
)


def read(notes, tempo=96):
    return mido.MidiFile(file=io.BytesIO(midi_bytes(notes, tempo)))


def as_heard(messages):
    """Each note as a synth would play it."""
    programs, pans, heard = {}, {}, Counter()
    for message in messages:
        if message.type == "program_change":
            programs[message.channel] = message.program
        elif message.is_cc(10):
            pans[message.channel] = message.value
        elif message.type == "note_on":
            heard[message.note, programs[message.channel], pans[message.channel]] += 1
    return heard


def as_meant(notes):
    return Counter((note.pitch, NUMBERS[note.instrument], 64 + 63 * note.pan) for note in notes)


def drained(schedule):
    sent = []
    while schedule.deadline < 100:
        sent += schedule.due(schedule.deadline)
    return [mido.Message.from_bytes(message) for message in sent]


@given(crowded)
def test_a_file_plays_each_note_with_its_instrument_and_pan_on_shared_channels(notes):
    file = read(notes)
    assert as_heard(file) == as_meant(notes)
    assert not hanging(file)
    assert len({track.name for track in file.tracks}) == 1 + len({note.voice for note in notes})
    for track in file.tracks[1:]:
        assert len(struck(track)) == sum(message.type == "note_off" for message in track) > 0
        assert as_heard(track)


@given(crowded)
def test_a_port_does_too_and_never_has_a_key_down_twice(notes):
    schedule = Schedule(ALL_ON)
    for note in notes:
        schedule.add_note(note)
    sent = drained(schedule)
    assert as_heard(sent) == as_meant(notes)
    for key in {(note.channel, note.pitch) for note in notes}:
        moves = [m.type for m in sent if hasattr(m, "note") and (m.channel, m.note) == key]
        assert moves == ["note_on", "note_off"] * (len(moves) // 2)


def test_an_earlier_note_does_not_cut_a_later_one_short():
    file = read([Note(0, 1, 60, 80, 1, 0), Note(0.5, 1, 60, 80, 2, 0)])
    assert [m.type for m in file if hasattr(m, "note")] == ["note_on", "note_off"] * 2
    assert file.length == pytest.approx(1.5, abs=0.001)


def test_times_hold_across_days_of_silence():
    file = read([Note(0, 1, 60, 80, 1, 0), Note(3 * 86400, 1, 62, 80, 1, 0)], tempo=233)
    assert file.tracks[1].name == "Voice 1 (marimba)"
    assert file.length == pytest.approx(3 * 86400 + 1, abs=0.001)
    assert max(message.time for message in file.tracks[1]) < 2**28


def test_more_voices_than_a_file_has_tracks():
    count = MOST_VOICES + 5
    data = midi_bytes([Note(id, 0.5, 60, 80, id, 0) for id in range(count)], 96)
    assert struct.unpack(">h", data[10:12]) == (data.count(b"MTrk"),) == (MOST_VOICES + 1,)
    assert data.count(bytes([0x90, 60, 80])) == count


def test_a_file_that_cannot_be_written_is_one_line(tmp_path):
    with pytest.raises(Problem, match=r"Cannot write .*No such file"):
        write_midi([], tmp_path / "missing/a.mid", 96)


def test_late_notes_are_dropped_but_those_that_sound_are_ended():
    schedule = Schedule(ALL_ON)
    for second in range(5):
        schedule.add_note(Note(second, 0.5, 60 + second, 80, 1, 0))
    list(schedule.due(0))
    assert list(schedule.due(4.01)) == [bytes([0x80, 60, 64]), bytes([0x90, 64, 80])]


def test_the_clock_has_24_pulses_a_beat_through_a_change_of_tempo():
    grid = Grid(120)
    pulses = clock.pulses(grid, 0, 1.01) + clock.pulses(grid.retuned(60, 1.01), 1.01, 3)
    assert [number for _, number in pulses] == list(range(97))
    assert (pulses[24][0], pulses[96][0]) == pytest.approx((0.5, 2.99))


def test_a_follower_is_started_on_a_bar_and_again_after_a_gap():
    schedule = Schedule(ALL_ON)
    for number in [95, 96, 97, 191, 192]:
        schedule.add_pulse(number / 48, number)
    expected = "clock start clock clock stop clock start clock"
    assert [message.type for message in drained(schedule)] == expected.split()


@pytest.mark.parametrize(("opening", "first"), [([clock.START], 0), ([clock.POSITION, 3, 1], 786)])
def test_notes_fall_on_the_beat_of_a_jittery_clock(opening, first):
    theirs, dice = Grid(131, time=1000.123, beat=first / 24), random.Random(1)
    ensemble, follower, notes = Ensemble(Settings()), clock.Follower(), []
    ensemble.hear([voice()], 1000)
    follower.take(1000.12, opening)
    for number in range(first, first + 1500):
        now = theirs.time_at(number / 24) + dice.uniform(-0.002, 0.002)
        follower.take(now, [clock.PULSE])
        if grid := follower.steer(ensemble.grid, ensemble.reached):
            ensemble.follow(grid)
        notes += ensemble.advance(now + 0.08)
    starts = [note.start for note in notes if note.start > 1003]
    slots = [round(2 * theirs.beat_at(start)) for start in starts]
    assert {b - a for a, b in pairwise(slots)} == {1}
    assert starts == pytest.approx([theirs.time_at(slot / 2) for slot in slots], abs=0.002)
    assert follower.steer(ensemble.grid, now + 1) is None


def test_the_busiest_bulletin_fits_a_datagram():
    ensemble, bulletin = Ensemble(Settings(music={"symbols": 16, "tempo": 240})), Bulletin()
    ensemble.hear([voice(id, 0.5, 0.3, faster=4) for id in range(MAX_VOICES)], 0)
    bulletin.add(ensemble.advance(1))
    entries = bulletin.entries(1, ensemble.melodies(), "\u266b" * 500, ["\u266b" * 500] * 200)
    faults = [Fault(code="no_sound", sentence="x" * 600)] * 4
    datagram = encode(
        Snapshot(Header(sender="generator", run="a", sequence=1), (*entries, *faults))
    )
    assert len(datagram) < 65_000
    assert len(decode(datagram).all(Melody)) >= 31
