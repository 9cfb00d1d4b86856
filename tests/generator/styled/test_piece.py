from itertools import groupby
from typing import get_args

import numpy as np
import pytest
from hypothesis import given
from hypothesis import settings as examples
from hypothesis import strategies as st

from generator.ensemble import Ensemble
from generator.notes import ROOM
from generator.styled import form
from generator.styled.cadence import LONGEST_S
from generator.styled.course import Course
from generator.styled.manner import Manner
from tests.generator.rig import voice
from tests.generator.styled.listening import SWITCHES, only, settings, stay
from wiring.settings import Settings
from wiring.settings.music import Scale

CENTRE = 1 / 3, 1 / 3
FIRST_BAR, PHRASE = 4, 8


def play(style, *changes, until, every=None, first=None):
    """Each change is a time, then all the voices, new settings, or another style."""
    ensemble, notes, now = Ensemble(first or settings()), [], 0.0
    ensemble.restyle(style, 0)
    for time, change in changes:
        while every and (now := now + every) < time:
            notes += ensemble.advance(now)
        now = time
        take = {list: ensemble.hear, Settings: ensemble.configure}.get(type(change))
        (take or ensemble.restyle)(change, time)
    return notes + ensemble.advance(until)


def phrases(notes, count, length=PHRASE):
    return [
        [
            (round(note.start - start, 6), note.pitch, note.velocity)
            for note in notes
            if start <= note.start < start + length
        ]
        for start in range(FIRST_BAR, FIRST_BAR + count * length, length)
    ]


def sections(folk, place, beats=60, switches=()):
    ensemble, told = Ensemble(settings(switches)), []
    ensemble.restyle(folk, 0)
    for now in np.arange(0, beats, 0.5).tolist():
        ensemble.hear([voice(1, *place(now))], now)
        ensemble.advance(now + 0.1)
        told += [melody.section + "'" * melody.again for melody in ensemble.melodies()]
    return [section for section, _ in groupby(told)]


def test_voices_share_chords_from_the_mined_progressions_and_favour_their_notes(folk):
    manner = Manner.of(folk, settings(), 0, None)
    chords = [manner.chord(FIRST_BAR + 16 * n) for n in range(20)]
    mined = [one.degrees for one in folk.style.harmony["major"].progressions]
    assert chords[0].root == 0
    assert len(set(chords)) > 2
    assert any(tuple(chords[: len(degrees)]) == degrees for degrees in mined)

    def share(switches):
        voices = [voice(id, 0.4, 0.3, off_beat=id == 6) for id in range(1, 7)]
        notes = play(folk, (0, voices), until=300, first=settings(switches))
        strong = [note for note in notes if note.start % 2 < 0.3]
        return np.mean([n.pitch % 12 in manner.chord(n.start).pitch_classes for n in strong])

    assert share(()) > 0.7
    assert share({"harmony": False}) < 0.55


@pytest.mark.parametrize("tempo", [30, 96, 240])
def test_a_mined_cadence_follows_the_last_visitor_only(folk, tempo):
    first = settings(tempo=tempo, key="D")
    changes = (0, [voice(1), voice(2)]), (5, [voice(2)]), (20.1, [])
    closing = [n for n in play(folk, *changes, until=60, first=first) if n.voice == ROOM]
    assert closing[0].start >= 20.1
    assert closing[-1].end <= 20.1 + LONGEST_S
    played = [{(n.pitch - 2) % 12 for n in at} for _, at in groupby(closing, lambda n: n.start)]
    mined = folk.style.harmony["major"].cadences
    assert played in [[set(chord.pitch_classes) for chord in one.degrees] for one in mined]


def test_no_cadence_sounds_over_a_newcomer_or_with_harmony_off(folk):
    changes = (0, [voice(1)]), (10.2, [])
    notes = play(folk, *changes, (11.5, [voice(2)]), until=30)
    assert {note.start for note in notes if note.voice == ROOM} == {11}
    notes = play(folk, *changes, until=30, first=settings({"harmony": False}))
    assert {note.voice for note in notes} == {1}


