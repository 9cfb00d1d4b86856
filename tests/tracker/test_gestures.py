import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.tracker.watching import scene, watch
from tracker.gestures import Arms
from tracker.simulator import Mount
from wiring.messages import Gesture

# Goes through every change of the two arms that has a name.
ROUTINE = [(1, 0), (1, 1), (0, 1), (1, 0), (0, 1), (0, 0), (1, 1), (0, 0)]


def perform(place=(0, 3.5), turn=0, fps=30, mount=None, traits=None, **manner):
    room = scene(1, fps=fps, mount=mount or Mount())
    ann = room.person((place[0] - 0.8, place[1]), enters=0.3, **traits or {})
    ann.walk(place).face(turn).wait(0.6)
    for left, right in ROUTINE:
        ann.arms(bool(left), bool(right), **manner).wait(0.6)
    room.seconds = ann.t
    return watch(room)


@pytest.mark.parametrize(
    "how",
    [
        {"place": (0, 2.2)},
        {"place": (1.0, 4.4)},
        {"turn": 45},
        {"turn": -45, "place": (-0.5, 4.3)},
        {"traits": {"height": 1.0}},
        {"traits": {"height": 1.1}, "place": (0, 4.5), "turn": 30},
        {"traits": {"height": 1.95, "girth": 1.35}},
        {"traits": {"wheelchair": True}},
        {"traits": {"wheelchair": True}, "turn": -40},
        {"traits": {"dark_hair": True}},
        {"seconds": 0.6, "bend": 45, "lag": 0.1},
        {"seconds": 0.2, "lag": 0.13},
        {"fps": 10},
        {"mount": Mount(height=3.2, pitch=40), "place": (0, 2.6)},
        {"mount": Mount(height=2.0, pitch=32), "place": (0, 2.4), "traits": {"height": 1.7}},
    ],
    ids=str,
)
def test_all_seven_gestures_are_read(how):
    seen = perform(**how)
    assert set(seen.true_gestures) == set(Gesture)
    assert seen.gestures == seen.true_gestures
    assert len(seen.ids) == 1


def test_gestures_are_prompt_numbered_and_explained():
    seen = perform()
    made = [truth["t"] for truth, _ in seen.moments if truth["gestures"]]
    read = [truth["t"] for truth, sight in seen.moments if sight.gestures]
    assert all(-0.2 < late - early <= 0.2 for early, late in zip(made, read, strict=True))
    (visitor,) = seen.sights[-1].visitors
    assert (visitor.gesture_count, list(visitor.gestures)) == (8, seen.gestures[-4:])
    reasons = [reason for sight in seen.sights for reason in sight.explanations]
    assert reasons[0] == "visitor 1: left arm went out, right arm kept still: double_tempo"


def test_a_slow_arm_changes_nothing_and_the_explanation_says_why():
    seen = perform(seconds=1.6, fps=15)
    assert not seen.gestures
    assert any("too slowly" in reason for sight in seen.sights for reason in sight.explanations)


def test_a_visitor_may_gesture_while_walking_towards_the_camera():
    room = scene(6, fps=30)
    ann = room.person((0.3, 5.4), enters=0.3).walk((0, 2.2), speed=0.6)
    ann.at(2).arms(left=True).wait(0.6).arms(right=True).wait(0.6).arms(False, False)
    seen = watch(room)
    assert seen.gestures == ["double_tempo", "triple_tempo", "reset_tempo"]


@pytest.mark.parametrize("turn", [0, 45, -45, 90])
def test_walking_clapping_crouching_and_sitting_trigger_nothing(turn):
    room = scene(14, fps=20)
    ann = room.person((-2.5, 3), enters=0.3).walk((1.2, 3), (-1, 4.2), (0, 3), speed=1.6)
    ann.face(turn).clap(2).crouch().wait(0.4).stand().sit().stand()
    assert not watch(room).gestures


@pytest.mark.parametrize("place", [(0.7, 3.5), (0.95, 3.5), (1.2, 3.5), (0.6, 3.0), (0.7, 4.0)])
def test_a_neighbours_arm_triggers_nothing(place):
    room = scene(7, fps=20)
    idle = room.person((-1, 3.5), height=1.6, enters=0.3).walk((0, 3.5)).face()
    busy = room.person((place[0] + 1, place[1]), enters=0.3).walk(place).face().wait(0.5)
    for _ in range(2):
        busy.arms(right=True).wait(0.7).arms(right=False).wait(0.7)
    seen = watch(room)
    assert seen.reports_of(idle)[-1].gesture_count == 0
    assert len(seen.ids) == 2


def test_someone_passing_in_front_of_an_outstretched_arm_triggers_nothing():
    room = scene(10, fps=20)
    room.person((-1, 4), enters=0.3).walk((0, 4)).face().arms(True, True, seconds=2)
    room.person((-2, 2.6), height=1.9, enters=3.5).walk((1.2, 2.6), (-1.2, 2.6), speed=1.2)
    assert not watch(room).gestures


LIFTS = st.none() | st.floats(0, 2)


@given(st.lists(st.tuples(LIFTS, LIFTS, st.floats(0.01, 0.3)), max_size=60))
def test_swapping_the_arms_mirrors_the_gestures(steps):
    mirror = {"double_tempo": "triple_tempo", "halve_tempo": "third_tempo"}
    mirror |= {right: left for left, right in mirror.items()}
    one, other = Arms(), Arms()
    for left, right, dt in steps:
        gesture = one.follow((left, right), dt)[0]
        assert other.follow((right, left), dt)[0] == mirror.get(gesture, gesture)
