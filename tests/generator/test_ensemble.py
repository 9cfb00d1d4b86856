import math
from collections import Counter
from itertools import pairwise
from typing import get_args

import pytest
from hypothesis import given
from hypothesis import strategies as st

from generator.ensemble import Ensemble
from generator.mapping import mapping
from generator.midi.file import write_midi
from generator.notes import ROOM
from generator.scales import pitch_classes
from generator.synth import KIT
from tests.generator.rig import logged, voice
from wiring.messages import Gesture
from wiring.settings import Settings
from wiring.settings.music import Key, Music, Scale

BEAT = 60 / 96
PENTATONIC = {0, 2, 4, 7, 9}


def settings(sound=(), **music):
    return Settings(music=music, sound=dict(sound))


def play(*changes, seconds=20.0, every=None, **music):
    """Each change is a time, then all the voices or new settings."""
    ensemble, notes, now = Ensemble(settings(**music)), [], 0.0
    for time, change in [*changes, (seconds, [])]:
        while every and (now := now + every) < time:
            notes += ensemble.advance(now)
        (ensemble.configure if isinstance(change, Settings) else ensemble.hear)(change, time)
    return notes + ensemble.advance(seconds)


def whole(number):
    return abs(number - round(number)) < 1e-6


def counted(tmp_path, entropy, redundancy, symbols):
    notes = play((0.1, [voice(3, entropy, redundancy, faster=4)]), seconds=200, symbols=symbols)
    write_midi(notes, tmp_path / "corner.mid", 96)
    return logged(tmp_path / "corner.mid")


@pytest.mark.parametrize("symbols", [2, 6, 8, 16])
def test_the_corners_counted_from_the_midi(tmp_path, symbols):
    assert len(set(counted(tmp_path, 0, 0, symbols))) == 1
    loop = counted(tmp_path, 0, 1, symbols)
    assert len(set(loop)) == symbols
    assert loop[symbols:] == loop[:-symbols]
    pairs = Counter(pairwise(counted(tmp_path, 1, 0, symbols)))
    shares = [count / pairs.total() for count in pairs.values()]
    assert -sum(share * math.log2(share) for share in shares) > 2 * math.log2(symbols) - 0.12


def test_walking_into_the_repetition_corner_ends_on_the_note_of_one_who_starts_there():
    walked = play((0, [voice(1, 1, 0)]), (5, [voice(1, 0, 0)]))
    assert {n.pitch for n in walked if n.start >= 5} == {play((0, [voice(1, 0, 0)]))[0].pitch}


def test_an_empty_room_is_silent_and_so_is_one_who_left():
    assert play() == []
    notes = play((0, [voice(slower=6)]), (12.1, []), tempo=30)
    assert notes
    assert max(note.end for note in notes) < 14


def test_the_first_note_comes_at_once_even_with_rests_and_the_next_on_the_grid():
    for seed in range(20):
        first, *others = play((1.03, [voice(seed, 1, 0, slower=2)]), rest=True, symbols=2)
        assert first.start == pytest.approx(1.03)
        assert all(whole(note.start / BEAT) for note in others)


ratios = st.sampled_from([(1, 6), (1, 3), (1, 2), (2, 3), (1, 1), (3, 2), (2, 1), (3, 1), (4, 1)])
voices = st.builds(
    lambda ratio, **more: voice(faster=ratio[0], slower=ratio[1], **more),
    ratio=ratios,
    id=st.integers(0, 3),
    entropy=st.floats(0, 1),
    redundancy=st.floats(0, 1),
    off_beat=st.booleans(),
    volume=st.sampled_from([0, 0.5, 1]),
    octave=st.integers(-2, 2),
    cue_count=st.integers(0, 3),
    cue=st.sampled_from(Gesture),
)
tastes = st.builds(
    settings,
    tempo=st.floats(30, 240),
    scale=st.sampled_from(get_args(Scale)),
    symbols=st.integers(2, 16),
    rest=st.booleans(),
    invitation=st.sampled_from([0, 0.5]),
)
stories = st.lists(st.tuples(st.floats(0, 8), st.lists(voices, max_size=4) | tastes), max_size=8)


@given(stories, st.floats(0.01, 3))
def test_notes_do_not_depend_on_how_often_it_is_advanced(story, every):
    story.sort(key=lambda change: change[0])
    notes = play(*story, seconds=9)
    assert play(*story, seconds=9, every=every) == notes
    assert all(0 < note.length <= 1.5 and (note.channel == 9) == note.drum for note in notes)