@pytest.mark.parametrize("pace", [{}, {"faster": 3}, {"off_beat": True}, {"slower": 2}])
@pytest.mark.parametrize("seed", [1, 2, 3])
def test_someone_who_stays_hears_aabb_and_then_a_new_tune(folk, seed, pace):
    notes = play(folk, (0, [voice(seed, *CENTRE, **pace)]), until=140)
    a, a_again, b, b_again, c, c_again = phrases(notes, 6, PHRASE * pace.get("slower", 1))
    assert a == a_again != b == b_again != c == c_again != a
    assert [note[0] for note in a] == [note[0] for note in b]


def test_the_form_is_told_and_let_go_on_walking(folk):
    assert sections(folk, lambda _: CENTRE)[:6] == ["", "A", "A'", "B", "B'", "A"]
    assert sections(folk, lambda now: (0.33 + 0.03 * np.sin(now), 0.33))[3] == "B"
    assert sections(folk, lambda now: (0.3 + 0.3 * (now > 14), 0.3), 19) == ["", "A", "A'", ""]
    assert sections(folk, lambda _: CENTRE, switches={"form": False}) == [""]
    assert sections(folk, lambda _: (1, 0)) == sections(folk, lambda _: (0, 1)) == [""]


def test_volume_and_tempo_do_not_disturb_the_form(folk):
    louder = Settings(music={"tempo": 90}, sound={"volume": 1})
    start = (0, [voice(1, *CENTRE)])
    changed = [note.pitch for note in play(folk, start, (9.2, louder), until=40)]
    kept = [note.pitch for note in play(folk, start, until=40)]
    assert changed[: len(kept)] == kept


def test_b_is_chosen_by_the_learned_distance(folk, monkeypatch):
    def miss(seed):
        a, _, b = phrases(stay(folk, 0.5, 0.3, 40, only("melody", "form"), seed), 3)
        course = Course(voice(seed, 0.5, 0.3), Manner.of(folk, settings(), 0, None))
        steps = [
            [
                form.Step(at, at + 0.5, (course.pitches.index(pitch),), 0, 0, 0)
                for at, pitch, _ in phrase
            ]
            for phrase in (a, b)
        ]
        a, b = (form.section(course, phrase, PHRASE) for phrase in steps)
        return abs(folk.style.distances(a, [b])[0] - folk.style.metric.typical)

    chosen = np.mean([miss(seed) for seed in range(1, 13)])
    monkeypatch.setattr(form, "CANDIDATES", 1)
    assert chosen < 0.5 * np.mean([miss(seed) for seed in range(1, 13)])


def test_a_style_comes_and_goes_while_a_voice_plays(folk):
    notes = play(None, (0, [voice(1, 1, 0)]), (20, folk), (60, None), until=80)
    before, during, after = (
        {note.pitch for note in notes if start <= note.start < end}
        for start, end in ((0, 20), (20, 60), (60, 80))
    )
    assert before == after != during
    assert np.diff([note.start for note in notes]).max() <= 2


voices = st.lists(
    st.builds(
        voice,
        st.integers(1, 3),
        st.sampled_from([0, 0.02, 0.1, 0.35, 1]),
        st.floats(0, 1),
        faster=st.integers(1, 4),
        slower=st.sampled_from([1, 1, 2, 3, 6]),
        off_beat=st.booleans(),
        octave=st.integers(-2, 2),
        volume=st.sampled_from([0, 0.8, 0.8]),
    ),
    max_size=3,
)
any_settings = st.builds(
    settings,
    st.sets(st.sampled_from(SWITCHES), max_size=2).map(lambda off: dict.fromkeys(off, False)),
    tempo=st.sampled_from([30, 97, 240]),
    symbols=st.integers(2, 16),
    rest=st.booleans(),
    scale=st.sampled_from(get_args(Scale)),
    key=st.sampled_from(["C", "B"]),
)


@examples(max_examples=60, derandomize=True, deadline=None)
@given(any_settings, st.lists(st.tuples(st.floats(0, 60), voices | any_settings), max_size=6))
def test_notes_do_not_depend_on_how_often_it_is_advanced(folk, first, changes):
    changes = [(0, [voice(1, *CENTRE), voice(2, 0.6, 0.2)]), *changes, (60, [])]
    changes.sort(key=lambda change: change[0])
    notes = play(folk, *changes, until=70, first=first)
    assert notes == play(folk, *changes, until=70, first=first, every=0.11)
    assert all(21 <= note.pitch <= 108 and note.length > 0 for note in notes)
