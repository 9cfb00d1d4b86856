import random
from fractions import Fraction
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mapper.core import Mapper
from mapper.parts import Presence
from mapper.tempo import CHANGES, PLAYABLE, Tempo
from wiring.messages import MAX_VOICES, Area, Gesture, Mount, Token, Visitor
from wiring.settings import Settings

CORNERS = {"repetition": (0, 1), "periodicity": (2, 4), "noise": (-2, 4)}


def mapper(**floor):
    return Mapper(Settings(floor=CORNERS | floor))


def visitor(id=1, x=0.0, y=3.0, run="a", **more):
    return Presence("tracker", run, Visitor(id=id, x=x, y=y, **more))


def after(*gestures):
    core = mapper()
    core.step([visitor()], 0.0)
    for count in range(1, len(gestures) + 1):
        seen = visitor(gesture_count=count, gestures=gestures[:count][-4:])
        core.step([seen], count)
        (voice,) = core.step([seen], count + 0.5)
    return voice


@pytest.mark.parametrize(
    ("x", "y", "point"),
    [
        (0, 1, (0, 0)),
        (0, 1.1, (0, 0)),
        (2, 4, (0, 1)),
        (-2, 4, (1, 0)),
        (0, 3, (1 / 3, 1 / 3)),
        (0, 9, (0.5, 0.5)),
        (-7, 7, (1, 0)),
    ],
)
def test_a_visitor_sounds_at_the_nearest_point_of_the_triangle(x, y, point):
    (voice,) = mapper().step([visitor(x=x, y=y)], 0.0)
    assert (voice.entropy, voice.redundancy) == pytest.approx(point)


@given(st.floats(-20, 20), st.floats(-20, 20))
def test_no_position_falls_outside_the_triangle(x, y):
    (voice,) = mapper().step([visitor(x=x, y=y)], 0.0)
    assert voice.entropy + voice.redundancy <= 1 + 1e-9


def test_standing_still_never_changes_the_melody_and_walking_is_louder():
    core, rng = mapper(), random.Random(1)
    standing = [
        core.step([visitor(x=rng.uniform(-0.05, 0.05), y=3 + rng.uniform(-0.05, 0.05))], n / 30)[0]
        for n in range(3000)
    ]
    assert len(set(standing[60:])) == 1
    walking = [core.step([visitor(x=n / 30)], 100 + n / 30)[0] for n in range(20)]
    assert walking[-1].redundancy > standing[-1].redundancy
    assert walking[-1].volume > standing[-1].volume
    assert walking[-1].pan < standing[-1].pan


@pytest.mark.parametrize(
    ("gestures", "ratio"),
    [
        ("double_tempo", "2"),
        ("halve_tempo", "1/2"),
        ("triple_tempo", "3"),
        ("third_tempo", "1/3"),
        ("triple_tempo halve_tempo", "3/2"),
        ("double_tempo triple_tempo", "4"),
        ("double_tempo triple_tempo halve_tempo third_tempo", "1"),
        ("double_tempo " * 9 + "halve_tempo halve_tempo", "2"),
        ("triple_tempo reset_tempo", "1"),
    ],
)
def test_gestures_change_the_tempo_once_each(gestures, ratio):
    voice = after(*gestures.split())
    assert Fraction(voice.faster, voice.slower) == Fraction(ratio)
    assert (voice.cue_count, voice.cue) == (len(gestures.split()), gestures.split()[-1])


@given(st.lists(st.sampled_from(list(CHANGES)), max_size=30), st.sampled_from([0, 2]))
def test_out_and_in_again_restores_the_tempo_even_at_a_limit(history, arm):
    tempo = Tempo()
    for gesture in history:
        tempo.change(gesture)
    before = tempo.ratio
    for gesture in list(CHANGES)[arm : arm + 2]:
        tempo.change(gesture)
        assert tempo.ratio in PLAYABLE
    assert tempo.ratio == before


def test_the_other_gestures_and_crouching():
    (plain,) = mapper().step([visitor()], 0.0)
    assert after(Gesture.OFF_BEAT).off_beat
    assert not after(Gesture.OFF_BEAT, Gesture.OFF_BEAT).off_beat
    assert after(Gesture.CHANGE_INSTRUMENT).instrument != plain.instrument
    (low,) = mapper().step([visitor(crouching=True)], 0.0)
    assert low.octave == plain.octave - 1
    assert 0 < low.volume < plain.volume


def test_gestures_from_before_the_mapper_started_are_skipped():
    (voice,) = mapper().step([visitor(gesture_count=5, gestures=["double_tempo"])], 0.0)
    assert (voice.faster, voice.cue_count) == (1, 0)