@given(ratios, ratios, st.booleans(), st.floats(2, 4))
def test_a_new_pace_lands_on_the_shared_grid_without_a_stumble(before, after, off_beat, when):
    notes = play(
        (0.07, [voice(faster=before[0], slower=before[1])]),
        (when, [voice(faster=after[0], slower=after[1], off_beat=off_beat)]),
    )
    step = BEAT / 2 * after[1] / after[0]
    last = [note.start for note in notes if note.start < when][-1]
    later = [note.start for note in notes if note.start >= when]
    assert all(whole(start / step - off_beat / 2) for start in later)
    assert all(b - a == pytest.approx(step) for a, b in pairwise(later))
    assert last + step / 2 - 1e-6 <= later[0] <= when + 1.5 * step


def test_a_change_of_tempo_keeps_the_beat():
    notes = play((0, [voice(1), voice(2, faster=3)]), (2.1, settings(tempo=133)))
    beats = [
        2.1 / BEAT + (n.start - 2.1) * 133 / 60 for n in notes if n.start > 2.1 and n.voice == 2
    ]
    assert [round(6 * beat, 6) for beat in beats] == list(range(21, 21 + len(beats)))


def test_no_drift_after_a_year():
    ensemble, year = Ensemble(settings(tempo=97)), 365 * 86400
    ensemble.hear([voice(faster=3)], 0)
    ensemble.skip(year)
    slots = [note.start * 97 / 60 * 6 for note in ensemble.advance(year + 10)[1:]]
    assert len(slots) >= 95
    assert [round(slot - round(slots[0]), 4) for slot in slots] == list(range(len(slots)))


def test_a_voice_that_was_lost_takes_up_its_loop_on_the_grid():
    notes = play((0, [voice()]), (3.2, [voice(volume=0)]), (4.1, [voice()]))
    assert not [note for note in notes if 3.2 <= note.start < 4.1]
    assert all(whole(2 * note.start / BEAT) for note in notes)
    assert all(a.pitch == b.pitch for a, b in zip(notes, notes[8:], strict=False))


def test_one_who_waits_is_silent_until_their_turn():
    assert play((0, [voice(waiting=True)]), (5.1, [voice()]))[0].start == pytest.approx(5.1)


@pytest.mark.parametrize("scale", ["pentatonic", "percussion"])
def test_each_gesture_is_answered_at_once_with_its_own_cue(scale):
    plain, figures = play((0, [voice()]), scale=scale), set()
    for gesture in Gesture:
        story = (0, [voice()]), (3.01, [voice(cue_count=1, cue=gesture)])
        cue = [note for note in play(*story, scale=scale) if note not in plain]
        assert cue[0].start == 3.01
        assert cue[-1].end < 3.5
        assert all(n.pitch in KIT if n.drum else n.pitch % 12 in PENTATONIC for n in cue)
        figures.add(tuple(note.pitch for note in cue))
        assert play(*story, scale=scale, cues=False) == plain
    assert len(figures) == len(Gesture)


def test_an_old_gesture_is_not_answered():
    assert play((0, [voice(cue_count=4, cue="off_beat")])) == play((0, [voice()]))


@given(
    st.builds(
        Music,
        scale=st.sampled_from([*get_args(Scale), "own", "own", "own"]),
        key=st.sampled_from(get_args(Key)),
        own_scale=st.lists(st.integers(0, 11), min_size=2, max_size=5),
        symbols=st.integers(2, 16),
        rest=st.booleans(),
    ),
    st.integers(0, 2**31 - 1),
)
def test_distinct_symbols_sound_distinct_and_playable(music, seed):
    for octave in range(-2, 3):
        notes = mapping(music, seed, octave)
        assert len(set(notes)) == music.symbols
        assert notes[0] is not None
        assert (None in notes) == music.rest
        pitches = set(notes) - {None}
        assert pitches <= set(KIT if music.scale == "percussion" else range(21, 109))
        if music.scale != "percussion" and 7 * len(pitch_classes(music)) >= music.symbols:
            assert {pitch % 12 for pitch in pitches} <= pitch_classes(music)


def test_a_key_moves_the_scale_and_a_register_the_tune():
    assert pitch_classes(Music(key="Bb", scale="harmonic minor")) == {10, 0, 1, 3, 5, 6, 9}
    assert [pitch - 12 for pitch in mapping(Music(), 5, 0)] == mapping(Music(), 5, -1)


def test_voices_have_tunes_of_their_own_that_mostly_move_by_small_steps():
    loops = [[n.pitch for n in play((0, [voice(seed)]), seconds=2.6)] for seed in range(40)]
    assert len({tuple(loop) for loop in loops}) > 30
    assert max(Counter(loop[0] for loop in loops).values()) <= 10
    leaps = [abs(b - a) for loop in loops for a, b in pairwise(loop)]
    assert sum(leap <= 7 for leap in leaps) > 0.85 * len(leaps)  # a shuffle gives 0.6


def power(notes):
    return 10 * math.log10(sum(note.velocity**4 for note in notes))


def test_twelve_are_a_little_louder_than_one():
    one, twelve = (play((0, [voice(id) for id in range(count)])) for count in (1, 12))
    assert 1 < power(twelve) - power(one) < 5


def test_volume_and_mute_apply_from_when_they_change():
    full = play((0, [voice()]), sound={"volume": 1})
    assert power(play((0, [voice()]), sound={"volume": 0.1})) == pytest.approx(
        power(full) - 20, abs=1
    )
    assert power(play((0, [voice(volume=0.4)]), sound={"volume": 1})) < power(full) - 3
    for sound in ({"mute": True}, {"volume": 0}):
        notes = play((0, [voice()]), (5, settings(sound)), (10, settings()))
        assert notes == [note for note in play((0, [voice()])) if not 5 <= note.start < 10]


def test_scale_symbols_and_chains_change_while_it_plays():
    new = settings(scale="own", own_scale=[0, 6], key="C#", symbols=3)
    notes = play((0, [voice()]), (5, new), (10, settings(chains="random")))
    middle = {note.pitch for note in notes if 5 <= note.start < 10}
    assert len(middle) == 3
    assert {pitch % 12 for pitch in middle} == {1, 7}
    assert {note.pitch % 12 for note in notes if note.start >= 10} <= PENTATONIC


def test_an_invitation_is_quiet_and_only_for_an_empty_room():
    notes = play((12, [voice()]), (30, []), seconds=45, invitation=10)
    invited = [note for note in notes if note.voice == ROOM]
    assert [note.start for note in invited[::4]] == [10, 40]
    assert max(n.velocity for n in invited) < min(n.velocity for n in notes if n.voice != ROOM)


def channels(notes):
    return {note.voice: note.channel for note in notes}


def test_voices_keep_a_channel_each_and_then_share_by_instrument():
    crowd = [voice(id, instrument=id % 12) for id in range(31)]
    fifteen = channels(play((0, crowd[:15]), seconds=1))
    assert sorted(fifteen.values()) == [*range(9), *range(10, 16)]
    notes = play((0, crowd[:15]), (1, crowd), seconds=2)
    assert channels(notes).items() >= fifteen.items()
    assert len({(note.channel, note.instrument) for note in notes}) == 15
    assert len(set(channels(play((0, crowd), (1, crowd[16:]), seconds=3)[-15:]).values())) == 15


def test_a_fixed_channel_is_cleared_for_its_token_but_ten_is_for_drums():
    tokens = [voice(1), voice(2, channel=1), voice(3, channel=10)]
    got = channels(play((0, tokens[:1]), (1, tokens)))
    assert got[2] == 0
    assert len({*got.values(), 9}) == 4
    assert set(channels(play((0, tokens), scale="percussion")).values()) == {9}


def test_a_melody_keeps_its_number_until_the_chain_changes():
    ensemble, numbers = Ensemble(settings()), []
    for second, entropy in enumerate([0.3, 0.3, 0.5]):
        ensemble.hear([voice(1, entropy, 0.4, pan=second / 3)], second)
        ensemble.advance(second + 1)
        (melody,) = ensemble.melodies()
        assert melody.entropy == pytest.approx(3 * entropy, abs=0.02)
        numbers.append(melody.number)
    assert numbers == [0, 0, 1]


@pytest.mark.parametrize("first_seed", range(1, 400, 50))
def test_visitors_at_the_repetition_corner_keep_notes_of_their_own(first_seed):
    group = [voice(id, 0, 0, seed=first_seed + 1000 * id, octave=id % 3 - 1) for id in range(6)]
    notes = play(*((id, group[: id + 1]) for id in range(6)), (7, group[1:]), seconds=9)
    assert len({note.pitch for note in notes}) == len({(n.voice, n.pitch) for n in notes}) == 6