@pytest.mark.parametrize(("back", "at"), [(visitor(x=1), 4.0), (visitor(id=9, run="b"), 1.5)])
def test_a_voice_is_silent_through_a_short_loss_and_then_the_same(back, at):
    core = mapper()
    (first,) = core.step([visitor()], 0.0)
    assert [voice.volume for voice in core.step([], 1.2)] == [0]
    (again,) = core.step([back], at)
    assert (again.id, again.seed, again.instrument) == (first.id, first.seed, first.instrument)
    assert again.volume > 0
    assert not again.waiting
    assert core.step([], at + 6) == []


def test_a_stranger_who_enters_where_someone_left_gets_a_voice_of_their_own():
    core, floor = mapper(), Area(kind="tracked", outline=(0, 1, 3, 5, -3, 5))
    core.configure(Settings(), Mount(calibration="a", height=2, pitch=20, roll=0), [floor])
    (first,) = core.step([visitor(1, y=0.9)], 0.0)
    assert core.step([visitor(2, y=0.9)], 0.5)[-1].seed != first.seed


def test_nobody_sounds_in_a_masked_area():
    core = mapper(masks=[[(1, 0), (3, 0), (3, 5), (1, 5)]])
    assert [voice.owner for voice in core.step([visitor(1, x=2), visitor(2)], 0.0)] == [2]


def test_corners_from_another_calibration_are_set_aside_with_a_fault():
    settings = Settings(floor=CORNERS | {"calibration": "old"})
    core = Mapper(settings)
    for calibration, codes in [("old", []), ("new", ["other_calibration"])]:
        core.configure(settings, Mount(calibration=calibration, height=2, pitch=20, roll=0), [])
        assert [fault.code for fault in core.layout.faults] == codes
        assert core.layout.fitted == bool(codes)


def test_a_refitted_triangle_leaves_a_standing_visitor_alone_but_the_curators_does_not():
    core, heard = Mapper(Settings()), []
    mount = Mount(calibration="a", height=2, pitch=20, roll=0)
    for settings, far in [(Settings(), 4), (Settings(), 6), (Settings(floor=CORNERS), 6)]:
        core.configure(settings, mount, [Area(kind="tracked", outline=(0, 1, 3, far, -3, far))])
        heard.append(core.step([visitor()], len(heard))[0].entropy)
    assert heard[0] == heard[1] != heard[2]


def test_after_a_refit_a_melody_glides_to_its_new_place_as_the_visitor_walks():
    core, heard = Mapper(Settings()), []
    mount = Mount(calibration="a", height=2, pitch=20, roll=0)
    for step in range(30):
        far = 9 if step else 3
        core.configure(Settings(), mount, [Area(kind="tracked", outline=(0, 1, 3, far, -3, far))])
        heard += core.step([visitor(x=0.75 - step / 20)], step / 20)
    assert max(abs(a.redundancy - b.redundancy) for a, b in pairwise(heard)) < 0.2
    assert heard[0].redundancy - heard[-1].redundancy > 0.5
    assert (heard[-1].entropy, heard[-1].redundancy) == core.layout.point((heard[-1].x, 3))


def test_a_passer_by_who_seems_to_push_a_standing_visitor_aside_changes_nothing():
    core = mapper()
    seen = [0.0] * 90 + [0.24] * 20 + [0.0] * 20
    heard = [core.step([visitor(x=x)], n / 30)[0] for n, x in enumerate(seen)]
    assert len(set(heard[60:])) == 1


def test_a_class_of_thirty_all_get_to_play_twelve_at_a_time_and_stand_apart():
    core, heard = mapper(), set()
    for second in range(60):
        voices = core.step([visitor(n, x=n / 10) for n in range(30)], second)
        playing = [voice for voice in voices if not voice.waiting]
        assert len(playing) == len({voice.instrument for voice in playing}) == 12
        assert len({voice.colour for voice in voices}) == 30
        heard |= {voice.owner for voice in playing}
    assert len(heard) == 30


def test_invented_visitors_are_bounded_and_cannot_take_a_real_voice():
    core = mapper()
    core.step([visitor(0)], 0.0)
    for turn in range(1, 20):
        flood = [visitor(500 * turn + n, x=turn, y=n / 10) for n in range(500)]
        voices = core.step([*flood, visitor(0)], turn / 10)
        assert len(voices) <= MAX_VOICES
        assert (voices[0].owner, voices[0].waiting) == (0, False)


def test_a_token_keeps_its_own_controls_and_goes_at_once():
    token = Token(id=4, entropy=0.75, redundancy=0.75, faster=36, instrument=5, seed=7, channel=3)
    core = mapper()
    (voice,) = core.step([Presence("console", "a", token)], 0.0)
    assert (voice.entropy, voice.redundancy, voice.faster) == (0.5, 0.5, 4)
    assert (voice.instrument, voice.seed, voice.channel, voice.kind) == (5, 7, 3, "token")
    assert core.step([], 0.1) == []
